//! Frames: a band round each hole, standing proud of both faces. They are only drawn.

use super::blank::{FRAME_REACH, Hole};
use super::body::Body;
use super::mesh::{Builder, Extrusion, Mesh};
use super::trim::side_normal;
use crate::grid::fixed;
use crate::math::Vec3;
use crate::piece::Part;
use crate::shape::loops::{self, Loop, Point, Rect};
use crate::shape::region::{self, Region};
use crate::shape::sharing;

/// How wide a frame is, in metres.
const WIDTH: f64 = 0.09;
/// How far it stands out from a face, in metres.
const PROUD: f64 = 0.03;
/// A corner's mitre is cut off when it would reach this many widths from the corner.
const MITRE_LIMIT: f64 = 2.0;
const _: () = assert!(MITRE_LIMIT * WIDTH < FRAME_REACH);
/// A hole with so much fine detail that the bands of its edges cross more often than this gets a square plate for a
/// frame. Merging them would take seconds.
const MOST_CROSSINGS: usize = 5000;

/// The frame of each hole that has one, with the hole's index among the piece's openings.
///
/// A frame lies only on what is left of the piece, and keeps off earlier frames, so together they follow the merged
/// outline.
pub(super) fn frames(body: &Body, backward: bool) -> impl Iterator<Item = (Option<u16>, Mesh)> {
    let meshes = footprints(body).into_iter().map(move |footprint| (footprint.cut, footprint.mesh(body, backward)));
    meshes.filter(|(_, mesh)| !mesh.indices.is_empty())
}

/// What a frame covers of one facet.
struct Footprint {
    cut: Option<u16>,
    facet: usize,
    region: Region,
}

fn footprints(body: &Body) -> Vec<Footprint> {
    let mut footprints = Vec::new();
    for (facet, blank) in body.blanks.per_facet.iter().enumerate() {
        let mut holes = body.blanks.holes_in(facet, &body.recipe);
        if holes.is_empty() {
            continue;
        }
        let solid = blank.cut(&holes);
        holes.retain(|hole| !hole.cut.is_some_and(|cut| body.recipe.cuts[usize::from(cut)].is_breach));
        if holes.is_empty() {
            continue;
        }
        let bands: Vec<Vec<Loop>> = holes.iter().zip(blank.rings_in_reach(&holes)).map(band).collect();
        let everything = Rect::around(bands.iter().chain(&blank.outline).flatten().flatten()).grown(1);
        let not_solid = sharing::outside(&solid, everything);
        for (hole, share) in holes.iter().zip(sharing::share_out(&bands, &not_solid)) {
            // The hole itself is not solid, so a band that nothing comes near is empty.
            footprints.push(Footprint { cut: hole.cut, facet, region: share.unwrap_or_default() });
        }
    }
    footprints.sort_by_key(|footprint| footprint.cut);
    footprints
}

impl Footprint {
    fn mesh(&self, body: &Body, backward: bool) -> Mesh {
        let (facet, half) = (&body.blanks.facets[self.facet], body.blanks.half);
        let depths = [[half, half + PROUD], [-half - PROUD, -half]];
        let extrusion = Extrusion {
            axes: &facet.axes,
            region: &self.region,
            depth: depths[0],
            planes: &body.blanks.per_facet[self.facet].planes,
            front_is_high: (facet.up() > 0.0) != backward,
            front: Part::Front,
            texture_u: 0.0,
            is_rim: &|_| true,
        };
        let mut builder = Builder::default();
        builder.add_at(&extrusion, &depths);
        let flat = builder.finish();
        let Some(bend) = &body.blanks.bend else { return flat };
        let mut bent = Builder::default();
        bent.add_bent(&flat, bend);
        bent.finish()
    }
}

/// The loops round a hole and all within a frame's width of it, given those of the hole that are in reach.
fn band((hole, rings): (&Hole, Vec<Loop>)) -> Vec<Loop> {
    let out = |p: Point, by: Vec3| Point::new(p.x + fixed(by.x * WIDTH), p.y + fixed(by.y * WIDTH));
    let mut strips = rings.clone();
    for ring in rings {
        let at = |i: usize| ring[i % ring.len()];
        let normal = |i: usize| side_normal(at(i), at(i + 1));
        // Where the bands of an edge and of the next end, at the corner between them.
        let ends = |i: usize| {
            let mitre = (normal(i) + normal(i + 1)) / (1.0 + normal(i).dot(normal(i + 1)));
            let is_mitred = loops::turn(at(i), at(i + 1), at(i + 2)) > 0 && mitre.length() <= MITRE_LIMIT;
            if is_mitred { [mitre; 2] } else { [normal(i), normal(i + 1)] }.map(|by| out(at(i + 1), by))
        };
        if hole.outline.is_convex() {
            // The strips of a convex hole never cross, so their outer corners are the answer.
            let mut outer: Loop = (0..ring.len()).flat_map(ends).collect();
            outer.dedup();
            if loops::is_convex(&outer) {
                return vec![outer];
            }
        }
        for i in 1..=ring.len() {
            let ([_, start], [end, next]) = (ends(i - 1), ends(i));
            strips.push(vec![at(i), start, end, at(i + 1)]);
            if loops::turn(at(i + 1), end, next) > 0 {
                strips.push(vec![at(i + 1), end, next]);
            }
        }
    }
    if loops::crossings(&strips, MOST_CROSSINGS) > MOST_CROSSINGS {
        return vec![hole.bounds().grown(fixed(WIDTH)).corners().to_vec()];
    }
    region::union(&strips).concat()
}
