//! Frames: a band round each hole, standing proud of both faces. They are only drawn.

use super::blank::Hole;
use super::body::Body;
use super::mesh::{Builder, Mesh, Sheet};
use super::trim::side_normal;
use crate::grid::fixed;
use crate::math::Vec3;
use crate::shape::loops::{self, Loop, Point};
use crate::shape::region;

/// How wide a frame is, in metres.
const WIDTH: f64 = 0.09;
/// How far it stands out from a face, in metres.
const PROUD: f64 = 0.03;
/// A corner's mitre is cut off when it would reach this many widths from the corner.
const MITRE_LIMIT: f64 = 2.0;
/// A hole with so much fine detail that the bands of its edges cross more often than this gets a square plate for a
/// frame. Merging them would take seconds.
const MOST_CROSSINGS: usize = 5000;

/// The frame of each hole that has one, with the hole's place among the piece's openings.
///
/// A frame lies only on what is left of the piece, and keeps off earlier frames, so together they follow the merged
/// outline.
pub(super) fn frames(body: &Body, backward: bool) -> Vec<(Option<u16>, Mesh)> {
    let holes: Vec<Hole> = body.holes().collect();
    let bands: Vec<Vec<Loop>> = holes.iter().map(|hole| region::union(&band(hole)).concat()).collect();
    let solid: Vec<_> = (0..body.blanks.facets.len()).map(|facet| body.region(facet)).collect();
    let mut frames = Vec::new();
    for (i, hole) in holes.iter().enumerate() {
        let (slab, near) = (&body.slabs[hole.seat.facet], hole.bounds().grown(fixed(2.0 * MITRE_LIMIT * WIDTH)));
        let earlier = (0..i).filter(|&j| holes[j].seat.facet == hole.seat.facet && holes[j].bounds().overlaps(&near));
        let free = region::difference(&bands[i], earlier.flat_map(|j| &bands[j]));
        let region = region::intersection(free.iter().flatten(), solid[slab.facet].iter().flatten());
        let mut builder = Builder::default();
        for depth in [[slab.depth[1], slab.depth[1] + PROUD], [slab.depth[0] - PROUD, slab.depth[0]]] {
            let front_is_high = (body.blanks.facets[slab.facet].up() > 0.0) != backward;
            let (axes, planes) = (&slab.axes, &slab.planes[..]);
            builder.add(&Sheet { axes, region: &region, depth, planes, front_is_high, is_rim: &|_| true });
        }
        frames.extend(Some((hole.cut, builder.finish())).filter(|(_, mesh)| !mesh.indices.is_empty()));
    }
    frames
}

/// Loops that together cover the hole and all within a frame's width of it.
fn band(hole: &Hole) -> Vec<Loop> {
    let out = |p: Point, by: Vec3| Point::new(p.x + fixed(by.x * WIDTH), p.y + fixed(by.y * WIDTH));
    let mut pieces: Vec<Loop> = hole.rings().collect();
    for ring in hole.rings() {
        let at = |i: usize| ring[i % ring.len()];
        let normal = |i: usize| side_normal(at(i), at(i + 1));
        // Where the bands of an edge and of the next end, at the corner between them.
        let ends = |i: usize| {
            let mitre = (normal(i) + normal(i + 1)) / (1.0 + normal(i).dot(normal(i + 1)));
            let is_mitred = loops::turn(at(i), at(i + 1), at(i + 2)) > 0 && mitre.length() <= MITRE_LIMIT;
            if is_mitred { [mitre; 2] } else { [normal(i), normal(i + 1)] }.map(|by| out(at(i + 1), by))
        };
        for i in 1..=ring.len() {
            let ([_, start], [end, next]) = (ends(i - 1), ends(i));
            pieces.push(vec![at(i), start, end, at(i + 1)]);
            if loops::turn(at(i + 1), end, next) > 0 {
                pieces.push(vec![at(i + 1), end, next]);
            }
        }
    }
    if loops::crossings(&pieces, MOST_CROSSINGS) > MOST_CROSSINGS {
        return vec![hole.bounds().grown(fixed(WIDTH)).corners().to_vec()];
    }
    pieces
}
