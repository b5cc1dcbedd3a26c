//! Awkward ground for walkers, and measures of how smoothly they cross it.
//!
//! A course runs along +x through the origin of its own space, and is turned by a pose.

use daiku::{Input, Pose, Scenery, Vec3, Walker, WalkerSettings, World};
use fastrand::Rng;

use crate::scenes::{between, void};

/// How far a course runs each way, in metres.
const HALF_LENGTH: f64 = 12.0;

pub fn tan(degrees: f64) -> f64 {
    degrees.to_radians().tan()
}

pub fn settings(change: impl FnOnce(&mut WalkerSettings)) -> WalkerSettings {
    let mut settings = WalkerSettings::default();
    change(&mut settings);
    settings
}

/// Flat strips side by side, between lines that run along x at a grade. `section` has each line's `[z, y]` at x = 0.
/// They are cut across every metre or two, so there are seams to cross.
pub fn extruded(section: &[[f64; 2]], grade: f64) -> Scenery {
    let stations = [-1.0, -0.3, -0.17, -0.05, 0.04, 0.15, 0.3, 1.0].map(|share| share * HALF_LENGTH);
    let row = |x: f64| section.iter().map(move |&[z, y]| Vec3::new(x, y + x * tan(grade), z));
    let width = section.len() as u32;
    let corners = (0..stations.len() as u32 - 1).flat_map(|i| (0..width - 1).map(move |j| i * width + j));
    let triangles = corners.flat_map(|c| [[c, c + 1, c + width], [c + 1, c + width + 1, c + width]]);
    Scenery::new(stations.into_iter().flat_map(row).collect(), triangles.collect()).unwrap()
}

/// A crease between two banks, whose angles from the level are given in degrees. Past 90 a bank overhangs.
pub fn ditch([left, right]: [f64; 2], grade: f64) -> Scenery {
    let top = |bank: f64, side: f64| [side * 9.0 * bank.to_radians().cos(), 9.0 * bank.to_radians().sin()];
    extruded(&[top(left, -1.0), [0.0, 0.0], top(right, 1.0)], grade)
}

/// A slope, whose half at z < 0 is raised by `height`.
pub fn ledge(height: f64, grade: f64) -> Scenery {
    extruded(&[[-9.0, height], [0.0, height], [0.0, 0.0], [9.0, 0.0]], grade)
}

/// Ground 24 m square round the origin, of random heights. No face is steeper than `steepest` degrees.
pub fn rough_ground(rng: &mut Rng, steepest: f64) -> Scenery {
    let columns: u16 = [13, 25, 41][rng.usize(..3)];
    let spacing = 2.0 * HALF_LENGTH / f64::from(columns - 1);
    let relief = spacing * tan(steepest) / 2f64.sqrt();
    let heights: Vec<f32> = (0..columns * columns).map(|_| between(rng, 0.0, relief) as f32).collect();
    let field = Scenery::height_field(&heights, columns.into(), spacing).unwrap();
    field.with_pose(Pose::at([-HALF_LENGTH, 0.0, -HALF_LENGTH]))
}

pub fn world_of(scenery: Scenery) -> World {
    let mut world = void();
    world.add_scenery(scenery).unwrap();
    world
}

/// A walker that has been dropped from here, and has landed.
#[track_caller]
pub fn dropped(world: &World, from: impl Into<Vec3>, settings: WalkerSettings) -> Walker {
    let mut walker = Walker::new(from, settings).unwrap();
    let has_landed = (0..600).any(|_| walker.step(world, Input::default(), 1.0 / 60.0).ground.is_some());
    assert!(has_landed, "{walker:?}");
    walker
}

/// Where a walker went under one steady input.
pub struct Trail {
    /// Its feet at the start, and after each tick.
    pub feet: Vec<Vec3>,
    pub airborne_ticks: usize,
    hz: f64,
}

impl Trail {
    pub fn of(world: &World, walker: &mut Walker, velocity: impl Into<Vec3>, seconds: f64, hz: f64) -> Self {
        let input = Input::walk(velocity);
        let mut trail = Self { feet: vec![walker.feet()], airborne_ticks: 0, hz };
        for _ in 0..(seconds * hz).round() as usize {
            let step = walker.step(world, input, 1.0 / hz);
            assert!(!step.stuck, "{walker:?}");
            trail.airborne_ticks += usize::from(step.ground.is_none());
            trail.feet.push(walker.feet());
        }
        trail
    }

    pub fn seconds(&self) -> f64 {
        (self.feet.len() - 1) as f64 / self.hz
    }

    pub fn moves(&self) -> impl Iterator<Item = Vec3> {
        self.feet.windows(2).map(|pair| pair[1] - pair[0])
    }

    /// Snagging: the ticks in which it made less than 99% of this velocity, in that velocity's direction.
    pub fn snags(&self, velocity: impl Into<Vec3>) -> usize {
        let due = velocity.into() / self.hz;
        self.moves().filter(|moved| moved.dot(due) < 0.99 * due.dot(due)).count()
    }

    /// Bobbing: the most that it sank in a tick, in metres, against ground that rises along `level` at a grade.
    pub fn deepest_drop(&self, level: Vec3, grade: f64) -> f64 {
        self.moves().map(|moved| moved.dot(level) * tan(grade) - moved.y).fold(0.0, f64::max)
    }

    /// Hanging: whether it has stayed put for its last half second, with no footing.
    pub fn ends_hanging(&self, walker: &Walker) -> bool {
        let last = &self.feet[self.feet.len() - 1 - self.hz as usize / 2..];
        !walker.is_grounded() && last.iter().all(|&feet| (feet - walker.feet()).length() < 1e-3)
    }

    /// Shaking: whether, in its last second, it moved to and fro without getting anywhere.
    pub fn ends_shaking(&self) -> bool {
        let last_second = &self.feet[self.feet.len() - 1 - self.hz as usize..];
        let travelled: f64 = last_second.windows(2).map(|pair| (pair[1] - pair[0]).length()).sum();
        let reach = last_second.iter().map(|&feet| (feet - last_second[0]).length()).fold(0.0, f64::max);
        travelled > 3.0 * reach + 1e-3
    }
}
