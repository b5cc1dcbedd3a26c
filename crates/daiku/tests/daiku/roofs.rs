//! Roofs over any simple outline.

use daiku::{Figure, Opening, PieceId, Shape, Vec3, World, limits};
use fastrand::Rng;

use crate::oracle;
use crate::plans::{self, ELL, OBLONG, Plan, level};
use crate::scenes::{assert_refused, between, direction, void};

fn top(world: &World, point: Vec3) -> Option<f64> {
    world.ray([point.x, 99.0, point.z], -Vec3::Y, 200.0).map(|hit| hit.point.y)
}

fn roofed(plan: &[[f64; 2]], roof: impl FnOnce(Vec<Vec3>) -> Figure) -> daiku::Result<(World, PieceId)> {
    let mut world = World::default();
    plans::ring(&mut world, plan);
    world.place_figure(roof(level(plan, 3.0))).map(|id| (world, id))
}

/// No ray gets out: not at the walls' tops, not along a corner of the roof's own mesh, and not any other way.
#[track_caller]
fn assert_watertight(world: &World, roof: PieceId, plan: &Plan, rng: &mut Rng, what: &str) {
    let geometry = world.geometry(roof).unwrap();
    let mesh = geometry.mesh();
    oracle::assert_closed(&mesh);
    let edges: Vec<_> = plans::edges(plan).collect();
    for round in 0..300 {
        let from = plans::inside(rng, plan, 0.15) + Vec3::Y * 1.5;
        let [a, b] = edges[rng.usize(..edges.len())];
        let toward = match round % 3 {
            0 => a + (b - a) * rng.f64() + Vec3::Y * between(rng, 2.8, 3.4),
            1 => geometry.pose().transform_point(mesh.positions[rng.usize(..mesh.positions.len())]),
            _ => from + direction(rng),
        };
        assert!(world.ray(from, toward - from, 1000.0).is_some(), "{what}: a ray from {from:?} to {toward:?} gets out");
    }
}

fn hold_roofs(seeds: std::ops::Range<u64>) {
    let mut refused = 0;
    for seed in seeds.clone() {
        let rng = &mut Rng::with_seed(seed);
        let plan = plans::any_plan(rng);
        let (pitch, eaves) = ([5.0, 30.0, 45.0, 70.0][rng.usize(..4)], [0.0, 0.4, 1.0][rng.usize(..3)]);
        let gables: Vec<u32> = (0..plan.len() as u32).filter(|_| seed % 2 == 1 && rng.u8(..4) == 0).collect();
        let what = format!("seed {seed}: {plan:?} with gables {gables:?}");
        match roofed(&plan, |outline| Figure::roof(outline, pitch).with_eaves(eaves).with_gables(gables.clone())) {
            Ok((world, roof)) => assert_watertight(&world, roof, &plan, rng, &what),
            Err(refusal) => {
                assert!(refusal.to_string().contains("gables leave"), "{what}: {refusal}");
                refused += 1;
            }
        }
    }
    assert!(refused * 20 < seeds.count(), "{refused} roofs were refused");
}

#[test]
fn any_roof_is_watertight_on_its_walls() {
    hold_roofs(0..400);
}

#[test]
#[ignore = "it takes minutes"]
fn long_soak_of_roofs() {
    hold_roofs(0..40_000);
}

/// Over a plan that is convex, or whose edges follow the axes, the rise has a formula.
#[test]
fn a_hipped_roof_rises_with_the_distance_from_its_edges() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let is_convex = seed % 2 == 0;
        let plan = if is_convex { plans::starred(rng, true) } else { plans::rectilinear(rng, seed % 4 == 1) };
        let mut world = void();
        world.place_figure(Figure::roof(level(&plan, 0.0), 45.0).with_eaves(0.3)).unwrap();
        for _ in 0..100 {
            let point = plans::inside(rng, &plan, 0.001);
            let square = |[a, b]: [Vec3; 2]| {
                (a.x.min(b.x) - point.x)
                    .max(point.x - a.x.max(b.x))
                    .max(a.z.min(b.z) - point.z)
                    .max(point.z - a.z.max(b.z))
            };
            let rise = if is_convex {
                plans::depth(&plan, point)
            } else {
                plans::edges(&plan).map(square).fold(f64::MAX, f64::min)
            };
            let got = top(&world, point).unwrap() - 0.1 * 2f64.sqrt();
            assert!((got - rise).abs() < 1e-3, "seed {seed}: {got} for {rise} at {point:?} in {plan:?}");
        }
    }
}

#[test]
fn eaves_and_verges_overhang_and_a_gable_is_upright() {
    let (world, roof) =
        roofed(&OBLONG, |outline| Figure::roof(outline, 45.0).with_eaves(0.5).with_gables([1, 3])).unwrap();
    let lift = 0.1 * 2f64.sqrt();
    for ([x, z], want) in
        [([4.0, -0.4], 2.6 + lift), ([-0.4, 2.0], 5.0 + lift), ([8.4, -0.4], 2.6 + lift), ([8.6, 2.0], 0.0)]
    {
        assert!((top(&world, Vec3::new(x, 0.0, z)).unwrap() - want).abs() < 1e-6, "{x}, {z}");
    }
    let hit = world.ray([20.0, 4.0, 2.5], -Vec3::X, 20.0).unwrap();
    assert_eq!((hit.piece(), hit.normal), (Some(roof), Vec3::X));
    assert!((hit.point.x - 8.1).abs() < 1e-9);
    assert_eq!(world.geometry(roof).unwrap().colliders().len(), 4);
}

#[test]
fn three_gables_make_a_shed_and_four_are_refused() {
    let (world, _) = roofed(&OBLONG, |outline| Figure::roof(outline, 45.0).with_gables([1, 2, 3])).unwrap();
    assert!((top(&world, Vec3::new(8.05, 0.0, 5.05)).unwrap() - 8.05 - 0.1 * 2f64.sqrt()).abs() < 1e-6);
    assert!((world.ray([8.09, 6.0, 9.0], -Vec3::Z, 9.0).unwrap().point.z - 5.1).abs() < 1e-9, "its corner is closed");
    assert_refused(roofed(&OBLONG, |outline| Figure::roof(outline, 45.0).with_gables(0..4)), "invalid", "gables leave");
}

#[test]
fn a_round_tower_gets_a_cone_that_takes_a_skylight() {
    let mut world = World::default();
    plans::tower(&mut world, 3.0);
    let cone = world.roof_over(&world.room_at([0.0, 1.0, 0.0]).unwrap(), 45.0).with_eaves(0.3);
    let roof = world.place_figure(cone).unwrap();
    assert!((top(&world, Vec3::ZERO).unwrap() - 6.0 - 0.1 * 2f64.sqrt()).abs() < 0.005);
    assert!(world.room_at([0.0, 1.0, 0.0]).unwrap().is_sealed());

    let skylight = world.cut(roof, Opening::new(Shape::circle(0.6), [2.0, 4.0, 0.0])).unwrap();
    for z in [-0.5, 0.0, 0.5] {
        assert_eq!(top(&world, Vec3::new(2.0, 0.0, z)), Some(0.0), "{z}");
        assert_eq!(world.opening_at(roof, [2.0, 4.0, z]), Some(skylight));
    }
    assert!(top(&world, Vec3::new(2.0, 0.0, 0.7)).unwrap() > 3.0);
}

#[test]
fn a_gable_takes_a_window() {
    let (mut world, roof) = roofed(&OBLONG, |outline| Figure::roof(outline, 45.0).with_gables([1, 3])).unwrap();
    world.cut(roof, Opening::new(Shape::circle(0.4), [8.1, 4.0, 2.5])).unwrap();
    assert!((world.ray([20.0, 4.0, 2.5], -Vec3::X, 30.0).unwrap().point.x - 0.1).abs() < 1e-9);
}

#[test]
fn a_roof_that_makes_no_sense_is_refused_with_its_cause() {
    let circle = |count: usize| {
        (0..count)
            .map(move |i| (i as f64 / count as f64 * std::f64::consts::TAU).sin_cos())
            .map(|(sin, cos)| [40.0 * cos, 0.0, 40.0 * sin])
    };
    let outline = || level(&ELL, 0.0);
    let cases = [
        (Figure::roof(circle(limits::CORNERS_OF_A_ROOF + 1), 30.0), "too_large", "corners of a roof"),
        (Figure::roof(outline(), 90.0), "invalid", "pitch"),
        (Figure::roof(outline(), f64::NAN), "invalid", "finite"),
        (Figure::roof(outline(), 30.0).with_eaves(-1.0), "invalid", "eaves"),
        (Figure::roof(outline(), 30.0).with_gables([6]), "invalid", "from 0 to 5"),
        (Figure::roof([[0.0; 3], [4.0, 1.0, 0.0], [0.0, 0.0, 4.0]], 30.0), "invalid", "level"),
        (
            Figure::roof(level(&[[0.0, 0.0], [4.0, 4.0], [4.0, 0.0], [0.0, 5.0]], 0.0), 30.0),
            "invalid",
            "crosses itself",
        ),
    ];
    for (figure, code, cause) in cases {
        assert_refused(void().place_figure(figure), code, cause);
    }
    void().place_figure(Figure::roof(circle(limits::CORNERS_OF_A_ROOF), 30.0).with_eaves(0.5)).unwrap();
}
