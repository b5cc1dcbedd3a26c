//! Slow, obvious checks of geometry, which share no code with the library.

use std::collections::HashMap;

use daiku::{Collider, Geometry, Mesh, PieceId, Pose, Vec3, World};

pub type Triangle = [Vec3; 3];

pub fn triangles(mesh: &Mesh, pose: Pose) -> Vec<Triangle> {
    mesh.indices
        .as_chunks::<3>()
        .0
        .iter()
        .map(|t| t.map(|i| pose.transform_point(mesh.positions[i as usize])))
        .collect()
}

/// The triangles of a piece's body, in the world.
pub fn body(world: &World, id: PieceId) -> Vec<Triangle> {
    let geometry = world.geometry(id).unwrap();
    triangles(&geometry.mesh(), geometry.pose())
}

pub fn area_vector([a, b, c]: Triangle) -> Vec3 {
    (b - a).cross(c - a) / 2.0
}

pub fn volume(mesh: &Mesh) -> f64 {
    triangles(mesh, Pose::IDENTITY).iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum()
}

/// Every edge is run as often one way as the other, and normals agree with the winding.
#[track_caller]
pub fn assert_closed(mesh: &Mesh) {
    let mut balance = HashMap::new();
    for triangle in mesh.indices.as_chunks::<3>().0 {
        let corners = triangle.map(|i| mesh.positions[i as usize].map(|c| (c + 0.0).to_bits()));
        for i in 0..3 {
            let (a, b) = (corners[i], corners[(i + 1) % 3]);
            *balance.entry((a.min(b), a.max(b))).or_insert(0) += a.cmp(&b) as i32;
        }
        let area = area_vector(triangle.map(|i| mesh.positions[i as usize].into()));
        // Round a curve the normals are smooth, and lean a little from each triangle's own.
        let is_smooth = mesh.normals[triangle[0] as usize] != mesh.normals[triangle[1] as usize]
            || mesh.normals[triangle[0] as usize] != mesh.normals[triangle[2] as usize];
        let least_cosine = if is_smooth { 0.9 } else { 0.99 };
        assert!(
            area.length() < 1e-5 || area.dot(mesh.normals[triangle[0] as usize].into()) > least_cosine * area.length()
        );
    }
    assert!(balance.values().all(|&count| count == 0), "the mesh has a crack or a T-junction");
}

/// The distance along a ray to the nearest triangle, and how far inside that triangle's edges it strikes.
pub fn ray(triangles: &[Triangle], from: Vec3, dir: Vec3) -> Option<(f64, Vec3)> {
    let strike = |&triangle: &Triangle| {
        let normal = area_vector(triangle).normalized()?;
        let distance = (triangle[0] - from).dot(normal) / dir.dot(normal);
        let point = from + dir * distance;
        let is_inside =
            (0..3).all(|i| (triangle[(i + 1) % 3] - triangle[i]).cross(point - triangle[i]).dot(normal) >= -1e-9);
        (distance >= 0.0 && is_inside).then_some((distance, normal))
    };
    triangles.iter().filter_map(strike).min_by(|a, b| a.0.total_cmp(&b.0))
}

/// How many times closed meshes wrap round a point: 1 inside, 0 outside, 2 where two overlap.
pub fn winding(triangles: &[Triangle], point: Vec3) -> i32 {
    let angle = |triangle: &Triangle| {
        let [a, b, c] = triangle.map(|corner| (corner - point) / (corner - point).length());
        2.0 * a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    (triangles.iter().map(angle).sum::<f64>() / (4.0 * std::f64::consts::PI)).round() as i32
}

/// The corners of a collider, in the piece's space.
pub fn corners(collider: &Collider) -> Vec<Vec3> {
    match collider {
        Collider::Box { center, half, rotation } => {
            let pose = Pose::new(*center, rotation.map(f64::from));
            (0..8)
                .map(|i| pose.transform_point([0, 1, 2].map(|a| if i >> a & 1 == 1 { half[a] } else { -half[a] })))
                .collect()
        }
        Collider::Hull(points) => points.iter().map(|&point| point.into()).collect(),
    }
}

/// The planes of a collider, as outward normals and offsets in the piece's space.
pub fn planes(collider: &Collider) -> Vec<(Vec3, f64)> {
    match collider {
        Collider::Box { center, half, rotation } => {
            let pose = Pose::new(*center, rotation.map(f64::from));
            let axes = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| pose.transform_vector(axis));
            (0..3).flat_map(|a| [axes[a], -axes[a]].map(|n| (n, n.dot(pose.position) + f64::from(half[a])))).collect()
        }
        Collider::Hull(points) => {
            assert!(2 * points.len() - 4 < 255, "a hull may have too many triangles");
            let points: Vec<Vec3> = points.iter().map(|&point| point.into()).collect();
            let n = points.len();
            let triples = (0..n).flat_map(|i| (0..i).flat_map(move |j| (0..j).map(move |k| [i, j, k])));
            let normals = triples.filter_map(|t| area_vector(t.map(|i| points[i])).normalized());
            normals
                .flat_map(|n| [n, -n])
                .map(|n| (n, points.iter().map(|p| p.dot(n)).fold(f64::MIN, f64::max)))
                .collect()
        }
    }
}

/// How deep in each of a piece's colliders a local point is; negative outside.
pub fn depths(geometry: &Geometry) -> impl Fn(Vec3) -> Vec<f64> + use<> {
    let solids: Vec<_> = geometry.colliders().iter().map(planes).collect();
    move |point| {
        solids
            .iter()
            .map(|planes| planes.iter().map(|(n, offset)| offset - n.dot(point)).fold(f64::MAX, f64::min))
            .collect()
    }
}

/// The distance from a point to the nearest triangle.
pub fn distance(triangles: &[Triangle], point: Vec3) -> f64 {
    let to_triangle = |&triangle: &Triangle| {
        let edges = [0, 1, 2].map(|i| (triangle[i], triangle[(i + 1) % 3] - triangle[i]));
        match area_vector(triangle).normalized() {
            Some(normal) if edges.iter().all(|&(a, along)| along.cross(point - a).dot(normal) >= 0.0) => {
                (point - triangle[0]).dot(normal).abs()
            }
            _ => {
                let to_edge = |(a, along): (Vec3, Vec3)| {
                    (a + along * ((point - a).dot(along) / along.dot(along).max(1e-30)).clamp(0.0, 1.0) - point)
                        .length()
                };
                edges.map(to_edge).into_iter().fold(f64::MAX, f64::min)
            }
        }
    };
    triangles.iter().map(to_triangle).fold(f64::MAX, f64::min)
}
