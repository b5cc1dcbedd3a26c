//! Rigid balls against the building's colliders.

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_daiku::prelude::*;
use daiku::{Command, Pose, Target};

use crate::{
    game::{Game, wall},
    random::{Dice, Timeline, triangle},
};

fn physics() -> Game {
    let mut game = Game::with(|app| app.add_plugins((MinimalPlugins, TransformPlugin, PhysicsPlugins::default())));
    game.add_to_building(AvianColliders);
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
    let (_, glass, door) = wall_with_glass_and_door(&mut game);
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

/// The entity of each collider, by what it stands for.
fn colliders(game: &mut Game) -> Vec<(Target, Option<OpeningId>, Entity)> {
    let mut query = game.world_mut().query::<(Entity, &ColliderOfBuilding)>();
    let mut all: Vec<_> = query.iter(game.world()).map(|(entity, of)| (of.target, of.opening, entity)).collect();
    all.sort();
    all
}

/// Each collider in words: what it stands for, its bounds and its volume. With it are its origin and its x axis.
fn described(game: &mut Game) -> Vec<(String, [Vec3; 2])> {
    let mut query = game.world_mut().query::<(&ColliderOfBuilding, &Position, &Rotation, &Collider)>();
    let describe = |(of, position, rotation, collider): (&ColliderOfBuilding, &Position, &Rotation, &Collider)| {
        let bounds = collider.shape().compute_local_aabb();
        let volume = collider.shape().mass_properties(1.0).mass();
        (format!("{:?} {:?} {bounds:?} {volume}", of.target, of.opening), [position.0, rotation.0 * Vec3::X])
    };
    let mut all: Vec<_> = query.iter(game.world()).map(describe).collect();
    all.sort_by(|a, b| a.0.cmp(&b.0));
    all
}

fn assert_matches_a_fresh_load(game: &mut Game) {
    let mut fresh = physics();
    fresh.building().replace(daiku::World::clone(&game.building()));
    // A vehicle's body takes a few steps to come to its pose.
    let [own, theirs] = [game, &mut fresh].map(|game| {
        game.wait(0.1);
        described(game)
    });
    assert_eq!(own.len(), theirs.len());
    for (own, theirs) in own.iter().zip(&theirs) {
        assert!(own.0 == theirs.0 && (0..2).all(|i| own.1[i].distance(theirs.1[i]) < 5e-4), "{own:?}, not {theirs:?}");
    }
}

/// A wall with glass at x 1.5 and a door at x 4.5.
fn wall_with_glass_and_door(game: &mut Game) -> (PieceId, OpeningId, OpeningId) {
    let wall = game.place(wall());
    let glass = game.cut(wall, Opening::new(Shape::rect(1.2, 1.2), [1.5, 2.0, 0.0]).with_fill(Fill::Glass));
    let door = game.cut(wall, Opening::new(Shape::rect(1.4, 3.0), [4.5, 1.5, 0.0]).with_fill(Fill::Door));
    (wall, glass, door)
}

#[test]
fn colliders_outlast_all_that_leaves_their_shape_alone() {
    let mut game = physics();
    let (wall, opening, _) = wall_with_glass_and_door(&mut game);
    let before = colliders(&mut game);
    assert_eq!(before.len(), 4);
    let piece = wall.into();
    for command in [
        Command::Tag { piece, data: Some(7), style: None },
        Command::Tag { piece, data: None, style: Some(7) },
        Command::SetMaterial { piece, material: MaterialId::STONE },
        Command::Damage { piece, amount: 1.0 },
        Command::TagOpening { opening, data: Some(7), style: Some(7) },
        Command::DamageOpening { opening, amount: 1.0 },
    ] {
        let changes = game.apply(command);
        assert_eq!(colliders(&mut game), before);
        game.apply(changes.inverse());
        assert_eq!(colliders(&mut game), before);
    }

    let removal = game.building().apply(Command::Remove(piece)).unwrap();
    game.apply(removal.inverse());
    assert_eq!(colliders(&mut game), before, "a removal that is undone in the same frame");
}

#[test]
fn a_swing_or_a_break_replaces_only_its_own_collider() {
    let mut game = physics();
    let (_, glass, door) = wall_with_glass_and_door(&mut game);
    let swing = Command::SwingDoor { door: daiku::Door::Opening(door), open: true };
    for (command, opening) in [(swing, door), (Command::SetFill { opening: glass, fill: Fill::Open }, glass)] {
        let mut lost = colliders(&mut game);
        game.apply(command);
        let after = colliders(&mut game);
        lost.retain(|collider| !after.contains(collider));
        assert_eq!(lost.iter().map(|collider| collider.1).collect::<Vec<_>>(), [Some(opening)]);
    }
}

#[test]
fn an_observer_can_keep_friction_in_step_with_the_material() {
    let mut game = physics();
    game.add_observer(
        |inserted: On<Insert, ColliderOfBuilding>,
         labels: Query<&ColliderOfBuilding>,
         building: Single<&Building>,
         mut commands: Commands| {
            if let Some(piece) = labels.get(inserted.entity).unwrap().target.piece() {
                let material = building.piece(piece).unwrap().material;
                commands.entity(inserted.entity).insert(Friction::new(material.0.into()));
            }
        },
    );
    let piece = game.place(wall());
    let collider = game.only::<With<Friction>>();
    game.apply(Command::SetMaterial { piece: piece.into(), material: MaterialId::STONE });
    assert_eq!(*game.the::<Friction>(collider), Friction::new(MaterialId::STONE.0.into()));
}

#[test]
fn glass_that_is_replaced_by_the_same_names_its_new_opening() {
    let mut game = physics();
    let wall = game.place(wall());
    let glass = Opening::new(Shape::rect(1.2, 1.2), [1.5, 2.0, 0.0]).with_fill(Fill::Glass);
    let old = game.cut(wall, glass.clone());
    let changes = game.apply(Command::Group(vec![Command::RemoveOpening(old), Command::cut(wall, glass)]));
    let named: Vec<_> = colliders(&mut game).into_iter().filter_map(|collider| collider.1).collect();
    assert_eq!(named, changes.cut().collect::<Vec<_>>());
}

#[test]
fn scenery_collides_where_it_has_moved_to() {
    let mut game = physics();
    let scenery = game.apply(Command::AddScenery(triangle(9.0))).scenery()[0].id;
    game.apply(Command::MoveScenery { scenery, pose: Pose::at([20.0, 0.0, 0.0]) });
    assert!(flies_through(&mut game, 3.0) && !flies_through(&mut game, 23.0));
}

#[test]
fn after_any_commands_and_undos_the_colliders_are_those_of_a_fresh_load() {
    let mut game = physics();
    let mut history = BuildHistory::default();
    let mut dice = Dice(12);
    let mut applied = 0;
    for round in 0..1500 {
        let mut building = game.building();
        let command = dice.command(&building);
        let outcome = match dice.roll(8) {
            0 => building.undo(&mut history),
            1 => building.redo(&mut history),
            _ => building.apply_recorded(&mut history, command),
        };
        applied += usize::from(outcome.is_ok());
        if dice.roll(2) == 0 {
            game.update();
        }
        if round % 25 == 24 {
            assert_matches_a_fresh_load(&mut game);
        }
    }
    assert!(applied > 500 && game.building().opening_count() > 0, "{applied}");
}

#[test]
fn a_rollback_keeps_the_colliders_of_all_that_it_does_not_touch() {
    let mut game = physics();
    wall_with_glass_and_door(&mut game);
    game.apply(Command::AddScenery(triangle(1.0).with_pose(Pose::at([-90.0, 0.0, 0.0]))));
    let checkpoint = game.building().checkpoint();
    let before = colliders(&mut game);
    let guess = Piece::wall([5, 0, 0], Side::NegZ);
    let id = game.place(guess);
    let guessed = colliders(&mut game);

    game.building().rollback(&checkpoint);
    game.place(guess);
    assert_eq!(colliders(&mut game), guessed, "a guess that is applied again in the same frame");

    game.building().rollback(&checkpoint);
    assert_eq!(game.place(Piece::wall([9, 0, 0], Side::NegZ)), id);
    assert!(flies_through(&mut game, 33.0) && !flies_through(&mut game, 57.0));

    game.building().rollback(&checkpoint);
    game.update();
    assert_eq!(colliders(&mut game), before);
}

#[test]
fn a_checkpoint_with_other_settings_brings_its_own_ground() {
    let mut game = physics();
    let mut settings = daiku::Settings::default();
    settings.ground = Some(-5.0);
    game.update();
    game.building().rollback(&daiku::World::new(settings).unwrap().checkpoint());
    game.update();
    let ground = game.only::<With<ColliderOfBuilding>>();
    assert_eq!(game.the::<Position>(ground).y, -5.0);
}

#[test]
fn after_any_batches_and_rollbacks_the_colliders_are_those_of_a_fresh_load() {
    let mut game = physics();
    let mut timeline = Timeline::new(14, &game.building());
    for round in 0..1500 {
        timeline.advance(&mut game);
        if round % 25 == 24 {
            assert_matches_a_fresh_load(&mut game);
        }
    }
    timeline.assert_it_used_ids_again();
}

#[test]
fn a_vehicle_is_one_kinematic_body_that_takes_a_crate_along() {
    let mut game = physics();
    let boat = game.building().add_plot(Plot::vehicle(Pose::at([0.0, 5.0, 0.0]))).unwrap();
    game.place(Piece::floor([0, 0, 0]).with_plot(boat));
    let cargo = game.spawn((RigidBody::Dynamic, Collider::cuboid(1.0, 1.0, 1.0), Transform::from_xyz(3.0, 5.6, 3.0)));
    game.wait(1.5);
    let colliders = game.all::<With<ColliderOfBuilding>>();

    let course = |seconds: f64| Pose::at([0.5 * seconds * seconds, 5.0, 0.0]).turned(2.0 * seconds * seconds);
    crate::plots::sail(&mut game, boat, course);
    game.wait(4.0);
    let pose = game.building().plot(boat).unwrap().pose;
    let aboard = pose.inverse_transform_point(game.the::<Position>(cargo).0.to_daiku()).to_bevy();
    assert!(pose.position.x > 7.0 && aboard.distance(vec3(3.0, 0.6, 3.0)) < 0.1, "{aboard}");
    assert_eq!(game.all::<With<ColliderOfBuilding>>(), colliders);

    game.apply(Command::RemovePlot(boat));
    let mut bodies = game.world_mut().query::<&RigidBody>();
    assert!(bodies.iter(game.world()).all(|body| !body.is_kinematic()));
    game.wait(2.0);
    assert!(game.the::<Position>(cargo).y < 1.0);
}

#[test]
fn digging_makes_only_the_colliders_of_its_tiles_again() {
    let mut game = physics();
    game.apply(Command::AddScenery(crate::plots::meadow()));
    let before = game.all::<With<ColliderOfBuilding>>();
    game.apply(Command::SetHeights { scenery: daiku::SceneryId(1), from: [64, 3], columns: 1, heights: vec![2.0] });
    let after = game.all::<With<ColliderOfBuilding>>();
    assert_eq!((after.len(), after.iter().filter(|entity| !before.contains(entity)).count()), (10, 2));
}
