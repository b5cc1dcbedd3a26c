//! Triangles for a face of any number of corners, in any plane, wound as the face is.
//!
//! A face is seen along the axis that it most nearly faces. A convex one is a fan. Any other is filled non-zero, which
//! also serves a face with a keyhole, repeated corners or crossing edges.

use rustc_hash::FxHashMap;

use crate::math::{Bounds, Vec3};
use crate::refusal::Result;
use crate::shape::effort::Effort;
use crate::shape::loops::{self, Loop, Point};
use crate::shape::region;

/// Steps of fixed point across a face: finer than single precision, and within the range of the booleans.
const STEPS: f64 = (1 << 27) as f64;
/// Up to this many corners, triangles are made as fat as they can be, which suits a face that is not quite flat.
/// That takes time by the square of the corners, at worst.
const MOST_CORNERS_REFINED: usize = 256;

/// Adds a face's triangles, and a vertex wherever its edges cross.
pub(super) fn triangulate(
    face: &[u32],
    vertices: &mut Vec<Vec3>,
    triangles: &mut Vec<[u32; 3]>,
    effort: &mut Effort,
) -> Result<()> {
    if let &[a, b, c] = face {
        triangles.push([a, b, c]);
        return Ok(());
    }
    let corners: Vec<Vec3> = face.iter().map(|&vertex| vertices[vertex as usize]).collect();
    let Some(view) = View::of(&corners) else { return Ok(()) };
    let ring: Loop = corners.iter().map(|&corner| view.flatten(corner)).collect();
    if loops::is_convex(&ring) {
        triangles.extend(face[1..].windows(2).map(|edge| [face[0], edge[0], edge[1]]));
        return Ok(());
    }

    let mut vertex_at: FxHashMap<Point, u32> = ring.iter().copied().zip(face.iter().copied()).collect();
    effort.spend([&ring])?;
    let (points, flat_triangles) = fill(ring);
    let mut vertex = |point: Point| {
        *vertex_at.entry(point).or_insert_with(|| {
            vertices.push(view.lift(point));
            vertices.len() as u32 - 1
        })
    };
    triangles.extend(flat_triangles.into_iter().map(|corners| corners.map(|corner| vertex(points[corner]))));
    Ok(())
}

fn fill(ring: Loop) -> (Vec<Point>, Vec<[usize; 3]>) {
    let region = region::non_zero_keeping_points(&[ring]);
    if region.iter().flatten().map(Vec::len).sum::<usize>() > MOST_CORNERS_REFINED {
        return region::triangulate_roughly(&region);
    }
    region::triangulate(&region, |mesh| (mesh.points().to_vec(), mesh.iter().map(|(corners, _)| corners).collect()))
}

/// A face's plane, seen from its front.
struct View {
    origin: Vec3,
    normal: Vec3,
    /// The axes that run to the right, up, and along the line of sight.
    axes: [usize; 3],
    steps_per_metre: f64,
}

impl View {
    /// None if the corners lie on a line.
    fn of(corners: &[Vec3]) -> Option<Self> {
        let origin = *corners.first()?;
        // Newell's normal, as the sum of a fan's areas. They cancel in a figure of eight, where the largest serves.
        let mut sum = Vec3::ZERO;
        let mut largest = Vec3::ZERO;
        for edge in corners.windows(2) {
            let area = (edge[0] - origin).cross(edge[1] - origin);
            sum += area;
            if area.largest() > largest.largest() {
                largest = area;
            }
        }
        let normal = if sum.largest() > 1e-4 * largest.largest() { sum } else { largest };
        let sight = (0..3).find(|&axis| normal[axis].abs() == normal.largest() && normal[axis].is_normal())?;
        let (next, last) = ((sight + 1) % 3, (sight + 2) % 3);
        let axes = if normal[sight] > 0.0 { [next, last, sight] } else { [last, next, sight] };
        let bounds = Bounds::of(corners.iter().copied());
        Some(Self { origin, normal, axes, steps_per_metre: STEPS / (bounds.hi - bounds.lo).largest() })
    }

    fn flatten(&self, corner: Vec3) -> Point {
        let steps = |axis: usize| ((corner[axis] - self.origin[axis]) * self.steps_per_metre).round() as i32;
        Point::new(steps(self.axes[0]), steps(self.axes[1]))
    }

    fn lift(&self, point: Point) -> Vec3 {
        let [right, up, sight] = self.axes;
        let mut offset = Vec3::ZERO;
        offset[right] = f64::from(point.x) / self.steps_per_metre;
        offset[up] = f64::from(point.y) / self.steps_per_metre;
        offset[sight] = -offset.dot(self.normal) / self.normal[sight];
        self.origin + offset
    }
}
