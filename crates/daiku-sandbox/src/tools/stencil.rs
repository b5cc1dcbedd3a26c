//! The shapes that windows and doors are cut to.

use std::f64::consts::{PI, TAU};
use std::path::Path;

use bevy::math::DVec2;
use bevy::prelude::*;
use bevy_daiku::daiku::Drawing;
use bevy_daiku::prelude::*;

const HEART: &str =
    "M50 92C20 68 2 50 2 29C2 13 14 3 28 3C38 3 46 9 50 18C54 9 62 3 72 3C86 3 98 13 98 29C98 50 80 68 50 92Z";
const OVAL: &str = "M0 1A1 1 0 0 0 2 1A1 1 0 0 0 0 1Z";
/// The least and the most metres that a stencil can be across.
const SIZES: [f64; 2] = [0.3, 12.0];

enum Form {
    Rectangle,
    Arch,
    Path(String),
    Drawing(Drawing),
}

/// A shape, as the player has sized, turned and filled it.
pub struct Stencil {
    name: String,
    form: Form,
    pub size: DVec2,
    pub turn: f64,
    pub fill: Fill,
}

impl Stencil {
    fn new(name: &str, form: Form, size: [f64; 2], fill: Fill) -> Self {
        Self { name: name.into(), form, size: size.into(), turn: 0.0, fill }
    }

    pub fn shape(&self) -> Result<Shape, Refusal> {
        let [width, height] = self.size.to_array();
        match &self.form {
            Form::Rectangle => Ok(Shape::rect(width, height)),
            Form::Arch => Ok(Shape::arch(width, height.max(width / 2.0))),
            Form::Path(data) => Shape::svg(data, [width, height]),
            Form::Drawing(drawing) => drawing.shape([width, height]),
        }
    }

    /// Stretches it, unless that would make it too small or too large.
    pub fn stretch(&mut self, by: DVec2) {
        let size = self.size * by;
        if (size.min_element() >= SIZES[0] || by.min_element() >= 1.0) && size.max_element() <= SIZES[1] {
            self.size = size;
        }
    }
}

#[derive(Resource)]
pub struct Stencils {
    all: Vec<Stencil>,
    chosen: usize,
}

impl Default for Stencils {
    fn default() -> Self {
        let all = vec![
            Stencil::new("rectangle", Form::Rectangle, [1.6, 1.2], Fill::Glass),
            Stencil::new("circle", Form::Path(OVAL.into()), [1.6, 1.6], Fill::Glass),
            Stencil::new("arch", Form::Arch, [1.4, 2.0], Fill::Glass),
            Stencil::new("heart", Form::Path(HEART.into()), [1.8, 1.65], Fill::Glass),
            Stencil::new("star", Form::Path(spokes(5, &[1.0, 0.45])), [2.0, 1.9], Fill::Glass),
            Stencil::new("gear", Form::Path(spokes(8, &[1.0, 1.0, 0.72, 0.72])), [2.0, 2.0], Fill::Open),
            Stencil::new("door", Form::Rectangle, [1.3, 2.4], Fill::Door),
            Stencil::new("arched door", Form::Arch, [1.6, 2.7], Fill::Door),
        ];
        Self { all, chosen: 0 }
    }
}

impl Stencils {
    pub fn chosen(&mut self) -> &mut Stencil {
        &mut self.all[self.chosen]
    }

    pub fn name(&self) -> &str {
        &self.all[self.chosen].name
    }

    pub fn choose_next(&mut self) {
        self.chosen = (self.chosen + 1) % self.all.len();
    }

    /// Adds the drawing in an SVG file, two metres along its longer side, and chooses it.
    pub fn add_file(&mut self, file: &Path) -> Result<(), String> {
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        let read = || -> Result<Stencil, Refusal> {
            let drawing = Drawing::from_file(file)?;
            let natural = DVec2::from(drawing.size());
            let size = natural * 2.0 / natural.max_element();
            let stencil = Stencil::new(&name, Form::Drawing(drawing), size.into(), Fill::Glass);
            stencil.shape()?;
            Ok(stencil)
        };
        let refused = |why: Refusal| {
            // The library may have named the file already.
            let why = why.to_string();
            let cause = why.strip_prefix(&format!("{}: ", file.display())).unwrap_or(&why);
            format!("cannot use {} as a shape: {cause}", file.display())
        };
        self.all.push(read().map_err(refused)?);
        self.chosen = self.all.len() - 1;
        Ok(())
    }
}

/// Path data for a wheel whose rim runs through these radii once for every spoke.
fn spokes(count: usize, radii: &[f64]) -> String {
    let corners = count * radii.len();
    let corner = |n: usize| DVec2::from_angle(TAU * n as f64 / corners as f64 - PI / 2.0) * radii[n % radii.len()];
    format!("M{}Z", (0..corners).map(corner).map(|at| format!("{:.4} {:.4} ", at.x, at.y)).collect::<String>())
}
