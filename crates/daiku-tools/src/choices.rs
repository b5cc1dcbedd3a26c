//! What the tools build with.

use daiku::{Kind, MaterialId, Piece, Prop};

use crate::stencil::Stencil;

/// A paint on offer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Swatch {
    /// What the player is told.
    pub name: String,
    /// The style that it gives a face.
    pub style: u32,
    /// Its colour, in sRGB.
    pub color: [u8; 3],
}

impl Swatch {
    /// A paint with a name, a style and a colour.
    pub fn new(name: impl Into<String>, style: u32, color: [u8; 3]) -> Self {
        Self { name: name.into(), style, color }
    }

    /// Eight plain colours, for the styles 0 to 7.
    pub fn usual() -> Vec<Self> {
        let colors = [
            ("white", [240, 238, 232]),
            ("cream", [236, 222, 190]),
            ("sage", [150, 172, 142]),
            ("sky", [150, 182, 204]),
            ("terracotta", [190, 104, 76]),
            ("ochre", [214, 168, 84]),
            ("rose", [214, 160, 156]),
            ("slate", [84, 96, 110]),
        ];
        colors.into_iter().zip(0..).map(|((name, color), style)| Self::new(name, style, color)).collect()
    }
}

/// What the tools build with, and what they offer. The game sets these, and the player's buttons change some.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Choices {
    /// The owner of all that is built, and the player whom a policy is asked about.
    pub owner: u64,
    /// What new pieces are made of.
    pub material: MaterialId,
    /// What the floors, stairs and roofs of rooms are made of, and props: the first material by default.
    pub fitting_material: MaterialId,
    /// The style of new pieces.
    pub style: u32,
    /// The style of new roofs of the fitting material.
    pub roof_style: u32,
    /// Whether points, sizes and turns are rounded. On by default.
    pub snapping: bool,
    /// How high a storey of free walls is, in metres; by default as high as a cell.
    pub storey: Option<f64>,
    /// Whether an opening that is dragged follows the pointer for real, by [orders that are no steps](crate::Order::is_step).
    /// On by default. Turn it off online, and only its outline follows.
    pub drags_live: bool,
    /// The shapes of openings.
    pub stencils: Vec<Stencil>,
    /// The paints.
    pub swatches: Vec<Swatch>,
    /// Props that are on offer besides the world's own. One is defined in a world when it is first built there.
    pub props: Vec<Prop>,
}

impl Default for Choices {
    fn default() -> Self {
        Self {
            owner: 0,
            material: MaterialId::default(),
            fitting_material: MaterialId::default(),
            style: 0,
            roof_style: 0,
            snapping: true,
            storey: None,
            drags_live: true,
            stencils: Stencil::usual(),
            swatches: Swatch::usual(),
            props: Vec::new(),
        }
    }
}

impl Choices {
    /// A length rounded to a multiple of an interval, if snapping is on.
    pub(crate) fn snap(&self, length: f64, interval: f64) -> f64 {
        if self.snapping { (length / interval).round() * interval } else { length }
    }

    /// A new piece, as the player would have it.
    pub(crate) fn dressed(&self, piece: Piece) -> Piece {
        let kind = piece.site.kind();
        let is_fitting = matches!(kind, Kind::Slab | Kind::FreeRoof | Kind::Stairs | Kind::Prop);
        let material = if is_fitting { self.fitting_material } else { self.material };
        let is_roofing = matches!(kind, Kind::Roof | Kind::FreeRoof) && material == self.fitting_material;
        piece.with_material(material).with_owner(self.owner).with_style(if is_roofing {
            self.roof_style
        } else {
            self.style
        })
    }
}
