//! Plots as entities, vehicles and their riders, and walkers who block each other.

use bevy::prelude::*;
use bevy_daiku::prelude::*;
use daiku::{Command, Pose};

use crate::game::{FRAME, Game, wall};

/// Moves a plot at each fixed step from now on, to its pose after so many seconds.
pub fn sail(game: &mut Game, plot: PlotId, course: fn(f64) -> Pose) {
    let steer = move |time: Res<Time>, mut seconds: Local<f64>, mut building: Single<&mut Building>| {
        *seconds += time.delta_secs_f64();
        _ = building.move_plot(plot, course(*seconds));
    };
    game.add_systems(FixedUpdate, steer.before(DaikuSystems::Walk));
}

/// Level terrain of 3 × 3 tiles.
#[cfg(any(feature = "render", feature = "avian"))]
pub fn meadow() -> daiku::Scenery {
    daiku::Scenery::height_field(&[1.0; 150 * 150], 150, 1.0).unwrap()
}

fn launch(game: &mut Game) -> (PlotId, Entity) {
    let boat = game.building().add_plot(Plot::vehicle(Pose::at([0.0, 5.0, 0.0]))).unwrap();
    game.place(Piece::floor([0, 0, 0]).with_plot(boat));
    let home = game.home;
    (boat, game.the::<PlotEntities>(home).get(boat).unwrap())
}

fn fast_and_turning(seconds: f64) -> Pose {
    Pose::at([50.0 * seconds, 5.0, 0.0]).turned(30.0 * seconds)
}

#[test]
fn a_plots_entity_follows_its_pose_and_goes_with_it() {
    let mut game = Game::server();
    let (boat, entity) = launch(&mut game);
    let pose = Pose::at([1.0, 2.0, 3.0]).turned(40.0);
    game.apply(Command::MovePlot { plot: boat, pose });
    game.wait(4.0 * FRAME);
    assert_eq!(*game.the::<Transform>(entity), pose.to_bevy());

    let saved = daiku::World::clone(&game.building());
    game.apply(Command::RemovePlot(boat));
    assert_eq!(game.all::<With<PlotOfBuilding>>(), []);
    game.building().replace(saved);
    game.update();
    let entity = game.only::<With<PlotOfBuilding>>();
    assert_eq!(*game.the::<Transform>(entity), pose.to_bevy());
}

#[test]
fn a_rider_and_its_camera_are_drawn_at_rest_on_a_fast_boat_in_every_frame() {
    let mut game = Game::server();
    let (boat, entity) = launch(&mut game);
    game.place(Piece::wall([0, 0, 0], Side::NegX).with_plot(boat));
    let player = game.spawn((Walker::at(vec3(1.2, 5.1, 3.0)), Builder::default()));
    let camera = game.spawn(FollowCamera::new(player));
    game.wait(1.0);
    let seen_from_boat = |game: &mut Game, other: Entity| {
        let boat = game.the::<Transform>(entity).compute_affine().inverse();
        boat.transform_point3(game.the::<Transform>(other).translation)
    };
    let at_rest = [player, camera].map(|other| seen_from_boat(&mut game, other));

    sail(&mut game, boat, fast_and_turning);
    for frame in 0..(2.0 / FRAME) as u32 {
        game.update();
        for (other, at_rest) in [player, camera].into_iter().zip(at_rest) {
            let now = seen_from_boat(&mut game, other);
            assert!(now.distance(at_rest) < 2e-3, "frame {frame}: {now}, not {at_rest}");
        }
    }
    assert!((game.the::<FollowCamera>(camera).yaw - 60.0).abs() < 1.0);
    assert_eq!(game.the::<Aim>(player).piece().copied(), Some(wall().with_plot(boat)));
}

#[test]
fn walkers_with_bodies_block_each_other_and_can_be_shot() {
    for has_bodies in [false, true] {
        let mut game = Game::server();
        let [left, right] = [-2.0, 2.0].map(|x| {
            let walker = game.spawn(Walker::at(Vec3::X * x));
            game.the::<WalkInput>(walker).velocity = Vec3::X * -x;
            if has_bodies {
                game.world_mut().entity_mut(walker).insert(WalkerBody);
            }
            walker
        });
        game.wait(2.0);
        let gap = game.the::<Walker>(right).feet().x - game.the::<Walker>(left).feet().x;
        assert_eq!((gap - 0.61).abs() < 1e-6, has_bodies, "{gap}");
        let home = game.world().entity(game.home);
        let query = home.get::<Building>().unwrap().among(home.get::<Bodies>().unwrap());
        let shot = query.ray([9.0, 1.0, 0.0], [-1.0, 0.0, 0.0], 20.0).and_then(|hit| hit.target.body());
        assert_eq!(shot, has_bodies.then(|| right.to_bits()));
    }
}

#[cfg(feature = "render")]
#[test]
fn a_moving_boat_meshes_nothing_again_and_its_ghost_and_debris_are_where_it_is() {
    let mut game = Game::drawn();
    let (boat, entity) = launch(&mut game);
    let side = game.place(wall().with_plot(boat));
    let ghost = game.spawn(Ghost::new(vec![Piece::floor([1, 0, 0]).with_plot(boat)]));
    game.update();
    let chunks = game.all::<(With<Mesh3d>, Without<Ghost>)>();
    assert!(!chunks.is_empty());
    assert!(chunks.iter().all(|&chunk| game.world().get::<ChildOf>(chunk).unwrap().parent() == entity));

    let stats = game.stats();
    sail(&mut game, boat, fast_and_turning);
    game.wait(1.0);
    assert_eq!(game.stats(), stats);
    let deck = *game.the::<Transform>(entity);
    assert!(game.the::<Transform>(ghost).translation.distance(deck * (Vec3::X * 6.0)) < 1e-3);

    game.add_to_building(Effects::default());
    game.apply(Command::RemovePlot(boat));
    let mut debris = game.world_mut().query::<(&Debris, &Transform)>();
    let (_, fallen) = debris.iter(game.world()).find(|(debris, _)| debris.piece.site == wall().site).unwrap();
    assert!(fallen.translation.distance(deck * vec3(3.0, 2.0, 0.0)) < 1.0, "piece {side} is at {fallen:?}");
}

#[cfg(feature = "render")]
#[test]
fn digging_meshes_only_its_tiles_again() {
    let mut game = Game::drawn();
    let paint = game.add::<StandardMaterial>(Color::WHITE);
    game.looks().set_scenery(Some(Paint::from(paint)));
    game.apply(Command::AddScenery(meadow()));
    let meshes = |game: &mut Game| {
        game.world_mut().query::<&Mesh3d>().iter(game.world()).map(|mesh| mesh.id()).collect::<Vec<_>>()
    };
    let before = meshes(&mut game);
    game.apply(Command::SetHeights { scenery: daiku::SceneryId(1), from: [64, 3], columns: 1, heights: vec![2.0] });
    let after = meshes(&mut game);
    assert_eq!((after.len(), after.iter().filter(|mesh| !before.contains(mesh)).count()), (9, 2));
}
