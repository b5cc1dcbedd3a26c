//! Glazing bars and door handles.

use daiku::{Fill, Geometry, Pane, Part, Vec3, World};

use super::TrimKind;
use super::bars::{Bars, contours};
use crate::space::{bounds, unturned};
use crate::{edges, outlines};

/// About how wide and how high the glass between bars is, in metres.
const LIGHT: [f64; 2] = [0.55, 0.65];
/// The most lights that a window has, each way.
const MOST_LIGHTS: f64 = 40.0;
/// How high a handle is over its door's foot, and how far in from its edge, in metres.
const HANDLE: [f64; 2] = [1.0, 0.14];

pub(super) fn trim(world: &World, geometry: &Geometry, pane: &Pane, kind: TrimKind) -> Bars {
    let mut bars = Bars::default();
    let faces: Vec<_> = edges::faces(&pane.mesh, pane.mesh.group(Part::Front)).collect();
    let Some(&([on_front, ..], normal)) = faces.first() else { return bars };
    let back = edges::faces(&pane.mesh, pane.mesh.group(Part::Back)).filter(|(_, other)| other.dot(normal) < -0.999);
    let thickness = back.map(|([corner, ..], _)| (on_front - corner).dot(normal)).next().unwrap_or(0.02);
    match (kind, pane.fill) {
        (TrimKind::GlazingBars, Fill::Glass) => add_glazing_bars(world, geometry, pane, (&faces, thickness), &mut bars),
        (TrimKind::Handle, Fill::Door) => add_handles(pane, (&faces, thickness), &mut bars),
        _ => {}
    }
    bars
}

/// The triangles of a pane's front, and how thick it is.
type Sheet<'a> = (&'a [([Vec3; 3], Vec3)], f64);

fn add_glazing_bars(world: &World, geometry: &Geometry, pane: &Pane, (faces, thickness): Sheet, bars: &mut Bars) {
    let Some((opening, pose)) = pane.opening.and_then(|id| world.opening(id).zip(world.opening_pose(id))) else {
        return;
    };
    let [low, high] = outlines::bounds(&opening.outline());
    let origin = geometry.pose().inverse_transform_point(pose.position);
    for (axis, way) in [Vec3::X, Vec3::Y].into_iter().enumerate() {
        let way = unturned(&geometry.pose(), pose.transform_vector(way));
        let lights = ((high[axis] - low[axis]) / LIGHT[axis]).round().clamp(2.0, MOST_LIGHTS);
        for index in 1..lights as u32 {
            let offset = origin.dot(way) + low[axis] + (high[axis] - low[axis]) * f64::from(index) / lights;
            for (ends, normal) in contours(faces, way, offset) {
                // Those that cross differ a little, so that they do not flicker.
                let depth = thickness + 0.04 + 0.008 * axis as f64;
                bars.add(ends.map(|end| end - normal * (thickness / 2.0)), normal, [depth, 0.045]);
            }
        }
    }
}

fn add_handles(pane: &Pane, (faces, thickness): Sheet, bars: &mut Bars) {
    let (pivot, axis) = (Vec3::from(pane.pivot), Vec3::from(pane.axis));
    let up = if axis.y < 0.0 { -axis } else { axis };
    let [low, high] = bounds(faces.iter().flat_map(|(corners, _)| *corners).map(|corner| Vec3::X * corner.dot(up)));
    let height = low.x + HANDLE[0].min((high.x - low.x) / 2.0);
    let from_hinge = |point: Vec3| (point - pivot).cross(axis).length();
    let ends = contours(faces, up, height).into_iter().flat_map(|([a, b], normal)| [(a, b, normal), (b, a, normal)]);
    let Some((edge, other, normal)) = ends.max_by(|a, b| from_hinge(a.0).total_cmp(&from_hinge(b.0))) else { return };
    let Some(inward) = (other - edge).normalized() else { return };
    let spindle = edge + inward * HANDLE[1] - normal * (thickness / 2.0);
    bars.add([spindle - up * 0.14, spindle + up * 0.1], normal, [thickness + 0.02, 0.07]);
    bars.add([-1.0, 1.0].map(|side| spindle + normal * (side * (thickness / 2.0 + 0.06))), up, [0.026, 0.026]);
    for lever in [-1.0, 1.0].map(|side| spindle + normal * (side * (thickness / 2.0 + 0.06))) {
        bars.add([lever - inward * 0.02, lever + inward * 0.15], up, [0.032, 0.026]);
    }
}
