//! The screen that lists every control, as it is bound.

use bevy::prelude::*;

use super::menu::Screen;
use super::theme::{ACCENT, DIM, INK, PANEL, column, keycap, layer, padded, row, text};
use crate::input::{ACTIONS, Action, Device, Settings};
use crate::session::Session;

#[derive(Component)]
pub struct Help;

pub fn refresh(
    mut commands: Commands,
    screen: Res<Screen>,
    settings: Res<Settings>,
    session: Res<Session>,
    old: Query<Entity, With<Help>>,
) {
    if !screen.is_changed() {
        return;
    }
    old.iter().for_each(|help| commands.entity(help).despawn());
    if *screen != Screen::Help {
        return;
    }
    let label = |action, device| settings.label(action, device);
    let walking = [Action::Forward, Action::Left, Action::Back, Action::Right];
    let keys: Vec<_> = walking.into_iter().filter_map(|action| label(action, Device::Keyboard)).collect();
    let mut lines = vec![
        ("Walk", [Some(keys.join(" ")), Some("Left stick".into())]),
        ("Look", [Some("Mouse".into()), Some("Right stick".into())]),
    ];
    let buttons = ACTIONS.iter().filter(|(action, ..)| (Action::Jump..Action::ToolWall).contains(action));
    lines.extend(
        buttons.map(|&(action, meaning, _)| (meaning, [Device::Keyboard, Device::Pad].map(|it| label(action, it)))),
    );

    let panel = commands.spawn((padded(column(3.0), 14.0, 8.0), BackgroundColor(PANEL.with_alpha(0.95)))).id();
    commands.spawn((Help, layer())).add_child(panel);
    commands.entity(panel).with_children(|panel| {
        panel.spawn(text("Controls", 20.0, ACCENT));
        panel.spawn(Node { align_items: AlignItems::Start, ..row(10.0) }).with_children(|halves| {
            for half in lines.chunks(lines.len().div_ceil(2)) {
                halves.spawn(column(2.0)).with_children(|half_sheet| {
                    for (meaning, labels) in half {
                        line(half_sheet, meaning, labels);
                    }
                });
            }
        });
        let pad = "On a pad, help, strength, saving and export are in the menu.";
        panel.spawn(text(format!("Drop an .svg on the window to cut its shape. {pad}"), 12.0, DIM));
        panel.spawn(text(format!("Saves and settings.toml are in {}", session.store.folder.display()), 12.0, DIM));
    });
}

fn line(parent: &mut ChildSpawnerCommands, meaning: &str, labels: &[Option<String>; 2]) {
    let cell = |width| Node { width: px(width), ..row(0.0) };
    parent.spawn(row(0.0)).with_children(|line| {
        line.spawn((cell(175), children![text(meaning, 13.0, INK)]));
        for label in labels {
            let mut cell = line.spawn(cell(98));
            if let Some(label) = label {
                cell.with_child(keycap(label.clone()));
            }
        }
    });
}
