//! The colours and the small parts that every panel is made of.

use bevy::prelude::*;
use bevy::text::FontSize;

pub const INK: Color = Color::srgb(0.97, 0.95, 0.9);
pub const DIM: Color = Color::srgb(0.78, 0.8, 0.82);
pub const ACCENT: Color = Color::srgb(1.0, 0.78, 0.3);
pub const DARK: Color = Color::srgb(0.08, 0.1, 0.13);
pub const PANEL: Color = Color::srgba(0.06, 0.08, 0.11, 0.82);
pub const WARNING: Color = Color::srgba(0.62, 0.11, 0.08, 0.92);

pub fn text(words: impl Into<String>, size: f32, color: Color) -> impl Bundle {
    (Text::new(words), TextFont { font_size: FontSize::Px(size), ..default() }, TextColor(color))
}

/// A sentence, as refusals and errors are not written with a capital.
pub fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Covers the whole view, and centres what it holds.
pub fn layer() -> Node {
    let (width, height, position_type) = (percent(100), percent(100), PositionType::Absolute);
    Node { width, height, position_type, justify_content: JustifyContent::Center, ..column(0.0) }
}

pub fn column(gap: f32) -> Node {
    Node { flex_direction: FlexDirection::Column, align_items: AlignItems::Center, row_gap: px(gap), ..default() }
}

pub fn row(gap: f32) -> Node {
    Node { align_items: AlignItems::Center, column_gap: px(gap), ..default() }
}

/// A node with rounded corners, and this much room inside its sides and inside its top and bottom.
pub fn padded(node: Node, sides: f32, ends: f32) -> Node {
    Node { padding: UiRect::axes(px(sides), px(ends)), border_radius: BorderRadius::all(px(ends + 3.0)), ..node }
}

/// Words on a patch of colour.
pub fn pill(words: &str, color: Color) -> impl Bundle {
    let node = Node { max_width: px(520), ..padded(row(0.0), 12.0, 5.0) };
    (node, BackgroundColor(color), children![text(capitalised(words), 15.0, INK)])
}

/// The name of a button, drawn as one.
pub fn keycap(label: String) -> impl Bundle {
    let node = Node { min_width: px(20), justify_content: JustifyContent::Center, ..padded(row(0.0), 5.0, 0.0) };
    (node, BackgroundColor(INK), children![text(label, 13.0, DARK)])
}
