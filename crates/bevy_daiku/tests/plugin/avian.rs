//! Rigid balls against the building's colliders.

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_daiku::prelude::*;
use daiku::Command;

use crate::game::{Game, wall};

fn physics() -> Game {
    let mut game = Game::with(|app| app.add_plugins((MinimalPlugins, TransformPlugin, PhysicsPlugins::default())));
    let home = game.home;
    game.world_mut().entity_mut(home).insert(AvianColliders);
    game
}

/// Throws a weightless ball along −z from 3 m before the wall. Gives its z, and its speed along z, a second later.
fn throw(game: &mut Game, x: f32) -> (f32, f32) {
    let body = (RigidBody::Dynamic, Collider::sphere(0.2), Restitution::new(1.0), GravityScale(0.0));
    let ball = game.spawn((body, LinearVelocity(Vec3::NEG_Z * 6.0), Transform::from_xyz(x, 2.0, 3.0)));
    game.wait(1.0);
    let end = (game.the::<Position>(ball).z, game.the::<LinearVelocity>(ball).z);
    game.world_mut().despawn(ball);
    end
}

fn flies_through(game: &mut Game, x: f32) -> bool {
    match throw(game, x) {
        (z, speed) if z < -2.5 && (speed + 6.0).abs() < 0.01 => true,
        (z, speed) if z > 0.5 && speed > 1.0 => false,
        end => panic!("the ball neither flew through nor bounced: {end:?}"),
    }
}

#[test]
fn a_ball_flies_through_a_window_and_bounces_off_the_wall_beside_it() {
    for shape in [Shape::rect(1.2, 1.2), Shape::circle(0.6)] {
        let mut game = physics();
        let wall = game.place(wall());
        assert!(!flies_through(&mut game, 3.0));
        let window = game.cut(wall, Opening::new(shape, [3.0, 2.0, 0.0]));
        assert!(flies_through(&mut game, 3.0));
        assert!(!flies_through(&mut game, 4.0));
        game.apply(Command::RemoveOpening(window));
        assert!(!flies_through(&mut game, 3.0));
    }
}

#[test]
fn glass_and_doors_stop_a_ball_until_they_are_broken_or_opened() {
    let mut game = physics();
    let wall = game.place(wall());
    let glass = game.cut(wall, Opening::new(Shape::rect(1.2, 1.2), [1.5, 2.0, 0.0]).with_fill(Fill::Glass));
    let door = game.cut(wall, Opening::new(Shape::rect(1.4, 3.0), [4.5, 1.5, 0.0]).with_fill(Fill::Door));
    assert!(!flies_through(&mut game, 1.5) && !flies_through(&mut game, 4.5));
    game.apply(Command::SetFill { opening: glass, fill: Fill::Open });
    game.apply(Command::SwingDoor { door: daiku::Door::Opening(door), open: true });
    assert!(flies_through(&mut game, 1.5) && flies_through(&mut game, 4.5));
}

#[test]
fn a_ball_asleep_on_a_floor_falls_to_the_ground_when_the_floor_collapses() {
    let mut game = physics();
    let prop = game.place(wall());
    game.place(Piece::floor([0, 1, 0]));
    let ball = game.spawn((RigidBody::Dynamic, Collider::sphere(0.2), Transform::from_xyz(3.0, 4.5, 3.0)));
    game.wait(3.0);
    assert!((game.the::<Position>(ball).y - 4.3).abs() < 0.02);
    assert!(game.world().entity(ball).contains::<Sleeping>());
    game.apply(Command::Remove(prop.into()));
    game.wait(3.0);
    assert!((game.the::<Position>(ball).y - 0.2).abs() < 0.02, "{:?}", game.the::<Position>(ball));
}

#[test]
fn scenery_has_colliders_and_all_go_with_the_world() {
    let mut game = physics();
    let screen = daiku::Scenery::from_triangles([[[0.0, 0.0, 0.0], [9.0, 0.0, 0.0], [0.0, 9.0, 0.0]]]).unwrap();
    game.apply(Command::AddScenery(screen));
    assert!(!flies_through(&mut game, 3.0));
    game.building().replace(daiku::World::default());
    assert!(flies_through(&mut game, 3.0));
    let home = game.home;
    game.world_mut().despawn(home);
    game.update();
    assert!(game.all::<With<Collider>>().is_empty());
}
