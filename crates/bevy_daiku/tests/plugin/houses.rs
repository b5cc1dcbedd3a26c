//! Paint, doors with two leaves, and rooms.

use bevy::prelude::*;
use bevy_daiku::prelude::*;
use daiku::Command;

use crate::game::Game;

#[test]
fn rooms_follow_the_building_through_many_changes_in_a_frame() {
    let mut game = Game::server();
    let home = game.home;
    game.world_mut().entity_mut(home).insert(BuildingRooms::default());
    game.update();
    let walls = Side::ALL.map(|side| game.building().place(Piece::wall([0; 3], side)).unwrap());
    game.update();
    let ids = |game: &mut Game| game.the::<BuildingRooms>(home).iter().map(|(id, _)| id).collect::<Vec<_>>();
    let first = ids(&mut game);
    assert_eq!(first.len(), 1);

    game.building().apply(Command::remove(walls[0])).unwrap();
    game.building().place(Piece::wall([0; 3], Side::NegX)).unwrap();
    game.update();
    assert_eq!(ids(&mut game), first);

    *game.building() = Building::default();
    game.update();
    let news: Vec<_> = game.world_mut().resource_mut::<Messages<RoomsChanged>>().drain().collect();
    assert_eq!(news.last().unwrap().changes.removed, first);
}

#[cfg(feature = "render")]
#[test]
fn a_painted_face_is_drawn_in_its_paint() {
    let mut game = Game::drawn();
    let red: Handle<StandardMaterial> = game.add(Color::srgb(1.0, 0.0, 0.0));
    game.looks().set_paint(7, red.clone());
    let wall = game.place(Piece::free_wall([0.0; 3], [4.0, 0.0, 0.0], 3.0).with_bulge(1.0));
    let mut paints = |style| {
        game.apply(Command::Paint { piece: wall.into(), part: daiku::Part::Back, style });
        let mut meshes = game.world_mut().query::<&MeshMaterial3d<StandardMaterial>>();
        let all: Vec<_> = meshes.iter(game.world()).map(|material| material.0 == red).collect();
        (all.len(), all.contains(&true))
    };
    assert_eq!([Some(7), Some(3), None].map(&mut paints), [(2, true), (2, false), (1, false)]);
}

#[cfg(feature = "render")]
#[test]
fn each_leaf_gets_its_own_model_and_swings_back_the_way_that_it_went() {
    #[derive(Component)]
    struct Leaf;

    let mut game = Game::drawn();
    game.looks().set_door(0, Model::new(|entity| _ = entity.insert(Leaf)).sized(Vec2::ONE));
    let wall = game.place(crate::game::wall());
    let opening =
        Opening::new(Shape::rect(2.0, 2.0), [3.0, 1.0, 0.0]).with_fill(Fill::Door).with_hinge(daiku::Hinge::BothU);
    let door = daiku::Door::Opening(game.cut(wall, opening));
    let places = |game: &mut Game| {
        let mut leaves = game.world_mut().query_filtered::<&GlobalTransform, With<Leaf>>();
        let mut places: Vec<Vec3> = leaves.iter(game.world()).map(GlobalTransform::translation).collect();
        places.sort_by(|a, b| a.x.total_cmp(&b.x));
        places
    };
    game.wait(0.1);
    assert!(places(&mut game).iter().zip([2.5, 3.5]).all(|(place, x)| place.distance(vec3(x, 1.0, 0.0)) < 1e-4));

    game.apply(Command::OpenDoor { door, from: [3.0, 0.0, -2.0].into() });
    game.wait(0.5);
    game.apply(Command::SwingDoor { door, open: false });
    game.wait(0.1);
    let closing = places(&mut game);
    assert!(closing.len() == 2 && closing.iter().all(|place| place.z > 0.2), "{closing:?}");
}
