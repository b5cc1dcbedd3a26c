//! The shapes that windows and doors are cut to.

use std::f64::consts::{PI, TAU};

use daiku::{Fill, FillRule, Result, Shape};

use crate::outlines::{self, Loops};

const HEART: &str =
    "M50 92C20 68 2 50 2 29C2 13 14 3 28 3C38 3 46 9 50 18C54 9 62 3 72 3C86 3 98 13 98 29C98 50 80 68 50 92Z";
const OVAL: &str = "M0 1A1 1 0 0 0 2 1A1 1 0 0 0 0 1Z";
/// The least and the most metres that a stencil can be across.
const SIZES: [f64; 2] = [0.3, 12.0];

#[derive(Clone, Debug)]
enum Form {
    Rectangle,
    Arch,
    Path(String),
    /// In a square of 1 m about the origin.
    Loops(Loops),
}

/// A shape for openings, as the player has sized, turned and filled it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stencil {
    /// What the player is told.
    pub name: String,
    /// Its width and height, in metres.
    pub size: [f64; 2],
    /// How far it is turned, in degrees.
    pub turn: f64,
    /// What is put in it.
    pub fill: Fill,
    form: Form,
}

impl Stencil {
    /// Any shape, at its own size, with glass in it.
    pub fn new(name: impl Into<String>, shape: &Shape) -> Result<Self> {
        let outline = shape.outline()?;
        let [low, high] = outlines::bounds(&outline);
        let size = [0, 1].map(|axis| high[axis] - low[axis]);
        let unit = outlines::mapped(&outline, |point| [0, 1].map(|axis| (point[axis] - low[axis]) / size[axis] - 0.5));
        Ok(Self { name: name.into(), size, turn: 0.0, fill: Fill::Glass, form: Form::Loops(unit) })
    }

    /// Windows and doors of eight shapes.
    pub fn usual() -> Vec<Self> {
        let stencil =
            |(name, form, size, fill): (&str, _, _, _)| Self { name: name.into(), size, turn: 0.0, fill, form };
        [
            ("rectangle", Form::Rectangle, [1.6, 1.2], Fill::Glass),
            ("door", Form::Rectangle, [1.3, 2.4], Fill::Door),
            ("arch", Form::Arch, [1.4, 2.0], Fill::Glass),
            ("circle", Form::Path(OVAL.into()), [1.6, 1.6], Fill::Glass),
            ("arched door", Form::Arch, [1.6, 2.7], Fill::Door),
            ("heart", Form::Path(HEART.into()), [1.8, 1.65], Fill::Glass),
            ("star", Form::Path(spokes(5, &[1.0, 0.45])), [2.0, 1.9], Fill::Glass),
            ("gear", Form::Path(spokes(8, &[1.0, 1.0, 0.72, 0.72])), [2.0, 2.0], Fill::Open),
        ]
        .map(stencil)
        .into()
    }

    /// Its shape at its size, before it is turned.
    pub fn shape(&self) -> Result<Shape> {
        let [width, height] = self.size;
        match &self.form {
            Form::Rectangle => Ok(Shape::rect(width, height)),
            Form::Arch => Ok(Shape::arch(width, height.max(width / 2.0))),
            Form::Path(data) => Shape::svg(data, self.size),
            Form::Loops(unit) => Ok(stretched(unit, self.size)),
        }
    }

    /// Stretches it, unless that would make it too small or too large.
    pub(crate) fn stretch(&mut self, by: [f64; 2]) {
        let size = [0, 1].map(|axis| self.size[axis] * by[axis]);
        if (0..2).all(|axis| if by[axis] < 1.0 { size[axis] >= SIZES[0] } else { size[axis] <= SIZES[1] }) {
            self.size = size;
        }
    }
}

pub(crate) fn stretched(loops: &Loops, by: [f64; 2]) -> Shape {
    Shape::loops(outlines::mapped(loops, |[u, v]| [u * by[0], v * by[1]]), FillRule::NonZero)
}

/// Path data for a wheel whose rim runs through these radii once for every spoke.
fn spokes(count: usize, radii: &[f64]) -> String {
    let corners = count * radii.len();
    let corner = |n: usize| {
        let (sin, cos) = (TAU * n as f64 / corners as f64 - PI / 2.0).sin_cos();
        format!("{:.4} {:.4} ", cos * radii[n % radii.len()], sin * radii[n % radii.len()])
    };
    format!("M{}Z", (0..corners).map(corner).collect::<String>())
}
