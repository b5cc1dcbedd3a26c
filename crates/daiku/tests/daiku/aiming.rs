//! Aiming gives one sensible target from anywhere.

use daiku::{Input, Kind, Side, Site, Vec3, Walker, World};
use fastrand::Rng;

use crate::scenes::{self, DT, between};

#[test]
fn a_wall_is_never_behind_the_camera_or_between_it_and_the_builder() {
    let (world, mut rng) = (World::default(), Rng::with_seed(9));
    for _ in 0..5000 {
        let (feet, look) = (scenes::point(&mut rng), scenes::direction(&mut rng));
        let eye = feet + Vec3::Y * 1.5 - look * between(&mut rng, 0.0, 6.0)
            + look.cross(Vec3::Y) * between(&mut rng, 0.0, 0.7);
        let Ok(Site::Wall { cell, side }) = world.aim(Kind::Wall, feet, eye, look) else { panic!("no wall") };
        let out = side.direction();
        let on_wall = Vec3::new(f64::from(cell[0]) * 6.0 + 3.0, 0.0, f64::from(cell[2]) * 6.0 + 3.0) + out * 3.0;
        assert!(
            look.dot(out) > 0.0 && (on_wall - eye).dot(out) >= 0.0 && (on_wall - feet).dot(out) >= 0.0,
            "{feet:?} {eye:?} {look:?}"
        );
    }
}

#[test]
fn floors_roofs_and_ramps_follow_the_gaze() {
    let world = World::default();
    let aim = |kind, degrees: f64| {
        let (sin, cos) = degrees.to_radians().sin_cos();
        world.aim(kind, [-3.0, -0.2, -3.0], [-3.0, 1.3, -3.0], [cos, sin, 0.0]).unwrap().cell().unwrap()
    };
    for (degrees, cell) in
        [(-90.0, [-1, 0, -1]), (-2.0, [0, 0, -1]), (15.0, [0, 0, -1]), (16.0, [0, 1, -1]), (90.0, [-1, 1, -1])]
    {
        assert_eq!([aim(Kind::Floor, degrees), aim(Kind::Roof, degrees)], [cell; 2], "at {degrees}°");
    }
    assert_eq!([-60.0, -10.0, 40.0].map(|degrees| aim(Kind::Ramp, degrees)), [[-1, 0, -1], [0, 0, -1], [0, 0, -1]]);
    assert_eq!(world.cell_at([0.0, 3.7, -0.001]), [0, 0, -1]);
    assert_eq!(world.aim(Kind::Wall, [0.0; 3], [0.0; 3], [0.0; 3]).unwrap_err().code(), "invalid");
}

#[test]
fn holding_the_ramp_button_makes_one_flight() {
    for (side, pitch, jumps) in
        Side::ALL.into_iter().flat_map(|side| [(side, 0.0, false), (side, -0.2, true), (side, 0.6, false)])
    {
        let (mut world, mut walker) = (World::default(), Walker::at([3.0, 0.0, 3.0]));
        let look = side.direction() + Vec3::Y * pitch;
        for tick in 0..360 {
            if tick % 3 == 0 {
                let _ = world.place(
                    world.aim(Kind::Ramp, walker.feet(), walker.feet() + Vec3::Y * 1.5 - look * 3.0, look).unwrap(),
                );
            }
            walker.step(&world, Input::walk(side.direction() * 6.0).with_jump(jumps), DT);
        }
        assert!(walker.feet().y > 22.0 && world.piece_count() == 7, "{side:?}, {pitch}: {walker:?} in {world:?}");
    }
}
