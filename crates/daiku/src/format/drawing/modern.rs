//! CSS that browsers know and `usvg` does not. It would fill such a shape black, or drop its stroke or its transform.
//!
//! What Figma and draw.io write as a rule is put in plain terms, and the rest is refused by name.

use std::borrow::Cow;
use std::str::FromStr;

use rustc_hash::FxHashMap;
use svgtypes::{Paint, Transform};

use crate::limits;
use crate::refusal::{Result, at_most, require};

/// How deep functions and variables may stand in each other.
const ROUNDS: usize = 4;
/// The longest name, value or list of arguments that is looked at, in bytes.
const LONGEST: usize = 200;
/// What only a transform in CSS may hold.
const CSS_TRANSFORMS: [&str; 8] = ["deg", "rad", "turn", "px", "%", "X(", "Y(", "3d("];

/// The text of a file, with each variable and colour function that has one plain meaning replaced by it.
pub(super) fn in_plain_terms(mut text: Cow<'_, str>) -> Result<Cow<'_, str>> {
    for _ in 0..ROUNDS {
        if text.contains("var(") {
            let variables = variables(&text);
            text = replace_calls(&text, "var(", |arguments| {
                let (name, fallback) = arguments.split_once(',').unwrap_or((arguments, "inherit"));
                variables.get(name.trim()).copied().unwrap_or(Some(fallback)).map(String::from)
            })?
            .into();
        }
    }
    if text.contains("--") {
        text = without_variables(&text).into();
    }
    if text.contains("light-dark(") {
        text = replace_calls(&text, "light-dark(", |both| Some(both[..find_outer(both, b',')?].into()))?.into();
    }
    if text.contains("color(") {
        text = replace_calls(&text, "color(", as_rgb)?.into();
    }
    if text.contains("currentcolor") {
        text = text.replace("currentcolor", "currentColor").into();
    }
    Ok(text)
}

/// Each custom property's value, or None if it is given several.
fn variables(text: &str) -> FxHashMap<&str, Option<&str>> {
    let mut variables = FxHashMap::default();
    for (start, _) in text.match_indices("--").take(limits::DRAWING_ELEMENTS) {
        let rest = &text[start..];
        let rest = &rest[..rest.floor_char_boundary(LONGEST)];
        let (name, rest) = rest.split_at(rest.find([':', ',', ')', ' ']).unwrap_or(0));
        if let Some(value) = rest.trim_start().strip_prefix(':') {
            let value = value.split_once([';', '}', '"', '\'']).map(|(value, _)| value.trim());
            let known = variables.entry(name).or_insert(value);
            *known = known.filter(|&known| Some(known) == value);
        }
    }
    variables
}

/// Takes out the declarations of custom properties, since `usvg` reads no further in a style that has one.
fn without_variables(text: &str) -> String {
    let mut kept = String::new();
    let mut rest = text;
    while let Some(start) = rest.find("--") {
        let (before, from_here) = rest.split_at(start);
        kept.push_str(before);
        let near = &from_here[..from_here.floor_char_boundary(LONGEST)];
        let declaration = near.find([';', '}', '"', '\'', '<', '>']).map_or("", |end| &near[..end]);
        let last_mark = kept.chars().rev().take(LONGEST).find(|mark| !mark.is_whitespace());
        if declaration.contains(':') && matches!(last_mark, Some('{' | ';' | '"' | '\'')) {
            rest = &from_here[declaration.len()..];
            rest = rest.strip_prefix(';').unwrap_or(rest);
        } else {
            kept.push_str("--");
            rest = &from_here[2..];
        }
    }
    kept + rest
}

/// Replaces each call of a function whose arguments have a meaning.
fn replace_calls(text: &str, opening: &str, meaning: impl Fn(&str) -> Option<String>) -> Result<String> {
    let mut replaced = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once(opening) {
        replaced.push_str(before);
        let call = find_outer(after, b')').and_then(|end| Some((meaning(&after[..end])?, &after[end + 1..])));
        // Markup in a value would spoil the XML where it lands.
        let call = call.filter(|(plain, _)| !plain.contains(['<', '&', '"', '\'']));
        replaced.push_str(call.as_ref().map_or(opening, |(plain, _)| plain.trim()));
        rest = call.map_or(after, |(_, rest)| rest);
        at_most("bytes in a drawing", replaced.len() + rest.len(), limits::DRAWING_BYTES)?;
    }
    Ok(replaced + rest)
}

/// Where a mark first stands outside all brackets.
fn find_outer(text: &str, mark: u8) -> Option<usize> {
    let mut depth = 0;
    text.bytes().take(LONGEST).position(|byte| {
        let is_found = depth == 0 && byte == mark;
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        is_found
    })
}

/// The shade is not exact, but white stays white and equal colours stay equal, and only that counts.
fn as_rgb(arguments: &str) -> Option<String> {
    let ["srgb" | "display-p3", channels @ ..] = &arguments.split_whitespace().collect::<Vec<_>>()[..] else {
        return None;
    };
    let [red, green, blue] = <[&str; 3]>::try_from(channels).ok()?.map(|channel| channel.parse::<f32>().ok());
    let [red, green, blue] = [red?, green?, blue?].map(|channel| (255.0 * channel).round() as u8);
    Some(format!("rgb({red},{green},{blue})"))
}

/// Refuses a property that a browser would heed, that bears on what shows, and that `usvg` would pass over.
pub(super) fn require_understood(element: &str, property: &str, value: &str, is_css: bool) -> Result<()> {
    let value = value.trim();
    let is_keyword = ["none", "currentcolor"].iter().any(|keyword| value.eq_ignore_ascii_case(keyword));
    let is_passed_over = match (element, property) {
        ("text" | "tspan", _) => false,
        (_, "fill" | "stroke") => (value.contains('(') || is_keyword) && Paint::from_str(value).is_err(),
        (_, "transform") => CSS_TRANSFORMS.iter().any(|it| value.contains(it)) && Transform::from_str(value).is_err(),
        (_, "transform-box") => value != "view-box",
        (_, "rotate" | "scale" | "translate") => is_css && value != "none",
        (_, "clip-path") if !value.starts_with("url(") => value.contains('(') || value == "inherit",
        (_, "mask" | "filter") => value == "inherit",
        ("rect", "x" | "y" | "width" | "height" | "rx" | "ry")
        | ("circle" | "ellipse", "cx" | "cy" | "r" | "rx" | "ry")
        | ("path", "d") => is_css,
        _ => false,
    };
    let bears_on_shape = ["color", "display", "fill", "opacity", "stop", "stroke", "transform", "visibility"];
    let is_worked_out = bears_on_shape.iter().any(|start| property.starts_with(start))
        && (value.contains("var(") || value.contains("calc("));
    require!(
        !is_passed_over && !is_worked_out,
        Invalid,
        "`{property:.40}: {value:.60}` on a <{element:.40}> cannot be read: save the drawing as plain SVG 1.1"
    );
    Ok(())
}
