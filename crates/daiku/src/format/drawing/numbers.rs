//! Bounds on the numbers in an element. `usvg` splits an arc by its radius, and one of 1e60 would take all memory.

use std::str::FromStr;

use roxmltree::Node;
use svgtypes::{Length, LengthUnit, NumberListParser, PathParser, PathSegment, SimplifyingPathParser};

use crate::limits;
use crate::refusal::{Result, require};

/// How much wider than high an arc's ellipse may be. One that is too small for its ends is scaled up, whole.
const MOST_ECCENTRIC: f64 = 1e4;
/// An arc with a radius under this is a straight line.
const NO_RADIUS: f64 = 1e-5;
/// The segments of a rounded rectangle, which is the most that a basic shape of any ordinary size has.
const SEGMENTS_OF_A_BASIC_SHAPE: usize = 10;

/// Checks an element's numbers, and counts its segments, up to a little past `enough`.
pub(super) fn segments(element: Node, enough: usize) -> Result<usize> {
    let mut count = 0;
    for attribute in element.attributes() {
        let value = attribute.value();
        match (element.tag_name().name(), attribute.name()) {
            ("path", "d") => {
                check_arcs(value)?;
                count += SimplifyingPathParser::from(value).map_while(Result::ok).take(enough + 1).count();
            }
            ("polygon" | "polyline", "points") => {
                count += NumberListParser::from(value).map_while(Result::ok).count() / 2
            }
            ("circle" | "ellipse" | "rect", "r" | "rx" | "ry") => count += segments_of_radius(value)?,
            ("rect" | "line", "width" | "x2" | "y2") => count += SEGMENTS_OF_A_BASIC_SHAPE,
            (_, "viewBox") => NumberListParser::from(value).map_while(Result::ok).try_for_each(check)?,
            _ => {}
        }
    }
    Ok(count)
}

fn check(number: f64) -> Result<()> {
    require!(
        number.abs() <= limits::DRAWING_NUMBER,
        TooLarge,
        "{number:e} in the drawing is past the limit of {:e}",
        limits::DRAWING_NUMBER
    );
    Ok(())
}

fn check_arcs(data: &str) -> Result<()> {
    for segment in PathParser::from(data).map_while(Result::ok) {
        use PathSegment::*;
        match segment {
            EllipticalArc { rx, ry, x, y, .. } => {
                [rx, ry, x, y].into_iter().try_for_each(check)?;
                let (short, long) = (rx.abs().min(ry.abs()), rx.abs().max(ry.abs()));
                let is_sound = short <= NO_RADIUS || long <= MOST_ECCENTRIC * short;
                require!(is_sound, TooLarge, "an arc's radii differ by more than the limit of {MOST_ECCENTRIC} times");
            }
            // Where any other segment ends, an arc may start.
            MoveTo { x, y, .. }
            | LineTo { x, y, .. }
            | CurveTo { x, y, .. }
            | SmoothCurveTo { x, y, .. }
            | Quadratic { x, y, .. }
            | SmoothQuadratic { x, y, .. } => check(x).and(check(y))?,
            HorizontalLineTo { x, .. } => check(x)?,
            VerticalLineTo { y, .. } => check(y)?,
            ClosePath { .. } => {}
        }
    }
    Ok(())
}

fn segments_of_radius(text: &str) -> Result<usize> {
    let Ok(Length { number, unit }) = Length::from_str(text) else { return Ok(0) };
    let is_by_font = matches!(unit, LengthUnit::Em | LengthUnit::Ex);
    require!(!is_by_font, Invalid, "the radius {text:.24} depends on a font: give it in plain units");
    check(number)?;
    // A curve's error falls with the sixth power of its angle.
    Ok(SEGMENTS_OF_A_BASIC_SHAPE + 2 * number.abs().cbrt().sqrt() as usize)
}

/// Refuses radii in percent where the viewport that they are a share of could be of any size.
pub(super) fn check_percentages(root: Node) -> Result<()> {
    let lengths = |names: &'static [&str], element: Node| -> Vec<Length> {
        let named = element.attributes().filter(|attribute| names.contains(&attribute.name()));
        named.filter_map(|attribute| Length::from_str(attribute.value()).ok()).collect()
    };
    let is_one_of = |names: &[&str], element: &Node| names.contains(&element.tag_name().name());
    let rounded = root.descendants().filter(|element| is_one_of(&["circle", "ellipse", "rect"], element));
    let mut radii = rounded.flat_map(|element| lengths(&["r", "rx", "ry"], element));
    if !radii.any(|radius| radius.unit == LengthUnit::Percent) {
        return Ok(());
    }
    let has_view_box = root.attribute("viewBox").is_some_and(|text| svgtypes::ViewBox::from_str(text).is_ok());
    let viewports = root.descendants().filter(|element| is_one_of(&["svg", "symbol", "use"], element));
    let viewports = viewports.filter(|&element| !(element == root && has_view_box));
    let is_bounded = |side: Length| match side.unit {
        LengthUnit::Em | LengthUnit::Ex => false,
        LengthUnit::Percent => side.number.abs() <= 100.0,
        _ => side.number.abs() <= limits::DRAWING_NUMBER,
    };
    let all_bounded = viewports.flat_map(|element| lengths(&["width", "height"], element)).all(is_bounded);
    require!(all_bounded, Invalid, "a radius is a percentage of a viewport with no plain size: give it in plain units");
    Ok(())
}
