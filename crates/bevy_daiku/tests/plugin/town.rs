//! A seeded town, and a report on what it costs to draw.

use std::time::{Duration, Instant};

use bevy::{
    core_pipeline::core_3d::{Opaque3d, Transparent3d},
    pbr::Shadow,
    prelude::*,
    render::{
        RenderApp,
        render_phase::{BinnedPhaseItem, ViewBinnedRenderPhases, ViewSortedRenderPhases},
    },
};
use bevy_daiku::prelude::*;
use daiku::Command;

use crate::{
    game::{Game, add_assets},
    random::Dice,
};

/// Two storeys in three materials, with half of the wall slots filled, and an opening in 30% of the walls.
pub fn town(pieces: usize) -> daiku::World {
    let (mut world, mut dice) = (daiku::World::default(), Dice(1));
    let width = (pieces as f32 / 4.0).sqrt() as i32;
    let cells = (0..).flat_map(|z| (0..width).flat_map(move |x| [[x, 0, z], [x, 1, z]]));
    let slots = cells.flat_map(|cell| [None, Some(Side::NegX), Some(Side::NegZ)].map(|side| (cell, side)));
    for (cell, side) in slots {
        if world.piece_count() == pieces {
            break;
        }
        let material = MaterialId(dice.roll(3) as u16);
        let piece = side.map_or(Piece::floor(cell), |side| Piece::wall(cell, side)).with_material(material);
        // A piece upstairs that nothing holds up is refused, and left out.
        let Some(Ok(id)) = (side.is_none() || dice.roll(2) == 0).then(|| world.place(piece)) else { continue };
        if side.is_some() && dice.roll(10) < 3 {
            let along = 1.5 + dice.roll(300) as f32 / 100.0;
            let at = |y| (IVec3::from(cell).as_vec3() * vec3(6.0, 4.0, 6.0) + vec3(along, y, along)).to_daiku();
            let opening = match dice.roll(5) {
                0 => Opening::new(Shape::rect(1.2, 2.3), at(1.15)).with_fill(Fill::Door),
                1 | 2 => Opening::new(Shape::circle(0.8), at(2.0)).with_fill(Fill::Glass),
                _ => Opening::new(Shape::rect(1.6, 1.2), at(2.0)).with_fill(Fill::Glass),
            };
            world.cut(id, opening).unwrap();
        }
    }
    world
}

/// The median time of a frame, each after `before`.
fn frame_time(game: &mut Game, frames: usize, mut before: impl FnMut(&mut Game, usize)) -> Duration {
    let frame = |index| {
        before(game, index);
        let start = Instant::now();
        game.update();
        start.elapsed()
    };
    let mut times: Vec<_> = (0..frames).map(frame).collect();
    times.sort();
    times[frames / 2]
}

/// The draw commands of a phase over all its views. One multi-draw counts as one.
fn draw_calls<P: BinnedPhaseItem>(render: &World) -> usize {
    let phases = render.resource::<ViewBinnedRenderPhases<P>>().values();
    phases.map(|it| it.multidrawable_meshes.len() + it.batchable_meshes.len() + it.unbatchable_meshes.len()).sum()
}

#[test]
#[ignore = "a report, not a test"]
fn report() {
    println!("Whole frames of an app with no renderer:");
    let mut bare = Game { app: App::new(), home: Entity::PLACEHOLDER };
    add_assets(&mut bare).finish();
    println!("without the plugin: {:.1?}", frame_time(&mut bare, 501, |_, _| {}));
    for pieces in [100, 10_000, 100_000] {
        let (mut game, world) = (Game::drawn(), town(pieces));
        let walls =
            world.pieces().filter(|(id, piece)| piece.site.kind() == Kind::Wall && world.openings_in(*id).is_empty());
        let walls: Vec<_> = walls.map(|(id, _)| id).collect();
        let load = frame_time(&mut game, 1, |game, _| game.building().replace(world.clone()));
        let idle = frame_time(&mut game, 501, |_, _| {});
        let meshes = game.world().resource::<Assets<Mesh>>().iter();
        let vertices: usize = meshes.map(|(_, mesh)| mesh.count_vertices()).sum();
        let (merged, entities) = (game.stats().meshes, game.all::<With<Mesh3d>>().len());
        println!("{pieces:>7} pieces: {merged} merged meshes, {} doors, {vertices} vertices", entities - merged);
        let edit = frame_time(&mut game, 21, |game, index| {
            let piece = walls[index * walls.len() / 21];
            let at = game.building().geometry(piece).unwrap().pose().transform_point([3.0, 2.0, 0.0]);
            let opening = Opening::new(Shape::circle(0.7), at).with_fill(Fill::Glass);
            game.building().apply(Command::Cut { piece: piece.into(), opening }).unwrap();
        });
        println!("        first frame {load:.1?}, idle frame {idle:.1?}, frame with a cut {edit:.1?}");
    }

    let mut game = Game::rendered();
    game.building().replace(town(10_000));
    let sun = DirectionalLight { shadow_maps_enabled: true, ..default() };
    game.spawn((sun, Transform::default().looking_to(vec3(1.0, -2.0, 1.5), Vec3::Y)));
    let camera = game.camera(());
    for (view, eye) in [("the whole town", vec3(150.0, 330.0, -200.0)), ("from a roof", vec3(150.0, 12.0, 100.0))] {
        *game.the::<Transform>(camera) = Transform::from_translation(eye).looking_at(vec3(150.0, 0.0, 150.0), Vec3::Y);
        game.warm_up();
        let mut visible = game.world_mut().query_filtered::<&ViewVisibility, With<Mesh3d>>();
        let visible = visible.iter(game.world()).filter(|it| it.get()).count();
        let render = game.sub_app(RenderApp).world();
        let glass: usize =
            render.resource::<ViewSortedRenderPhases<Transparent3d>>().values().map(|it| it.items.len()).sum();
        let (opaque, shadow) = (draw_calls::<Opaque3d>(render), draw_calls::<Shadow>(render));
        println!(
            "10000 pieces, {view}: {visible} meshes in view; draw calls: {opaque} opaque, {shadow} shadow, at most {glass} glass"
        );
    }
}
