//! Draws walls from point to point, off the grid.

use bevy::prelude::*;
use bevy_daiku::daiku::Command;
use bevy_daiku::prelude::*;

use super::Overlay;
use super::workbench::{Gesture, Workbench};
use crate::input::Action;

/// Metres between the points that ends snap to, and between heights.
const INTERVAL: f32 = 0.5;

pub struct Height(f32);

impl Default for Height {
    fn default() -> Self {
        Self(3.0)
    }
}

pub fn draw_wall(mut bench: Workbench, mut height: Local<Height>) {
    height.0 =
        (height.0 + INTERVAL * bench.controls.net_presses(Action::Grow, Action::Shrink) as f32).clamp(INTERVAL, 12.0);
    let start = if let Gesture::WallFrom(start) = *bench.gesture { Some(start) } else { None };
    bench.readout.status = format!("{}, {} m high, {}", bench.choose_material(), height.0, bench.kit.snapping_label());
    bench.readout.hints = vec![
        (Action::Use, if start.is_some() { "Build to here" } else { "Start here" }),
        (Action::Remove, "Let go"),
        (Action::Variant, "Material"),
        (Action::Grow, "Higher"),
        (Action::Shrink, "Lower"),
        (Action::Snap, "Snapping"),
    ];
    if bench.controls.pressed(Action::Remove) {
        *bench.gesture = Gesture::None;
        return;
    }

    let Some(end) = foot_under_crosshair(&bench, start) else { return };
    let post = Vec3::new(0.1, 0.0, 0.1);
    bench.overlay.cage(end - post, end + post + Vec3::Y * height.0, Overlay::HELD);
    let Some(start) = start.filter(|start| *start != end) else {
        if bench.controls.pressed(Action::Use) {
            *bench.gesture = Gesture::WallFrom(end);
        }
        return;
    };
    let wall = Piece::free_wall(start.to_daiku(), end.to_daiku(), height.0.into()).with_material(bench.kit.material);
    bench.overlay.ghosts = vec![wall];
    bench.overlay.ghosts_refused = !bench.allows(&Command::Place(wall));
    if bench.controls.pressed(Action::Use) && bench.apply(Command::Place(wall)).is_some() {
        *bench.gesture = Gesture::WallFrom(end);
    }
}

/// A wall's foot is level: it starts on what is pointed at, and ends at the height at which it started.
fn foot_under_crosshair(bench: &Workbench, start: Option<Vec3>) -> Option<Vec3> {
    let hit = bench.hit()?;
    let point = hit.point.to_bevy();
    let level = start.map_or(if hit.normal.y > 0.5 { point.y } else { bench.feet().y }, |start| start.y);
    let point = bench.on_plane(Vec3::Y * level, Vec3::Y).filter(|_| point.y < level).unwrap_or(point);
    Some(Vec3::new(bench.kit.snap(point.x, INTERVAL), level, bench.kit.snap(point.z, INTERVAL)))
}
