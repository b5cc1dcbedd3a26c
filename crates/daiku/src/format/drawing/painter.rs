//! Each fill and stroke of a drawing as a region of the canvas, within its clip paths and masks.

use kurbo::{Affine, BezPath, PathEl};
use usvg::tiny_skia_path::{self, PathBuilder, PathSegment};
use usvg::{BlendMode, ClipPath, FillRule, Group, Mask, MaskType, Node, Paint, PaintOrder};

use super::canvas::{self, Canvas, FLATNESS};
use super::layers::{self, Colour, Layer, Mark};
use super::stroke;
use super::weight::Findings;
use crate::limits;
use crate::refusal::{Refusal, Result, at_most, require};
use crate::shape::effort::Effort;
use crate::shape::loops::Loop;
use crate::shape::region;

/// A path far larger than the canvas is followed to this share of its size, so that its points stay few.
const FINEST_SHARE: f64 = 1e-7;
/// The furthest that a path may reach, in steps of the canvas. Beyond it, its arithmetic would overflow.
const FURTHEST: f64 = 1e30;
/// Scales that differ by less than this share are the same to the eye.
const SAME_SCALE: f64 = 0.01;

pub(super) struct Painter<'a> {
    canvas: &'a Canvas,
    findings: &'a Findings,
    effort: &'a mut Effort,
    points: usize,
    shapes: usize,
}

impl<'a> Painter<'a> {
    pub fn new(canvas: &'a Canvas, findings: &'a Findings, effort: &'a mut Effort) -> Self {
        Self { canvas, findings, effort, points: 0, shapes: 0 }
    }

    /// From the bottom up.
    pub fn paint(mut self, tree: &usvg::Tree) -> Result<Vec<Layer>> {
        self.group(tree.root(), self.canvas.from_page)
    }

    fn group(&mut self, group: &Group, outer: Affine) -> Result<Vec<Layer>> {
        let opacity = group.opacity().get();
        let to_canvas = outer * affine(group.transform());
        let mut painted = Vec::new();
        for child in group.children().iter().filter(|_| opacity > 0.0) {
            match child {
                Node::Group(inner) => painted.extend(self.group(inner, to_canvas)?),
                Node::Path(path) if path.is_visible() => painted.extend(self.shape(path, to_canvas)?),
                _ => {}
            }
        }
        if painted.is_empty() {
            return Ok(painted);
        }
        if let Some(clip) = group.clip_path() {
            let window = self.clip_window(clip, to_canvas)?;
            layers::clip(&mut painted, &window, self.effort)?;
        }
        if let Some(mask) = group.mask() {
            let window = self.mask_window(mask, to_canvas)?;
            layers::clip(&mut painted, &window, self.effort)?;
        }
        if opacity < 1.0 || group.blend_mode() != BlendMode::Normal {
            return Ok(vec![Layer::Translucent { opacity, layers: painted }]);
        }
        Ok(painted)
    }

    fn shape(&mut self, path: &usvg::Path, to_canvas: Affine) -> Result<Vec<Layer>> {
        self.shapes += 1;
        let mut marks = Vec::new();
        if let Some(fill) = path.fill()
            && let Some(colour) = Colour::of(fill.paint(), fill.opacity().get())
        {
            require_plain(fill.paint())?;
            marks.push((self.fill(path.data(), fill.rule(), to_canvas)?, colour));
        }
        if let Some(stroke) = path.stroke()
            && let Some(colour) = Colour::of(stroke.paint(), stroke.opacity().get())
            && let Some((outline, outline_to_canvas)) = stroke::outline(path.data(), stroke, to_canvas)?
        {
            require_plain(stroke.paint())?;
            self.require_scaling_stroke(to_canvas)?;
            marks.push((self.fill(&outline, FillRule::NonZero, outline_to_canvas)?, colour));
        }
        if path.paint_order() == PaintOrder::StrokeAndFill {
            marks.reverse();
        }
        Ok(marks.into_iter().map(|(rings, colour)| Layer::Mark(Mark { rings, colour, shape: self.shapes })).collect())
    }

    /// `usvg` scales every stroke, so one that should not scale is right only where nothing scales it.
    fn require_scaling_stroke(&self, to_canvas: Affine) -> Result<()> {
        let [a, b, c, d, ..] = (self.canvas.from_page.inverse() * to_canvas).as_coeffs();
        let keeps_size = [a * a + b * b, c * c + d * d].iter().all(|squared| (squared.sqrt() - 1.0).abs() < SAME_SCALE);
        require!(
            keeps_size || !self.findings.has_non_scaling_strokes,
            Invalid,
            "a non-scaling-stroke has no width of its own: convert the strokes to paths"
        );
        Ok(())
    }

    fn clip_window(&mut self, clip: &ClipPath, to_canvas: Affine) -> Result<Vec<Loop>> {
        let painted = self.group(clip.root(), to_canvas * affine(clip.transform()))?;
        let window = layers::covered(painted, self.effort)?;
        let Some(outer) = clip.clip_path() else { return Ok(window) };
        let outer = self.clip_window(outer, to_canvas)?;
        layers::intersection(&window, &outer, self.effort)
    }

    /// Where a mask lets anything through.
    fn mask_window(&mut self, mask: &Mask, to_canvas: Affine) -> Result<Vec<Loop>> {
        let painted = self.group(mask.root(), to_canvas)?;
        let window = match mask.kind() {
            MaskType::Alpha => layers::covered(painted, self.effort)?,
            MaskType::Luminance => layers::against(layers::Background::BLACK, painted, self.effort)?,
        };
        let bounds = self.fill(&PathBuilder::from_rect(mask.rect().to_rect()), FillRule::NonZero, to_canvas)?;
        let window = layers::intersection(&window, &bounds, self.effort)?;
        let Some(outer) = mask.mask() else { return Ok(window) };
        let outer = self.mask_window(outer, to_canvas)?;
        layers::intersection(&window, &outer, self.effort)
    }

    fn fill(&mut self, path: &tiny_skia_path::Path, rule: FillRule, to_canvas: Affine) -> Result<Vec<Loop>> {
        let rings = self.flatten(&(to_canvas * curves(path)))?;
        self.effort.spend(&rings)?;
        let region = match rule {
            FillRule::NonZero => region::union(&rings),
            FillRule::EvenOdd => region::even_odd(&rings),
        };
        Ok(region.into_iter().flatten().collect())
    }

    fn flatten(&mut self, path: &BezPath) -> Result<Vec<Loop>> {
        let bounds = path.control_box();
        let is_near = [bounds.x0, bounds.y0, bounds.x1, bounds.y1].iter().all(|side| side.abs() < FURTHEST);
        require!(path.is_finite() && is_near, TooLarge, "a path is scaled past the limit of what can be drawn");
        let flatness = FLATNESS.max(FINEST_SHARE * bounds.size().max_side());
        let mut rings: Vec<Vec<kurbo::Point>> = Vec::new();
        for subpath in path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_))) {
            let mut ring = Vec::new();
            for element in subpath {
                let before = ring.len();
                match (ring.last(), element) {
                    (Some(&from), PathEl::QuadTo(..) | PathEl::CurveTo(..)) => {
                        kurbo::flatten([PathEl::MoveTo(from), *element], flatness, |line| {
                            if let PathEl::LineTo(point) = line {
                                ring.push(point);
                            }
                        });
                    }
                    _ => ring.extend(element.end_point()),
                }
                self.points += ring.len() - before;
                at_most("points in a drawing", self.points, limits::POINTS_IN_A_DRAWING)?;
            }
            rings.push(ring);
        }
        Ok(rings.into_iter().map(canvas::clipped).filter(|ring| ring.len() >= 3).collect())
    }
}

fn require_plain(paint: &Paint) -> Result<()> {
    match paint {
        Paint::Pattern(_) => Err(Refusal::Invalid("a pattern cannot be cut: convert it to paths".into())),
        _ => Ok(()),
    }
}

fn affine(transform: usvg::Transform) -> Affine {
    let usvg::Transform { sx, ky, kx, sy, tx, ty } = transform;
    Affine::new([sx, ky, kx, sy, tx, ty].map(f64::from))
}

fn curves(path: &tiny_skia_path::Path) -> BezPath {
    let point = |point: tiny_skia_path::Point| kurbo::Point::new(point.x.into(), point.y.into());
    let element = |segment| match segment {
        PathSegment::MoveTo(to) => PathEl::MoveTo(point(to)),
        PathSegment::LineTo(to) => PathEl::LineTo(point(to)),
        PathSegment::QuadTo(control, to) => PathEl::QuadTo(point(control), point(to)),
        PathSegment::CubicTo(first, second, to) => PathEl::CurveTo(point(first), point(second), point(to)),
        PathSegment::Close => PathEl::ClosePath,
    };
    path.segments().map(element).collect()
}
