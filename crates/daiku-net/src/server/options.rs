//! How a server is set up.

use daiku::{Refusal, Result, Vec3, Walker, WalkerSettings};

/// How a server is set up. The defaults work; change the fields that matter.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// How many times a second the host calls [`tick`](crate::Server::tick), and walkers step: 30.
    pub tick_rate: u16,
    /// The most [work](daiku::World::work) for one request: 20,000.
    pub budget: u64,
    /// The requests that a client may make in a second, over time: 40. It may save up three seconds' worth, and a large
    /// request counts as several.
    pub requests_a_second: f64,
    /// The steps that each player's history keeps: 100.
    pub history: usize,
    /// The longest frame from a client: 256 KiB.
    pub most_frame_bytes: usize,
    /// The largest radius that a client may hold. By default it may hold all of the world.
    pub most_radius: Option<f64>,
    /// Where walkers start. By default that is on whatever stands at the origin.
    pub spawn: Option<Vec3>,
    /// The walkers' size and abilities.
    pub walker: WalkerSettings,
    /// The fastest that a player may ask to walk, in metres a second: 7.
    pub top_speed: f64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            tick_rate: 30,
            budget: 20_000,
            requests_a_second: 40.0,
            history: 100,
            most_frame_bytes: 256 << 10,
            most_radius: None,
            spawn: None,
            walker: WalkerSettings::default(),
            top_speed: 7.0,
        }
    }
}

impl Options {
    /// Checks that they make sense.
    pub fn check(&self) -> Result<()> {
        Walker::new(self.spawn.unwrap_or_default(), self.walker)?;
        let faults = [
            (!(1..=240).contains(&self.tick_rate), "the tick rate must be from 1 to 240"),
            (!(1.0..=1e6).contains(&self.requests_a_second), "the requests in a second must be from 1 to a million"),
            (!(0.0..=300.0).contains(&self.top_speed), "the top speed must be from 0 to 300"),
            (self.most_radius.is_some_and(|radius| !(0.0..).contains(&radius)), "the largest radius must be 0 or more"),
            (self.most_frame_bytes < 1024, "a frame must be allowed at least 1,024 bytes"),
        ];
        faults.into_iter().find(|(is_wrong, _)| *is_wrong).map_or(Ok(()), |(_, why)| Err(Refusal::Invalid(why.into())))
    }

    pub(super) fn seconds_a_tick(&self) -> f64 {
        1.0 / f64::from(self.tick_rate)
    }
}
