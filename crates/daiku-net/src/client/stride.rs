//! The client's own walker, a little ahead of the server's.

use std::collections::VecDeque;

use daiku::{Result, Step, Vec3, Walker, WalkerState, World};

use crate::wire::{Intent, Terms};

/// Seconds of steps that may be unconfirmed. Past that, the walker waits.
const MOST_AHEAD: usize = 3;
/// Feet that differ by less than this, in metres, agree. The ids of what they stand on need not, and so states cannot be
/// compared.
const AGREEING: f64 = 1e-9;
/// A correction under this, in metres, is not worth telling of.
const UNSEEN: f64 = 1e-3;

pub struct Stride {
    pub walker: Walker,
    /// How many steps the server has confirmed, and where the last of them was thought to end.
    confirmed: (u64, Vec3),
    /// Each with where it ended.
    unconfirmed: VecDeque<(Intent, Vec3)>,
}

fn take_step(walker: &mut Walker, intent: Intent, world: &World, terms: &Terms) -> Step {
    walker.step(world, intent.input(terms.top_speed), 1.0 / f64::from(terms.tick_rate))
}

impl Stride {
    pub fn new(state: WalkerState, world: &World, terms: &Terms) -> Result<Self> {
        let mut walker = Walker::new(Vec3::ZERO, terms.walker)?;
        walker.restore(state, world)?;
        Ok(Self { walker, confirmed: (0, walker.feet()), unconfirmed: VecDeque::new() })
    }

    pub fn step(&mut self, intent: Intent, world: &World, terms: &Terms) -> Option<Step> {
        if self.unconfirmed.len() >= MOST_AHEAD * usize::from(terms.tick_rate) {
            return None;
        }
        let step = take_step(&mut self.walker, intent, world, terms);
        self.unconfirmed.push_back((intent, self.walker.feet()));
        Some(step)
    }

    /// Takes on the server's walker if that is elsewhere, and takes the later steps again. It gives how far that moved it.
    pub fn reconcile(&mut self, steps: u64, state: WalkerState, world: &World, terms: &Terms) -> Result<Option<Vec3>> {
        while self.confirmed.0 < steps
            && let Some((_, feet)) = self.unconfirmed.pop_front()
        {
            self.confirmed = (self.confirmed.0 + 1, feet);
        }
        let mut walker = self.walker;
        walker.restore(state, world)?;
        if (walker.feet() - self.confirmed.1).length() < AGREEING {
            return Ok(None);
        }
        self.confirmed.1 = walker.feet();
        for (intent, feet) in &mut self.unconfirmed {
            take_step(&mut walker, *intent, world, terms);
            *feet = walker.feet();
        }
        // On a vehicle the two differ at every tick, by no more than it has moved.
        let shift = walker.capsule_in(world).a - self.walker.capsule_in(world).a;
        self.walker = walker;
        Ok((shift.length() > UNSEEN).then_some(shift))
    }
}
