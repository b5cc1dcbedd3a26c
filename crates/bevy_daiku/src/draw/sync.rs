//! Turns a frame's changes into the least drawing that shows them.

use std::collections::BTreeSet;

use bevy::prelude::*;
use daiku::{Changes, PieceId};

use super::{
    context::Studio,
    effects::{Arriving, Effects},
    stage::Stage,
};
use crate::{Building, BuildingChanged, BuildingReplaced, messages::altered};

#[derive(Component)]
pub(super) struct Staged(Stage);

pub(super) fn clear(removed: On<Remove, Building>, mut commands: Commands, stages: Query<&Staged>) {
    if let Ok(Staged(stage)) = stages.get(removed.entity) {
        commands.entity(stage.root).try_despawn();
        commands.entity(removed.entity).try_remove::<Staged>();
    }
}

pub(super) fn follow(
    mut studio: Studio,
    mut changed: MessageReader<BuildingChanged>,
    mut replaced: MessageReader<BuildingReplaced>,
    mut buildings: Query<(Entity, &Building, Option<&Effects>, Option<&mut Staged>)>,
    arriving: Query<(Entity, &Arriving)>,
) {
    let changed: Vec<_> = changed.read().collect();
    let replaced: Vec<_> = replaced.read().map(|message| message.building).collect();
    let mut meshes = 0;
    for (entity, building, effects, staged) in &mut buildings {
        match staged.map(Mut::into_inner) {
            Some(Staged(stage)) if !replaced.contains(&entity) && !studio.looks.is_changed() => {
                for (mount, arriving) in arriving.iter().filter(|(_, arriving)| arriving.progress >= 1.0) {
                    stage.settle(&mut studio, arriving.piece, mount);
                }
                let news = changed.iter().filter(|message| message.building == entity);
                let news: Vec<_> = news.map(|message| &message.changes).collect();
                update(stage, &mut studio, building, &news, effects.copied().unwrap_or(Effects::new(0.0, 0.0)));
                meshes += stage.mesh_count();
            }
            old => {
                if let Some(Staged(old)) = old {
                    studio.commands.entity(old.root).try_despawn();
                }
                let mut stage = Stage::new(&mut studio.commands, entity, building);
                building.pieces().for_each(|(id, _)| stage.draw(&mut studio, building, id, None));
                building.all_scenery().for_each(|(id, _)| stage.draw_scenery(&mut studio, building, id));
                stage.finish(&mut studio);
                meshes += stage.mesh_count();
                studio.commands.entity(entity).insert(Staged(stage));
            }
        }
    }
    if studio.stats.meshes != meshes {
        studio.stats.meshes = meshes;
    }
    studio.library.sweep();
}

fn update(stage: &mut Stage, studio: &mut Studio, world: &daiku::World, news: &[&Changes], effects: Effects) {
    let mut stale: BTreeSet<PieceId> = news.iter().flat_map(|changes| altered(changes)).collect();
    if !stale.is_empty()
        && [&studio.looks.frames, &studio.looks.glass, &studio.looks.doors].iter().any(|it| it.has_models())
    {
        // The model of an opening across several pieces may have to pass from one of them to another.
        let openings = stale.iter().flat_map(|&id| stage.carried_by(id).chain(world.openings_in(id)));
        let sharers: Vec<_> = openings.flat_map(|opening| world.pieces_cut_by(opening)).collect();
        stale.extend(sharers);
    }

    if effects.debris_seconds > 0.0 {
        let gone = news.iter().flat_map(|changes| removals(changes)).filter(|&(id, _)| world.piece(id).is_none());
        for (id, distance) in gone.take(effects.limit) {
            stage.release(studio, id, distance, effects.debris_seconds);
        }
    }
    let mut arrivals = if effects.arrival_seconds > 0.0 { effects.limit } else { 0 };
    for id in stale {
        let arrives = arrivals > 0 && !stage.shows(id) && world.piece(id).is_some();
        arrivals -= usize::from(arrives);
        stage.draw(studio, world, id, arrives.then_some(effects.arrival_seconds));
    }
    let scenery: BTreeSet<_> = news.iter().flat_map(|changes| changes.scenery()).map(|change| change.id).collect();
    scenery.into_iter().for_each(|id| stage.draw_scenery(studio, world, id));
    stage.finish(studio);
}

/// The pieces that went: first those removed outright, then those that fell, nearest first.
fn removals(changes: &Changes) -> impl Iterator<Item = (PieceId, Option<u32>)> {
    let fallen: BTreeSet<_> = changes.collapsed().iter().map(|fallen| fallen.piece).collect();
    let outright = changes.removed().filter(move |id| !fallen.contains(id)).map(|id| (id, None));
    outright.chain(changes.collapsed().iter().map(|fallen| (fallen.piece, Some(fallen.distance))))
}
