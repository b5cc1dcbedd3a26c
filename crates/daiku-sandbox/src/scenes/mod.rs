//! The levels that can be opened: the built-in scenes, and the player's files.

pub mod furniture;
pub mod island;
pub mod landscape;
pub mod noise;
mod town;
mod village;
pub mod voyage;

use std::path::{Path, PathBuf};

use bevy::math::bounding::{Aabb3d, BoundingVolume};
use bevy::prelude::*;
use bevy_daiku::prelude::*;
use clap::ValueEnum;
use landscape::Terrain;

/// The `style` keys that the scenes give to pieces and openings, and that the look knows how to draw.
pub mod style {
    pub const PLAIN: u32 = 0;
    pub const PLASTER: u32 = 1;
    pub const SHINGLES: u32 = 2;
    /// A wall drawn from a model, through the cut-out material.
    pub const HALF_TIMBERED: u32 = 3;
    pub const GALLERY: u32 = 4;
    pub const BEAM: u32 = 5;
    pub const SLATES: u32 = 6;
    /// The low wall round a boat's deck.
    pub const BULWARK: u32 = 7;
    /// Openings whose glass is a painting.
    pub const PAINTINGS: std::ops::Range<u32> = 10..14;
}

#[derive(ValueEnum, Clone, Copy, PartialEq, Eq, Debug)]
pub enum Scene {
    /// Houses and a tower on a hillside, and a boat that sails
    Village,
    /// Two storeys and a roof, with windows of every shape
    House,
    /// Slanted walls, pictures and pillars, in first person
    Gallery,
    /// A meadow to build on
    Empty,
    /// 10,000 pieces
    Town,
}

#[derive(Clone, PartialEq, Debug)]
pub enum Source {
    Scene(Scene),
    File(PathBuf),
}

/// Where and how the player begins.
#[derive(Clone, Copy)]
pub struct Start {
    pub feet: Vec3,
    pub yaw: f32,
    pub pitch: f32,
    pub first_person: bool,
    /// How far walls keep the player from them, in metres; 0 for no further than the body does.
    pub comfort: f64,
    /// What is put in their hand, if anything.
    pub tool: Option<Tool>,
}

impl Start {
    pub fn at(feet: Vec3) -> Self {
        Self { feet, yaw: 0.0, pitch: -8.0, first_person: false, comfort: 0.0, tool: None }
    }
}

pub struct Level {
    /// What its saves are called.
    pub name: String,
    pub world: daiku::World,
    pub start: Start,
    /// The glTF file that shows its scenery.
    pub model: Option<PathBuf>,
    /// The plot that sails.
    pub boat: Option<PlotId>,
}

impl Level {
    pub fn load(source: &Source) -> Result<Self, String> {
        match source {
            Source::Scene(scene) => built_in(*scene).map_err(|why| format!("cannot build the scene: {why}")),
            Source::File(file) => from_file(file).map_err(|why| format!("cannot open {}: {why}", file.display())),
        }
    }
}

/// Whether a file's name ends in one of these extensions, in any letter case.
pub fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|found| extensions.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

fn built_in(scene: Scene) -> Result<Level, Refusal> {
    let (mut world, start) = match scene {
        Scene::Village => {
            let mut world = daiku::World::default();
            Terrain::Island.add_to(&mut world)?;
            village::build(&mut world)?;
            (world, Start { yaw: 14.0, pitch: 5.0, ..Start::at(Vec3::new(4.5, 1.55, 10.0)) })
        }
        Scene::House => {
            let start = Start { yaw: 14.0, pitch: 2.0, ..Start::at(Vec3::new(12.0, 0.0, 17.0)) };
            (daiku::script::build(include_bytes!("house.jsonl"))?, start)
        }
        Scene::Gallery => {
            let start = Start { pitch: 0.0, first_person: true, comfort: 0.6, ..Start::at(Vec3::new(9.3, 0.1, 3.0)) };
            (daiku::script::build(include_bytes!("gallery.jsonl"))?, start)
        }
        Scene::Empty => (daiku::World::default(), Start::at(Vec3::new(3.0, 0.0, 4.0))),
        Scene::Town => (town::build()?, Start { pitch: 4.0, ..Start::at(Vec3::new(-6.0, 0.0, 14.0)) }),
    };
    if !matches!(scene, Scene::Town | Scene::Village) {
        Terrain::Meadow.add_to(&mut world)?;
    }
    let tool = Some(match scene {
        Scene::House => Tool::Opening,
        Scene::Empty => Tool::Wall,
        Scene::Village | Scene::Gallery | Scene::Town => Tool::Hand,
    });
    let boat = world.plots().find(|(_, plot)| plot.vehicle).map(|(id, _)| id);
    Ok(Level { name: format!("{scene:?}").to_lowercase(), world, start: Start { tool, ..start }, model: None, boat })
}

fn from_file(file: &Path) -> Result<Level, Refusal> {
    let world = if has_extension(file, &["glb", "gltf", "obj"]) { around(file)? } else { daiku::script::open(file)? };
    let model = std::path::absolute(file).ok().filter(|file| has_extension(file, &["glb", "gltf"]));
    // A file that has been changed since gets saves of its own, so an old autosave never hides the new work.
    let name = format!("{}-{:08x}", file.file_stem().unwrap_or_default().display(), world.digest() as u32);
    Ok(Level { name, start: start_beside(&world), world, model, boat: None })
}

/// A world that holds one model, standing on the ground.
fn around(model: &Path) -> Result<daiku::World, Refusal> {
    let scenery = daiku::Scenery::from_file(model)?;
    let mut settings = daiku::Settings::default();
    settings.ground = scenery.vertices().iter().map(|vertex| vertex.y - 0.01).reduce(f64::min);
    let mut world = daiku::World::new(settings)?;
    world.add_scenery(scenery)?;
    Ok(world)
}

/// A start that faces what is in a world from its +z side; or on top of it, where there is nothing else to stand on.
fn start_beside(world: &daiku::World) -> Start {
    let pieces = world
        .pieces()
        .filter_map(|(id, _)| world.geometry(id))
        .flat_map(|geometry| geometry.bounds().map(|corner| geometry.pose().transform_point(corner)));
    let scenery = world.all_scenery().map(|(_, scenery)| scenery).filter(|scenery| !landscape::owns(scenery));
    let scenery = scenery.flat_map(|scenery| scenery.vertices().iter().map(|&v| scenery.pose.transform_point(v)));
    let corners: Vec<Vec3> = pieces.chain(scenery).map(|point| point.to_bevy()).collect();
    let Some(&first) = corners.first() else {
        return Start::at(Vec3::Y * world.settings().ground.unwrap_or(0.0) as f32);
    };
    let bounds = Aabb3d::from_point_cloud(Isometry3d::IDENTITY, corners.into_iter());
    let above = Vec3::from(bounds.center()).with_y(bounds.max.y + 30.0);
    let landing = [above.with_z(bounds.max.z + 6.0), above]
        .into_iter()
        .find_map(|from| world.ray(from.to_daiku(), [0.0, -1.0, 0.0], 2000.0).map(|hit| hit.point.to_bevy()));
    Start::at(landing.unwrap_or(first + Vec3::Y))
}
