use daiku::{Command, Input, Opening, Piece, PieceId, Plot, Pose, Shape, Side, Target, Vec3, World};
use daiku_net::{Area, Event, Happened};
use fastrand::Rng;

use crate::network::Network;

/// Three ticks are 100 ms.
const LATENCY: u64 = 3;

fn enter(network: &mut Network) -> usize {
    let index = network.add(Some(Area::new(Vec3::ZERO, 40.0)), LATENCY);
    network.client(index).enter();
    network.run_until(|network| network.peers[index].client.walker().is_some());
    index
}

fn corrections(network: &Network, index: usize) -> usize {
    network.peers[index].events.iter().filter(|event| matches!(event, Event::Corrected(_))).count()
}

fn true_feet(network: &mut Network, index: usize) -> Vec3 {
    let guest = network.peers[index].link.as_ref().unwrap().guest.unwrap();
    network.server.walker_mut(guest).unwrap().feet()
}

fn teleport(network: &mut Network, index: usize, feet: [f64; 3]) {
    let guest = network.peers[index].link.as_ref().unwrap().guest.unwrap();
    network.server.walker_mut(guest).unwrap().teleport(feet);
    stand(network, 20);
}

fn stand(network: &mut Network, ticks: usize) {
    for _ in 0..ticks {
        network.peers.iter_mut().for_each(|peer| drop(peer.client.step(Input::default(), 0.0)));
        network.tick();
    }
}

#[test]
fn a_player_who_is_alone_is_never_corrected() {
    for seed in 0..30 {
        let (mut rng, mut network) = (Rng::with_seed(seed), Network::new(World::default(), None));
        enter(&mut network);
        let mut way = Vec3::X;
        for _ in 0..600 {
            if rng.u8(..25) == 0 {
                way = Vec3::new(rng.f64() - 0.5, 0.0, rng.f64() - 0.5) * 2.0;
            }
            let client = network.client(0);
            let feet = client.walker().unwrap().feet();
            let kind = [daiku::Kind::Wall, daiku::Kind::Floor, daiku::Kind::Ramp, daiku::Kind::Ramp][rng.usize(..4)];
            let (eye, look) = (feet + Vec3::Y * 1.5, way - Vec3::Y * 0.2);
            let command = match (rng.u8(..12), client.world().ray(eye, look, 6.0)) {
                (0, Some(hit)) if let Some(id) = hit.piece() => Some(Command::remove(id)),
                (1, Some(hit)) if let Some(id) = hit.piece() => {
                    Some(Command::cut(id, Opening::new(Shape::rect(2.0, 3.0), hit.point)))
                }
                (2..4, _) => {
                    client.world().aim(kind, feet, eye, look).ok().map(|site| Command::Place(Piece::new(site)))
                }
                _ => None,
            };
            command.into_iter().for_each(|command| drop(client.submit(command)));
            client
                .step(Input::walk(way * 6.0).with_jump(rng.u8(..15) == 0).with_crouch(rng.u8(..30) == 0), 0.0)
                .unwrap();
            network.tick();
        }
        assert!(network.server.world().piece_count() > 10);
        assert_eq!((corrections(&network, 0), network.refusals(0)), (0, vec![]), "seed {seed}");
    }
}

#[test]
fn nobody_is_faster_for_asking_or_for_stepping_more_often() {
    let mut network = Network::new(World::default(), None);
    enter(&mut network);
    for _ in 0..300 {
        (0..3).for_each(|_| drop(network.client(0).step(Input::walk([300.0, 0.0, 0.0]), 0.0)));
        network.tick();
    }
    // Ten seconds at 7 m/s, with what a stall may save up.
    assert!((65.0..83.0).contains(&true_feet(&mut network, 0).x));
    assert!(corrections(&network, 0) > 0);
}

#[test]
fn a_wall_that_another_builds_stops_a_walker_who_has_not_yet_seen_it() {
    let mut network = Network::new(World::default(), None);
    enter(&mut network);
    for tick in 0..60 {
        if tick == 27 {
            network.server.apply(Command::Place(Piece::wall([1, 0, -1], Side::NegX))).unwrap();
            network.server.apply(Command::Place(Piece::wall([1, 0, 0], Side::NegX))).unwrap();
        }
        network.client(0).step(Input::walk([6.0, 0.0, 0.0]), 0.0);
        network.tick();
    }
    assert!(corrections(&network, 0) > 0 && network.client(0).walker().unwrap().feet().x < 5.7);
}

#[test]
fn a_silent_walker_falls_and_a_dropped_one_resumes_where_it_was() {
    let mut network = Network::new(World::default(), None);
    enter(&mut network);
    let guest = network.peers[0].link.as_ref().unwrap().guest.unwrap();
    network.server.walker_mut(guest).unwrap().teleport([9.0, 20.0, 0.0]);
    network.run(100);
    network.cut(0, true);
    network.settle();
    network.run(20);
    assert!((network.client(0).walker().unwrap().feet() - Vec3::X * 9.0).length() < 0.05);
}

#[test]
fn riders_neither_slide_nor_are_corrected() {
    let mut world = World::default();
    let raft = world.add_plot(Plot::vehicle(Pose::at([-3.0, 1.0, -3.0]))).unwrap();
    world.place(Piece::floor([0; 3]).with_plot(raft)).unwrap();
    let mut network = Network::new(world, None);
    let riders = [enter(&mut network), enter(&mut network)];
    stand(&mut network, 20);
    for tick in 0..200 {
        let pose = Pose::at([-3.0 + 0.3 * f64::from(tick), 1.0, -3.0]).turned(f64::from(tick) * 0.5);
        network.server.apply(Command::MovePlot { plot: raft, pose }).unwrap();
        stand(&mut network, 1);
        let client = &network.peers[0].client;
        let other = client.others().next().unwrap();
        let on_deck = client.world().plot(raft).unwrap().pose.inverse_transform_point(other.feet);
        assert!((on_deck - Vec3::new(3.0, 0.1, 3.0)).length() < 0.02, "{on_deck:?} at {tick}");
    }
    assert_eq!(riders.map(|index| corrections(&network, index)), [0, 0]);
}

#[test]
fn a_shot_is_judged_against_what_the_shooter_saw() {
    let mut network = Network::new(World::default(), None);
    let [shooter, runner] = [enter(&mut network), enter(&mut network)];
    teleport(&mut network, shooter, [3.0, 0.0, 10.0]);
    teleport(&mut network, runner, [-4.0, 0.0, -5.0]);
    network.server.apply(Command::Place(Piece::wall([0, 0, 0], Side::NegZ))).unwrap();
    let mut last = None;
    for tick in 0..30 {
        network.client(runner).step(Input::walk([7.0, 0.0, 0.0]), 90.0);
        network.client(shooter).step(Input::default(), 0.0);
        network.tick();
        // At a steady speed the other is shown moving evenly.
        let x = network.client(shooter).others().next().unwrap().feet.x;
        assert!(last.replace(x).is_none_or(|last| tick < 15 || (x - last - 7.0 / 30.0).abs() < 0.03));
    }

    // The shooter cuts a hole that is only a guess, and another wall goes up that they have not heard of.
    network.server.apply(Command::Place(Piece::wall([0, 0, 1], Side::NegZ))).unwrap();
    let client = network.client(shooter);
    client.submit(Command::cut(PieceId(1), Opening::new(Shape::rect(5.6, 2.0), [3.0, 1.5, 0.0]))).unwrap();
    let seen = client.others().next().unwrap();
    let (body, aim) = (Target::Body(seen.guest.0.into()), seen.feet + Vec3::Y - client.walker().unwrap().eye());
    client.shoot(aim).unwrap();
    for _ in 0..10 {
        network.client(runner).step(Input::walk([7.0, 0.0, 0.0]), 90.0);
        network.tick();
    }
    assert!(
        network
            .happened
            .iter()
            .any(|it| matches!(it, Happened::Shot { player: 1, hit, victim: Some(2), .. } if hit.target == body))
    );
    assert!(
        network.peers[shooter]
            .events
            .iter()
            .any(|it| matches!(it, Event::Shot { hit: Some((target, _)), .. } if *target == body))
    );
}

#[test]
fn a_silent_walker_hears_that_it_was_teleported() {
    let mut network = Network::new(World::default(), None);
    enter(&mut network);
    network.run(60);
    let guest = network.peers[0].link.as_ref().unwrap().guest.unwrap();
    let there = true_feet(&mut network, 0) + Vec3::X * 9.0;
    network.run(10);
    network.server.walker_mut(guest).unwrap().teleport(there);
    network.run(10);
    assert!((network.client(0).walker().unwrap().feet() - there).length() < 0.05);
}

#[test]
fn a_walker_that_resumes_far_from_its_start_never_loses_its_floor() {
    let mut world = World::default();
    let floor = world.place(Piece::floor([100, 0, 0])).unwrap();
    let mut network = Network::new(world, None);
    enter(&mut network);
    teleport(&mut network, 0, [603.0, 0.2, 3.0]);
    network.cut(0, true);
    network.connect(0);
    for _ in 0..40 {
        stand(&mut network, 1);
        assert!(network.client(0).world().piece(floor).is_some());
    }
}

#[test]
fn an_empty_vehicle_that_moved_out_of_sight_is_found_where_it_is() {
    for middle in [500.0, 900.0] {
        let mut world = World::default();
        let raft = world.add_plot(Plot::vehicle(Pose::at([500.0, 0.0, 0.0]))).unwrap();
        let mut network = Network::new(world, None);
        network.add(Some(Area::new(Vec3::ZERO, 40.0)), LATENCY);
        network.server.apply(Command::MovePlot { plot: raft, pose: Pose::at([900.0, 0.0, 0.0]) }).unwrap();
        network.settle();
        network.client(0).watch(Some(Area::new(Vec3::X * middle, 40.0))).unwrap();
        network.settle();
        assert_eq!(network.client(0).world().plot(raft).unwrap().pose.position.x, 900.0);
    }
}

#[test]
fn an_upward_input_does_not_slow_a_walker_that_falls() {
    let [level, upward] = [0.0, 50.0].map(|up| {
        let mut network = Network::new(World::default(), None);
        let player = enter(&mut network);
        for _ in 0..30 {
            network.client(player).step(Input::walk([5.0, up, 0.0]), 0.0);
            network.tick();
        }
        stand(&mut network, 10);
        true_feet(&mut network, player)
    });
    assert!(level.x > 4.0 && level == upward, "{level:?} {upward:?}");
}
