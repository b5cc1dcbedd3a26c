//! Changes and rooms as plain objects.

use daiku::{Change, Changes, Pose, Room, RoomId, Scenery, SceneryId, World};
use wasm_bindgen::JsValue;

use crate::values::{list, record};

pub fn describe(world: &World, changes: &Changes) -> JsValue {
    let mut redrawn = daiku_tools::pieces_to_redraw(world, changes);
    redrawn.extend(daiku_tools::trim::also_changed(world, changes));
    redrawn.sort_unstable();
    redrawn.dedup();
    let altered = changes.pieces().iter().filter(|change| change.before.is_some() && change.after.is_some());
    let stabilities = changes.stabilities().map(|(id, stability)| record! { "piece": id, "stability": stability });
    let is_reshaped = |change: &&Change<SceneryId, Scenery>| match (&change.before, &change.after) {
        (Some(before), Some(after)) => before.clone().with_pose(after.pose) != *after,
        _ => true,
    };
    let regions = world.regions_touched(changes);
    record! {
        "placed": list(changes.placed()),
        "removed": list(changes.removed()),
        "collapsed": list(changes.collapsed().iter().map(|fallen| fallen.piece)),
        "altered": list(altered.map(|change| change.id)),
        "reshaped": changes.reshaped(),
        "redrawn": redrawn,
        "cut": list(changes.cut()),
        "openings": list(changes.openings().iter().map(|change| change.id)),
        "plots": list(changes.plots().iter().map(|change| change.id)),
        "scenery": list(changes.scenery().iter().map(|change| change.id)),
        "reshapedScenery": list(changes.scenery().iter().filter(is_reshaped).map(|change| change.id)),
        "stabilities": list(stabilities),
        "owners": list(changes.owners()),
        "regions": list(regions.iter().map(|region| record! { "plot": region.plot(), "cells": region.cells() })),
        "refused": list(changes.refused().iter().map(|it| record! { "index": it.index, "code": it.refusal.code() })),
    }
}

pub fn describe_room(world: &World, id: Option<RoomId>, room: &Room) -> JsValue {
    let pose = room.plot.and_then(|id| world.plot(id)).map_or(Pose::IDENTITY, |plot| plot.pose);
    let in_world = |ring: Vec<[f64; 2]>| list(ring.into_iter().map(|[x, z]| pose.transform_point([x, room.foot, z])));
    let portals =
        room.portals.iter().map(|it| record! { "opening": it.opening, "piece": it.piece, "open": it.is_open });
    record! {
        "id": id,
        "plot": room.plot,
        "area": room.area,
        "height": room.top - room.foot,
        "outline": list(room.outline().into_iter().map(in_world)),
        "pieces": room.pieces,
        "covered": room.covered,
        "sealed": room.is_sealed(),
        "portals": list(portals),
    }
}
