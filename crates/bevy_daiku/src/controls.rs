//! Just enough keyboard and mouse to try things out.

use bevy::{
    input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll, MouseScrollUnit},
    prelude::*,
};
use daiku::{Command, Kind, Opening, Shape};
use daiku_tools::{Button, Tool};

use crate::{
    BuildInput, BuildTools, Builder, Building, FollowCamera, Gaze, LookInput, Request, ToolButtons, WalkInput,
    building::BuildingLookup,
};

/// Metres a second.
const SPEED: f32 = 3.0;
/// Degrees for each unit of mouse motion.
const SENSITIVITY: f32 = 0.2;
/// Metres of zoom for each line of scrolling.
const ZOOM_PER_LINE: f32 = 0.5;
/// Metres of zoom for each pixel of scrolling.
const ZOOM_PER_PIXEL: f32 = 0.02;
/// How far from the eye a window can be cut or a piece removed, in metres.
const REACH: f32 = 30.0;

/// Drives this player's [`Walker`](crate::Walker) and [`Builder`], and the [`FollowCamera`] that follows them, with
/// fixed bindings. A finished game leaves it out, and writes [`WalkInput`], [`LookInput`] and [`BuildInput`] itself.
///
/// | input | action |
/// |---|---|
/// | W A S D, Space, left Shift, left Ctrl | walk, jump, run, crouch |
/// | drag with the right button, wheel, V | look, zoom, first or third person |
/// | 1 2 3 4 | choose wall, floor, ramp or roof |
/// | left button | build |
/// | F, X | cut a window, remove a piece |
/// | Z, Y | undo, redo |
///
/// With [`BuildTools`] in place of a builder, Tab takes the next tool and the left button uses it. X cancels or removes, Q
/// picks the next variant, F fills, G snaps, R turns, and `=` `-` `]` `[` set sizes.
#[derive(Component, Debug, Default, Clone, Copy, Reflect)]
#[reflect(Component, Debug, Default, Clone)]
pub struct DefaultControls;

pub(crate) fn read(
    keys: If<Res<ButtonInput<KeyCode>>>,
    mouse: If<(Res<ButtonInput<MouseButton>>, Res<AccumulatedMouseMotion>, Res<AccumulatedMouseScroll>)>,
    mut players: Query<
        (Entity, Option<&mut WalkInput>, Option<(&mut Builder, &mut BuildInput, &Gaze)>),
        With<DefaultControls>,
    >,
    mut cameras: Query<(&mut FollowCamera, &mut LookInput)>,
    buildings: Query<&Building>,
    lookup: BuildingLookup,
    mut requests: MessageWriter<Request>,
) {
    use KeyCode::*;
    let (buttons, motion, scroll) = &*mouse;
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let stick = Vec2::new(axis(KeyA, KeyD), axis(KeyS, KeyW));
    let zoom_per_unit = match scroll.unit {
        MouseScrollUnit::Line => ZOOM_PER_LINE,
        MouseScrollUnit::Pixel => ZOOM_PER_PIXEL,
    };

    for (player, walk, build) in &mut players {
        let mut heading = Vec3::new(stick.x, 0.0, -stick.y).normalize_or_zero();
        for (mut camera, mut look_input) in cameras.iter_mut().filter(|(camera, _)| camera.target == player) {
            if buttons.pressed(MouseButton::Right) {
                look_input.turn += motion.delta * Vec2::new(SENSITIVITY, -SENSITIVITY);
            }
            look_input.zoom += scroll.delta.y * zoom_per_unit;
            camera.first_person ^= keys.just_pressed(KeyV);
            heading = camera.heading(stick);
        }
        if let Some(mut walk) = walk {
            walk.velocity = heading * if keys.pressed(ShiftLeft) { 2.0 * SPEED } else { SPEED };
            walk.jump |= keys.just_pressed(Space);
            walk.crouch = keys.pressed(ControlLeft);
        }

        let Some((mut builder, mut input, gaze)) = build else { continue };
        input.hold = buttons.pressed(MouseButton::Left) || buttons.just_pressed(MouseButton::Left);
        let struck = || {
            let building = buildings.get(lookup.of(&[player])?).ok()?;
            let hit = gaze.ray(building, REACH)?;
            Some((hit.piece()?.into(), hit.point))
        };
        for key in keys.get_just_pressed() {
            match key {
                Digit1 => builder.kind = Some(Kind::Wall),
                Digit2 => builder.kind = Some(Kind::Floor),
                Digit3 => builder.kind = Some(Kind::Ramp),
                Digit4 => builder.kind = Some(Kind::Roof),
                KeyZ => _ = requests.write(Request::undo(player)),
                KeyY => _ = requests.write(Request::redo(player)),
                KeyF | KeyX => {
                    let Some((piece, at)) = struck() else { continue };
                    let opening = Opening::new(Shape::arch(1.2, 1.6), at).with_owner(builder.owner);
                    let command = if *key == KeyF { Command::Cut { piece, opening } } else { Command::Remove(piece) };
                    requests.write(Request::apply(player, command));
                }
                _ => {}
            }
        }
    }
}

pub(crate) fn work_tools(
    keys: If<Res<ButtonInput<KeyCode>>>,
    mouse: If<Res<ButtonInput<MouseButton>>>,
    mut players: Query<(Entity, &mut BuildTools, &mut ToolButtons), With<DefaultControls>>,
    mut requests: MessageWriter<Request>,
) {
    use KeyCode::*;
    for (player, mut tools, mut buttons) in &mut players {
        buttons.hold = mouse.pressed(MouseButton::Left) || mouse.just_pressed(MouseButton::Left);
        for key in keys.get_just_pressed() {
            let next = Tool::ALL.iter().skip_while(|&&tool| tool != tools.tool()).nth(1).copied().unwrap_or_default();
            match key {
                Tab => tools.select(next),
                KeyZ if !tools.is_dragging() => _ = requests.write(Request::undo(player)),
                KeyY if !tools.is_dragging() => _ = requests.write(Request::redo(player)),
                KeyX => buttons.presses.push(Button::Cancel),
                KeyQ => buttons.presses.push(Button::Variant),
                KeyF => buttons.presses.push(Button::Fill),
                KeyG => buttons.presses.push(Button::Snap),
                KeyR => buttons.presses.push(Button::Turn),
                Equal => buttons.presses.push(Button::Grow),
                Minus => buttons.presses.push(Button::Shrink),
                BracketRight => buttons.presses.push(Button::Widen),
                BracketLeft => buttons.presses.push(Button::Narrow),
                _ => {}
            }
        }
    }
}
