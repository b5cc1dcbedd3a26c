//! The menu, and who has the mouse: the game, or the desktop.

use bevy::prelude::*;
use bevy::ui::UiSystems;
use bevy::window::{CursorGrabMode, CursorOptions, WindowFocused};

use super::theme::{ACCENT, DARK, DIM, INK, PANEL, column, layer, padded, row, text};
use crate::input::{Action, Controls, ReadControls};
use crate::scenes::{Scene, Source};
use crate::session::Order;
use crate::visuals::ShowColliders;

pub fn plugin(app: &mut App) {
    app.init_resource::<Screen>().add_systems(
        PreUpdate,
        (open_and_shut, choose, draw.run_if(resource_changed::<Screen>), lend_mouse)
            .chain()
            .after(ReadControls)
            .after(UiSystems::Focus),
    );
}

#[derive(Resource, Default, Clone, Copy, PartialEq, Eq, Debug)]
pub enum Screen {
    #[default]
    Game,
    /// With this item lit.
    Menu(usize),
    Help,
}

pub enum Item {
    Show(Screen),
    Colliders,
    Order(Order),
}

const fn scene(scene: Scene) -> Item {
    Item::Order(Order::Open(Source::Scene(scene)))
}

pub const ITEMS: [(&str, Item); 12] = [
    ("Play on", Item::Show(Screen::Game)),
    ("Controls", Item::Show(Screen::Help)),
    ("Show or hide colliders", Item::Colliders),
    ("Save", Item::Order(Order::Save)),
    ("Load", Item::Order(Order::Load)),
    ("Export a .glb", Item::Order(Order::Export)),
    ("Go to the house", scene(Scene::House)),
    ("Go to the gallery", scene(Scene::Gallery)),
    ("Go to the empty meadow", scene(Scene::Empty)),
    ("Go to the town", scene(Scene::Town)),
    ("Start this scene over", Item::Order(Order::StartOver)),
    ("Quit", Item::Order(Order::Quit)),
];

#[derive(Component)]
struct Menu;

#[derive(Component)]
struct Entry(usize);

fn open_and_shut(
    controls: Res<Controls>,
    mut focus: MessageReader<WindowFocused>,
    mut screen: ResMut<Screen>,
    mut was_focused: Local<bool>,
    mut drops: MessageReader<FileDragAndDrop>,
) {
    let focused = focus.read().last().map_or(*was_focused, |focus| focus.focused);
    let left_the_window = std::mem::replace(&mut *was_focused, focused) && !focused;
    let pressed = |action| controls.pressed(action);
    let dropped = drops.read().any(|drop| matches!(drop, FileDragAndDrop::DroppedFile { .. }));
    *screen = match *screen {
        // Fetching a file means leaving the window, which opened the menu.
        _ if dropped => Screen::Game,
        Screen::Game if pressed(Action::Menu) || left_the_window => Screen::Menu(0),
        Screen::Game | Screen::Menu(_) if pressed(Action::Help) => Screen::Help,
        Screen::Game => return,
        _ if pressed(Action::Menu) || pressed(Action::MenuBack) || pressed(Action::Help) => Screen::Game,
        Screen::Help if pressed(Action::MenuChoose) => Screen::Game,
        _ => return,
    };
}

fn choose(
    controls: Res<Controls>,
    pointed: Query<(&Entry, &Interaction), Changed<Interaction>>,
    mut screen: ResMut<Screen>,
    mut colliders: ResMut<ShowColliders>,
    mut orders: MessageWriter<Order>,
) {
    let Screen::Menu(lit) = *screen else { return };
    let pointed = pointed.iter().find(|(_, interaction)| **interaction != Interaction::None);
    let next = (lit as i32 + controls.net_presses(Action::MenuDown, Action::MenuUp)).rem_euclid(ITEMS.len() as i32);
    let lit = pointed.map_or(next as usize, |(entry, _)| entry.0);
    screen.set_if_neq(Screen::Menu(lit));
    if controls.pressed(Action::MenuChoose) || pointed.is_some_and(|(_, how)| *how == Interaction::Pressed) {
        *screen = Screen::Game;
        match &ITEMS[lit].1 {
            Item::Show(other) => *screen = *other,
            Item::Colliders => colliders.0 ^= true,
            Item::Order(order) => drop(orders.write(order.clone())),
        }
    }
}

fn draw(
    mut commands: Commands,
    screen: Res<Screen>,
    menu: Query<Entity, With<Menu>>,
    mut entries: Query<(&Entry, &Children, &mut BackgroundColor)>,
) {
    let Screen::Menu(lit) = *screen else {
        return menu.iter().for_each(|menu| commands.entity(menu).despawn());
    };
    let colors = |index| if index == lit { (ACCENT, DARK) } else { (Color::NONE, INK) };
    for (entry, label, mut background) in &mut entries {
        background.0 = colors(entry.0).0;
        commands.entity(label[0]).insert(TextColor(colors(entry.0).1));
    }
    if !menu.is_empty() {
        return;
    }
    let panel = (padded(column(2.0), 22.0, 18.0), BackgroundColor(PANEL.with_alpha(0.95)));
    commands.spawn((Menu, layer())).with_children(|menu| {
        menu.spawn(panel).with_children(|panel| {
            panel.spawn(text("DAIKU", 40.0, ACCENT));
            panel.spawn((text("build, cut, walk", 14.0, DIM), Node { margin: px(12).bottom(), ..default() }));
            for (index, (name, _)) in ITEMS.iter().enumerate() {
                let (fill, ink) = colors(index);
                let starts_a_group = [3, 6, 10].contains(&index);
                let margin = px(if starts_a_group { 12 } else { 0 }).top();
                let node = Node { width: px(300), margin, ..padded(row(0.0), 14.0, 5.0) };
                panel.spawn((Entry(index), Button, node, BackgroundColor(fill), children![text(*name, 18.0, ink)]));
            }
        });
    });
}

fn lend_mouse(
    screen: Res<Screen>,
    mut focus: MessageReader<WindowFocused>,
    mut controls: ResMut<Controls>,
    mut cursors: Query<&mut CursorOptions>,
) {
    controls.in_menu = *screen != Screen::Game;
    // A window that is not yet on screen cannot take the mouse, so it is asked for again on focus, and on a click.
    if !screen.is_changed() && focus.read().count() == 0 && !controls.pressed(Action::Use) {
        return;
    }
    for mut cursor in &mut cursors {
        cursor.visible = controls.in_menu;
        cursor.grab_mode = if controls.in_menu { CursorGrabMode::None } else { CursorGrabMode::Locked };
    }
}
