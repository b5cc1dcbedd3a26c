//! Edits a piece on an overlay: tiles out of walls and floors, corners of roofs up, and ramps into flights.

use bevy::prelude::*;
use bevy_daiku::daiku::{Command, Flight, Tiles};
use bevy_daiku::prelude::*;

use super::Overlay;
use super::workbench::{Gesture, Workbench};
use crate::input::Action;

/// Metres by which the overlay stands off the middle of its piece.
const LIFT: f32 = 0.17;

pub fn edit(mut bench: Workbench) {
    bench.readout.hints = vec![(Action::Use, "Mark tiles"), (Action::Remove, "Reset")];
    let (held, marking) = match *bench.gesture {
        Gesture::Tiles { piece, marking } => (Some(piece), marking),
        _ => (None, None),
    };
    // The overlay stays on a piece while the crosshair is over a tile of it, even one that has been taken out.
    let held = held.filter(|id| marking.is_some() || tile_ahead(&bench, *id).is_some());
    let id = held.or_else(|| bench.hit()?.piece());
    let Some((id, piece)) = id.and_then(|id| Some((id, *bench.building.piece(id)?))) else {
        return *bench.gesture = Gesture::None;
    };
    *bench.gesture = Gesture::Tiles { piece: id, marking: None };
    let edit = match piece.site.kind() {
        _ if bench.controls.pressed(Action::Remove) => Some(Edit::None),
        Kind::Ramp => next_flight(&mut bench, piece),
        _ => mark(&mut bench, id, piece, marking),
    };
    if let Some(edit) = edit.filter(|edit| *edit != piece.edit) {
        bench.apply(Command::Edit { piece: id.into(), edit });
    }
}

fn next_flight(bench: &mut Workbench, ramp: Piece) -> Option<Edit> {
    let mut flights = Flight::ALL.iter().copied().map(Edit::Flight);
    if ramp.edit != Edit::None {
        flights.find(|flight| *flight == ramp.edit);
    }
    let next = flights.next().unwrap_or(Edit::None);
    bench.readout.hints[0].1 = "Next flight";
    bench.overlay.ghosts = vec![ramp.with_edit(next)];
    bench.controls.pressed(Action::Use).then_some(next)
}

/// Tiles are marked while the button is down, and the edit is made when it comes up.
fn mark(bench: &mut Workbench, id: PieceId, piece: Piece, mut marking: Option<(Tiles, bool)>) -> Option<Edit> {
    let standing = if let Edit::Tiles(tiles) | Edit::Raised(tiles) = piece.edit { tiles } else { Tiles::default() };
    let ahead = tile_ahead(bench, id);
    if bench.controls.pressed(Action::Use) {
        marking = ahead.map(|tile| (standing, !standing.contains(tile)));
    }
    if let (Some((tiles, taking)), Some(tile)) = (&mut marking, ahead)
        && tiles.contains(tile) != *taking
    {
        *tiles = tiles.toggled(tile);
    }
    let tiles = marking.map_or(standing, |(tiles, _)| tiles);
    let edit = match piece.site.kind() {
        _ if tiles.is_empty() => Edit::None,
        Kind::Roof => Edit::Raised(tiles),
        _ => Edit::Tiles(tiles),
    };
    let allowed = edit == piece.edit || bench.allows(&Command::Edit { piece: id.into(), edit });
    for (tile, corners) in corners(bench, id) {
        let middle = corners.iter().sum::<Vec3>() / 4.0;
        let normal = normal(corners);
        let lift = normal * LIFT.copysign(normal.dot(bench.gaze.eye - middle));
        let color = if tiles.contains(tile) && allowed { Overlay::HELD } else { Overlay::verdict(allowed) };
        let opacity = if ahead == Some(tile) { 0.45 } else { 0.15 };
        bench.overlay.panel(corners.map(|corner| corner.move_towards(middle, 0.07) + lift), color, opacity);
    }
    if bench.controls.held(Action::Use) {
        *bench.gesture = Gesture::Tiles { piece: id, marking };
        return None;
    }
    marking.map(|_| edit)
}

fn corners(bench: &Workbench, piece: PieceId) -> Vec<(u8, [Vec3; 4])> {
    let corners = |tile| Some((tile, bench.building.tile_corners(piece, tile)?.map(|corner| corner.to_bevy())));
    (1..=9).filter_map(corners).collect()
}

fn normal([a, b, c, d]: [Vec3; 4]) -> Vec3 {
    (c - a).cross(d - b).normalize_or_zero()
}

/// The tile of a piece that the crosshair is over, whether it is solid or not.
fn tile_ahead(bench: &Workbench, piece: PieceId) -> Option<u8> {
    if let Some(hit) = bench.hit().filter(|hit| hit.piece() == Some(piece)) {
        return bench.building.tile_at(piece, hit.point);
    }
    corners(bench, piece).into_iter().find_map(|(tile, corners)| {
        let normal = normal(corners);
        let point = bench.on_plane(corners[0], normal).filter(|at| at.distance(bench.gaze.eye) < bench.sight())?;
        let inside =
            |side: usize| (corners[(side + 1) % 4] - corners[side]).cross(point - corners[side]).dot(normal) >= 0.0;
        (0..4).all(inside).then_some(tile)
    })
}
