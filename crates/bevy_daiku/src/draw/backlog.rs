//! The pieces of a new world that are still to be drawn.

use std::collections::BTreeMap;

use bevy::{math::DVec3, prelude::*};
use daiku::PieceId;

/// The side of the squares in which pieces wait, in metres. At the usual cell it is a chunk's, so each is merged once.
const SQUARE: f64 = 36.0;
/// As `BORDER_NUDGE` is for chunks.
const NUDGE: f64 = 1e-6;

#[derive(Default)]
pub(super) struct Backlog(BTreeMap<[i32; 2], Vec<PieceId>>);

impl Backlog {
    pub(super) fn of(world: &daiku::World) -> Self {
        let mut squares: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (id, geometry) in world.pieces().filter_map(|(id, _)| Some((id, world.geometry(id)?))) {
            let at = DVec3::from(geometry.pose().position.to_array()).xz();
            squares.entry((at / SQUARE + NUDGE).floor().as_ivec2().to_array()).or_default().push(id);
        }
        Self(squares)
    }

    pub(super) fn len(&self) -> usize {
        self.0.values().map(Vec::len).sum()
    }

    /// Takes up to so many of the pieces nearest to the eye.
    pub(super) fn take(&mut self, eye: Vec3, most: usize) -> Vec<PieceId> {
        let distance = |square: &[i32; 2]| ((IVec2::from(*square).as_vec2() + 0.5) * SQUARE as f32).distance(eye.xz());
        let mut squares: Vec<_> = self.0.iter_mut().collect();
        squares.sort_by(|a, b| distance(a.0).total_cmp(&distance(b.0)));
        let mut taken = Vec::new();
        for (_, waiting) in squares {
            taken.extend(waiting.drain(..waiting.len().min(most - taken.len())));
        }
        self.0.retain(|_, waiting| !waiting.is_empty());
        taken
    }
}
