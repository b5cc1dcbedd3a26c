//! Checkpoints against saves, and finding pieces by box, contact and region against trying them all.

use std::collections::BTreeMap;

use daiku::{Capsule, Changes, Command, Fill, History, OpeningId, Piece, PieceId, Pose, Region, Side, Vec3, World};
use fastrand::Rng;

use crate::scenes::{self, front, one_wall, rect, void};

/// All that a renderer keeps of a piece.
type Drawn = (u64, Pose, Vec<OpeningId>);

fn drawn(world: &World, id: PieceId) -> Drawn {
    let geometry = world.geometry(id).unwrap();
    (geometry.key(), geometry.pose_in_plot(), world.openings_in(id))
}

fn all_drawn(world: &World) -> BTreeMap<PieceId, Drawn> {
    world.pieces().map(|(id, _)| (id, drawn(world, id))).collect()
}

/// Checks that changes lead from one world to another, and name nothing that is the same in both.
fn assert_leads(before: &World, changes: &Changes, after: &World) {
    fn follow<Id: Ord + Copy, T: Clone + PartialEq>(
        before: impl Iterator<Item = (Id, T)>,
        changes: &[daiku::Change<Id, T>],
        after: impl Iterator<Item = (Id, T)>,
    ) {
        let mut things: BTreeMap<Id, T> = before.collect();
        for change in changes {
            assert!(things.remove(&change.id) == change.before && change.before != change.after);
            things.extend(change.after.clone().map(|thing| (change.id, thing)));
        }
        assert!(things.into_iter().eq(after));
    }
    let [a, b] = [before, after].map(|world| world.pieces().map(|(id, piece)| (id, *piece)));
    follow(a, changes.pieces(), b);
    let [a, b] = [before, after].map(|world| world.openings().map(|(id, opening)| (id, opening.clone())));
    follow(a, changes.openings(), b);
    let [a, b] = [before, after].map(|world| world.all_scenery().map(|(id, scenery)| (id, scenery.clone())));
    follow(a, changes.scenery(), b);
    let [a, b] = [before, after].map(|world| world.plots().map(|(id, plot)| (id, *plot)));
    follow(a, changes.plots(), b);

    let mut screen = all_drawn(before);
    for id in changes.removed() {
        screen.remove(&id);
    }
    for id in changes.placed().chain(changes.reshaped().iter().copied()) {
        let old = screen.insert(id, drawn(after, id));
        let sites = [before, after].map(|world| world.piece(id).map(|piece| (piece.site, piece.plot())));
        assert!(old != Some(drawn(after, id)) || sites[0] != sites[1], "piece {id} is redrawn for nothing");
    }
    assert_eq!(screen, all_drawn(after));
    assert_eq!(changes.is_empty(), before.digest() == after.digest());
}

#[test]
fn a_rollback_gives_what_loading_a_save_would() {
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let mut world = scenes::jumble(&mut rng, 40);
        let mut moments = vec![(world.checkpoint(), world.to_bytes())];
        for _ in 0..25 {
            let (checkpoint, bytes) = &moments[rng.usize(..moments.len())];
            let before = world.clone();
            let changes = world.rollback(checkpoint);
            let mut loaded = World::from_bytes(bytes).unwrap();
            assert_eq!(&world.to_bytes(), bytes, "seed {seed}");
            assert_leads(&before, &changes, &loaded);

            for _ in 0..rng.usize(..12) {
                let (from, dir) = (scenes::point(&mut rng), scenes::direction(&mut rng));
                let [own, twin] = [&world, &loaded]
                    .map(|world| (world.ray(from, dir, 50.0), world.sweep(Capsule::sphere(from, 0.3), dir, 50.0)));
                assert_eq!(own, twin, "seed {seed}");
                let command = scenes::any_command(&mut rng, &world);
                assert_eq!(world.work(&command), loaded.work(&command), "seed {seed}");
                let before = world.clone();
                let outcome = world.apply(command.clone());
                assert_eq!(outcome, loaded.apply(command), "seed {seed}");
                assert_leads(&before, &outcome.unwrap_or_default(), &world);
            }
            moments.push((world.checkpoint(), world.to_bytes()));
        }
        assert!(moments.iter().all(|(checkpoint, bytes)| checkpoint.to_bytes() == *bytes), "a checkpoint has changed");
    }
}

#[test]
fn a_rollback_can_go_to_another_world() {
    let mut rng = Rng::with_seed(1);
    let mut world = scenes::jumble(&mut rng, 60);
    let mut other = scenes::world_with(|settings| settings.cell = [3.0, 3.0, 3.0]);
    other.place(Piece::floor([9000, 0, -9000])).unwrap();
    let before = world.clone();
    let changes = world.rollback(&other.checkpoint());
    assert_eq!(world.digest(), other.digest());
    assert_leads(&before, &changes, &other);
}

#[test]
fn a_client_that_guessed_wrong_names_the_same_walls_as_the_server() {
    let (mut server, mut client) = (World::default(), World::default());
    let confirmed = client.checkpoint();
    client.place(Piece::floor([5, 0, 5])).unwrap();
    client.rollback(&confirmed);
    for world in [&mut server, &mut client] {
        world.place(front()).unwrap();
        world.place(Piece::wall([1, 0, 0], Side::NegZ)).unwrap();
        world.apply(Command::Damage { piece: PieceId(2).into(), amount: 500.0 }).unwrap();
    }
    assert_eq!((client.piece_at(front().site), client.digest()), (Some(PieceId(1)), server.digest()));
}

#[test]
fn a_copy_of_a_history_keeps_its_own_steps() {
    let (mut world, mut history) = (World::default(), History::with_limit(70));
    for i in 0..100 {
        history.apply(&mut world, Command::Place(Piece::floor([i, 0, 0]))).unwrap();
    }
    let (checkpoint, mut kept) = (world.checkpoint(), history.clone());
    while history.undo(&mut world).is_ok() {}
    assert_eq!(world.piece_count(), 30);
    world.rollback(&checkpoint);
    assert!(kept.undo(&mut world).unwrap().removed().eq([PieceId(100)]));
}

#[test]
fn an_opening_that_is_replaced_by_an_equal_one_reshapes_its_piece() {
    let (mut world, wall) = one_wall();
    let window = rect(3.0, 2.0, 1.0, 1.0).with_fill(Fill::Glass);
    let old = world.cut(wall, window.clone()).unwrap();
    let before = world.checkpoint();
    let changes = world.apply(Command::Group(vec![Command::RemoveOpening(old), Command::cut(wall, window)])).unwrap();
    assert_eq!(changes.reshaped(), [wall]);
    assert_eq!(world.rollback(&before).reshaped(), [wall]);
}

#[test]
fn using_up_an_id_is_a_change_but_no_step_to_undo() {
    let (mut world, mut history) = (World::default(), History::default());
    let in_vain = Command::Group(vec![Command::Place(front()), Command::remove(front().site)]);
    assert!(!history.apply(&mut world, in_vain).unwrap().is_empty());
    assert_eq!(history.next_undo(), None);
    assert!(world.apply(Command::Group(Vec::new())).unwrap().is_empty());
}

#[test]
fn a_sweep_does_not_depend_on_what_once_stood() {
    let mut world = World::default();
    for y in [0.0, 4.0] {
        world.place(Piece::free_wall([0.0, y, 0.0], [12.0, y, 12.0], 4.0)).unwrap();
    }
    let far = world.place(Piece::wall([0, 0, -9], Side::NegZ)).unwrap();
    world.place(Piece::wall([1, 0, 0], Side::NegZ)).unwrap();
    world.remove(far).unwrap();
    let loaded = World::from_bytes(&world.to_bytes()).unwrap();
    for x in (-420..-380).map(|cm| f64::from(cm) / 100.0) {
        let shape = Capsule::new([x, 10.5, -10.0], [x, 11.5, -10.0], 0.3);
        let hit = world.sweep(shape, [0.6, -0.5, 1.0], 100.0);
        assert!(hit.is_some_and(|hit| hit.piece().is_some()));
        assert_eq!(hit, loaded.sweep(shape, [0.6, -0.5, 1.0], 100.0));
    }
}

#[test]
fn rays_and_sweeps_find_lone_pieces_across_empty_space() {
    let mut rng = Rng::with_seed(2);
    let mut world = void();
    let mut middles = Vec::new();
    for _ in 0..60 {
        let spread = [10, 300, 16_000][rng.usize(..3)];
        let cell = [(); 3].map(|()| rng.i32(-spread..spread));
        let middle =
            Vec3::new(f64::from(cell[0]) * 6.0 + 3.0, f64::from(cell[1]) * 4.0, f64::from(cell[2]) * 6.0 + 3.0);
        middles.extend(world.place(Piece::floor(cell)).map(|id| (id, middle)));
    }
    let mut found = 0;
    for (&(_, from), &(id, to)) in middles.iter().flat_map(|a| middles.iter().map(move |b| (a, b))) {
        let from = from + Vec3::Y;
        let hits = [world.ray(from, to - from, 1e9), world.sweep(Capsule::sphere(from, 0.1), to - from, 1e9)];
        for hit in hits.map(|hit| hit.expect("it was aimed at a floor")) {
            assert!(hit.distance <= (to - from).length(), "it passed through piece {id}");
            found += usize::from(hit.piece() == Some(id));
        }
    }
    assert!(found > 3000, "{found}");
}

#[test]
fn a_box_finds_the_pieces_whose_colliders_it_spans() {
    let mut rng = Rng::with_seed(3);
    let world = scenes::any_jumble(&mut rng, 300);
    let mut found = 0;
    for round in 0..300 {
        let [a, b] = [(); 2].map(|()| scenes::point(&mut rng) * [1.0, 1.0, 30.0][round % 3]);
        let listed = world.pieces_in(a, b);
        assert!(listed.is_sorted());
        found += listed.len();
        for (id, _) in world.pieces() {
            let geometry = world.geometry(id).unwrap();
            let corners: Vec<Vec3> = geometry.all_colliders().iter().flat_map(crate::oracle::corners).collect();
            let gap = |axis: usize| {
                let along = || corners.iter().map(|&corner| geometry.pose().transform_point(corner)[axis]);
                let (low, high) = (along().fold(f64::INFINITY, f64::min), along().fold(f64::NEG_INFINITY, f64::max));
                (low - a[axis].max(b[axis])).max(a[axis].min(b[axis]) - high)
            };
            let gap = gap(0).max(gap(1)).max(gap(2));
            assert!(gap.abs() < 1e-4 || listed.contains(&id) == (gap < 0.0), "piece {id} is {gap} m from the box");
        }
    }
    assert!(found > 1000, "{found}");
    assert_eq!(world.pieces_in([f64::NEG_INFINITY; 3], [f64::INFINITY; 3]).len(), world.piece_count());
    assert_eq!(world.pieces_in([f64::NAN; 3], [9.0; 3]), []);
}

#[test]
fn neighbours_are_mutual_and_lead_to_the_ground() {
    for seed in 0..10 {
        let world = scenes::any_jumble(&mut Rng::with_seed(seed), 200);
        let mut reached: Vec<_> = world.pieces().map(|(id, _)| id).filter(|&id| world.is_grounded(id)).collect();
        let mut done = 0;
        while let Some(&id) = reached.get(done) {
            for other in world.neighbours(id) {
                assert!(world.neighbours(other).contains(&id), "seed {seed}: {id} and {other}");
                if !reached.contains(&other) {
                    reached.push(other);
                }
            }
            done += 1;
        }
        assert_eq!(reached.len(), world.piece_count(), "seed {seed}");
    }
}

#[test]
fn the_regions_touched_hold_all_that_differs() {
    let by_region = |world: &World| {
        let mut regions = BTreeMap::<Region, Vec<String>>::new();
        for (id, piece) in world.pieces() {
            let openings: Vec<_> = world.openings_in(id).into_iter().map(|id| world.opening(id)).collect();
            let all = format!("{id} {piece:?} {openings:?} {:?}", drawn(world, id));
            regions.entry(world.region_of(piece).unwrap()).or_default().push(all);
        }
        regions
    };
    let (mut rng, mut world) = (Rng::with_seed(4), World::default());
    for _ in 0..400 {
        let before = world.clone();
        let Ok(changes) = world.apply(scenes::any_command(&mut rng, &world)) else { continue };
        let touched = world.regions_touched(&changes);
        assert_eq!(touched, before.regions_touched(&changes));
        let [old, new] = [&before, &world].map(by_region);
        assert!(
            old.keys().chain(new.keys()).all(|region| old.get(region) == new.get(region) || touched.contains(region))
        );
    }
    let changes = world.apply(Command::Place(Piece::floor([41, 0, -41]))).unwrap();
    assert_eq!(
        world.regions_touched(&changes).iter().map(|r| r.cells()).collect::<Vec<_>>(),
        [[[40, 0, -44], [43, 3, -41]]]
    );
}
