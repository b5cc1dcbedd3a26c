//! Props, breaches and policies.

use bevy::prelude::*;
use bevy_daiku::prelude::*;
use daiku::{Command, Prices};

use crate::game::{Game, wall};

#[test]
fn requests_and_ghosts_are_put_to_the_policy() {
    let mut game = Game::server();
    let home = game.home;
    game.world_mut().entity_mut(home).insert(BuildPolicy::new(Prices::new(10).with_refund(1.0)));
    let mut builder = Builder::default();
    builder.owner = 4;
    let player = game.spawn((builder, Transform::from_xyz(3.0, 0.0, 3.0)));
    game.ask(Request::apply(player, Command::Place(wall())));
    assert_eq!(game.heard::<Refused>()[0].refusal.code(), "unaffordable");
    assert_eq!(game.the::<Aim>(player).refusal().map(Refusal::code), Some("unaffordable"));

    game.the::<BuildPolicy>(home).get_mut::<Prices>().unwrap().give(4, MaterialId::WOOD, 10);
    game.update();
    assert_eq!(game.the::<Aim>(player).refusal(), None);
    for (request, stock) in [(Request::apply(player, Command::Place(wall())), 0), (Request::undo(player), 10)] {
        game.ask(request);
        assert_eq!(game.the::<BuildPolicy>(home).get::<Prices>().unwrap().stock(4, MaterialId::WOOD), stock);
    }
}

#[test]
fn a_ghost_asks_the_policy_as_the_request_will() {
    let mut game = Game::server();
    let home = game.home;
    let mut prices = Prices::new(10);
    prices.give(7, MaterialId::WOOD, 10);
    game.world_mut().entity_mut(home).insert(BuildPolicy::new(prices));
    let player = game.spawn((Builder::default(), BuildTools::cursor(), Transform::from_xyz(3.0, 0.0, 3.0)));
    for (owner, refusal) in [(4, Some("unaffordable")), (7, None)] {
        game.the::<BuildTools>(player).choices.owner = owner;
        game.update();
        assert_eq!(game.the::<Aim>(player).refusal().map(Refusal::code), refusal);
    }
}

#[test]
fn an_aim_is_allowed_once_the_policy_is_lifted() {
    let mut game = Game::server();
    let home = game.home;
    game.world_mut().entity_mut(home).insert(BuildPolicy::new(Prices::new(10)));
    let mut builder = Builder::default();
    builder.owner = 4;
    let player = game.spawn((builder, Transform::from_xyz(3.0, 0.0, 3.0)));
    game.update();
    assert_eq!(game.the::<Aim>(player).refusal().map(Refusal::code), Some("unaffordable"));

    game.world_mut().entity_mut(home).remove::<BuildPolicy>();
    game.update();
    assert_eq!(game.the::<Aim>(player).refusal(), None);
}

#[cfg(feature = "render")]
#[test]
fn a_prop_is_drawn_plainly_or_by_its_model_and_a_breach_gets_no_frame() {
    #[derive(Component)]
    struct Own;

    let mut game = Game::drawn();
    let chest = Prop::new("chest").with_box([0.0, 0.3, 0.0], [0.5, 0.3, 0.3]);
    game.building().define(chest.clone()).unwrap();
    game.place(Site::Prop(chest.site(daiku::Pose::at([9.0, 0.0, 2.0]).turned(90.0)).with_mirror(true)).into());
    assert_eq!(game.stats().meshes, 1);

    let model = Model::new(|entity| _ = entity.insert(Own));
    game.looks().set_prop("chest", model.clone()).set_frame(0, model);
    game.update();
    assert_eq!(game.stats().meshes, 0);
    game.place(wall());
    game.apply(Command::Blast(daiku::Blast::new([3.0, 2.0, 0.0], 1.0, 1.0).with_carving(true)));
    let entity = game.only::<With<Own>>();
    assert!(game.the::<GlobalTransform>(entity).transform_point(Vec3::X).distance(vec3(9.0, 0.0, 3.0)) < 1e-5);
}
