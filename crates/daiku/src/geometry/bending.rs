//! Bends the mesh of an unrolled wall round its curve.
//!
//! Each triangle is sliced at every knot that it spans. The two triangles on an edge cut it at the same points, so a
//! closed mesh stays closed, and has no faces between its segments.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::free::Bend;
use super::mesh::{Builder, Mesh};
use crate::grid::metres;
use crate::math::Vec3;
use crate::piece::Part;

#[derive(Clone, Copy)]
struct Vertex {
    position: Vec3,
    /// Its u and v.
    uv: Vec3,
}

/// Where the edge between two vertices crosses a u. It is the same whichever of them comes first.
fn crossing(a: Vertex, b: Vertex, u: f64) -> Vertex {
    let (a, b) = if a.position.x < b.position.x { (a, b) } else { (b, a) };
    let share = (u - a.position.x) / (b.position.x - a.position.x);
    let between = |a: Vec3, b: Vec3| a + (b - a) * share;
    Vertex { position: Vec3 { x: u, ..between(a.position, b.position) }, uv: between(a.uv, b.uv) }
}

/// The part of a triangle that lies between two values of u.
fn slice(triangle: [Vertex; 3], [least, most]: [f64; 2]) -> SmallVec<[Vertex; 5]> {
    let mut polygon = SmallVec::new();
    for (a, b) in (0..3).map(|i| (triangle[i], triangle[(i + 1) % 3])) {
        let (from, to) = (a.position.x, b.position.x);
        if (least..=most).contains(&from) {
            polygon.push(a);
        }
        let limits = if from < to { [least, most] } else { [most, least] };
        polygon.extend(limits.into_iter().filter(|&u| from.min(to) < u && u < from.max(to)).map(|u| crossing(a, b, u)));
    }
    polygon
}

impl Builder {
    /// Adds a flat mesh, bent, with normals that turn smoothly.
    pub fn add_bent(&mut self, flat: &Mesh, bend: &Bend) {
        // As the flat mesh has them, so that a vertex on a knot is on it exactly.
        let mut seams: Vec<f64> = bend.knots.iter().map(|knot| f64::from(metres(knot.u) as f32)).collect();
        seams[0] = f64::NEG_INFINITY;
        seams[bend.segments().end] = f64::INFINITY;

        let mut numbers: FxHashMap<([u64; 3], [u32; 3]), u32> = FxHashMap::default();
        for part in Part::OF_BODY {
            for corners in flat.group(part).as_chunks::<3>().0 {
                let normal = flat.normals[corners[0] as usize];
                let triangle = corners.map(|index| {
                    let [u, v] = flat.uvs[index as usize];
                    Vertex { position: flat.positions[index as usize].into(), uv: [u, v, 0.0].into() }
                });
                let along = triangle.map(|vertex| vertex.position.x);
                let first = seams.partition_point(|&seam| seam <= along[0].min(along[1]).min(along[2])) - 1;
                let last = seams.partition_point(|&seam| seam < along[0].max(along[1]).max(along[2])) - 1;
                for segment in first..=last.max(first) {
                    let mut number = |Vertex { position, uv }: Vertex| {
                        let key = (position.to_array().map(f64::to_bits), normal.map(f32::to_bits));
                        *numbers.entry(key).or_insert_with(|| {
                            self.vertex(
                                bend.place(position),
                                bend.curve.at(position.x).vector(normal.into()),
                                [uv.x, uv.y],
                            )
                        })
                    };
                    let polygon: SmallVec<[u32; 5]> =
                        slice(triangle, [seams[segment], seams[segment + 1]]).into_iter().map(&mut number).collect();
                    for next in 2..polygon.len() {
                        self.triangle(part, [polygon[0], polygon[next - 1], polygon[next]]);
                    }
                }
            }
        }
    }
}
