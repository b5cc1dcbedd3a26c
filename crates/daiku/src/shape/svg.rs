//! SVG path data as loops of points.

use kurbo::{Affine, BezPath, PathEl, Shape};

use crate::limits;
use crate::refusal::{Refusal, Result, at_most, require};

/// The smallest number other than zero. Products of much smaller ones would underflow.
const SMALLEST: f64 = 1e-30;
/// How near an arc's curves must be to it, as a share of its radius. At the largest shape this is half a millimetre.
const ARC_ERROR: f64 = 1e-6;

pub(super) fn size(data: &str) -> Result<[f64; 2]> {
    let bounds = parse(data)?.bounding_box();
    require!(bounds.area() > 0.0, Invalid, "the svg path encloses no area");
    Ok([bounds.width(), bounds.height()])
}

/// Loops within `flatness` of the path, with its bounding box scaled to `size`, centred, and turned top up.
pub(super) fn flatten(data: &str, size: [f64; 2], flatness: f64) -> Result<Vec<Vec<[f64; 2]>>> {
    let path = parse(data)?;
    let bounds = path.bounding_box();
    let scale = [size[0] / bounds.width(), -size[1] / bounds.height()];
    require!(scale.iter().all(|s| s.is_normal() && s.abs() < 1e15), Invalid, "the svg path encloses no area");
    let fit = Affine::scale_non_uniform(scale[0], scale[1]) * Affine::translate(-bounds.center().to_vec2());

    let mut rings: Vec<Vec<[f64; 2]>> = Vec::new();
    let mut count = 0;
    // `kurbo`'s tolerance is an estimate, so ask for a little less.
    kurbo::flatten(fit * path, 0.75 * flatness, |element| match (element, rings.last_mut()) {
        _ if count > limits::POINTS_IN_A_SHAPE => {}
        (PathEl::MoveTo(p), _) => rings.push(vec![[p.x, p.y]]),
        (PathEl::LineTo(p), Some(ring)) => {
            ring.push([p.x, p.y]);
            count += 1;
        }
        _ => {}
    });
    let most = limits::POINTS_IN_A_SHAPE;
    require!(count <= most, TooLarge, "the svg path needs more than the limit of {most} points at that size");
    rings.retain(|ring| ring.len() >= 3);
    Ok(rings)
}

/// Reads path data with every number bounded, and with arcs as exact as the shape's final size needs.
///
/// `BezPath::from_svg` does neither: it follows arcs to 0.1 of the path's own units, which is coarse in a small path.
fn parse(data: &str) -> Result<BezPath> {
    at_most("bytes of SVG path data", data.len(), limits::SVG_BYTES)?;
    let mut text = Text(data.trim_start_matches('\u{feff}'));
    let mut path = BezPath::new();
    let (mut at, mut start) = (kurbo::Point::ZERO, kurbo::Point::ZERO);
    // The last control point, if the last command was a cubic (true) or a quadratic (false) curve.
    let mut control: Option<(bool, kurbo::Point)> = None;
    let mut command = ' ';
    while let Some(next) = text.peek() {
        if next.is_ascii_alphabetic() {
            text.0 = &text.0[1..];
            command = next;
        } else {
            command = match command {
                'M' => 'L',
                'm' => 'l',
                ' ' | 'Z' | 'z' => return Err(text.expected("a command letter")),
                repeated => repeated,
            };
        }
        let kind = command.to_ascii_uppercase();
        require!(kind == 'M' || !path.elements().is_empty(), Invalid, "svg path data must start with M, not {next:?}");
        if kind != 'M' && path.elements().last() == Some(&PathEl::ClosePath) {
            path.move_to(start);
        }
        let base = if command == kind { kurbo::Vec2::ZERO } else { at.to_vec2() };
        let last = control.take();
        let mirrored = |cubic| last.filter(|c| c.0 == cubic).map_or(at, |c| at + (at - c.1));
        match kind {
            'M' => {
                start = text.point(base)?;
                path.move_to(start);
            }
            'L' => path.line_to(text.point(base)?),
            'H' => path.line_to((text.number()? + base.x, at.y)),
            'V' => path.line_to((at.x, text.number()? + base.y)),
            'C' | 'S' => {
                let first = if kind == 'C' { text.point(base)? } else { mirrored(true) };
                let second = text.point(base)?;
                path.curve_to(first, second, text.point(base)?);
                control = Some((true, second));
            }
            'Q' | 'T' => {
                let middle = if kind == 'Q' { text.point(base)? } else { mirrored(false) };
                path.quad_to(middle, text.point(base)?);
                control = Some((false, middle));
            }
            'A' => add_arc(&mut path, &mut text, at, base)?,
            'Z' => path.close_path(),
            _ => return Err(Refusal::Invalid(format!("{command:?} is not a command of svg path data"))),
        }
        at = path.elements().last().and_then(PathEl::end_point).unwrap_or(start);
        at_most("segments in an svg path", path.elements().len(), 4 * limits::POINTS_IN_A_SHAPE)?;
    }
    Ok(path)
}

fn add_arc(path: &mut BezPath, text: &mut Text, from: kurbo::Point, base: kurbo::Vec2) -> Result<()> {
    // `kurbo` takes radii under 1e-5 for a straight line, whatever the path's scale.
    let radii = kurbo::Vec2::new(text.number()?, text.number()?);
    let (x_rotation, large_arc, sweep) = (text.number()?.to_radians(), text.flag()?, text.flag()?);
    let to = text.point(base)?;
    let arc = kurbo::Arc::from_svg_arc(&kurbo::SvgArc { from, to, radii, x_rotation, large_arc, sweep });
    if let Some(arc) = arc.filter(|arc| arc.radii.is_finite() && arc.center.is_finite() && arc.sweep_angle.is_finite())
    {
        arc.to_cubic_beziers(ARC_ERROR * arc.radii.x.max(arc.radii.y), |a, b, c| path.curve_to(a, b, c));
    }
    path.line_to(to);
    Ok(())
}

/// Path data that is still to be read.
struct Text<'a>(&'a str);

impl Text<'_> {
    fn peek(&mut self) -> Option<char> {
        self.0 = self.0.trim_start_matches(|c: char| c.is_whitespace() || c == ',');
        self.0.chars().next()
    }

    fn expected(&self, what: &str) -> Refusal {
        let found: String = self.0.chars().take(12).collect();
        Refusal::Invalid(format!("the svg path data should have {what} at {found:?}"))
    }

    fn flag(&mut self) -> Result<bool> {
        let flag =
            self.peek().filter(|c| matches!(c, '0' | '1')).ok_or_else(|| self.expected("an arc flag, 0 or 1,"))?;
        self.0 = &self.0[1..];
        Ok(flag == '1')
    }

    fn number(&mut self) -> Result<f64> {
        self.peek();
        let bytes = self.0.as_bytes();
        let skip = |at: usize, set: &[u8]| at + usize::from(bytes.get(at).is_some_and(|b| set.contains(b)));
        let digits = |at: usize| at + bytes[at..].iter().take_while(|b| b.is_ascii_digit()).count();
        let mut end = digits(skip(digits(skip(0, b"+-")), b"."));
        if skip(end, b"eE") > end {
            end = digits(skip(end + 1, b"+-"));
        }
        let number: f64 = self.0[..end].parse().map_err(|_| self.expected("a number"))?;
        require!(
            number.abs() <= limits::SVG_NUMBER,
            TooLarge,
            "{number:e} in the svg path is past the limit of {:e}",
            limits::SVG_NUMBER
        );
        self.0 = &self.0[end..];
        Ok(if number.abs() < SMALLEST { 0.0 } else { number })
    }

    fn point(&mut self, base: kurbo::Vec2) -> Result<kurbo::Point> {
        Ok(kurbo::Point::new(self.number()?, self.number()?) + base)
    }
}
