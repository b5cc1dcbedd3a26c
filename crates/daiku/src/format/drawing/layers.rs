//! What shows against the background, once marks are laid over each other.
//!
//! Every list of loops here has its outer loops counter-clockwise and its islands clockwise, so that several lists
//! laid end to end, and filled non-zero, are their union.

use usvg::Paint;

use super::canvas::FLATNESS;
use crate::refusal::Result;
use crate::shape::effort::Effort;
use crate::shape::loops::{self, Loop};
use crate::shape::region::{self, Region};

type Rgb = [u8; 3];
const WHITE: Rgb = [255; 3];

#[derive(Clone, Copy)]
pub(super) struct Colour {
    /// None for a gradient of several.
    rgb: Option<Rgb>,
    opacity: f32,
}

impl Colour {
    /// None if the paint cannot be seen.
    pub fn of(paint: &Paint, opacity: f32) -> Option<Self> {
        let rgb = |colour: usvg::Color| [colour.red, colour.green, colour.blue];
        let stops = match paint {
            _ if opacity == 0.0 => return None,
            Paint::Color(colour) => return Some(Self { rgb: Some(rgb(*colour)), opacity }),
            // A pattern that held only an image has nothing left in it.
            Paint::Pattern(pattern) => return pattern.root().has_children().then_some(Self { rgb: None, opacity }),
            Paint::LinearGradient(gradient) => gradient.stops(),
            Paint::RadialGradient(gradient) => gradient.stops(),
        };
        let mut seen = stops.iter().filter(|stop| stop.opacity().get() > 0.0).map(|stop| rgb(stop.color()));
        let first = seen.next()?;
        let faintest = stops.iter().map(|stop| stop.opacity().get()).fold(1.0, f32::min);
        Some(Self { rgb: seen.all(|other| other == first).then_some(first), opacity: opacity * faintest })
    }

    fn over_white(self) -> Option<Rgb> {
        Some(self.rgb?.map(|channel| (255.0 - self.opacity * f32::from(255 - channel)).round() as u8))
    }
}

/// One fill or one stroke.
pub(super) struct Mark {
    pub rings: Vec<Loop>,
    pub colour: Colour,
    /// A number that the fill and the stroke of one shape share.
    pub shape: usize,
}

pub(super) enum Layer {
    Mark(Mark),
    /// Layers that can erase each other, but not what is under them all.
    Translucent {
        opacity: f32,
        layers: Vec<Layer>,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Background {
    /// None for a gradient, whose colour nothing else has.
    rgb: Option<Rgb>,
    /// The shape that it is, if it is one.
    shape: Option<usize>,
}

impl Background {
    pub const BLACK: Self = Self { rgb: Some([0; 3]), shape: None };
    const WHITE: Self = Self { rgb: Some(WHITE), shape: None };
}

/// The first shape, if it covers the view box and is not all there is; or else white.
pub(super) fn background(
    layers: &[Layer],
    view_box: Option<&Loop>,
    has_text_or_images: bool,
    effort: &mut Effort,
) -> Result<Background> {
    let mut marks = Vec::new();
    list_marks(layers, 1.0, &mut marks);
    let (Some(view_box), Some(&(first, opacity))) = (view_box, marks.first()) else { return Ok(Background::WHITE) };
    if !has_text_or_images && marks.iter().all(|(mark, _)| mark.shape == first.shape) {
        return Ok(Background::WHITE);
    }
    effort.spend(first.rings.iter().chain([view_box]))?;
    if !region::difference([view_box], &first.rings).is_empty() {
        return Ok(Background::WHITE);
    }
    let colour = Colour { opacity: opacity * first.colour.opacity, ..first.colour };
    Ok(Background { rgb: colour.over_white(), shape: Some(first.shape) })
}

/// Each mark that is on the canvas, with the opacity of the groups round it.
fn list_marks<'a>(layers: &'a [Layer], outer: f32, marks: &mut Vec<(&'a Mark, f32)>) {
    for layer in layers {
        match layer {
            Layer::Mark(mark) if mark.rings.is_empty() => {}
            Layer::Mark(mark) => marks.push((mark, outer)),
            Layer::Translucent { opacity, layers } => list_marks(layers, outer * opacity, marks),
        }
    }
}

/// All that does not look like the background.
pub(super) fn against(mut background: Background, layers: Vec<Layer>, effort: &mut Effort) -> Result<Vec<Loop>> {
    let mut region = lay(&mut background, layers, effort)?;
    // Edges that were meant to meet leave slivers where they were flattened differently.
    region.retain(|island| !is_sliver(island));
    let mut rings = Vec::new();
    for island in region {
        rings.extend(island.into_iter().filter(|ring| !is_sliver(std::slice::from_ref(ring))));
    }
    Ok(rings)
}

fn lay(background: &mut Background, layers: Vec<Layer>, effort: &mut Effort) -> Result<Region> {
    let mut shown = Vec::new();
    let mut erasers = Vec::new();
    for layer in layers {
        let ink = match layer {
            Layer::Translucent { layers, .. } => lay(background, layers, effort)?.into_iter().flatten().collect(),
            Layer::Mark(mark) if background.shape == Some(mark.shape) => {
                // If the background has a stroke too, that is a mark like any other.
                background.shape = None;
                continue;
            }
            Layer::Mark(mark) if mark.colour.rgb.is_some() && mark.colour.rgb == background.rgb => {
                if mark.colour.opacity == 1.0 && !shown.is_empty() {
                    erasers.extend(mark.rings);
                }
                continue;
            }
            Layer::Mark(mark) => mark.rings,
        };
        if !erasers.is_empty() {
            shown = difference(&shown, &erasers, effort)?.into_iter().flatten().collect();
            erasers.clear();
        }
        shown.extend(ink);
    }
    difference(&shown, &erasers, effort)
}

/// All that is painted, in whatever colour.
pub(super) fn covered(layers: Vec<Layer>, effort: &mut Effort) -> Result<Vec<Loop>> {
    against(Background { rgb: None, shape: None }, layers, effort)
}

pub(super) fn clip(layers: &mut [Layer], window: &[Loop], effort: &mut Effort) -> Result<()> {
    for layer in layers {
        match layer {
            Layer::Mark(mark) => mark.rings = intersection(&mark.rings, window, effort)?,
            Layer::Translucent { layers, .. } => clip(layers, window, effort)?,
        }
    }
    Ok(())
}

pub(super) fn intersection(subject: &[Loop], window: &[Loop], effort: &mut Effort) -> Result<Vec<Loop>> {
    effort.spend(subject.iter().chain(window))?;
    Ok(region::intersection(subject, window).into_iter().flatten().collect())
}

fn difference(subject: &[Loop], erasers: &[Loop], effort: &mut Effort) -> Result<Region> {
    effort.spend(subject.iter().chain(erasers))?;
    Ok(region::difference(subject, erasers))
}

/// Whether what the loops enclose is narrower, on the whole, than curves are followed to.
fn is_sliver(rings: &[Loop]) -> bool {
    let length = |(a, b): (loops::Point, loops::Point)| libm::hypot((b.x - a.x).into(), (b.y - a.y).into());
    let perimeter: f64 = rings.iter().flat_map(|ring| loops::edges(ring)).map(length).sum();
    let double_area: i64 = rings.iter().map(|ring| loops::double_area(ring)).sum();
    (double_area.abs() as f64) < FLATNESS * perimeter
}
