//! Requests, messages, histories, and several buildings.

use bevy::prelude::*;
use bevy_daiku::prelude::*;
use daiku::Command;

use crate::game::{Game, wall};

#[test]
fn every_change_is_told_once_and_in_order() {
    let mut game = Game::server();
    assert_eq!(game.heard::<BuildingReplaced>().len(), 1);
    let player = game.spawn(());
    let first = game.building().place(wall()).unwrap();
    game.ask(Request::apply(player, Command::Remove(first.into())));
    game.wait(0.1);

    let news = game.heard::<BuildingChanged>();
    assert_eq!(news.iter().map(|news| news.player).collect::<Vec<_>>(), [None, Some(player)]);
    assert!(news[0].changes.placed().eq([first]) && news[1].changes.removed().eq([first]));
    assert!(game.heard::<BuildingReplaced>().is_empty());
}

#[test]
fn a_cut_may_remove_all_that_it_covers() {
    let mut game = Game::server();
    let id = game.building().place(Piece::wall([0, 0, 0], daiku::Side::NegZ)).unwrap();
    let hole = daiku::Opening::new(daiku::Shape::rect(8.0, 6.0), [3.0, 2.0, 0.0]).with_remove_covered(true);
    game.building().cut(id, hole).unwrap();
    assert_eq!((game.building().piece_count(), game.building().opening_count()), (0, 0));
}

#[test]
fn a_rollback_is_told_as_one_among_the_changes() {
    let mut game = Game::server();
    game.heard::<BuildingReplaced>();
    let player = game.spawn(());
    let checkpoint = game.building().checkpoint();
    let id = game.building().place(wall()).unwrap();
    let changes = game.building().rollback(&checkpoint);
    assert!(changes.removed().eq([id]));
    assert_eq!(game.building().digest(), checkpoint.digest());
    game.ask(Request::apply(player, Command::Place(Piece::floor([0, 0, 0]))));

    let news = game.heard::<BuildingChanged>();
    let causes: Vec<_> = news.iter().map(|news| (news.player, news.is_rollback)).collect();
    assert_eq!(causes, [(None, false), (None, true), (Some(player), false)]);
    assert_eq!(news[1].changes, changes);
    assert!(news[2].changes.placed().eq([id]));
    assert!(game.heard::<BuildingReplaced>().is_empty());
}

#[test]
fn a_history_that_is_put_back_with_a_checkpoint_undoes_from_there() {
    let mut game = Game::server();
    let player = game.spawn(BuildHistory::default());
    game.ask(Request::apply(player, Command::Place(wall())));
    let checkpoint = game.building().checkpoint();
    let history = game.the::<BuildHistory>(player).clone();
    game.ask(Request::apply(player, Command::Place(Piece::floor([0, 0, 0]))));

    game.building().rollback(&checkpoint);
    *game.the::<BuildHistory>(player) = history;
    game.ask(Request::undo(player));
    assert_eq!(game.building().piece_count(), 0);
}

#[test]
fn a_batch_is_one_change_that_says_what_it_left_out() {
    let mut game = Game::server();
    let player = game.spawn(());
    game.ask(Request::apply(player, Command::Batch(vec![Command::Place(wall()); 2])));
    let news = game.heard::<BuildingChanged>();
    assert_eq!(news.iter().map(|news| news.player).collect::<Vec<_>>(), [Some(player)]);
    let refused: Vec<_> = news[0].changes.refused().iter().map(|it| (it.index, it.refusal.code())).collect();
    assert_eq!(refused, [(1, "occupied")]);
    assert!(game.heard::<Refused>().is_empty());
}

#[test]
fn a_refusal_names_the_player_and_the_cause() {
    let mut game = Game::server();
    game.building().place(wall()).unwrap();
    let player = game.spawn(());
    game.ask(Request::apply(player, Command::Place(wall())));
    let refused = game.heard::<Refused>();
    assert_eq!(refused.iter().map(|it| (it.player, it.refusal.code())).collect::<Vec<_>>(), [(player, "occupied")]);
}

#[test]
fn each_player_undoes_only_their_own_work() {
    let mut game = Game::server();
    let [first, second] = [(); 2].map(|()| game.spawn(BuildHistory::default()));
    let far = Piece::wall([5, 0, 0], Side::NegZ);
    game.ask(Request::apply(first, Command::Place(wall())));
    game.ask(Request::apply(second, Command::Place(far)));
    game.ask(Request::undo(first));
    assert!(game.building().piece_at(wall().site).is_none() && game.building().piece_at(far.site).is_some());
    game.ask(Request::redo(first));
    assert_eq!(game.building().piece_count(), 2);
}

#[test]
fn an_undo_never_reaches_into_a_world_that_was_loaded_since() {
    let mut game = Game::server();
    let [eager, idle] = [(); 2].map(|()| game.spawn(BuildHistory::default()));
    game.ask(Request::apply(eager, Command::Place(wall())));
    game.ask(Request::apply(idle, Command::Place(Piece::floor([4, 0, 4]))));
    let save = game.building().to_bytes();
    game.heard::<BuildingReplaced>();

    game.building().replace(daiku::World::from_bytes(&save).unwrap());
    game.ask(Request::undo(eager));
    assert_eq!(game.building().piece_count(), 2);
    assert_eq!((game.heard::<Refused>().len(), game.heard::<BuildingReplaced>().len()), (1, 1));
    assert!(game.the::<BuildHistory>(idle).next_undo().is_none());
}

#[test]
fn with_two_buildings_a_player_says_which() {
    let mut game = Game::server();
    let other = game.spawn(Building::default());
    let (resident, lost) = (game.spawn(InBuilding(other)), game.spawn(()));
    game.ask(Request::apply(resident, Command::Place(wall())));
    game.ask(Request::apply(lost, Command::Place(Piece::floor([0, 0, 0]))));
    assert_eq!((game.building().piece_count(), game.the::<Building>(other).piece_count()), (0, 1));
}

#[test]
fn components_are_reflected() {
    let mut game = Game::server();
    let player = game.spawn((Walker::default(), Builder::default()));
    let registry = game.world().resource::<AppTypeRegistry>().read();
    for name in ["Walker", "WalkInput", "Builder", "BuildInput", "Gaze", "Aim", "BuildHistory"] {
        let component = registry.get_with_short_type_path(name).and_then(|it| it.data::<ReflectComponent>());
        assert!(component.and_then(|it| it.reflect(game.world().entity(player))).is_some(), "{name}");
    }
}

#[test]
fn a_gaze_keeps_the_path_by_which_saved_scenes_know_it() {
    assert_eq!(<Gaze as TypePath>::type_path(), "bevy_daiku::builder::Gaze");
}
