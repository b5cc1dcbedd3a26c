//! The lines, tints and ghosts that tools ask for. It is emptied at the start of every frame.

use bevy::prelude::*;
use bevy_daiku::prelude::*;

use super::workbench::{across, edges};

#[derive(Resource, Default)]
pub struct Overlay {
    pub lines: Vec<([Vec3; 2], Color)>,
    pub tints: Vec<([Vec3; 4], Color)>,
    pub ghosts: Vec<Piece>,
    pub ghosts_refused: bool,
}

impl Overlay {
    pub const ALLOWED: Color = Color::srgb(0.3, 0.8, 1.0);
    pub const REFUSED: Color = Color::srgb(1.0, 0.25, 0.2);
    pub const HELD: Color = Color::srgb(1.0, 0.8, 0.25);

    pub fn verdict(allowed: bool) -> Color {
        if allowed { Self::ALLOWED } else { Self::REFUSED }
    }

    /// A quad with a line around it.
    pub fn panel(&mut self, corners: [Vec3; 4], color: Color, opacity: f32) {
        self.lines.extend((0..4).map(|side| ([corners[side], corners[(side + 1) % 4]], color)));
        self.tints.push((corners, color.with_alpha(opacity)));
    }

    /// An outline in the X, Y plane of a pose, tinted inside.
    pub fn shape(&mut self, loops: &[Vec<[f64; 2]>], pose: Transform, color: Color) {
        let to_world = |[u, v]: [f64; 2]| pose * Vec3::new(u as f32, v as f32, 0.0);
        self.lines.extend(edges(loops).map(|(a, b)| ([to_world(a), to_world(b)], color)));
        // Between the heights of two neighbouring points, the inside is a row of trapezoids.
        let mut heights: Vec<f64> = loops.iter().flatten().map(|point| point[1]).collect();
        heights.sort_by(f64::total_cmp);
        heights.dedup();
        for (&low, &high) in heights.iter().zip(heights.iter().skip(1)) {
            let spanning = edges(loops).filter(|(a, b)| a[1].min(b[1]) <= low && a[1].max(b[1]) >= high);
            let mut sides: Vec<_> = spanning.map(|edge| [across(edge, low), across(edge, high)]).collect();
            sides.sort_by(|a, b| (a[0] + a[1]).total_cmp(&(b[0] + b[1])));
            for [left, right] in sides.as_chunks().0 {
                let corners = [[left[0], low], [right[0], low], [right[1], high], [left[1], high]];
                self.tints.push((corners.map(to_world), color.with_alpha(0.35)));
            }
        }
    }

    /// A box between two corners.
    pub fn cage(&mut self, low: Vec3, high: Vec3, color: Color) {
        for (axis, end) in (0..3).flat_map(|axis| [(axis, low), (axis, high)]) {
            let corners = [(low, low), (high, low), (high, high), (low, high)].map(|(u, v)| {
                let mut corner = end;
                (corner[(axis + 1) % 3], corner[(axis + 2) % 3]) = (u[(axis + 1) % 3], v[(axis + 2) % 3]);
                corner
            });
            self.panel(corners, color, 0.08);
        }
    }
}

/// The ghost of whatever the grid's builder does not aim itself.
#[derive(Component)]
pub struct ToolGhost;

pub fn spawn_ghost(mut commands: Commands) {
    commands.spawn((ToolGhost, Ghost::new(Vec::new())));
}

pub fn show_ghost(overlay: Res<Overlay>, mut ghost: Single<&mut Ghost, With<ToolGhost>>) {
    if ghost.pieces != overlay.ghosts || ghost.refused != overlay.ghosts_refused {
        ghost.pieces.clone_from(&overlay.ghosts);
        ghost.refused = overlay.ghosts_refused;
    }
}
