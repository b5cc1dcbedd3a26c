//! Turns a frame's changes into the least drawing that shows them.

use std::collections::BTreeSet;

use bevy::prelude::*;
use daiku::{Changes, PieceId};

use super::{
    context::DrawContext,
    drawn::DrawnBuilding,
    effects::{Arriving, Effects},
};
use crate::{Building, BuildingChanged, BuildingReplaced, messages::altered};

pub(super) fn clear(removed: On<Remove, Building>, mut commands: Commands, buildings: Query<&DrawnBuilding>) {
    if let Ok(drawn) = buildings.get(removed.entity) {
        commands.entity(drawn.root).try_despawn();
        commands.entity(removed.entity).try_remove::<DrawnBuilding>();
    }
}

pub(super) fn follow(
    mut context: DrawContext,
    mut changed: MessageReader<BuildingChanged>,
    mut replaced: MessageReader<BuildingReplaced>,
    mut buildings: Query<(Entity, &Building, Option<&Effects>, Option<&mut DrawnBuilding>)>,
    arriving: Query<(Entity, &Arriving)>,
) {
    let changed: Vec<_> = changed.read().collect();
    let replaced: Vec<_> = replaced.read().map(|message| message.building).collect();
    let mut meshes = 0;
    for (entity, building, effects, drawn) in &mut buildings {
        match drawn.map(Mut::into_inner) {
            Some(drawn) if !replaced.contains(&entity) && !context.looks.is_changed() => {
                for (mount, arriving) in arriving.iter().filter(|(_, arriving)| arriving.progress >= 1.0) {
                    drawn.settle(&mut context, arriving.piece, mount);
                }
                let news = changed.iter().filter(|message| message.building == entity);
                let news: Vec<_> = news.map(|message| &message.changes).collect();
                update(drawn, &mut context, building, &news, effects.copied().unwrap_or(Effects::new(0.0, 0.0)));
                meshes += drawn.mesh_count();
            }
            old => {
                if let Some(old) = old {
                    context.commands.entity(old.root).try_despawn();
                }
                let mut drawn = DrawnBuilding::new(&mut context.commands, entity, building);
                for (id, _) in building.pieces() {
                    drawn.draw(&mut context, building, id, None);
                }
                for (id, _) in building.all_scenery() {
                    drawn.draw_scenery(&mut context, building, id);
                }
                drawn.merge_batches(&mut context);
                meshes += drawn.mesh_count();
                context.commands.entity(entity).insert(drawn);
            }
        }
    }
    if context.stats.meshes != meshes {
        context.stats.meshes = meshes;
    }
    context.cache.evict_unused();
}

fn update(
    drawn: &mut DrawnBuilding,
    context: &mut DrawContext,
    world: &daiku::World,
    news: &[&Changes],
    effects: Effects,
) {
    let mut stale: BTreeSet<PieceId> = news.iter().flat_map(|changes| altered(changes)).collect();
    if !stale.is_empty() && context.looks.has_opening_models() {
        // The model of an opening across several pieces may have to pass from one of them to another.
        let openings = stale.iter().flat_map(|&id| drawn.carried_by(id).chain(world.openings_in(id)));
        let sharers: Vec<_> = openings.flat_map(|opening| world.pieces_cut_by(opening)).collect();
        stale.extend(sharers);
    }

    if effects.debris_seconds > 0.0 {
        let gone = news.iter().flat_map(|changes| removals(changes)).filter(|&(id, _)| world.piece(id).is_none());
        for (id, distance) in gone.take(effects.limit) {
            drawn.release(context, id, distance, effects.debris_seconds);
        }
    }
    let mut arrivals = if effects.arrival_seconds > 0.0 { effects.limit } else { 0 };
    for id in stale {
        let arrives = arrivals > 0 && !drawn.shows(id) && world.piece(id).is_some();
        arrivals -= usize::from(arrives);
        drawn.draw(context, world, id, arrives.then_some(effects.arrival_seconds));
    }
    let scenery: BTreeSet<_> = news.iter().flat_map(|changes| changes.scenery()).map(|change| change.id).collect();
    for id in scenery {
        drawn.draw_scenery(context, world, id);
    }
    drawn.merge_batches(context);
}

/// The pieces that went: first those removed outright, then those that fell, nearest first.
fn removals(changes: &Changes) -> impl Iterator<Item = (PieceId, Option<u32>)> {
    let fallen: BTreeSet<_> = changes.collapsed().iter().map(|fallen| fallen.piece).collect();
    let outright = changes.removed().filter(move |id| !fallen.contains(id)).map(|id| (id, None));
    outright.chain(changes.collapsed().iter().map(|fallen| (fallen.piece, Some(fallen.distance))))
}
