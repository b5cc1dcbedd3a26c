//! One tick of a walker: out of any overlap, then its move in short strides.

use super::motion::Moved;
use super::surroundings::{Contact, SKIN, Surroundings, TOUCH};
use super::{Footing, Input, Step, Walker};
use crate::id::Target;
use crate::math::Vec3;

/// The longest stride, in radii. Any length is safe, but short ones follow the ground alike at every tick rate.
const STRIDE: f64 = 0.5;
/// The most strides in a tick. A longer move takes longer strides.
const MOST_STRIDES: f64 = 2048.0;
/// The fastest that a walker falls, in metres a second.
const TERMINAL_SPEED: f64 = 100.0;
/// How fast a push wears off on the ground and in flight, in metres a second each second.
const FRICTION: f64 = 25.0;
/// A surface whose normal points down more than this ends a jump. The capsule slides up a more upright one.
const CEILING: f64 = -0.3;

impl Walker {
    pub(super) fn tick(&mut self, around: &mut Surroundings, input: Input, dt: f64, step: &mut Step) {
        self.set_posture(around, input.crouch);
        let flies = self.settings.gravity == 0.0;
        let wanted = if flies { input.velocity } else { input.velocity.flat() };
        let vertical = self.momentum.y.abs() + if input.jump { self.settings.jump } else { 0.0 };
        let fastest = (wanted + self.momentum.flat()).length().max(vertical + self.settings.gravity * dt / 2.0);
        let strides = ((fastest * dt / (STRIDE * around.radius).max(0.05)).min(MOST_STRIDES - 1.0) as u32) + 1;
        let span = dt / f64::from(strides);
        // Gravity can add as much again by the last stride.
        let lengths = [(wanted + self.momentum.flat()).length().max(wanted.length()) * span, 2.0 * fastest * span];

        self.look_around(around, lengths);
        if !around.is_free(self.feet) {
            let Some(free) = around.escape(self.feet) else {
                (self.momentum, self.velocity, step.stuck) = (Vec3::ZERO, Vec3::ZERO, true);
                return;
            };
            self.feet = free;
            self.footing.iter_mut().for_each(|footing| footing.height = free.y);
            self.look_around(around, lengths);
        }
        if input.jump && !flies && self.can_jump(around) {
            self.momentum.y = self.momentum.y.max(0.0) + self.settings.jump;
        }
        if flies || self.momentum.y > 0.0 {
            self.footing = None;
        }

        let start = self.feet;
        for stride in 0..strides {
            if stride > 0 {
                self.look_around(around, lengths);
            }
            let before = self.feet;
            let mut want = (wanted + if flies { self.momentum } else { self.momentum.flat() }) * span;
            if self.settings.comfort > around.radius {
                want += around.easing(self.feet, want, self.settings.comfort);
            }
            match self.footing {
                _ if flies => self.arrive(around, &around.slide(self.feet, want, |_| false).0, step),
                Some(footing) => self.walk(around, want, footing, step),
                None => self.fall(around, want, span, step),
            }
            if (flies || self.footing.is_some()) && self.momentum != Vec3::ZERO {
                self.momentum = self.momentum * (1.0 - FRICTION * span / self.momentum.length()).max(0.0);
            } else if self.footing.is_some() && (self.feet - before).largest() < TOUCH / 100.0 {
                break;
            }
        }
        self.velocity = if dt > 0.0 { (self.feet - start) / dt } else { Vec3::ZERO };
    }

    /// Gathers all that a stride could reach, given its longest level and vertical lengths.
    #[inline]
    fn look_around(&self, around: &mut Surroundings, [level, vertical]: [f64; 2]) {
        let comfort = (self.settings.comfort - around.radius).max(0.0);
        let level = level + comfort.min(level * comfort * 1.5);
        // Sliding, a move stays within its own length of where it was headed.
        let (climb, drop) = (self.snap(around, 2.0 * level), 2.0 * vertical);
        around.gather(
            self.feet,
            (2.0 * level + climb.max(drop) / 2.0).max(comfort),
            climb + drop,
            climb + drop + around.radius,
        );
    }

    /// How far down the ground may lie after a level move of this length, and still be followed.
    #[inline]
    fn snap(&self, around: &Surroundings, length: f64) -> f64 {
        self.settings.step + SKIN + length * around.slope.0 / around.slope.1
    }

    fn set_posture(&mut self, around: &mut Surroundings, crouch: bool) {
        if crouch == self.crouching {
            return;
        }
        self.crouching = crouch;
        around.set_height(self.height());
        if !crouch {
            around.gather(self.feet, 0.0, 0.0, 0.0);
            self.crouching = !around.is_free(self.feet);
            around.set_height(self.height());
        }
    }

    /// Whether it stands on something now. What it stood on may have gone, and a new walker has not looked yet.
    fn can_jump(&self, around: &Surroundings) -> bool {
        let footing = self.footing.unwrap_or(Footing { target: Target::Ground, height: f64::MIN, normal: Vec3::Y });
        let has_left = self.footing.is_none() && self.momentum.y != 0.0;
        !has_left && around.settle(self.feet, 2.0 * SKIN, &footing, Vec3::ZERO).is_some()
    }

    #[inline]
    fn arrive(&mut self, around: &Surroundings, moved: &Moved, step: &mut Step) {
        self.feet = moved.feet;
        for blocker in &moved.blockers {
            step.touch(around.touch(blocker));
            let against =
                if self.settings.gravity == 0.0 { Some(blocker.normal) } else { blocker.normal.flat().normalized() };
            self.momentum -= against.map_or(Vec3::ZERO, |normal| normal * normal.dot(self.momentum).min(0.0));
        }
    }

    #[inline]
    fn stand(&mut self, around: &Surroundings, (feet, footing, contact): (Vec3, Footing, Contact), step: &mut Step) {
        (self.feet, self.footing, self.momentum.y) = (feet, Some(footing), 0.0);
        step.touch(around.touch(&contact));
    }

    #[inline]
    fn walk(&mut self, around: &Surroundings, want: Vec3, footing: Footing, step: &mut Step) {
        let (start, snap) = (self.feet, self.snap(around, want.length()));
        let mut moved = if want == Vec3::ZERO {
            Moved { feet: start, ..Moved::default() }
        } else {
            around.glide(start, want, footing.normal)
        };
        let mut ground = None;
        if moved.blockers.iter().any(|c| c.normal.y > -0.01 && around.is_within_step(c, &footing))
            && let Some(over) = around.step_up(start, want, &footing)
        {
            let short = |feet: Vec3| (start + want - feet).flat().length();
            let landed = around.settle(over.feet, over.feet.y - start.y + snap, &footing, want);
            if let Some(landed) =
                landed.filter(|l| short(l.0) < short(moved.feet) - TOUCH && around.is_within_step(&l.2, &footing))
            {
                (moved, ground) = (over, Some(landed));
            }
        }
        self.arrive(around, &moved, step);
        let ground = ground.or_else(|| around.settle(moved.feet, snap, &footing, want));
        // Ground that lifted it may have put it on a slope that is too steep, to slide back and try again for ever.
        // So a stride must gain, or it is not taken.
        let is_futile = match ground {
            Some((feet, ..)) => (feet - start).flat().dot(want) < 0.0,
            None => moved.feet.y > start.y && around.cast(moved.feet, -Vec3::Y, moved.feet.y - start.y).is_some(),
        };
        match is_futile.then(|| around.settle(start, snap, &footing, want)).flatten().or(ground) {
            Some(ground) => self.stand(around, ground, step),
            None => self.footing = None,
        }
    }

    #[inline]
    fn fall(&mut self, around: &Surroundings, want: Vec3, span: f64, step: &mut Step) {
        if want != Vec3::ZERO {
            self.arrive(around, &around.glide(self.feet, want, Vec3::Y), step);
        }
        let (speed, gravity, start) = (self.momentum.y, self.settings.gravity, self.feet);
        self.momentum.y = (speed - gravity * span).max(speed.min(-TERMINAL_SPEED));
        // The mean of the two speeds gives the exact parabola, so a jump is as high at any tick rate.
        let rise = (speed + self.momentum.y) / 2.0 * span;
        let stops = |c: &Contact| if rise > 0.0 { c.normal.y < CEILING } else { around.is_walkable(c) };
        let (moved, stop) = around.slide(start, Vec3::Y * rise, stops);
        self.feet = moved.feet;
        moved.blockers.iter().chain(&stop).for_each(|contact| step.touch(around.touch(contact)));
        if rise > 0.0 {
            if stop.is_some() || moved.feet.y - start.y < rise / 2.0 {
                self.momentum.y = self.momentum.y.min(0.0);
            }
            return;
        }
        let wedged = || around.wedged(moved.feet).map(|c| (Footing { normal: Vec3::Y, ..around.footing_on(&c) }, c));
        let held = stop
            .map(|c| (around.footing_on(&c), c))
            .or_else(|| if moved.blockers.is_empty() { None } else { wedged() });
        if let Some((footing, contact)) = held {
            let impact = (speed * speed + 2.0 * gravity * (start.y - moved.feet.y).max(0.0)).sqrt();
            step.landing = Some(impact.min(-self.momentum.y).max(step.landing.unwrap_or(0.0)));
            self.stand(around, (moved.feet, footing, contact), step);
        }
    }
}
