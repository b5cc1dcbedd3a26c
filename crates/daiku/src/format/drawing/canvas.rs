//! The part of the page that is painted, as a square of fixed point.

use std::str::FromStr;

use kurbo::{Affine, Rect};
use roxmltree::Node;

use crate::refusal::{Result, require};
use crate::shape::loops::{self, Loop, Point};

/// Steps from the middle of the canvas to its edge.
const HALF: f64 = (1 << 26) as f64;
/// How far a flattened curve may stray, in steps: a millimetre in a shape 50 m across.
pub(super) const FLATNESS: f64 = 2e-5 * 2.0 * HALF;
/// A background may miss this share of the view box along each side. People draw them by hand.
const BACKGROUND_SLACK: f64 = 0.002;

/// A drawing's page, in pixels.
pub(super) struct Page {
    /// What a viewer shows.
    pub shown: Rect,
    /// None if the drawing gives neither a view box nor a size.
    pub view_box: Option<Rect>,
}

impl Page {
    /// None if it has no size and no content.
    pub fn of(tree: &usvg::Tree, root: Node) -> Option<Self> {
        let viewport = Rect::new(0.0, 0.0, tree.size().width().into(), tree.size().height().into());
        if let Some(view_box) = root.attribute("viewBox").and_then(|text| svgtypes::ViewBox::from_str(text).ok()) {
            let fit = root.attribute("preserveAspectRatio").unwrap_or_default();
            return Some(Self { shown: viewport, view_box: Some(fitted(view_box, fit, viewport)) });
        }
        let is_fixed = |side| root.attribute(side).is_some_and(|length| !length.contains('%'));
        if is_fixed("width") && is_fixed("height") {
            return Some(Self { shown: viewport, view_box: Some(viewport) });
        }
        let all = tree.root().abs_stroke_bounding_box()?;
        let all = Rect::new(all.left().into(), all.top().into(), all.right().into(), all.bottom().into());
        // Those bounds are rough, and what crosses the edge of a canvas is cut off.
        let margin = 0.05 * all.size().max_side();
        (margin > 0.0).then(|| Self { shown: all.inflate(margin, margin), view_box: None })
    }
}

/// The part of the viewport that the view box takes, by `preserveAspectRatio`.
fn fitted(view_box: svgtypes::ViewBox, fit: &str, viewport: Rect) -> Rect {
    if fit.contains("none") || fit.contains("slice") {
        return viewport;
    }
    let scale = f64::min(viewport.width() / view_box.w, viewport.height() / view_box.h);
    let (width, height) = (view_box.w * scale, view_box.h * scale);
    let share = |least, most| match (fit.contains(least), fit.contains(most)) {
        (true, _) => 0.0,
        (_, true) => 1.0,
        _ => 0.5,
    };
    let x = share("xMin", "xMax") * (viewport.width() - width);
    let y = share("YMin", "YMax") * (viewport.height() - height);
    Rect::new(x, y, x + width, y + height)
}

pub(super) struct Canvas {
    area: Rect,
    pub from_page: Affine,
}

impl Canvas {
    pub fn over(area: Rect) -> Result<Self> {
        let scale = [2.0 * HALF / area.width(), 2.0 * HALF / area.height()];
        require!(scale.iter().all(|scale| scale.is_normal()), Invalid, "the drawing's page has no area");
        let from_page = Affine::scale_non_uniform(scale[0], scale[1]) * Affine::translate(-area.center().to_vec2());
        Ok(Self { area, from_page })
    }

    pub fn to_page(&self, point: Point) -> kurbo::Point {
        let share = |steps: i32| f64::from(steps) / (2.0 * HALF);
        self.area.center() + (share(point.x) * self.area.width(), share(point.y) * self.area.height())
    }

    /// The box on the page round loops, if there are any.
    pub fn bounds(&self, rings: &[Loop]) -> Option<Rect> {
        let loops::Rect { lo, hi } = loops::Rect::around(rings.iter().flatten());
        let corner = |[x, y]: [i32; 2]| self.to_page(Point::new(x, y));
        (!rings.is_empty()).then(|| Rect::from_points(corner(lo), corner(hi)))
    }

    /// Bounds that were found on this canvas, grown by what its flatness may have lost.
    pub fn with_margin(&self, bounds: Rect) -> Rect {
        let share = 8.0 * FLATNESS / (2.0 * HALF);
        bounds.inflate(share * self.area.width(), share * self.area.height()).intersect(self.area)
    }

    /// What a shape must cover to be the background.
    pub fn most_of(&self, view_box: Rect) -> Loop {
        let inner = view_box.inflate(-BACKGROUND_SLACK * view_box.width(), -BACKGROUND_SLACK * view_box.height());
        let Rect { x0, y0, x1, y1 } = self.from_page.transform_rect_bbox(inner);
        clipped([(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(kurbo::Point::from).to_vec())
    }
}

/// The part of a loop that is on the canvas, by Sutherland and Hodgman's method, rounded to its steps.
pub(super) fn clipped(mut ring: Vec<kurbo::Point>) -> Loop {
    for outward in [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)] {
        let beyond = |point: kurbo::Point| point.to_vec2().dot(outward.into()) - HALF;
        if ring.iter().all(|&point| beyond(point) <= 0.0) {
            continue;
        }
        let mut kept = Vec::new();
        for (&a, &b) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            if beyond(a) <= 0.0 {
                kept.push(a);
            }
            if (beyond(a) <= 0.0) != (beyond(b) <= 0.0) {
                kept.push(a.lerp(b, beyond(a) / (beyond(a) - beyond(b))));
            }
        }
        ring = kept;
    }
    let step = |coordinate: f64| coordinate.clamp(-HALF, HALF).round() as i32;
    let mut ring: Loop = ring.into_iter().map(|point| Point::new(step(point.x), step(point.y))).collect();
    ring.dedup();
    ring
}
