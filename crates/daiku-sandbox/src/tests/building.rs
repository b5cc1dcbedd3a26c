use bevy::prelude::*;
use bevy_daiku::daiku::Flight;
use bevy_daiku::daiku_tools::Tone;
use bevy_daiku::prelude::*;

use super::{Game, on_both_devices};
use crate::input::Action;

fn pieces(game: &mut Game) -> Vec<Piece> {
    game.world().pieces().map(|(_, piece)| *piece).collect()
}

fn ghosts(game: &Game) -> Vec<Piece> {
    game.preview().ghosts.iter().map(|ghost| ghost.piece).collect()
}

fn edit_of(game: &mut Game, piece: PieceId) -> Edit {
    game.world().piece(piece).unwrap().edit
}

#[test]
fn builds_each_kind_of_the_grid_where_its_ghost_is() {
    on_both_devices(|game| {
        for (tool, kind, at) in [
            (Tool::Floor, Kind::Floor, [3.0, 0.0, -3.0]),
            (Tool::Roof, Kind::Roof, [9.0, 0.0, 3.0]),
            (Tool::Ramp, Kind::Ramp, [-20.0, 1.5, 4.0]),
            (Tool::Wall, Kind::Wall, [3.0, 2.0, 0.0]),
        ] {
            game.pick(tool);
            game.aim(at);
            let ghost = ghosts(game).remove(0);
            assert!(game.preview().refusal.is_none() && ghost.site.kind() == kind);
            game.press(Action::Use);
            assert!(game.world().piece_at(ghost.site).is_some());
        }
        assert_eq!(game.world().piece_count(), 4);
        assert!(game.count::<Arriving>() > 0, "the last is still growing in");
    });
}

#[test]
fn one_press_builds_a_wall_a_floor_or_a_ramp() {
    on_both_devices(|game| {
        for action in [Action::QuickWall, Action::QuickFloor, Action::QuickRamp] {
            game.press(action);
        }
        let kinds: Vec<_> = pieces(game).iter().map(|piece| piece.site.kind()).collect();
        assert_eq!(kinds, [Kind::Wall, Kind::Floor, Kind::Ramp]);
    });
}

#[test]
fn the_ghost_turns_red_and_says_why() {
    on_both_devices(|game| {
        game.pick(Tool::Wall);
        game.press(Action::Use);
        assert!(ghosts(game).is_empty(), "the new wall is left in plain sight");
        game.press(Action::Use);
        assert_eq!(game.preview().ghosts[0].tone, Tone::Refused);
        let why = game.preview().refusal.clone().unwrap();
        assert_eq!(why.code(), "occupied");
        assert!(game.shows(&why.to_string()));
    });
}

#[test]
fn holding_the_button_lays_a_flight_of_stone_under_a_walker() {
    on_both_devices(|game| {
        game.pick(Tool::Ramp);
        game.press(Action::Variant);
        assert!(game.shows("stone"));
        game.aim([3.0, 100.0, -1000.0]);
        game.hold(Action::Use, true);
        game.walk(Vec2::Y, 400);
        assert!(game.feet().y > 10.0, "climbed to {}", game.feet());
        assert!(pieces(game).iter().all(|piece| piece.material == MaterialId::STONE));
    });
}

#[test]
fn draws_free_walls_end_to_end() {
    on_both_devices(|game| {
        game.pick(Tool::FreeWall);
        game.press(Action::Shrink);
        game.click_at([-1.0, 0.0, 1.0]);
        game.aim([2.5, 0.0, -2.0]);
        assert_eq!(ghosts(game).len(), 1);
        game.press(Action::Use);
        game.click_at([7.0, 0.0, 0.5]);
        game.press(Action::Remove);
        game.click_at([7.0, 0.0, 3.0]);
        let ends = |piece: &Piece| match piece.site {
            Site::FreeWall(wall) => (wall.start().to_bevy().xz(), wall.end().to_bevy().xz(), wall.height()),
            other => panic!("{other:?} is not a free wall"),
        };
        let built: Vec<_> = pieces(game).iter().map(ends).collect();
        assert_eq!(built, [(vec2(-1.0, 1.0), vec2(2.5, -2.0), 3.5), (vec2(2.5, -2.0), vec2(7.0, 0.5), 3.5)]);
    });
}

#[test]
fn sweeps_tiles_out_of_a_wall_puts_one_back_and_resets() {
    on_both_devices(|game| {
        let wall = game.build_wall();
        game.pick(Tool::Tiles);
        assert_eq!(game.preview().tints.len(), 9);
        game.hold(Action::Use, true);
        game.aim([3.0, 3.4, 0.0]);
        assert_eq!(edit_of(game, wall), Edit::None, "nothing changes until the button is let go");
        game.hold(Action::Use, false);
        assert_eq!(edit_of(game, wall), Edit::tiles([2, 5]));
        assert!(game.is_open_at(3.0, 3.4));

        game.press(Action::Use);
        assert_eq!(edit_of(game, wall), Edit::tiles([5]));
        game.press(Action::Remove);
        assert_eq!(edit_of(game, wall), Edit::None);
    });
}

#[test]
fn edits_floors_roofs_and_ramps() {
    on_both_devices(|game| {
        let ids = game.stage(&[Piece::floor([0, 0, -1]), Piece::roof([1, 0, 0]), Piece::ramp([-1, 0, 0], Side::NegX)]);
        game.pick(Tool::Tiles);
        game.click_at([4.5, 0.1, -1.5]);
        assert_eq!(edit_of(game, ids[0]), Edit::tiles([2]));
        game.click_at([7.0, 0.8, 4.0]);
        assert_eq!(edit_of(game, ids[1]), Edit::raised([1]));
        game.click_at([-1.5, 1.1, 4.5]);
        assert_eq!(edit_of(game, ids[2]), Edit::Flight(Flight::HalfLeft));
    });
}

#[test]
fn demolishing_brings_down_what_stood_on_it_and_can_be_undone_and_redone() {
    on_both_devices(|game| {
        game.stage(&[Piece::wall([0, 0, 0], Side::NegZ), Piece::wall([0, 1, 0], Side::NegZ)]);
        let before = pieces(game);
        game.pick(Tool::Demolish);
        game.aim([3.0, 2.0, 0.0]);
        assert!(game.shows("brings down 1 more"));
        game.press(Action::Use);
        assert_eq!(game.world().piece_count(), 0);

        game.wait(40);
        let world = game.app.world_mut();
        let mut rubble = world.query::<(&Debris, &Transform)>();
        let (_, fallen) = rubble.iter(world).find(|(debris, _)| debris.distance.is_some()).unwrap();
        assert!(fallen.translation.y < 5.0, "the upper wall falls from 6 m");

        game.press(Action::Undo);
        assert_eq!((pieces(game), game.count::<Debris>()), (before, 0));
        game.press(Action::Redo);
        assert_eq!(game.world().piece_count(), 0);
    });
}

#[test]
fn copies_a_box_and_pastes_it_turned_and_mirrored() {
    on_both_devices(|game| {
        game.stage(&[Piece::floor([0, 0, -1]), Piece::wall([1, 0, -1], Side::NegZ)]);
        game.pick(Tool::Copy);
        game.click_at([3.0, 0.1, -3.0]);
        game.click_at([9.0, 0.0, -3.0]);
        assert!(game.shows("2 pieces"));

        game.aim([-3.0, 0.0, 3.0]);
        let mut seen = vec![ghosts(game)];
        for action in [Action::Turn, Action::Variant] {
            game.press(action);
            let ghost = ghosts(game);
            assert!(!seen.contains(&ghost), "{action:?} changes the ghost");
            seen.push(ghost);
        }
        game.press(Action::Use);
        assert_eq!(game.world().piece_count(), 4);
        assert!(seen[2].iter().all(|piece| game.world().piece_at(piece.site).is_some()));
    });
}

#[test]
fn a_held_quick_button_keeps_a_runner_on_their_ramp() {
    on_both_devices(|game| {
        game.aim([3.0, 100.0, -1000.0]);
        game.hold(Action::QuickRamp, true);
        game.walk(Vec2::Y, 400);
        assert!(game.feet().y > 10.0, "climbed to {}", game.feet());
    });
}

#[test]
fn on_a_hill_a_floor_is_built_above_the_ground() {
    let mut game = Game::empty(crate::input::Device::Keyboard);
    game.stand([-39.0, 30.0, -81.0], 20.0);
    game.wait(150);
    game.pick(Tool::Floor);
    assert_eq!(ghosts(&game).len(), 1);
    game.press(Action::Use);
    let world = game.world();
    let (id, _) = world.pieces().next().unwrap();
    let above = world.geometry(id).unwrap().pose().transform_point([3.0, 20.0, 3.0]);
    assert_eq!(world.ray(above, [0.0, -1.0, 0.0], 40.0).unwrap().piece(), Some(id));
}
