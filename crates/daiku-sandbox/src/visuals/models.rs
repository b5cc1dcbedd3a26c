//! Meshes put together from simple solids.

use std::f32::consts::FRAC_PI_2;

use bevy::asset::RenderAssetUsages;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;

use crate::scenes::furniture::Furniture;

/// The width and height at which the half-timbered wall is modelled.
pub const WALL: Vec2 = Vec2::new(6.0, 4.0);

/// One mesh with flat faces, whose colours are in its vertices.
#[derive(Default)]
pub struct Sculpt {
    corners: Vec<Vec3>,
    normals: Vec<Vec3>,
    colors: Vec<[f32; 4]>,
}

impl Sculpt {
    pub fn triangle(&mut self, corners: [Vec3; 3], color: Color) {
        let [a, b, c] = corners;
        self.corners.extend(corners);
        self.normals.extend([(b - a).cross(c - a).normalize_or(Vec3::Y); 3]);
        self.colors.extend([color.to_linear().to_f32_array(); 3]);
    }

    /// A triangle that is lit as the level ground is, whichever way it faces.
    pub fn leaf(&mut self, corners: [Vec3; 3], colors: [Color; 3]) {
        self.corners.extend(corners);
        self.normals.extend([Vec3::Y; 3]);
        self.colors.extend(colors.map(|color| color.to_linear().to_f32_array()));
    }

    pub fn is_empty(&self) -> bool {
        self.corners.is_empty()
    }

    pub fn add(&mut self, solid: impl Into<Mesh>, transform: Transform, color: Color) -> &mut Self {
        for triangle in solid.into().triangles().into_iter().flatten() {
            self.triangle(triangle.vertices.map(|corner| transform * corner), color);
        }
        self
    }

    /// A box of this size with its middle here.
    pub fn block(&mut self, size: [f32; 3], middle: [f32; 3], color: Color) -> &mut Self {
        self.add(Cuboid::from_size(size.into()), Transform::from_translation(middle.into()), color)
    }

    pub fn finish(&mut self) -> Mesh {
        let Self { corners, normals, colors } = std::mem::take(self);
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors)
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
    }
}

/// The beams and the panel of a wall such as an artist would hand over: finished, and with no holes in it.
pub fn half_timbered_wall() -> [Mesh; 2] {
    let mut beams = Sculpt::default();
    for y in [0.16, 2.0, 3.84] {
        beams.block([6.2, 0.3, 0.25], [0.0, y, 0.0], Color::WHITE);
    }
    for x in [-2.96, -1.5, 0.0, 1.5, 2.96] {
        beams.block([0.3, 4.0, 0.26], [x, 2.0, 0.0], Color::WHITE);
    }
    for (x, y) in [(-2.23, 1.08), (2.23, 1.08), (-2.23, 2.92), (2.23, 2.92)] {
        let lean = Quat::from_rotation_z(0.66_f32.copysign(x * (y - 2.0)));
        beams.add(Cuboid::new(0.2, 2.1, 0.23), Transform::from_xyz(x, y, 0.0).with_rotation(lean), Color::WHITE);
    }
    [beams.finish(), Sculpt::default().block([6.0, 3.96, 0.16], [0.0, 2.0, 0.0], Color::WHITE).finish()]
}

pub fn furniture(thing: &Furniture) -> Mesh {
    let mut sculpt = Sculpt::default();
    for solid in thing.solids {
        let [foot, top] = solid.rings();
        for (a, b) in (0..foot.len()).map(|side| (side, (side + 1) % foot.len())) {
            let side = [[foot[a], foot[b], top[b]], [foot[a], top[b], top[a]]];
            let ends = [[top[0], top[a], top[b]], [foot[0], foot[b], foot[a]]];
            side.into_iter().chain(ends).for_each(|corners| sculpt.triangle(corners, solid.color));
        }
    }
    sculpt.finish()
}

/// An arrow with its tip at the origin, pointing along -Z.
pub fn arrow() -> Mesh {
    let head = Transform::from_xyz(0.0, 0.0, 0.06).with_rotation(Quat::from_rotation_x(-FRAC_PI_2));
    let feather = Color::srgb(0.9, 0.2, 0.15);
    Sculpt::default()
        .add(Cone::new(0.035, 0.12).mesh().resolution(4), head, Color::srgb(0.5, 0.52, 0.55))
        .block([0.025, 0.025, 0.8], [0.0, 0.0, 0.5], Color::srgb(0.85, 0.72, 0.5))
        .block([0.12, 0.008, 0.18], [0.0, 0.0, 0.79], feather)
        .block([0.008, 0.12, 0.18], [0.0, 0.0, 0.79], feather)
        .finish()
}
