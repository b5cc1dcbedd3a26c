//! Pictures of the cut-out material, held against ray casts pixel by pixel.

use std::path::Path;

use bevy::{
    asset::io::embedded::EmbeddedAssetRegistry,
    core_pipeline::prepass::{DeferredPrepass, DepthPrepass, MotionVectorPrepass, NormalPrepass},
    light::{CascadeShadowConfigBuilder, NotShadowCaster, ShadowFilteringMethod},
    material::OpaqueRendererMethod,
    prelude::*,
};
use bevy_daiku::prelude::*;
use daiku::{Command, Target};

use crate::{game::Game, gpu::SIZE};

const MODEL: u32 = 1;
const RED: Color = Color::srgb(1.0, 0.0, 0.0);
const ANGLES: [f32; 5] = [0.0, 45.0, 90.0, 161.0, 270.0];

/// A game in which walls are red, and those of style `MODEL` are drawn by a plain box with no holes of its own.
fn red_walls(opaque_render_method: OpaqueRendererMethod) -> Game {
    let mut game = Game::rendered();
    let red = game.add::<StandardMaterial>(StandardMaterial { unlit: true, opaque_render_method, ..RED.into() });
    let slab = game.add::<Mesh>(Mesh::from(Cuboid::new(1.0, 1.0, 0.2)).translated_by(Vec3::Y * 0.5));
    let model = Model::mesh(slab, red.clone()).sized(Vec2::ONE);
    game.looks()
        .set_wall_model(MODEL, model)
        .set_material(MaterialId::WOOD, Finish::all(red))
        .set_frame(0, Look::Hidden);
    game
}

/// Replaces the world with one wall full of holes, whose u and v are the X and Y of the transform returned.
/// At 0° and 270° it is a grid wall.
fn build(game: &mut Game, degrees: f32) -> Transform {
    let at = Transform::from_xyz(12.0, 0.0, -6.0).with_rotation(Quat::from_rotation_y(degrees.to_radians()));
    let point = |u, v| at.transform_point(vec3(u, v, 0.0)).to_daiku();
    let piece = match degrees {
        0.0 => Piece::wall([2, 0, -1], Side::NegZ),
        270.0 => Piece::wall([2, 0, -1], Side::NegX),
        _ => Piece::free_wall(point(0.0, 0.0), point(6.0, 0.0), 4.0),
    };
    let mut building = game.building();
    building.replace(daiku::World::default());
    let wall = building.place(piece.with_style(MODEL)).unwrap();
    let heart = Shape::svg("M0 3C-6-1-3-6 0-3C3-6 6-1 0 3Z", [1.4, 1.3]).unwrap();
    let ring = Shape::svg("M0 0H9V9H0ZM3 3H6V6H3Z", [1.2, 1.2]).unwrap();
    let shapes = [
        (Shape::arch(1.0, 2.2), 0.9, 1.1, 0.0),
        (heart, 2.5, 2.6, 15.0),
        (ring, 2.6, 1.0, 0.0),
        (Shape::circle(0.7), 4.3, 2.3, 0.0),
        (Shape::rect(1.6, 0.6), 4.8, 1.6, 30.0),
        (Shape::circle(0.5), 6.0, 3.0, 0.0),
    ];
    let dots = (0..14).map(|dot| (Shape::circle(0.13), 0.4 + 0.35 * dot as f32, 3.65, 0.0));
    for (shape, u, v, turn) in shapes.into_iter().chain(dots) {
        building.cut(wall, Opening::new(shape, point(u, v)).rotated(turn)).unwrap();
    }
    at
}

fn strikes_wall(world: &daiku::World, from: Vec3, direction: Vec3) -> bool {
    let mut filter = daiku::Filter::default();
    filter.ground = false;
    let hit = world.filtered(filter).ray(from.to_daiku(), direction.to_daiku(), 100.0);
    hit.is_some_and(|hit| matches!(hit.target, Target::Piece(_)))
}

/// Takes a picture, and holds `seen` of each pixel against `cast` of its ray. Pixels within `margin` pixels of a change
/// in `cast` are left out. Both outcomes must be common, so that a blank picture cannot pass.
fn compare(
    game: &mut Game,
    camera: Entity,
    margin: f32,
    case: &str,
    seen: impl Fn(Srgba) -> Option<bool>,
    cast: impl Fn(&daiku::World, Ray3d) -> bool,
) {
    let world = daiku::World::clone(&game.building());
    let picture = game.picture(camera);
    let (lens, at) = game.world().entity(camera).components::<(&Camera, &GlobalTransform)>();
    let cast = |pixel: Vec2| cast(&world, lens.viewport_to_world(at, pixel).unwrap());
    let (mut counts, mut wrong) = ([0; 2], Vec::new());
    for (x, y) in (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| (x, y))) {
        let centre = uvec2(x, y).as_vec2() + 0.5;
        let expected = cast(centre);
        let mut around = (0..8).map(|step| centre + margin * Vec2::from_angle((45.0 * step as f32).to_radians()));
        if around.all(|pixel| cast(pixel) == expected) {
            counts[usize::from(expected)] += 1;
            if seen(picture.get_color_at(x, y).unwrap().to_srgba()) != Some(expected) {
                wrong.push((x, y));
            }
        }
    }
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{case}.png"));
    picture.try_into_dynamic().unwrap().to_rgb8().save(&file).unwrap();
    assert!(
        wrong.is_empty(),
        "{} pixels of {} differ from their rays, the first at {:?}",
        wrong.len(),
        file.display(),
        wrong[0]
    );
    assert!(counts.iter().all(|&count| count > 5000), "{case}: {counts:?}");
}

/// A camera with a green backdrop far before it. That shows through a hole only if the depth pass left it open too.
fn camera_with_backdrop(game: &mut Game, passes: impl Bundle) -> Entity {
    let camera = game.camera(passes);
    let backdrop = game.add::<Mesh>(Rectangle::from_length(100.0));
    let green = game.add::<StandardMaterial>(StandardMaterial { unlit: true, ..Color::srgb(0.0, 1.0, 0.0).into() });
    game.spawn((Mesh3d(backdrop), MeshMaterial3d(green), Transform::from_xyz(0.0, 0.0, -30.0), ChildOf(camera)));
    camera
}

fn look_at(game: &mut Game, camera: Entity, wall: Transform) {
    *game.the::<Transform>(camera) = wall * Transform::from_xyz(4.5, 2.6, 6.5).looking_at(vec3(3.2, 2.0, 0.0), Vec3::Y);
    game.warm_up();
}

fn compare_wall(game: &mut Game, camera: Entity, case: &str) {
    compare(game, camera, 0.25, case, is_red, sees_wall);
}

/// `None` for a colour that is neither the wall's nor the backdrop's.
fn is_red(colour: Srgba) -> Option<bool> {
    ((colour.red > 0.5) != (colour.green > 0.5)).then_some(colour.red > 0.5)
}

fn sees_wall(world: &daiku::World, ray: Ray3d) -> bool {
    strikes_wall(world, ray.origin, *ray.direction)
}

fn at_every_angle(method: OpaqueRendererMethod, passes: impl Bundle, case: &str) {
    let mut game = red_walls(method);
    let camera = camera_with_backdrop(&mut game, passes);
    for degrees in ANGLES {
        let wall = build(&mut game, degrees);
        look_at(&mut game, camera, wall);
        compare_wall(&mut game, camera, &format!("{case}-{degrees}"));
    }
}

#[test]
fn pixels_agree_with_rays() {
    at_every_angle(OpaqueRendererMethod::Forward, (), "forward");
}

#[test]
fn pixels_agree_with_rays_after_a_depth_pass() {
    at_every_angle(OpaqueRendererMethod::Forward, DepthPrepass, "depth");
}

#[test]
fn pixels_agree_with_rays_after_normal_and_motion_passes() {
    at_every_angle(OpaqueRendererMethod::Forward, (DepthPrepass, NormalPrepass, MotionVectorPrepass), "normal");
}

#[test]
fn pixels_agree_with_rays_when_deferred() {
    at_every_angle(OpaqueRendererMethod::Deferred, (DepthPrepass, DeferredPrepass), "deferred");
}

#[test]
fn pixels_agree_with_rays_when_multisampled() {
    let mut game = red_walls(OpaqueRendererMethod::Forward);
    let camera = camera_with_backdrop(&mut game, DepthPrepass);
    *game.the::<Msaa>(camera) = Msaa::Sample4;
    let wall = build(&mut game, 45.0);
    for case in ["multisampled-depth", "multisampled-normal"] {
        look_at(&mut game, camera, wall);
        // Pixels on an edge are blends.
        compare(&mut game, camera, 1.0, case, is_red, sees_wall);
        game.world_mut().entity_mut(camera).insert((NormalPrepass, MotionVectorPrepass));
    }
}

#[test]
fn the_very_next_frame_shows_an_edit() {
    let mut game = red_walls(OpaqueRendererMethod::Forward);
    let camera = camera_with_backdrop(&mut game, DepthPrepass);
    let wall = build(&mut game, 45.0);
    look_at(&mut game, camera, wall);
    let openings: Vec<_> = game.building().openings().map(|(id, _)| id).collect();
    let at = wall.transform_point(vec3(1.2, 2.6, 0.0)).to_daiku();
    game.building().apply(Command::MoveOpening { opening: openings[1], at }).unwrap();
    compare_wall(&mut game, camera, "moved");
    game.building().apply(Command::Group(openings.into_iter().map(Command::RemoveOpening).collect())).unwrap();
    compare_wall(&mut game, camera, "whole");
    let piece = game.building().pieces().next().unwrap().0;
    game.building().cut(piece, Opening::new(Shape::circle(1.0), at)).unwrap();
    compare_wall(&mut game, camera, "cut-again");
}

/// What Bevy's default feature `reflect_auto_register` would do for a glTF scene.
fn register_scene_types(app: &mut App) {
    use bevy::{
        camera::{primitives::Aabb, visibility::VisibilityClass},
        gltf::*,
    };
    app.register_type::<(Transform, GlobalTransform, TransformTreeChanged, ChildOf, Children, Name)>()
        .register_type::<(Visibility, InheritedVisibility, ViewVisibility, VisibilityClass, Aabb, Mesh3d)>()
        .register_type::<(GltfExtras, GltfSceneExtras, GltfSceneName, GltfMeshName, GltfMaterialName)>();
}

#[test]
fn a_gltf_scene_is_cut_when_it_has_loaded() {
    let mut artist = daiku::World::default();
    artist.place(Piece::free_wall([-3.0, 0.0, 0.0], [3.0, 0.0, 0.0], 4.0)).unwrap();
    let mut game = red_walls(OpaqueRendererMethod::Forward);
    register_scene_types(&mut game);
    let (name, bytes) = (Path::new("wall.glb"), artist.to_glb(default()).unwrap());
    game.world().resource::<EmbeddedAssetRegistry>().insert_asset(name.into(), name, bytes);
    let scene = game.world().resource::<AssetServer>().load(GltfAssetLabel::Scene(0).from_asset("embedded://wall.glb"));
    game.looks().set_wall_model(MODEL, Model::new(move |entity| _ = entity.insert(WorldAssetRoot(scene.clone()))));
    let camera = camera_with_backdrop(&mut game, DepthPrepass);
    let wall = build(&mut game, 45.0);
    let loaded = (0..2000).any(|_| {
        game.render(1);
        !game.all::<With<MeshMaterial3d<CutOutMaterial>>>().is_empty()
    });
    assert!(loaded);
    look_at(&mut game, camera, wall);
    // The model has its own lit material, so the wall is whatever is not the backdrop's pure green.
    let seen = |colour: Srgba| Some(colour.green < 0.9 || colour.red > 0.1);
    compare(&mut game, camera, 0.25, "gltf", seen, sees_wall);
}

#[test]
fn sunlight_falls_through_the_holes() {
    let mut game = red_walls(OpaqueRendererMethod::Forward);
    game.insert_resource(GlobalAmbientLight::NONE);
    let (ground, white) =
        (game.add::<Mesh>(Plane3d::new(Vec3::Y, Vec2::splat(50.0))), game.add::<StandardMaterial>(Color::WHITE));
    game.spawn((Mesh3d(ground), MeshMaterial3d(white), NotShadowCaster));
    let cascades = CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance: 8.0, ..default() }.build();
    // Bias would move the shadow, and filtering blur it.
    let sun =
        DirectionalLight { shadow_maps_enabled: true, shadow_depth_bias: 0.0, shadow_normal_bias: 0.0, ..default() };
    let sun = game.spawn((sun, cascades));
    let camera = game.camera(ShadowFilteringMethod::Hardware2x2);
    for degrees in ANGLES {
        let wall = build(&mut game, degrees);
        let light = wall * Transform::default().looking_to(vec3(0.1, -1.0, 1.2), Vec3::Y);
        *game.the::<Transform>(sun) = light;
        // Straight down on the shadow, with the wall just out of sight.
        *game.the::<Transform>(camera) = wall * Transform::from_xyz(3.2, 6.0, 2.8).looking_to(Vec3::NEG_Y, Vec3::Z);
        game.warm_up();
        let shaded = |world: &daiku::World, ray: Ray3d| {
            strikes_wall(world, ray.get_point(-ray.origin.y / ray.direction.y), *light.back())
        };
        compare(&mut game, camera, 1.0, &format!("shadow-{degrees}"), |colour| Some(colour.green < 0.5), shaded);
    }
}
