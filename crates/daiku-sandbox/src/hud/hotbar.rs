//! The row of tools at the bottom of the view.

use bevy::prelude::*;

use super::Root;
use super::icons::icon;
use super::readout::Status;
use super::strip::Strip;
use super::theme::{ACCENT, DIM, INK, PANEL, column, padded, row, text};
use crate::input::{Action, Controls, Settings};
use crate::tools::{HOTBAR, InHand};

#[derive(Component)]
pub struct Slot(InHand);

/// The label of the button that picks a tool.
#[derive(Component)]
pub struct Shortcut(Action);

pub fn spawn(mut commands: Commands, root: Single<Entity, With<Root>>, mut images: ResMut<Assets<Image>>) {
    let shelf = Node { position_type: PositionType::Absolute, bottom: px(8), width: percent(100), ..column(5.0) };
    let shelf = commands.spawn((shelf, ChildOf(*root))).id();
    let wrapping =
        Node { flex_wrap: FlexWrap::Wrap, justify_content: JustifyContent::Center, row_gap: px(3), ..row(3.0) };
    let wrapping = Node { width: percent(100), ..wrapping };
    commands.spawn((Status, row(0.0), ChildOf(shelf)));
    commands.spawn((Strip, wrapping.clone(), ChildOf(shelf)));
    let bar = commands.spawn((wrapping, ChildOf(shelf))).id();
    for (tool, action) in HOTBAR {
        let corner = Node { position_type: PositionType::Absolute, left: px(2), top: px(-1), ..default() };
        commands.spawn((
            Slot(tool),
            ChildOf(bar),
            Node { width: px(57), border: px(2).all(), ..padded(column(0.0), 0.0, 3.0) },
            BackgroundColor(PANEL),
            children![
                (ImageNode::new(images.add(icon(tool))), Node { width: px(28), height: px(28), ..default() }),
                (text(action.meaning(), 11.0, INK), TextLayout::no_wrap()),
                (Shortcut(action), corner, text("", 12.0, DIM)),
            ],
        ));
    }
}

pub fn refresh(
    in_hand: Res<InHand>,
    controls: Res<Controls>,
    settings: Res<Settings>,
    mut slots: Query<(&Slot, &Children, &mut BorderColor)>,
    mut icons: Query<&mut ImageNode>,
    mut shortcuts: Query<(&Shortcut, &mut Text)>,
) {
    for (slot, parts, mut border) in &mut slots {
        let (edge, tint) = if slot.0 == *in_hand { (ACCENT, ACCENT) } else { (Color::NONE, INK) };
        border.set_if_neq(BorderColor::all(edge));
        if let Ok(icon) = icons.get_mut(parts[0]) {
            icon.map_unchanged(|icon| &mut icon.color).set_if_neq(tint);
        }
    }
    for (&Shortcut(action), mut text) in &mut shortcuts {
        let at_once = match action {
            Action::ToolWall => Action::QuickWall,
            Action::ToolFloor => Action::QuickFloor,
            Action::ToolRamp => Action::QuickRamp,
            other => other,
        };
        let label = [action, at_once].into_iter().find_map(|action| settings.label(action, controls.device));
        text.set_if_neq(Text(label.unwrap_or_default()));
    }
}
