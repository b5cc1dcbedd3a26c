use bevy::prelude::*;
use bevy_daiku::prelude::*;

use super::{Game, on_both_devices};
use crate::input::{Action, Binding, Device};

#[test]
fn builds_a_wall_cuts_a_window_walks_into_the_wall_and_stops() {
    on_both_devices(|game| {
        game.wall_to_cut();
        game.click_at([3.0, 2.0, 0.1]);
        assert_eq!(game.world().opening_count(), 1);
        game.walk(Vec2::Y, 150);
        assert!((0.4..0.43).contains(&game.feet().z), "stopped at {}", game.feet());
    });
}

#[test]
fn walks_at_three_metres_a_second_from_the_camera_and_faces_that_way() {
    on_both_devices(|game| {
        game.pick(Tool::Hand);
        assert!(game.walk(Vec2::Y, 60).distance(Vec3::NEG_Z * 3.0) < 0.06);
        assert!((game.walk(Vec2::ONE, 60).length() - 3.0).abs() < 0.06, "a diagonal is no faster");
        game.aim([1000.0, 1.5, 0.0]);
        assert!(game.walk(Vec2::NEG_Y, 60).distance(Vec3::NEG_X * 3.0) < 0.1);
        assert!(game.get::<Transform>(game.player).forward().dot(Vec3::NEG_X) > 0.99);
    });
}

#[test]
fn runs_crouches_and_jumps() {
    on_both_devices(|game| {
        game.steer(Vec2::Y);
        game.hold(Action::Run, true);
        assert!(game.walk(Vec2::Y, 60).length() > 6.0);
        game.hold(Action::Run, false);

        game.press(Action::Jump);
        game.wait(15);
        assert!(game.feet().y > 1.0);
        game.wait(40);
        assert!(game.feet().y < 0.03);

        game.hold(Action::Crouch, true);
        assert!(game.walk(Vec2::Y, 60).length() < 1.6);
        assert!(game.get::<Walker>(game.player).height() < 1.0);
    });
}

#[test]
fn zooms_and_switches_to_first_person() {
    on_both_devices(|game| {
        let distance = game.follow().distance;
        game.press(Action::ZoomIn);
        assert!(game.follow().distance < distance);
        (0..2).for_each(|_| game.press(Action::ZoomOut));
        assert!(game.follow().distance > distance);

        game.press(Action::View);
        game.wait(60);
        assert!(game.get::<Transform>(game.camera).translation.distance(game.feet() + Vec3::Y * 1.5) < 0.01);
        assert_eq!(game.get::<Visibility>(game.player), Visibility::Hidden);
        assert_eq!(game.world().piece_count(), 0, "the pad's chord does not also build a ramp");
    });
}

#[test]
fn the_camera_stays_out_of_walls_and_never_tips_over() {
    let mut game = Game::empty(Device::Keyboard);
    game.stage(&Side::ALL.iter().map(|side| Piece::wall([0, 0, 0], *side)).collect::<Vec<_>>());
    for _ in 0..90 {
        game.move_mouse(Vec2::new(4.0, 0.0));
        game.wait(1);
        let eye = game.get::<Transform>(game.camera).translation;
        assert!(eye.xz().min_element() > 0.3 && eye.xz().max_element() < 5.7, "the eye is at {eye}");
    }
    game.move_mouse(Vec2::new(0.0, 400.0));
    game.wait(1);
    assert_eq!(game.follow().pitch, 85.0);
    assert!(game.get::<Transform>(game.camera).translation.y > 0.2);
}

#[test]
fn a_stick_at_rest_in_its_dead_zone_does_nothing() {
    let mut game = Game::empty(Device::Pad);
    game.push_stick([GamepadAxis::RightStickX, GamepadAxis::RightStickY], Vec2::new(0.12, 0.0));
    assert!(game.walk(Vec2::new(0.0, 0.12), 30).length() < 1e-4);
    assert_eq!(game.follow().yaw, 0.0);
    assert!((0.5..1.0).contains(&game.walk(Vec2::new(0.0, 0.6), 30).length()), "a half push is a slow walk");
}

#[test]
fn a_tap_shorter_than_a_frame_counts_and_the_end_of_a_chord_does_not() {
    let mut game = Game::empty(Device::Keyboard);
    let [ctrl, z] = ["Ctrl", "Z"].map(|name| Binding::try_from(name.to_owned()).unwrap());
    game.set(&z, true);
    game.set(&z, false);
    game.wait(2);
    assert_eq!(game.world().piece_count(), 1);

    for (key, down) in [(&ctrl, true), (&z, true), (&ctrl, false), (&z, false)] {
        game.set(key, down);
        game.wait(3);
    }
    assert_eq!(game.world().piece_count(), 0);
}
