//! Whole SVG files as shapes.
//!
//! `xml` reads the text, `modern` rewrites newer CSS, and `weight` makes sure that `usvg` can resolve it in bounded
//! time. `painter` turns each fill and stroke into a region on a `canvas`, `layers` works out what shows against the
//! background, and `simplify` thins that outline to suit the size that is asked for.

mod canvas;
mod layers;
mod modern;
mod numbers;
mod painter;
mod simplify;
mod stroke;
mod styles;
mod weight;
mod xml;

use std::path::Path;
use std::sync::Arc;

use kurbo::{Point, Rect};
use roxmltree::{Document, Node};

use super::file;
use crate::limits;
use crate::refusal::{Refusal, Result, at_most, require};
use crate::shape::effort::Effort;
use crate::shape::loops::Loop;
use crate::shape::{self, FillRule, Shape};
use canvas::Canvas;
use painter::Painter;
use weight::Findings;

/// If what shows takes less than this share of the page's width or height, it is painted again on a canvas of its own.
const SMALL_ON_THE_PAGE: f64 = 0.25;
/// How far a shape's outline may stray from the drawing's, as a share of its shorter side, if that is under the usual.
const FLATNESS_OF_A_SMALL_SHAPE: f64 = 0.002;

/// All that a viewer shows of an SVG file against its background, from which a [`Shape`] of any size can be made.
///
/// Fills follow their own rules, and strokes have their width. The background is white, or else the first shape, if
/// that covers the view box and is not all there is. What is painted in its colour erases. Text and images are left
/// out, and no other file is ever opened. Cloning is cheap.
///
/// ```
/// let svg = r#"<svg viewBox="0 0 24 24"><circle cx="12" cy="12" r="9" fill="none" stroke="red" stroke-width="2"/></svg>"#;
/// let ring = daiku::Drawing::from_bytes(svg.as_bytes())?;
/// assert_eq!(ring.size().map(f64::round), [20.0, 20.0]);
/// assert_eq!(ring.shape([2.0, 2.0])?.outline()?.len(), 2);
/// # Ok::<(), daiku::Refusal>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Drawing {
    /// Finely flattened, top up, in a square of side 1 round the origin.
    loops: Arc<[Vec<Point>]>,
    size: [f64; 2],
}

impl Drawing {
    /// Reads an SVG file.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        file::require_file_system("read", path)?;
        let bytes = file::read_at_most(path, limits::DRAWING_BYTES)?;
        Self::from_bytes(&bytes).map_err(|refusal| refusal.within(path.display()))
    }

    /// Reads the bytes of an SVG file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        at_most("bytes in a drawing", bytes.len(), limits::DRAWING_BYTES)?;
        let text = modern::in_plain_terms(xml::decode(bytes)?)?;
        let document = xml::parse(&text)?;
        let findings = weight::survey(&document)?;
        let tree = resolve(&document)?;
        match Self::paint(&tree, document.root_element(), &findings)? {
            Some(drawing) => Ok(drawing),
            None => Err(Refusal::Invalid(why_nothing_shows(&findings).into())),
        }
    }

    /// The width and height of what shows, in pixels, for giving [`shape`](Self::shape) a size in proportion.
    pub fn size(&self) -> [f64; 2] {
        self.size
    }

    /// Its shape, top up, with its bounding box stretched to `size` and centred on the origin.
    ///
    /// The shape holds plain points, so it cuts alike on every machine that a command carries it to.
    pub fn shape(&self, size: [f64; 2]) -> Result<Shape> {
        shape::check_size(size)?;
        let [width, height] = size;
        // Some of the flatness was spent in painting.
        let flatness = (0.75 * shape::FLATNESS).min(FLATNESS_OF_A_SMALL_SHAPE * width.min(height));
        let mut room = limits::POINTS_IN_A_SHAPE;
        let mut loops = Vec::new();
        for ring in self.loops.iter() {
            let stretched: Vec<_> = ring.iter().map(|p| Point::new(p.x * width, p.y * height)).collect();
            let Some(ring) = simplify::ring(&stretched, flatness, room) else {
                let most = limits::POINTS_IN_A_SHAPE;
                let cause = format!("the drawing needs more than the limit of {most} points at that size");
                return Err(Refusal::TooLarge(cause));
            };
            if ring.len() >= 3 {
                room -= ring.len();
                loops.push(ring.into_iter().map(|p| [p.x, p.y]));
            }
        }
        let shape = Shape::loops(loops, FillRule::NonZero);
        shape.outline().map(|_| shape)
    }

    fn paint(tree: &usvg::Tree, root: Node, findings: &Findings) -> Result<Option<Self>> {
        let Some(page) = canvas::Page::of(tree, root) else { return Ok(None) };
        let mut effort = Effort::for_points(0);
        let mut canvas = Canvas::over(page.shown)?;
        let mut painted = Painter::new(&canvas, findings, &mut effort).paint(tree)?;
        let has_more = findings.has_text || findings.has_images;
        let view_box = page.view_box.map(|view_box| canvas.most_of(view_box));
        let background = layers::background(&painted, view_box.as_ref(), has_more, &mut effort)?;
        let mut shown = layers::against(background, painted, &mut effort)?;

        let Some(bounds) = canvas.bounds(&shown) else { return Ok(None) };
        let share = f64::min(bounds.width() / page.shown.width(), bounds.height() / page.shown.height());
        if share < SMALL_ON_THE_PAGE {
            canvas = Canvas::over(canvas.with_margin(bounds))?;
            painted = Painter::new(&canvas, findings, &mut effort).paint(tree)?;
            shown = layers::against(background, painted, &mut effort)?;
        }
        Ok(canvas.bounds(&shown).map(|bounds| Self::fitted(&shown, &canvas, bounds)))
    }

    fn fitted(rings: &[Loop], canvas: &Canvas, bounds: Rect) -> Self {
        let fit = |&point| {
            let offset = canvas.to_page(point) - bounds.center();
            Point::new(offset.x / bounds.width(), -offset.y / bounds.height())
        };
        let loops = rings.iter().map(|ring| ring.iter().map(fit).collect()).collect();
        Self { loops, size: [bounds.width(), bounds.height()] }
    }
}

/// Applies styles, units and references, and leaves only groups and paths.
fn resolve(document: &Document) -> Result<usvg::Tree> {
    let root = document.root_element().tag_name().name();
    require!(root == "svg", Corrupt, "it is not an SVG drawing: its root element is <{root:.40}>");
    // By default, `usvg` would open any file that an image names.
    let image_href =
        usvg::ImageHrefResolver { resolve_data: Box::new(|_, _, _, _| None), resolve_string: Box::new(|_, _, _| None) };
    #[allow(clippy::needless_update, reason = "it has another field if a game turns on `usvg`'s text")]
    let resolvers = usvg::Resolvers { image_href, ..Default::default() };
    usvg::Tree::from_xmltree(document, &usvg::Options::default(), &resolvers)
        .map_err(|error| Refusal::Corrupt(format!("it is not a sound SVG drawing: {error}")))
}

fn why_nothing_shows(findings: &Findings) -> &'static str {
    match (findings.has_text, findings.has_images) {
        (true, true) => "the drawing shows only text and images, which cannot be cut: convert them to paths",
        (true, false) => "the drawing shows only text, which cannot be cut: convert it to paths",
        (false, true) => "the drawing shows only an image, which cannot be cut: trace it into paths",
        (false, false) => "the drawing shows no area: it is empty, hidden, off the page, or in its background's colour",
    }
}
