//! Ridge caps on roofs, and treads on ramps.

use daiku::{Mesh, Part, Vec3};

use super::bars::{Bars, contours};
use crate::edges;
use crate::space::{at_height, bounds};

/// Slopes whose normals have a greater cosine than this, as on a cone, need no cap between them.
const SMOOTH: f64 = 0.94;
/// A point this near an edge, in metres, is on it.
const ON_EDGE: f64 = 0.01;
/// A roof with more triangles than this gets no caps: each edge is compared with every other.
const MOST_FACES: usize = 1500;
/// About how long a ridge tile is, and how high a step is, in metres.
const TILE: f64 = 0.55;
const RISER: f64 = 0.25;

/// The faces on top, whichever way the piece faces.
fn upper_faces(mesh: &Mesh) -> Vec<([Vec3; 3], Vec3)> {
    let faces = [Part::Front, Part::Back].into_iter().flat_map(|part| edges::faces(mesh, mesh.group(part)));
    faces.filter(|(_, normal)| normal.y > 0.05).collect()
}

pub(super) fn add_ridge_caps(mesh: &Mesh, bars: &mut Bars) {
    let faces = upper_faces(mesh);
    if faces.len() > MOST_FACES {
        return;
    }
    let sides = |[a, b, c]: [Vec3; 3]| [(a, b, c), (b, c, a), (c, a, b)];
    let mut has_a_ridge = false;
    for (&(corners, normal), (from, to, third)) in faces.iter().flat_map(|face| sides(face.0).map(|side| (face, side)))
    {
        let middle = (from + to) * 0.5;
        let runs_along = |(a, b, _): (Vec3, Vec3, Vec3)| {
            (b - a).cross(middle - a).length() < ON_EDGE * (b - a).length() && (middle - a).dot(middle - b) < 0.0
        };
        // Each ridge is found from both sides, and is capped from one.
        let is_first = |other: Vec3| [normal.x, normal.z] < [other.x, other.z];
        let is_a_ridge = |&&(other, facing): &&([Vec3; 3], Vec3)| {
            other != corners
                && facing.dot(normal) < SMOOTH
                && (third - middle).dot(facing) < 0.0
                && is_first(facing)
                && sides(other).into_iter().any(runs_along)
        };
        let Some(&(_, facing)) = faces.iter().find(is_a_ridge) else { continue };
        has_a_ridge = true;
        let [low, high] = if from.y <= to.y { [from, to] } else { [to, from] };
        let (up, count) =
            ((normal + facing).normalized().unwrap_or(Vec3::Y), ((high - low).length() / TILE).ceil().min(200.0));
        for index in 0..count as u32 {
            let at = |share: f64| low + (high - low) * ((f64::from(index) + share) / count);
            bars.add([at(-0.04) + up * 0.02, at(1.0) - up * 0.01], up, [0.15, 0.24 + 0.012 * f64::from(index % 2)]);
        }
    }
    let points = || faces.iter().flat_map(|(corners, _)| *corners);
    let top = bounds(points())[1].y;
    let [low, high] = bounds(points().filter(|point| point.y > top - 0.05));
    if !has_a_ridge && !faces.is_empty() && (high - low).length() < 0.5 {
        let tip = at_height((low + high) * 0.5, top);
        for (span, size) in [([-0.3, 0.05], 0.34), ([0.05, 0.9], 0.06), ([0.35, 0.52], 0.17)] {
            bars.add(span.map(|y| tip + Vec3::Y * y), Vec3::X, [size; 2]);
        }
    }
}

/// Each tread stands half out of the slope, which is what a walker walks on.
pub(super) fn add_steps(mesh: &Mesh, bars: &mut Bars) {
    let mut faces = upper_faces(mesh);
    faces.retain(|(_, normal)| normal.y < 0.99);
    let [low, high] = bounds(faces.iter().flat_map(|(corners, _)| *corners));
    let count = ((high.y - low.y) / RISER).round().clamp(0.0, 400.0);
    for index in 1..count as u32 {
        for ([from, to], normal) in contours(&faces, Vec3::Y, low.y + (high.y - low.y) * f64::from(index) / count) {
            let out = at_height(normal, 0.0);
            let going = (RISER * normal.y / out.length()).min(0.6);
            let inset = (to - from).normalized().unwrap_or_default() * 0.02;
            let middle = |end: Vec3| end + out * (0.1 * going / out.length()) - Vec3::Y * 0.03;
            bars.add([middle(from + inset), middle(to - inset)], Vec3::Y, [0.14, going]);
        }
    }
}
