//! Cuts windows and doors, and moves, resizes, turns and removes them.

use bevy::math::DVec2;
use bevy::prelude::*;
use bevy_daiku::daiku::{Command, FillRule};
use bevy_daiku::prelude::*;

use super::workbench::{Gesture, Workbench};
use super::{Overlay, Stencils};
use crate::input::Action;

/// Metres between the points that openings snap to.
const SNAP: f32 = 0.25;
/// How much one press grows a shape.
const GROWTH: f64 = 1.1;
/// Degrees that one press turns a shape, with snapping and without.
const TURNS: [f64; 2] = [15.0, 3.0];
/// A door whose sill is within this many metres of the floor drops to it.
const SILL_PULL: f32 = 1.0;

const SHAPING: [(Action, &str); 6] = [
    (Action::Grow, "Larger"),
    (Action::Shrink, "Smaller"),
    (Action::Widen, "Wider"),
    (Action::Turn, "Turn"),
    (Action::Fill, "Glass, door, open"),
    (Action::Snap, "Snapping"),
];

pub fn cut(mut bench: Workbench, mut stencils: ResMut<Stencils>) {
    if bench.controls.pressed(Action::Variant) {
        stencils.choose_next();
    }
    if let Gesture::Drag { opening, from, grip } = *bench.gesture {
        drag(&mut bench, opening, from, grip);
    } else if let Some((opening, point)) = bench.opening_ahead() {
        adjust(&mut bench, opening, point);
    } else {
        cut_new(&mut bench, &mut stencils);
    }
    let name = stencils.name().to_owned();
    let stencil = stencils.chosen();
    let fill = format!("{:?}", stencil.fill).to_lowercase();
    let (size, snapping) = (stencil.size, bench.kit.snapping_label());
    bench.readout.status = format!("{name} {:.1} x {:.1} m, {fill}, {snapping}", size.x, size.y);
}

/// The stretch, and the turn in degrees, that the player asks for in this frame.
fn shaping(bench: &Workbench) -> (DVec2, f64) {
    let power = |more, less| GROWTH.powi(bench.controls.net_presses(more, less));
    let stretch = DVec2::new(power(Action::Widen, Action::Narrow), 1.0) * power(Action::Grow, Action::Shrink);
    let degrees = TURNS[usize::from(!bench.kit.snapping)];
    (stretch, degrees * f64::from(bench.controls.net_presses(Action::Turn, Action::TurnBack)))
}

fn fill_after(fill: Fill) -> Fill {
    match fill {
        Fill::Glass => Fill::Door,
        Fill::Door => Fill::Open,
        _ => Fill::Glass,
    }
}

/// Slides a point along its plane to the nearest snapping point.
fn snapped(bench: &Workbench, plane: Transform, point: Vec3) -> Vec3 {
    let local = plane.rotation.inverse() * point;
    plane.rotation * Vec3::new(bench.kit.snap(local.x, SNAP), bench.kit.snap(local.y, SNAP), local.z)
}

/// Draws an outline on the player's side of the piece that `plane` is the middle of.
fn trace(bench: &mut Workbench, piece: Option<PieceId>, loops: &[Vec<[f64; 2]>], mut plane: Transform, color: Color) {
    let own = match piece.and_then(|id| bench.building.piece(id)).map(|piece| piece.site) {
        Some(Site::FreeWall(wall)) => wall.thickness(),
        _ => None,
    };
    let lift = own.unwrap_or(bench.building.settings().thickness) as f32 / 2.0 + 0.05;
    plane.translation += plane.back() * lift.copysign(plane.back().dot(bench.gaze.eye - plane.translation));
    bench.overlay.shape(loops, plane, color);
}

fn cut_new(bench: &mut Workbench, stencils: &mut Stencils) {
    bench.readout.hints = [[(Action::Use, "Cut"), (Action::Variant, "Shape")].as_slice(), &SHAPING].concat();
    let (stencil, (stretch, turn)) = (stencils.chosen(), shaping(bench));
    stencil.stretch(stretch);
    stencil.turn = (stencil.turn + turn) % 360.0;
    if bench.controls.pressed(Action::Fill) {
        stencil.fill = fill_after(stencil.fill);
    }
    let Some((piece, point)) = bench.hit().and_then(|hit| Some((hit.piece()?, hit.point))) else { return };
    let Some(mut plane) = bench.building.surface(piece, point).map(|pose| pose.to_bevy()) else { return };
    plane.translation = snapped(bench, plane, plane.translation);
    if stencil.fill == Fill::Door && stencil.turn == 0.0 && plane.up().y > 0.99 {
        plane.translation.y += drop_to_floor(bench, piece, plane.translation.y - stencil.size.y as f32 / 2.0);
    }
    let (shape, loops) = match stencil.shape().and_then(|shape| Ok((shape.clone(), shape.outline()?))) {
        Ok(shaped) => shaped,
        Err(why) => return bench.readout.problem = Some(why.to_string()),
    };
    let opening = Opening::new(shape, plane.translation.to_daiku()).rotated(stencil.turn).with_fill(stencil.fill);
    let command = Command::cut(piece, opening);
    let color = Overlay::verdict(bench.allows(&command));
    plane.rotate_local_z(stencil.turn.to_radians() as f32);
    trace(bench, Some(piece), &loops, plane, color);
    if bench.controls.pressed(Action::Use) {
        bench.apply(command);
    }
}

/// How far to move a sill so that it lies on top of a floor at the foot of a wall; 0 if it is not near one.
fn drop_to_floor(bench: &Workbench, wall: PieceId, sill: f32) -> f32 {
    let foot = bench.building.geometry(wall).map(|geometry| geometry.pose().position.y);
    let floor = foot.map_or(sill, |foot| (foot + bench.building.settings().thickness / 2.0) as f32);
    if (floor - sill).abs() < SILL_PULL { floor - sill } else { 0.0 }
}

/// Highlights an opening, and gives its outline and its pose.
fn highlight(bench: &mut Workbench, opening: OpeningId) -> Option<(Vec<Vec<[f64; 2]>>, daiku::Pose)> {
    let (loops, pose) = (bench.building.opening(opening)?.outline(), bench.building.opening_pose(opening)?);
    let piece = bench.building.pieces_cut_by(opening).first().copied();
    trace(bench, piece, &loops, pose.to_bevy(), Overlay::HELD);
    Some((loops, pose))
}

fn adjust(bench: &mut Workbench, opening: OpeningId, point: Vec3) {
    bench.readout.hints = [[(Action::Use, "Hold to drag"), (Action::Remove, "Remove")].as_slice(), &SHAPING].concat();
    let Some((loops, pose)) = highlight(bench, opening) else { return };
    let (stretch, turn) = shaping(bench);
    if bench.controls.pressed(Action::Use) {
        *bench.gesture = Gesture::Drag { opening, from: pose.position, grip: pose.position.to_bevy() - point };
    } else if bench.controls.pressed(Action::Remove) {
        bench.apply(Command::RemoveOpening(opening));
    } else if bench.controls.pressed(Action::Fill) {
        let fill = bench.building.opening(opening).map_or(Fill::Glass, |placed| fill_after(placed.fill));
        bench.apply(Command::SetFill { opening, fill });
    } else if stretch != DVec2::ONE || turn != 0.0 {
        match stretched(&loops, stretch) {
            Ok(shape) => drop(bench.apply(Command::ReshapeOpening { opening, shape, rotate: turn })),
            Err(why) => bench.readout.problem = Some(why.to_string()),
        }
    }
}

fn stretched(loops: &[Vec<[f64; 2]>], by: DVec2) -> Result<Shape, Refusal> {
    let stretch = move |point: &[f64; 2]| (DVec2::from(*point) * by).to_array();
    let shape = Shape::loops(loops.iter().map(|ring| ring.iter().map(stretch)), FillRule::NonZero);
    shape.outline().map(|_| shape)
}

/// The opening follows the crosshair for real, but only the whole of the move goes into the history.
fn drag(bench: &mut Workbench, opening: OpeningId, from: daiku::Vec3, grip: Vec3) {
    bench.readout.hints = vec![(Action::Use, "Let go to drop it"), (Action::Snap, "Snapping")];
    let Some((_, pose)) = highlight(bench, opening) else { return *bench.gesture = Gesture::None };
    if !bench.controls.held(Action::Use) {
        *bench.gesture = Gesture::None;
        if pose.position != from && bench.building.apply(Command::MoveOpening { opening, at: from }).is_ok() {
            bench.apply(Command::MoveOpening { opening, at: pose.position });
        }
        return;
    }
    let plane = pose.to_bevy();
    let Some(point) = bench.on_plane(plane.translation, *plane.back()) else { return };
    // Snapping the move, not the position, keeps a door on its floor.
    let at = from + snapped(bench, plane, point + grip - from.to_bevy()).to_daiku();
    let command = Command::MoveOpening { opening, at };
    if (at - pose.position).length() > 0.001 && bench.allows(&command) {
        bench.readout.problem = bench.building.apply(command).err().map(|why| why.to_string());
    }
}
