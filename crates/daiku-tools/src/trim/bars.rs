//! Trim is made of bars: boxes from one point to another.

use daiku::{Mesh, Vec3};

#[derive(Default)]
pub(super) struct Bars(Mesh);

impl Bars {
    /// A bar that is `size[0]` thick along `across`, as far as that is square to it, and `size[1]` the other way.
    pub fn add(&mut self, [from, to]: [Vec3; 2], across: Vec3, size: [f64; 2]) {
        let Some(along) = (to - from).normalized() else { return };
        let Some(other) = along.cross(across).normalized() else { return };
        let halves = [(to - from) * 0.5, other.cross(along) * (size[0] / 2.0), other * (size[1] / 2.0)];
        let middle = (from + to) * 0.5;
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let [out, a, b] = [halves[axis] * sign, halves[(axis + 1) % 3] * sign, halves[(axis + 2) % 3]];
            let Some(normal) = out.normalized() else { continue };
            let grain = if axis == 0 { other } else { along };
            let first = self.0.positions.len() as u32;
            for corner in [-a - b, a - b, a + b, b - a].map(|corner| middle + out + corner) {
                self.0.positions.push(corner.to_f32());
                self.0.normals.push(normal.to_f32());
                self.0.uvs.push([grain, normal.cross(grain)].map(|way| corner.dot(way) as f32));
            }
            self.0.indices.extend([0, 1, 2, 0, 2, 3].map(|index| first + index));
        }
    }

    pub fn finish(self) -> Option<Mesh> {
        (!self.0.indices.is_empty()).then_some(self.0)
    }
}

/// Where triangles that lie side by side cross a plane, as a few straight stretches, each with its face's normal.
pub(super) fn contours(faces: &[([Vec3; 3], Vec3)], normal: Vec3, offset: f64) -> Vec<([Vec3; 2], Vec3)> {
    let mut stretches: Vec<([Vec3; 2], Vec3)> = Vec::new();
    for &([a, b, c], facing) in faces {
        // It is a hair off, so that no corner lies in it.
        let height = |point: Vec3| point.dot(normal) - offset - 1.3e-5;
        let crossing = |from_below: bool| {
            let (p, q) = [(a, b), (b, c), (c, a)]
                .into_iter()
                .find(|&(p, q)| (height(p) < 0.0, height(q) < 0.0) == (from_below, !from_below))?;
            Some(p + (q - p) * (height(p) / (height(p) - height(q))))
        };
        let Some((mut from, mut to)) = crossing(true).zip(crossing(false)) else { continue };
        let touch = |p: Vec3, q: Vec3| (p - q).length() < 1e-4;
        let joins = |&([start, end], other): &([Vec3; 2], Vec3), from, to| {
            other.dot(facing) > 0.999_99 && (touch(end, from) || touch(start, to))
        };
        while let Some(index) = stretches.iter().position(|stretch| joins(stretch, from, to)) {
            let ([start, end], _) = stretches.swap_remove(index);
            if touch(end, from) { from = start } else { to = end }
        }
        stretches.push(([from, to], facing));
    }
    stretches
}
