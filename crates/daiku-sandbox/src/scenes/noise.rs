//! Repeatable noise, for hills, clouds and textures.

use bevy::prelude::*;

/// A number from 0 to 1 that depends on nothing but these two.
pub fn hash(x: i32, y: i32) -> f32 {
    let mut bits = (x as u32).wrapping_mul(0x9E37_79B1) ^ (y as u32).wrapping_mul(0x85EB_CA77) ^ 0x27D4_EB2F;
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x2C1B_3C6D);
    bits = (bits ^ (bits >> 13)).wrapping_mul(0x297A_2D39);
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// Smooth noise from 0 to 1 with `cells` bumps across the unit square, which tiles.
pub fn tiled(at: Vec2, cells: [i32; 2]) -> f32 {
    let (x, y) = (at.x * cells[0] as f32, at.y * cells[1] as f32);
    let (left, top) = (x.floor(), y.floor());
    let (across, down) = (smooth(0.0, 1.0, x - left), smooth(0.0, 1.0, y - top));
    let corner =
        |i: i32, j: i32| hash((left as i32 + i).rem_euclid(cells[0]), (top as i32 + j).rem_euclid(cells[1]) + cells[0]);
    corner(0, 0).lerp(corner(1, 0), across).lerp(corner(0, 1).lerp(corner(1, 1), across), down)
}

/// Several layers of [`tiled`] noise, each twice as fine and half as strong as the last.
pub fn layered(at: Vec2, cells: [i32; 2], layers: u32) -> f32 {
    let sum: f32 = (0..layers).map(|layer| tiled(at, cells.map(|n| n << layer)) / (2 << layer) as f32).sum();
    sum / (1.0 - 0.5_f32.powi(layers as i32))
}

/// 0 at `from`, 1 at `to`, and an S between.
pub fn smooth(from: f32, to: f32, at: f32) -> f32 {
    let t = ((at - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
