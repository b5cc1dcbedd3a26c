//! The row of shapes, paints, props or materials that the tool in hand offers.

use bevy::prelude::*;
use bevy_daiku::daiku_tools::Variant;

use super::icons::picture;
use super::theme::{ACCENT, INK, PANEL, capitalised, padded, row, text};
use crate::tools::Readout;

#[derive(Component)]
pub struct Strip;

pub fn refresh(
    mut commands: Commands,
    readout: Res<Readout>,
    strip: Single<Entity, With<Strip>>,
    mut images: ResMut<Assets<Image>>,
    mut shown: Local<(Vec<Variant>, usize)>,
) {
    if *shown == readout.strip {
        return;
    }
    shown.clone_from(&readout.strip);
    commands.entity(*strip).despawn_children().with_children(|strip| {
        for (index, variant) in shown.0.iter().enumerate() {
            let (edge, ink) = if index == shown.1 { (ACCENT, ACCENT) } else { (Color::NONE, INK) };
            let node = Node { border: px(2).all(), ..padded(row(0.0), 6.0, 3.0) };
            let mut slot = strip.spawn((node, BackgroundColor(PANEL), BorderColor::all(edge)));
            let square = Node { width: px(28), height: px(28), border_radius: BorderRadius::all(px(4)), ..default() };
            if let Some([red, green, blue]) = variant.color {
                slot.with_child((square, BackgroundColor(Color::srgb_u8(red, green, blue))));
            } else if variant.outline.is_empty() {
                slot.with_child(text(capitalised(&variant.name), 14.0, ink));
            } else {
                slot.with_child((square, ImageNode::new(images.add(silhouette(variant))).with_color(ink)));
            }
        }
    });
}

/// A shape, as large as fits. A door's has a knob.
fn silhouette(variant: &Variant) -> Image {
    let corners = variant.outline.iter().flatten().map(|&[u, v]| vec2(u as f32, v as f32));
    let bounds = corners.fold(Rect::EMPTY, |bounds, corner| bounds.union_point(corner));
    picture(|at| {
        let point = bounds.center() + (at / 100.0 - 0.5) * vec2(1.05, -1.05) * bounds.size().max_element();
        let is_knob = variant.name.ends_with("door") && at.distance(vec2(63.0, 58.0)) < 7.0;
        if variant.covers(point.as_dvec2().to_array()) && !is_knob { 255 } else { 0 }
    })
}
