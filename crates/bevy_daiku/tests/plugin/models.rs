//! Doors, and where the game's own models are put.

use bevy::prelude::*;
use bevy_daiku::prelude::*;
use daiku::{Command, Door};

use crate::{
    drawing::corners,
    game::{Game, wall},
};

#[derive(Component)]
struct Marked;

fn marker() -> Model {
    Model::new(|entity| _ = entity.insert(Marked))
}

fn marked(game: &mut Game) -> Transform {
    let model = game.only::<With<Marked>>();
    game.the::<GlobalTransform>(model).compute_transform()
}

#[test]
fn a_door_swings_to_where_it_collides() {
    let mut game = Game::drawn();
    let paint = game.add::<StandardMaterial>(Color::WHITE);
    game.looks().set_door(0, paint.clone());
    let id = game.place(Piece::wall([2, 0, 1], Side::NegX));
    let door = game.cut(id, Opening::new(Shape::rect(1.2, 2.2), [12.0, 1.1, 9.0]).with_fill(Fill::Door));
    let middle = |game: &mut Game| {
        let points = corners(game, Some(&paint)).into_iter().map(|corner| corner.0);
        points.clone().reduce(Vec3::min).unwrap().midpoint(points.reduce(Vec3::max).unwrap())
    };
    let shut = middle(&mut game);
    let rebuilt = game.stats().chunks_rebuilt;

    game.apply(Command::SwingDoor { door: Door::Opening(door), open: true });
    game.wait(0.1);
    let ajar = middle(&mut game);
    game.wait(0.5);
    let open = middle(&mut game);
    assert!(ajar.distance(shut) > 0.05 && ajar.distance(open) > 0.05, "{shut} {ajar} {open}");
    let hit = game.building().ray((open + Vec3::Y * 2.0).to_daiku(), [0.0, -1.0, 0.0], 2.0).unwrap();
    assert_eq!(hit.part, Some(daiku::Part::Door));
    assert_eq!(game.stats().chunks_rebuilt, rebuilt);
}

#[test]
fn an_opening_across_walls_has_one_model_while_any_of_them_stands() {
    let mut game = Game::drawn();
    game.looks().set_frame(3, marker().sized(Vec2::ONE));
    let first = game.place(wall());
    game.place(Piece::wall([1, 0, 0], Side::NegZ));
    game.cut(first, Opening::new(Shape::rect(2.0, 1.5), [6.0, 2.0, 0.0]).with_style(3));
    let check = |game: &mut Game| {
        let at = marked(game);
        assert!(
            at.translation.abs_diff_eq(vec3(6.0, 2.0, 0.0), 1e-3) && at.scale.abs_diff_eq(vec3(2.0, 1.5, 1.0), 1e-3)
        );
    };
    check(&mut game);
    let removal = game.apply(Command::Remove(first.into()));
    check(&mut game);
    game.apply(removal.inverse());
    check(&mut game);
}

#[test]
fn models_face_the_way_that_their_wall_or_opening_does() {
    for (side, along, foot) in [(Side::NegZ, Vec3::Z, vec3(3.0, 0.0, 0.0)), (Side::NegX, Vec3::X, vec3(0.0, 0.0, 3.0))]
    {
        for (facing, front) in [(Facing::Positive, along), (Facing::Negative, -along)] {
            let mut game = Game::drawn();
            game.looks().set_wall_model(1, marker()).set_glass(2, marker());
            let id = game.place(Piece::wall([0, 0, 0], side).with_style(1).with_facing(facing));
            let at = marked(&mut game);
            assert!(
                at.translation.abs_diff_eq(foot, 1e-4) && at.back().abs_diff_eq(front, 1e-4),
                "{side:?} {facing:?}"
            );

            game.apply(Command::Remove(id.into()));
            let id = game.place(Piece::wall([0, 0, 0], side));
            let window = Opening::new(Shape::circle(0.5), (foot + Vec3::Y).to_daiku());
            game.cut(id, window.with_fill(Fill::Glass).with_style(2).with_facing(facing));
            assert!(marked(&mut game).back().abs_diff_eq(front, 1e-4), "{side:?} {facing:?}");
        }
    }
}

#[test]
fn whole_walls_share_a_cut_out_material_that_follows_the_games_own() {
    let mut game = Game::drawn();
    let (mesh, paint) = (game.add::<Mesh>(Cuboid::default()), game.add::<StandardMaterial>(Color::WHITE));
    game.looks().set_wall_model(0, Model::mesh(mesh, paint.clone()));
    game.wait(0.05);
    let walls = [0, 2, 4].map(|x| game.place(Piece::wall([x, 0, 0], Side::NegZ)));
    let models = game.all::<With<MeshMaterial3d<CutOutMaterial>>>();
    assert_eq!(models.len(), 3);
    let colours = |game: &mut Game| {
        game.wait(0.05);
        game.world().resource::<Assets<CutOutMaterial>>().iter().map(|(_, it)| it.base.base_color).collect::<Vec<_>>()
    };
    assert_eq!(colours(&mut game), [Color::WHITE]);

    game.cut(walls[0], Opening::new(Shape::circle(0.5), [3.0, 2.0, 0.0]));
    game.world_mut().resource_mut::<Assets<StandardMaterial>>().get_mut(&paint).unwrap().base_color = Color::BLACK;
    assert_eq!(colours(&mut game), [Color::BLACK; 2]);
    assert!(models.iter().all(|&model| game.world().get_entity(model).is_ok()), "a cut keeps the model's entities");
}
