//! Copies a box of cells, and pastes it turned or mirrored.

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_daiku::daiku::{Blueprint, Command, Paste};

use super::Overlay;
use super::workbench::{Gesture, Workbench};
use crate::input::Action;
use crate::notice::Notice;

#[derive(Default)]
pub struct Clipboard {
    blueprint: Option<Blueprint>,
    turns: u8,
    mirror: bool,
    /// Storeys added to the box, over those that its corners span.
    headroom: i32,
}

pub fn copy_and_paste(mut bench: Workbench, mut clipboard: Local<Clipboard>) {
    if bench.controls.pressed(Action::Remove) {
        (*clipboard, *bench.gesture) = default();
    }
    // Just behind a wall, so that pointing at a house from outside picks the house; just above a floor or the ground.
    let cell = bench.hit().map(|hit| {
        let depth = if hit.normal.y > 0.5 { 0.1 } else { -0.5 };
        IVec3::from(bench.building.cell_at(hit.point + hit.normal * depth))
    });
    match clipboard.blueprint.clone() {
        Some(blueprint) => paste(&mut bench, &mut clipboard, blueprint, cell),
        None => select(&mut bench, &mut clipboard, cell),
    }
}

fn select(bench: &mut Workbench, clipboard: &mut Clipboard, cell: Option<IVec3>) {
    let first = if let Gesture::BoxFrom(first) = *bench.gesture { Some(first) } else { None };
    bench.readout.hints = vec![
        (Action::Use, if first.is_some() { "Copy the box" } else { "First corner" }),
        (Action::Remove, "Let go"),
        (Action::Grow, "Taller"),
        (Action::Shrink, "Shorter"),
    ];
    clipboard.headroom = (clipboard.headroom + bench.controls.net_presses(Action::Grow, Action::Shrink)).clamp(0, 16);
    let Some(cell) = cell else { return };
    let (low, high) =
        (cell.min(first.unwrap_or(cell)), cell.max(first.unwrap_or(cell)) + IVec3::Y * clipboard.headroom);
    let (span, size) = (high - low + 1, DVec3::from(bench.building.settings().cell).as_vec3());
    bench.readout.status = format!("{} x {} x {} cells", span.x, span.y, span.z);
    bench.overlay.cage(low.as_vec3() * size - 0.2, (high + 1).as_vec3() * size + 0.2, Overlay::HELD);
    if !bench.controls.pressed(Action::Use) {
        return;
    }
    if first.is_none() {
        return *bench.gesture = Gesture::BoxFrom(cell);
    }
    *bench.gesture = Gesture::None;
    match bench.building.copy(low.to_array(), high.to_array()) {
        Ok(blueprint) if blueprint.piece_count() > 0 => clipboard.blueprint = Some(blueprint),
        Ok(_) => drop(bench.notices.write(Notice::problem("there is nothing in that box"))),
        Err(why) => drop(bench.notices.write(Notice::problem(why))),
    }
}

fn paste(bench: &mut Workbench, clipboard: &mut Clipboard, blueprint: Blueprint, cell: Option<IVec3>) {
    bench.readout.hints =
        vec![(Action::Use, "Paste"), (Action::Remove, "Let go"), (Action::Turn, "Turn"), (Action::Variant, "Mirror")];
    let turns =
        (i32::from(clipboard.turns) + bench.controls.net_presses(Action::Turn, Action::TurnBack)).rem_euclid(4) as u8;
    let mirror = clipboard.mirror ^ bench.controls.pressed(Action::Variant);
    (clipboard.turns, clipboard.mirror) = (turns, mirror);
    bench.readout.status = format!("{} pieces{}", blueprint.piece_count(), if mirror { ", mirrored" } else { "" });
    let Some(cell) = cell else { return };
    // The copy reaches away from the player, so that it does not land on them.
    let size = IVec3::from(blueprint.size());
    let size = if turns % 2 == 1 { size.zyx() } else { size };
    let cell = (cell - IVec3::select(bench.gaze.look.cmplt(Vec3::ZERO), size - 1, IVec3::ZERO).with_y(0)).to_array();
    let paste = Paste::new(blueprint, cell).with_turns(turns).with_mirror(mirror).with_skip_occupied(true);
    bench.overlay.ghosts = paste.pieces().unwrap_or_default();
    let command = Command::Paste(paste);
    bench.overlay.ghosts_refused = !bench.allows(&command);
    if bench.controls.pressed(Action::Use) {
        bench.apply(command);
    }
}
