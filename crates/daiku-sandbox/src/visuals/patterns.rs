//! Planks, stone, metal and the rest, as functions of a point.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::bake::{Pattern, Texel};
use crate::scenes::noise::{hash, layered, smooth, tiled};

pub const PLANKS: Pattern = Pattern { paint: planks, metres: 4.0, pixels: 1024 };
pub const STONE: Pattern = Pattern { paint: stone, metres: 4.0, pixels: 1024 };
pub const METAL: Pattern = Pattern { paint: metal, metres: 4.0, pixels: 512 };
pub const SHINGLES: Pattern = Pattern { paint: shingles, metres: 3.0, pixels: 512 };
pub const SLATES: Pattern = Pattern { paint: slates, ..SHINGLES };
pub const TIMBER: Pattern = Pattern { paint: timber, metres: 2.0, pixels: 256 };
pub const RIPPLES: Pattern = Pattern { paint: ripples, metres: 14.0, pixels: 256 };
pub const PLASTER: Pattern = Pattern { paint: plaster, metres: 4.0, pixels: 256 };
pub const GRASS: Pattern = Pattern { paint: grass, metres: 7.0, pixels: 512 };

pub const PAINTINGS: [Pattern; 4] =
    [painting(|at| hills(at, 0)), painting(|at| hills(at, 1)), painting(|at| hills(at, 2)), painting(rings)];

const fn painting(paint: fn(Vec2) -> Texel) -> Pattern {
    Pattern { paint, metres: 1.0, pixels: 512 }
}

/// One block in rows of blocks.
struct Block {
    /// From 0 to 1, and the same all over the block.
    lot: f32,
    /// From 0 to 1 across it and up it.
    within: Vec2,
    /// How far it is to the block's nearest end and nearest long edge, as parts of the whole pattern.
    margin: Vec2,
}

/// Lays blocks in rows, each shifted from the last; `jitter` is how much their lengths differ.
fn block(at: Vec2, [columns, rows]: [i32; 2], jitter: f32) -> Block {
    let row = (at.y * rows as f32).floor();
    let x = at.x * columns as f32 + row * 0.5 + jitter * hash(row as i32, 77);
    let joint = |column: i32| column as f32 + jitter * 0.5 * hash(column.rem_euclid(columns), row as i32);
    let column = x.floor() as i32 - i32::from(x < joint(x.floor() as i32));
    let (start, end) = (joint(column), joint(column + 1));
    let within = Vec2::new((x - start) / (end - start), at.y * rows as f32 - row);
    let margin = within.min(1.0 - within) * Vec2::new((end - start) / columns as f32, 1.0 / rows as f32);
    Block { lot: hash(column.rem_euclid(columns) + 31, row as i32), within, margin }
}

fn planks(at: Vec2) -> Texel {
    let plank = block(at, [2, 14], 0.9);
    let margin = plank.margin * PLANKS.metres;
    let own = at + plank.lot * Vec2::new(7.3, 3.1);
    let grain = ((tiled(own, [4, 30]) * 5.0 + at.y * 84.0) * TAU).sin() * 0.06 + (tiled(own, [10, 380]) - 0.5) * 0.16;
    let wood = vec3(0.62, 0.46, 0.32).lerp(vec3(0.77, 0.62, 0.44), plank.lot) * (1.0 + grain * 0.8);
    let nail = smooth(0.013, 0.007, Vec2::new(margin.x - 0.07, margin.y - 0.07).length());
    let face = smooth(0.002, 0.011, margin.min_element());
    Texel { color: wood.lerp(vec3(0.2, 0.14, 0.1), nail.max(1.0 - face) * 0.85), height: face * 0.005 + grain * 0.002 }
}

fn stone(at: Vec2) -> Texel {
    let stone = block(at, [5, 10], 1.0);
    let (rough, fine) = (layered(at + stone.lot, [20, 20], 3) - 0.5, tiled(at, [300, 300]) - 0.5);
    // Rounded corners, and edges that wander.
    let inset = 0.07 - (0.07 - stone.margin * STONE.metres).max(Vec2::ZERO).length() + rough * 0.022;
    let tint = vec3(0.60, 0.61, 0.62).lerp(vec3(0.72, 0.67, 0.58), (stone.lot * 17.0).fract());
    let face = tint * (0.84 + 0.26 * stone.lot + rough * 0.2 + fine * 0.07);
    let color = (vec3(0.42, 0.40, 0.37) + fine * 0.08).lerp(face, smooth(0.008, 0.02, inset));
    Texel { color, height: smooth(0.005, 0.05, inset) * 0.018 + rough * 0.018 + fine * 0.0012 }
}

fn metal(at: Vec2) -> Texel {
    let plate = block(at, [2, 4], 0.0);
    let margin = plate.margin * METAL.metres;
    let pitch = (plate.within * Vec2::new(8.0, 4.0)).fract() - 0.5;
    let rivet =
        Vec2::new(pitch.x * 0.25, margin.y - 0.07).length().min(Vec2::new(pitch.y * 0.25, margin.x - 0.07).length());
    let (rivet, face) = (smooth(0.03, 0.008, rivet), smooth(0.002, 0.016, margin.min_element()));
    let brushed = tiled(at, [4, 250]) * 0.06 + layered(at, [6, 6], 3) * 0.12;
    let steel = vec3(0.58, 0.64, 0.70) * (0.8 + 0.16 * plate.lot + brushed + rivet * 0.15);
    let rust = smooth(0.62, 0.8, layered(at, [24, 8], 3)) * smooth(0.2, 0.0, margin.min_element());
    Texel {
        color: steel.lerp(vec3(0.5, 0.3, 0.18), rust * 0.7) * (0.4 + 0.6 * face),
        height: face * 0.006 + rivet * 0.012,
    }
}

fn shingles(at: Vec2) -> Texel {
    let tile = block(at, [8, 8], 0.0);
    // Each has a rounded lower edge, under which the top of the next shows in shadow.
    let lip = tile.within.y - 0.3 * (2.0 * tile.within.x - 1.0).powi(4);
    let face = smooth(0.0, 0.07, lip) * smooth(0.0, 0.012, tile.margin.x * SHINGLES.metres);
    let clay = vec3(0.62, 0.32, 0.26).lerp(vec3(0.77, 0.45, 0.33), tile.lot) * (0.92 + 0.16 * layered(at, [24, 12], 3));
    let shade = (0.45 + 0.55 * face) * (1.0 - 0.35 * smooth(0.65, 1.0, tile.within.y));
    Texel { color: clay * shade, height: face * (1.0 - tile.within.y) * 0.018 }
}

fn slates(at: Vec2) -> Texel {
    let tile = shingles(at);
    Texel { color: vec3(0.5, 0.6, 0.76) * tile.color.x, ..tile }
}

fn timber(at: Vec2) -> Texel {
    let grain = layered(at, [3, 60], 2) - 0.5;
    Texel { color: vec3(0.39, 0.28, 0.2) * (1.0 + 0.4 * grain), height: grain * 0.003 }
}

fn ripples(at: Vec2) -> Texel {
    let swell = layered(at, [7, 12], 3);
    Texel { color: Vec3::splat(0.9 + 0.1 * swell), height: swell * 0.11 }
}

fn plaster(at: Vec2) -> Texel {
    let trowel = layered(at, [10, 14], 4);
    Texel { color: Vec3::splat(0.9 + 0.05 * trowel + 0.04 * tiled(at, [3, 3])), height: trowel * 0.012 }
}

fn grass(at: Vec2) -> Texel {
    let (clumps, blades) = (layered(at, [9, 9], 4), (tiled(at, [230, 120]) + tiled(at.yx(), [210, 110])) / 2.0);
    let green = vec3(0.31, 0.45, 0.25).lerp(vec3(0.56, 0.67, 0.37), clumps * 0.5 + blades * 0.5);
    let (plot, spot) = ((at * 24.0).floor().as_ivec2(), (at * 24.0).fract());
    let lot = hash(plot.x, plot.y);
    let middle = 0.2 + 0.6 * Vec2::new(hash(plot.y, plot.x + 5), hash(plot.x + 9, plot.y));
    let flower = if lot > 0.955 { smooth(0.1, 0.05, spot.distance(middle)) } else { 0.0 };
    Texel { color: green.lerp(vec3(0.95, 0.92, if lot > 0.98 { 0.4 } else { 0.9 }), flower), height: 0.0 }
}

/// Ridges under a low sun, at one of three times of day.
fn hills(at: Vec2, time: usize) -> Texel {
    let [sky, glow, land] = [
        [vec3(0.85, 0.38, 0.35), vec3(1.0, 0.82, 0.5), vec3(0.25, 0.12, 0.28)],
        [vec3(0.35, 0.62, 0.78), vec3(0.9, 0.93, 0.82), vec3(0.06, 0.28, 0.27)],
        [vec3(0.08, 0.10, 0.30), vec3(0.45, 0.55, 0.8), vec3(0.03, 0.05, 0.13)],
    ][time];
    let sun = smooth(0.105, 0.1, ((at - Vec2::new(0.3 + 0.2 * time as f32, 0.72)) * Vec2::new(1.5, 1.0)).length());
    let color =
        (1..=4).fold(glow.lerp(sky, smooth(0.45, 1.0, at.y)).lerp(vec3(1.0, 0.97, 0.85), sun), |behind, ridge| {
            let near = ridge as f32 / 4.0;
            let crest = 0.62 - 0.6 * near + 0.35 * layered(Vec2::new(at.x, near + time as f32 * 0.37), [3, 9], 4);
            behind.lerp(glow.lerp(sky, 0.4).lerp(land, near), smooth(crest + 0.003, crest, at.y))
        });
    Texel { color, height: 0.0 }
}

fn rings(at: Vec2) -> Texel {
    let inks = [vec3(0.9, 0.7, 0.2), vec3(0.8, 0.25, 0.18), vec3(0.94, 0.9, 0.8), vec3(0.12, 0.3, 0.45)];
    let square = at * Vec2::new(3.0, 2.0);
    let ring = ((square.fract() - 0.5).length().min(0.46) * 9.0) as usize;
    Texel { color: inks[(ring + square.x as usize + 2 * square.y as usize) % inks.len()], height: 0.0 }
}
