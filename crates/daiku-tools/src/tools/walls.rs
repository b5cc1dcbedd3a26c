//! Draws walls from point to point, off the grid.

use daiku::{Piece, Vec3};

use super::{Gesture, metres};
use crate::bench::Bench;
use crate::input::Button;
use crate::preview::Tone;
use crate::space::apart;

/// The run's first point this near the pointer, in metres, closes the loop.
const CLOSING: f64 = 0.6;

pub fn draw(bench: &mut Bench, gesture: &mut Gesture) {
    let is_begun = matches!(gesture, Gesture::Walls { .. });
    bench.hints(&[(Button::Use, if is_begun { "Build to here" } else { "Start here" })]);
    let (material, height) = (bench.offer_materials(), bench.adjust_storey());
    bench.preview.status = format!("{material}, {} high", metres(height));
    let Gesture::Walls { plot, first, before, last } = *gesture else {
        if let Some((space, foot)) = bench.start_walls(height) {
            *gesture = Gesture::Walls { plot: space.plot, first: foot, before: None, last: foot };
        }
        return;
    };
    bench.hints(&[(Button::Cancel, "Let go")]);
    if bench.pressed(Button::Cancel) {
        return *gesture = Gesture::None;
    }

    let space = bench.space(plot);
    let Some(foot) = bench.foot_at(&space, last.y) else { return };
    let closes = before.is_some_and(|before| before != first) && apart(foot, first) < CLOSING;
    let end = if closes { first } else { foot };
    bench.preview.post(&space, end, height, Tone::Held);
    if end == last {
        return;
    }
    bench.preview.label(space.world((last + end + Vec3::Y * height) * 0.5), metres(apart(last, end)));
    // The first wall's angle is from the grid, and each other's from the wall before it.
    let (from, to) = (before.map_or(Vec3::X, |before| before - last), end - last);
    let angle = from.cross(to).length().atan2(from.dot(to)).to_degrees();
    bench.preview.label(space.world(last + Vec3::Y * 0.5), format!("{angle:.0}°"));
    if closes {
        bench.preview.label(space.world(end + Vec3::Y * height), "closes the loop");
    }
    if bench.propose(bench.place(&space, Piece::free_wall(last, end, height))) {
        *gesture = if closes { Gesture::None } else { Gesture::Walls { plot, first, before: Some(last), last: end } };
    }
}
