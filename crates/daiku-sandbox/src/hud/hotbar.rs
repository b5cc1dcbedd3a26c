//! The row of tools at the bottom of the view.

use bevy::prelude::*;

use super::Root;
use super::icons::icon;
use super::theme::{ACCENT, DIM, INK, PANEL, column, padded, row, text};
use crate::input::{Action, Controls, Settings};
use crate::tools::{HOTBAR, Kit, Tool};

#[derive(Component)]
pub struct Slot(Tool);

/// The label of the button that picks a tool.
#[derive(Component)]
pub struct Shortcut(Action);

pub fn spawn(mut commands: Commands, root: Single<Entity, With<Root>>, mut images: ResMut<Assets<Image>>) {
    let bar = Node { position_type: PositionType::Absolute, bottom: px(14), ..row(5.0) };
    let bar = commands.spawn((bar, ChildOf(*root))).id();
    for (tool, action) in HOTBAR {
        let corner = Node { position_type: PositionType::Absolute, left: px(4), top: px(2), ..default() };
        commands.spawn((
            Slot(tool),
            ChildOf(bar),
            Node { width: px(68), border: px(2).all(), ..padded(column(3.0), 0.0, 5.0) },
            BackgroundColor(PANEL),
            children![
                (ImageNode::new(images.add(icon(tool))), Node { width: px(34), height: px(34), ..default() }),
                text(action.meaning(), 11.0, INK),
                (Shortcut(action), corner, text("", 11.0, DIM)),
            ],
        ));
    }
}

pub fn refresh(
    kit: Res<Kit>,
    controls: Res<Controls>,
    settings: Res<Settings>,
    mut slots: Query<(&Slot, &Children, &mut BorderColor)>,
    mut icons: Query<&mut ImageNode>,
    mut shortcuts: Query<(&Shortcut, &mut Text)>,
) {
    for (slot, parts, mut border) in &mut slots {
        let (edge, tint) = if slot.0 == kit.tool { (ACCENT, ACCENT) } else { (Color::NONE, INK) };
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
