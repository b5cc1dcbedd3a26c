//! The outline of a stroke, with its caps, joins and dashes.
//!
//! A stroke is outlined in the path's own space and then transformed, so that a stretched pen is stretched too.

use kurbo::Affine;
use usvg::tiny_skia_path::{Path, PathSegment, Point, StrokeDash, Transform};

use super::canvas::FLATNESS;
use crate::limits;
use crate::refusal::{Result, at_most};

/// The stroker follows curves to this many units, whatever their scale, so paths are scaled to suit it.
const STROKER_FLATNESS: f64 = 0.25;
/// The stroker works in single precision, and cannot reach its flatness much further out than this.
const STROKER_REACH: f64 = 65_536.0;
/// The segments and dashes of one stroke. Each becomes many points.
const MOST_SEGMENTS: usize = limits::POINTS_IN_A_DRAWING / 16;

/// A path to fill non-zero, and what takes it to the canvas. None if the stroke covers nothing.
pub(super) fn outline(path: &Path, stroke: &usvg::Stroke, to_canvas: Affine) -> Result<Option<(Path, Affine)>> {
    let dashes = stroke.dasharray().map_or(0.0, |pattern| {
        let period: f64 = pattern.iter().copied().map(f64::from).sum();
        longest_length(path) / period * pattern.len() as f64
    });
    at_most("segments and dashes in a stroke", path.len().saturating_add(dashes as usize), MOST_SEGMENTS)?;

    let [a, b, c, d, ..] = to_canvas.as_coeffs();
    let stretch = f64::max(a * a + b * b, c * c + d * d).sqrt();
    let bounds = path.bounds();
    let reach = f64::from(bounds.width().max(bounds.height())) + f64::from(stroke.width().get());
    let scale = f64::min(stretch * STROKER_FLATNESS / FLATNESS, STROKER_REACH / reach) as f32;
    let (x, y) = (bounds.left(), bounds.top());

    let outlined = || {
        let moved = path.clone().transform(Transform::from_translate(-x, -y))?;
        let mut scaled = moved.transform(Transform::from_scale(scale, scale))?;
        if let Some(pattern) = stroke.dasharray() {
            let pattern = pattern.iter().map(|length| length * scale).collect();
            scaled = scaled.dash(&StrokeDash::new(pattern, stroke.dashoffset() * scale)?, 1.0)?;
        }
        let mut pen = stroke.to_tiny_skia();
        pen.width *= scale;
        scaled.stroke(&pen, 1.0)
    };
    let unscaled = Affine::translate((f64::from(x), f64::from(y))) * Affine::scale(1.0 / f64::from(scale));
    Ok(outlined().map(|outline| (outline, to_canvas * unscaled)))
}

/// The length through a path's control points, which its own cannot exceed.
fn longest_length(path: &Path) -> f64 {
    let mut length = 0.0;
    let mut start = Point::zero();
    let mut at = start;
    for segment in path.segments() {
        let points = match segment {
            PathSegment::MoveTo(point) => {
                start = point;
                at = point;
                continue;
            }
            PathSegment::LineTo(end) => [end; 3],
            PathSegment::QuadTo(control, end) => [control, end, end],
            PathSegment::CubicTo(first, second, end) => [first, second, end],
            PathSegment::Close => [start; 3],
        };
        for point in points {
            length += f64::from(at.distance(point));
            at = point;
        }
    }
    length
}
