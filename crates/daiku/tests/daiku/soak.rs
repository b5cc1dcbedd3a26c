//! Random walkers in random buildings that are built and broken around them.

use daiku::{Capsule, Input, Target, Vec3, Walker, WalkerSettings, World};
use fastrand::Rng;

use crate::scenes::{any_command, between, direction, jumble, point};

const WALKERS: usize = 8;
const ROUNDS: usize = 500;

fn walker(rng: &mut Rng) -> Walker {
    let mut settings = WalkerSettings::default();
    if rng.bool() {
        settings.radius = between(rng, 0.1, 0.6);
        settings.height = 2.0 * settings.radius + between(rng, 0.0, 1.2);
        (settings.step, settings.slope) = (between(rng, 0.0, 0.6), between(rng, 20.0, 70.0));
        settings.gravity = [0.0, 9.8, 20.0, 20.0][rng.usize(..4)];
        settings.comfort = [0.0, 0.8][rng.usize(..2)];
    }
    Walker::new(point(rng), settings).unwrap()
}

/// What it overlaps by more than a hundredth of a millimetre.
fn overlaps(world: &World, walker: &Walker) -> Vec<Target> {
    let Capsule { a, b, radius, .. } = walker.capsule();
    world.overlap(Capsule::new(a, b, radius - 1e-4))
}

/// One building's worth of ticks; gives how many of them a walker spent stuck.
fn soak_in(seed: u64) -> usize {
    let mut rng = Rng::with_seed(seed);
    let mut world = jumble(&mut rng, 90);
    let mut crowd: Vec<_> = (0..WALKERS).map(|_| (walker(&mut rng), Input::default(), 1.0 / 60.0)).collect();
    let mut stuck = 0;
    let start = world.checkpoint();
    for round in 0..ROUNDS {
        if round % 200 == 199 {
            world.rollback(&start);
        }
        if round % 5 == 0 {
            let _ = world.apply(any_command(&mut rng, &world));
        }
        for (i, (walker, input, dt)) in crowd.iter_mut().enumerate() {
            if rng.u8(..20) == 0 {
                let speed = [0.0, 0.5, 3.0, 6.0, 6.0, 40.0, 300.0][rng.usize(..7)];
                *input = Input::walk(direction(&mut rng) * speed).with_crouch(rng.u8(..5) == 0);
                *dt = 1.0 / [10.0, 30.0, 60.0, 60.0, 240.0][rng.usize(..5)];
            }
            if (walker.feet() - Vec3::new(3.0, 4.0, 3.0)).length() > 20.0 {
                walker.teleport(point(&mut rng));
            }
            if rng.u8(..200) == 0 {
                walker.push(direction(&mut rng) * 15.0);
            }
            let (before, inside) = (*walker, overlaps(&world, walker));
            let input = input.with_jump(rng.u8(..30) == 0);
            let step = walker.step(&world, input, *dt);
            let context = || {
                format!(
                    "seed {seed}, round {round}, walker {i}: {before:?} with {input:?} for {dt} s ended as {walker:?}"
                )
            };
            assert!(
                !step.ignored && walker.feet().length().is_finite() && walker.velocity().length().is_finite(),
                "{}",
                context()
            );
            if step.stuck {
                let is_near = || {
                    !world
                        .overlap(Capsule::new(before.capsule().a, before.capsule().b, before.settings().radius + 0.02))
                        .is_empty()
                };
                assert!(walker.feet() == before.feet() && is_near(), "stuck in nothing: {}", context());
                stuck += 1;
                continue;
            }
            assert_eq!(overlaps(&world, walker), [], "it is left in overlap: {}", context());
            // Over a move shorter than its radius, no way round anything exists, so the straight line must be clear.
            let (from, way) = (before.capsule().a, walker.feet() - before.feet());
            let asked = (input.velocity.length() + before.velocity().length() + 25.0) * *dt;
            if inside.is_empty() && way.length() < before.settings().radius && asked < 1.0 {
                assert_eq!(world.ray(from, way, way.length()), None, "it went through: {}", context());
            }
        }
    }
    stuck
}

fn soak(ticks: usize) {
    let buildings = ticks.div_ceil(WALKERS * ROUNDS);
    let stuck: usize = (0..buildings as u64).map(soak_in).sum();
    println!("{} ticks in {buildings} buildings, {stuck} of them with no way out", buildings * WALKERS * ROUNDS);
    assert!(stuck * 200 < ticks, "walkers were stuck for {stuck} of {ticks} ticks");
    (0..buildings as u64).for_each(cage);
}

/// At any speed, and whatever is built and broken inside, nothing gets out of a shut box of zero-thickness scenery and
/// thin walls. This is what shows tunnelling in moves that are too long to follow.
fn cage(seed: u64) {
    let mut rng = Rng::with_seed(seed);
    let mut world = jumble(&mut rng, 40);
    let lid = crate::scenes::quad([[-9.0, 12.0, -9.0], [15.0, 12.0, -9.0], [15.0, 12.0, 15.0], [-9.0, 12.0, 15.0]]);
    world.add_scenery(lid).unwrap();
    let corners = [[-8.0, 0.0, -8.0], [14.0, 0.0, -8.0], [14.0, 0.0, 14.0], [-8.0, 0.0, 14.0]];
    for i in 0..4 {
        world.place(daiku::Piece::free_wall(corners[i], corners[(i + 1) % 4], 13.0).with_thickness(0.002)).unwrap();
    }
    let mut walker = walker(&mut rng);
    for tick in 0..200 {
        if tick % 10 == 0 {
            let _ = world.place(crate::scenes::grid_piece(&mut rng));
        }
        walker.push(direction(&mut rng) * 60.0);
        let step = walker.step(
            &world,
            Input::walk(direction(&mut rng) * [6.0, 80.0, 900.0][rng.usize(..3)]),
            between(&mut rng, 0.001, 0.2),
        );
        let Vec3 { x, y, z } = walker.feet();
        assert!(
            (x - 3.0).abs() < 11.0 && (z - 3.0).abs() < 11.0 && (-0.02..12.0).contains(&y),
            "seed {seed}, tick {tick}: {walker:?}"
        );
        assert!(step.stuck || overlaps(&world, &walker).is_empty(), "seed {seed}, tick {tick}: {walker:?}");
    }
}

#[test]
fn a_short_soak() {
    soak(200_000);
}

#[test]
#[ignore = "takes minutes; docs/walking.md has the command"]
fn a_soak_of_ten_million_ticks() {
    soak(10_000_000);
}
