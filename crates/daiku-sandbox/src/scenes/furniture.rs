//! The sandbox's props. Each is a few solids, which are both what it collides as and what it looks like.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_daiku::prelude::*;

const OAK: Color = Color::srgb(0.62, 0.44, 0.27);
const WALNUT: Color = Color::srgb(0.36, 0.24, 0.16);
const IRON: Color = Color::srgb(0.17, 0.17, 0.19);
const LINEN: Color = Color::srgb(0.94, 0.9, 0.8);
const MADDER: Color = Color::srgb(0.68, 0.22, 0.18);
const WOAD: Color = Color::srgb(0.42, 0.5, 0.6);
const LEAF: Color = Color::srgb(0.3, 0.5, 0.24);
const ROCK: Color = Color::srgb(0.6, 0.57, 0.53);
const FLAME: Color = Color::srgb(1.0, 0.85, 0.45);

pub struct Furniture {
    pub name: &'static str,
    pub solids: &'static [Solid],
    /// Whether it may be sunk into other pieces.
    crosses: bool,
}

/// An upright prism, whose top may be narrower or wider than its foot.
pub struct Solid {
    /// The middle of its foot.
    foot: [f32; 3],
    /// Across its foot, up, and along its foot.
    size: [f32; 3],
    /// How wide its top is, as a share of its foot.
    taper: f32,
    sides: u8,
    pub color: Color,
}

const fn block(foot: [f32; 3], size: [f32; 3], color: Color) -> Solid {
    Solid { foot, size, taper: 1.0, sides: 4, color }
}

const fn round(foot: [f32; 3], [across, up]: [f32; 2], taper: f32, color: Color) -> Solid {
    Solid { foot, size: [across, up, across], taper, sides: 10, color }
}

const fn loose(name: &'static str, solids: &'static [Solid]) -> Furniture {
    Furniture { name, solids, crosses: false }
}

pub const TABLE: Furniture = loose(
    "table",
    &[
        block([0.0, 0.72, 0.0], [1.8, 0.07, 0.95], OAK),
        block([-0.7, 0.0, 0.0], [0.09, 0.72, 0.6], WALNUT),
        block([0.7, 0.0, 0.0], [0.09, 0.72, 0.6], WALNUT),
        block([0.0, 0.25, 0.0], [1.4, 0.1, 0.07], WALNUT),
        round([0.3, 0.79, 0.1], [0.14, 0.2], 0.6, LINEN),
    ],
);
pub const BENCH: Furniture = loose(
    "bench",
    &[
        block([0.0, 0.4, 0.0], [1.6, 0.06, 0.36], OAK),
        block([-0.62, 0.0, 0.0], [0.07, 0.4, 0.3], WALNUT),
        block([0.62, 0.0, 0.0], [0.07, 0.4, 0.3], WALNUT),
    ],
);
pub const BED: Furniture = loose(
    "bed",
    &[
        block([0.0, 0.0, -1.0], [1.3, 1.0, 0.08], WALNUT),
        block([0.0, 0.0, 1.0], [1.3, 0.6, 0.08], WALNUT),
        block([0.0, 0.2, 0.0], [1.2, 0.26, 1.92], LINEN),
        block([0.0, 0.24, 0.26], [1.26, 0.26, 1.38], MADDER),
        block([0.0, 0.46, -0.72], [0.75, 0.12, 0.38], LINEN),
    ],
);
pub const RUG: Furniture = loose(
    "rug",
    &[
        block([0.0, 0.0, 0.0], [2.0, 0.012, 2.8], WOAD),
        block([0.0, 0.0, 0.0], [1.7, 0.016, 2.5], LINEN),
        block([0.0, 0.0, 0.0], [1.5, 0.02, 2.3], WOAD),
    ],
);
pub const BARREL: Furniture = loose(
    "barrel",
    &[
        round([0.0, 0.0, 0.0], [0.6, 0.45], 1.2, OAK),
        round([0.0, 0.45, 0.0], [0.72, 0.45], 0.83, OAK),
        round([0.0, 0.16, 0.0], [0.67, 0.06], 1.02, IRON),
        round([0.0, 0.68, 0.0], [0.685, 0.06], 0.98, IRON),
    ],
);
pub const PLANTER: Furniture = loose(
    "planter",
    &[
        round([0.0, 0.0, 0.0], [0.42, 0.4], 1.35, MADDER),
        round([0.0, 0.4, 0.0], [0.4, 0.3], 2.0, LEAF),
        round([0.0, 0.7, 0.0], [0.8, 0.45], 0.35, LEAF),
    ],
);
pub const LAMP: Furniture = loose(
    "lamp",
    &[
        round([0.0, 0.0, 0.0], [0.16, 2.3], 0.5, IRON),
        Solid { taper: 1.4, ..block([0.0, 2.3, 0.0], [0.2, 0.34, 0.2], FLAME) },
        Solid { taper: 0.1, ..block([0.0, 2.64, 0.0], [0.4, 0.2, 0.4], IRON) },
    ],
);
pub const FENCE: Furniture = Furniture {
    crosses: true,
    ..loose(
        "fence",
        &[
            block([-1.2, -0.4, 0.0], [0.12, 1.45, 0.12], WALNUT),
            block([1.2, -0.4, 0.0], [0.12, 1.45, 0.12], WALNUT),
            block([0.0, 0.35, 0.0], [2.4, 0.12, 0.05], OAK),
            block([0.0, 0.75, 0.0], [2.4, 0.12, 0.05], OAK),
        ],
    )
};
pub const CHIMNEY: Furniture = Furniture {
    crosses: true,
    ..loose(
        "chimney",
        &[
            block([0.0, -0.7, 0.0], [0.8, 2.3, 0.8], ROCK),
            block([0.0, 1.6, 0.0], [1.0, 0.16, 1.0], WALNUT),
            round([0.0, 1.76, 0.0], [0.38, 0.4], 0.8, MADDER),
        ],
    )
};
pub const MAST: Furniture = loose(
    "mast",
    &[
        round([0.0, 0.0, 0.0], [0.24, 8.0], 0.5, WALNUT),
        block([0.0, 6.9, 0.16], [3.6, 0.1, 0.1], WALNUT),
        block([0.0, 2.5, 0.16], [5.0, 0.1, 0.1], WALNUT),
        Solid { taper: 0.85, ..block([0.0, 2.6, 0.2], [4.8, 2.15, 0.04], LINEN) },
        Solid { taper: 0.96, ..block([0.0, 4.75, 0.2], [4.08, 0.55, 0.04], MADDER) },
        Solid { taper: 0.87, ..block([0.0, 5.3, 0.2], [3.92, 1.6, 0.04], LINEN) },
    ],
);

/// What the prop tool offers.
pub const FOR_SALE: [Furniture; 10] = [TABLE, BENCH, BED, RUG, BARREL, PLANTER, LAMP, FENCE, CHIMNEY, MAST];

impl Solid {
    /// The corners of its foot and of its top, counter-clockwise from above.
    pub fn rings(&self) -> [Vec<Vec3>; 2] {
        let (foot, size) = (Vec3::from(self.foot), Vec3::from(self.size));
        let corner = |side: u8| {
            let way = Vec2::from_angle(-TAU * (f32::from(side) + 0.5) / f32::from(self.sides));
            let way = if self.sides == 4 { way.signum() } else { way };
            vec3(way.x, 0.0, way.y) * size / 2.0
        };
        [(1.0, 0.0), (self.taper, size.y)]
            .map(|(width, up)| (0..self.sides).map(|side| foot + corner(side) * width + Vec3::Y * up).collect())
    }
}

impl Furniture {
    pub fn prop(&self) -> Prop {
        // In whole millimetres, so that it is the same prop on every machine.
        let exact = |corner: Vec3| ((corner.as_dvec3() * 1000.0).round() / 1000.0).to_array();
        let bare = Prop::new(self.name).with_bearing(false).with_crossing(self.crosses);
        self.solids.iter().fold(bare, |prop, solid| prop.with_hull(solid.rings().concat().into_iter().map(exact)))
    }
}
