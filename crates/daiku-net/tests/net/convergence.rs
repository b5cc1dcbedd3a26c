//! Whatever the network, the disk and the server do, replicas come to agree, and no request is applied twice.

use std::collections::{BTreeMap, BTreeSet};

use daiku::{
    Claims, Command, Input, Material, Piece, PieceId, Plot, PlotId, Pose, Prop, Scenery, SceneryId, Settings, Vec3,
    World,
};
use daiku_net::{Area, Event, Ticket};
use fastrand::Rng;

use crate::commands;
use crate::network::{Network, Peer};

const RADIUS: f64 = 12.0;

fn land(has_strength: bool) -> (World, PlotId, SceneryId) {
    let mut settings = Settings::default();
    if has_strength {
        settings.materials = vec![
            Material::new("wood", 150.0).with_reach(9.0, 14.0),
            Material::new("stone", 300.0).with_reach(30.0, 30.0),
        ];
    }
    let mut world = World::new(settings).unwrap();
    world.define(Prop::new("crate").with_box([0.0, 0.5, 0.0], [0.5; 3])).unwrap();
    let hill = world
        .add_scenery(Scenery::height_field(&[0.0; 9], 3, 6.0).unwrap().with_pose(Pose::at([24.0, 0.0, -6.0])))
        .unwrap();
    let raft = world.add_plot(Plot::vehicle(Pose::at([0.0, 0.0, 20.0]))).unwrap();
    world.place(Piece::floor([0; 3]).with_plot(raft)).unwrap();
    (world, raft, hill)
}

/// The pieces that a renderer would have, from the events alone.
fn rendered(peer: &Peer) -> BTreeSet<PieceId> {
    let mut pieces = BTreeSet::new();
    for event in &peer.events {
        if let Event::Changed(changes) | Event::Revised(changes) = event {
            changes.removed().for_each(|id| assert!(pieces.remove(&id)));
            changes.placed().for_each(|id| assert!(pieces.insert(id)));
        }
    }
    pieces
}

fn assert_agrees(peer: &Peer, middle: Option<Vec3>, truth: &World) {
    let (shown, confirmed) = (peer.client.world(), peer.client.confirmed());
    assert!(!peer.events.iter().any(|event| matches!(event, Event::Drifted(_) | Event::Farewell(_))));
    assert_eq!(shown.building_hash(), confirmed.building_hash());
    assert!(rendered(peer).into_iter().eq(shown.pieces().map(|(id, _)| id)));
    for (id, piece) in confirmed.pieces() {
        let openings = |world: &World| -> Vec<_> {
            world.openings_in(id).into_iter().map(|id| (id, world.opening(id).cloned())).collect()
        };
        assert_eq!(
            (Some(piece), confirmed.stability(id), openings(confirmed)),
            (truth.piece(id), truth.stability(id), openings(truth))
        );
        assert_eq!(confirmed.geometry(id).unwrap().pose(), truth.geometry(id).unwrap().pose());
    }
    let Some(middle) = middle else { return assert_eq!(confirmed.digest(), truth.digest()) };
    let near = truth.overlap(daiku::Capsule::sphere(middle, RADIUS)).into_iter().filter_map(daiku::Target::piece);
    near.for_each(|id| assert!(confirmed.piece(id).is_some(), "piece {id} is near, and is not held"));
}

/// It gives how many requests were applied.
fn simulate(seed: u64) -> usize {
    let mut rng = Rng::with_seed(seed);
    let (world, raft, hill) = land(rng.bool());
    let mut network = Network::new(world, rng.bool().then(Claims::default));
    let mut middles = [None, Some(Vec3::ZERO), Some(Vec3::ZERO)];
    for middle in middles {
        network.add(middle.map(|middle| Area::new(middle, RADIUS)), rng.u64(0..6));
    }
    network.client(2).enter();
    let mut marks: BTreeMap<(usize, Ticket), u64> = BTreeMap::new();
    let mut ever_stood: BTreeMap<u64, PieceId> = BTreeMap::new();

    for round in 1..=240 {
        for index in 0..3 {
            let mark = 3 * round + index as u64;
            match rng.u16(..400) {
                0..100 => {
                    let command = commands::any(&mut rng, network.client(index).world(), mark);
                    let is_marked = matches!(command, Command::Place(_));
                    let ticket = network.client(index).submit(command).ok().filter(|_| is_marked);
                    marks.extend(ticket.map(|ticket| ((index, ticket), mark)));
                }
                100..112 => drop(network.client(index).undo(rng.u8(..5) == 0)),
                112..118 => drop(network.client(index).redo(false)),
                118..122 => network.peers[index].stalled_until = network.now + rng.u64(..60),
                122..126 => network.cut(index, rng.bool()),
                126..190 if network.peers[index].link.is_none() => network.connect(index),
                190..200 if index == 1 => {
                    middles[1] = Some(Vec3::X * f64::from(rng.i32(-90..90)));
                    network.client(1).watch(middles[1].map(|middle| Area::new(middle, RADIUS))).unwrap();
                }
                _ => {}
            }
        }
        network.client(2).step(Input::walk([7.0, 0.0, 1.0]).with_jump(rng.u8(..20) == 0), 0.0);
        match rng.u8(..200) {
            0 => network.restart(),
            1..3 => network.store.compact(network.server.record()),
            3..6 => network.store.is_full = true,
            6..50 => network.store.is_full = false,
            50..70 => drop(
                network
                    .server
                    .apply(Command::MovePlot { plot: raft, pose: Pose::at([f64::from(rng.i32(-90..90)), 0.0, 8.0]) }),
            ),
            70..74 => drop(network.server.apply(Command::SetHeights {
                scenery: hill,
                from: [1, 1],
                columns: 1,
                heights: vec![rng.f32() * 5.0],
            })),
            _ => {}
        }
        network.tick();
        for (id, piece) in network.server.world().pieces().filter(|(_, piece)| piece.data != 0) {
            assert_eq!(*ever_stood.entry(piece.data).or_insert(id), id, "a request was applied twice");
        }
    }

    network.store.is_full = false;
    network.settle();
    network.run(70);
    network.settle();
    middles[2] = network.client(2).walker().map(|walker| walker.feet());
    for (index, peer) in network.peers.iter().enumerate() {
        assert_agrees(peer, middles[index], network.server.world());
        for event in &peer.events {
            match event {
                Event::Refused { ticket, .. } if let Some(mark) = marks.get(&(index, *ticket)) => {
                    assert!(!ever_stood.contains_key(mark))
                }
                Event::Done { ticket, first_id, .. }
                    if let Some(id) = marks.get(&(index, *ticket)).and_then(|mark| ever_stood.get(mark)) =>
                {
                    assert_eq!(id.0, *first_id);
                }
                _ => {}
            }
        }
    }
    network.restart();
    network.happened.len()
}

fn simulate_all(seeds: std::ops::Range<u64>) {
    let count = seeds.clone().count();
    let named = |seed| std::panic::catch_unwind(|| simulate(seed)).unwrap_or_else(|_| panic!("seed {seed} failed"));
    assert!(seeds.map(named).sum::<usize>() > 40 * count, "too few requests were applied to prove anything");
}

#[test]
fn replicas_converge() {
    simulate_all(0..40);
}

#[test]
#[ignore = "it takes minutes"]
fn replicas_converge_for_10_000_seeds() {
    let threads = std::thread::available_parallelism().map_or(1, usize::from) as u64;
    std::thread::scope(|scope| {
        for thread in 0..threads {
            scope.spawn(move || simulate_all(10_000 * thread / threads..10_000 * (thread + 1) / threads));
        }
    });
}
