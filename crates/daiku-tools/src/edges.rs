//! The edges of a mesh that show.

use std::collections::BTreeMap;

use daiku::{Mesh, Vec3};

/// Faces whose normals have a greater cosine than this meet smoothly. It is about 25 degrees.
const SMOOTH: f64 = 0.9;

/// The corners of some of a mesh's triangles, each with its normal. Those with no area are left out.
pub(crate) fn faces<'m>(mesh: &'m Mesh, indices: &'m [u32]) -> impl Iterator<Item = ([Vec3; 3], Vec3)> + 'm {
    indices.as_chunks::<3>().0.iter().filter_map(|triangle| {
        let corners @ [a, b, c] = triangle.map(|index| Vec3::from(mesh.positions[index as usize]));
        Some((corners, (b - a).cross(c - a).normalized()?))
    })
}

/// The edges at which a mesh folds. Where two of its solids lie against each other, there is none.
pub(crate) fn creases(mesh: &Mesh) -> Vec<[Vec3; 2]> {
    let rounded = |point: Vec3| point.to_array().map(|c| (c * 1e3).round() as i64);
    let mut sides: BTreeMap<_, ([Vec3; 2], Vec<Vec3>)> = BTreeMap::new();
    for ([a, b, c], normal) in faces(mesh, &mesh.indices) {
        for ends in [[a, b], [b, c], [c, a]] {
            let [from, to] = ends.map(rounded);
            let (_, normals) = sides.entry((from.min(to), from.max(to))).or_insert((ends, Vec::new()));
            match normals.iter().position(|other| other.dot(normal) < -SMOOTH) {
                Some(opposite) => drop(normals.swap_remove(opposite)),
                None => normals.push(normal),
            }
        }
    }
    let folds = |normals: &[Vec3]| normals.iter().any(|normal| normal.dot(normals[0]) < SMOOTH);
    sides.into_values().filter(|(_, normals)| folds(normals)).map(|(ends, _)| ends).collect()
}
