//! Outlines the colliders near the player: what a physics engine would be given.

use std::collections::HashMap;
use std::f32::consts::PI;

use bevy::prelude::*;
use bevy_daiku::daiku::{Capsule, Collider, Target};
use bevy_daiku::prelude::*;

use crate::input::{Action, Controls};

/// Metres around the player within which colliders are shown.
const RANGE: f64 = 30.0;
const BOX: Color = Color::srgb(0.2, 1.0, 0.4);
const HULL: Color = Color::srgb(1.0, 0.35, 0.9);

pub fn plugin(app: &mut App) {
    let config = GizmoConfig { depth_bias: -0.002, line: GizmoLineConfig { width: 1.5, ..default() }, ..default() };
    app.init_resource::<ShowColliders>().insert_gizmo_config(ColliderLines, config).add_systems(
        Update,
        (toggle, draw.run_if(|show: Res<ShowColliders>| show.0)).chain().after(DaikuSystems::Apply),
    );
}

#[derive(Resource, Default)]
pub struct ShowColliders(pub bool);

#[derive(GizmoConfigGroup, Reflect, Default)]
struct ColliderLines;

type Wires = Vec<([Vec3; 2], Color)>;

fn toggle(controls: Res<Controls>, mut show: ResMut<ShowColliders>) {
    show.0 ^= controls.pressed(Action::Colliders);
}

fn draw(
    building: Single<Ref<Building>>,
    walker: Single<&Walker>,
    mut known: Local<HashMap<PieceId, Wires>>,
    mut gizmos: Gizmos<ColliderLines>,
) {
    if building.is_changed() {
        known.clear();
    }
    for target in building.overlap(Capsule::sphere(walker.feet(), RANGE)) {
        let Target::Piece(id) = target else { continue };
        for &([from, to], color) in known.entry(id).or_insert_with(|| wires(&building, id).unwrap_or_default()).iter() {
            gizmos.line(from, to, color);
        }
    }
}

fn wires(world: &daiku::World, piece: PieceId) -> Option<Wires> {
    let geometry = world.geometry(piece)?;
    let pose = geometry.pose().to_bevy();
    let mut wires = Wires::new();
    for collider in geometry.all_colliders() {
        let (corners, color): (Vec<Vec3>, _) = match collider {
            Collider::Box { center, half, rotation } => {
                let signs = (0..8).map(|n| IVec3::new(n & 1, (n >> 1) & 1, n >> 2).as_vec3() * 2.0 - 1.0);
                let corner = |signs| Vec3::from(center) + Quat::from_array(rotation) * (signs * Vec3::from(half));
                (signs.map(corner).collect(), BOX)
            }
            Collider::Hull(points) => (points.into_iter().map(Vec3::from).collect(), HULL),
        };
        wires.extend(hull_edges(&corners).map(|edge| (edge.map(|end| pose * end), color)));
    }
    Some(wires)
}

/// Two points make an edge of the hull if, seen along the line through them, all the others fit in a wedge.
fn hull_edges(points: &[Vec3]) -> impl Iterator<Item = [Vec3; 2]> {
    let middle = points.iter().sum::<Vec3>() / points.len() as f32;
    let pairs = points.iter().enumerate().flat_map(|(n, a)| points[..n].iter().map(|b| [*a, *b]));
    pairs.filter(move |&[a, b]| {
        let inward = (middle - a).reject_from(b - a).normalize_or_zero();
        let sideways = (b - a).normalize_or_zero().cross(inward);
        let offsets = points.iter().map(|point| Vec2::new((*point - a).dot(inward), (*point - a).dot(sideways)));
        let angles = offsets.filter(|offset| offset.length() > 1e-4).map(Vec2::to_angle);
        let (least, most) = angles.fold((0.0, 0.0), |(least, most), angle| (angle.min(least), angle.max(most)));
        sideways != Vec3::ZERO && most - least < PI - 0.02
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_box_is_twelve_wires_and_a_window_makes_four_boxes() {
        let mut world = daiku::World::default();
        let wall = world.place(Piece::wall([0, 0, 0], Side::NegZ)).unwrap();
        assert_eq!(wires(&world, wall).unwrap().len(), 12);
        world.cut(wall, Opening::new(Shape::rect(2.0, 1.0), [3.0, 2.0, 0.0])).unwrap();
        assert_eq!(wires(&world, wall).unwrap().len(), 48);
    }
}
