//! Checking a walker that comes from a file or the network.

use serde::{Deserialize, Deserializer};

use super::riding::Ride;
use super::shove::Shove;
use super::surroundings::STEEPEST;
use super::tick::FASTEST_REPORTED;
use super::{Footing, Walker, WalkerSettings};
use crate::limits;
use crate::math::{Vec3, sin_cos};
use crate::refusal::{Refusal, Result, in_range, require};

/// The most momentum along an axis, in metres a second. A push and a jump can each give the highest speed, and sliding
/// can turn their sum any way, so this leaves ample room.
const MOST_MOMENTUM: f64 = 10.0 * limits::SPEED;
/// The furthest from 0 that ground can lie, in metres: turned scenery at the edge of the world reaches well past it.
const FURTHEST_GROUND: f64 = 10.0 * limits::EXTENT;
/// How far the length of a normal may be from 1. With much less, a format that rounds numbers could not hold a walker.
const UNIT_SLACK: f64 = 1e-3;

/// The fields of a [`Walker`], in its order.
#[derive(Deserialize)]
#[serde(rename = "Walker")]
pub(super) struct Unchecked {
    settings: WalkerSettings,
    feet: Vec3,
    momentum: Vec3,
    velocity: Vec3,
    footing: Option<Footing>,
    crouching: bool,
    #[serde(default, deserialize_with = "none_if_cut_off")]
    crushed: Option<Shove>,
    #[serde(default, deserialize_with = "none_if_cut_off")]
    ride: Option<Ride>,
}

/// The first release had no such fields. In a format with no field names, its walkers just end here.
fn none_if_cut_off<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    let is_binary = !deserializer.is_human_readable();
    match Option::deserialize(deserializer) {
        Err(_) if is_binary => Ok(None),
        read => read,
    }
}

impl TryFrom<Unchecked> for Walker {
    type Error = Refusal;

    fn try_from(unchecked: Unchecked) -> Result<Self> {
        let Unchecked { settings, feet, momentum, velocity, footing, crouching, crushed, ride } = unchecked;
        let is_moving = velocity != Vec3::ZERO;
        Self { settings, momentum, velocity, footing, crouching, crushed, ride, is_moving, ..Self::at(feet) }.checked()
    }
}

impl Walker {
    /// The feet may be anywhere, since [`Walker::at`] takes any point.
    pub(super) fn checked(mut self) -> Result<Self> {
        let Self { momentum, velocity, footing, crushed, .. } = self;
        self.settings = self.settings.checked()?;
        if let Some(ride) = &mut self.ride {
            ride.pose = ride.pose.checked()?;
            in_range("the speed of a walker's carrier", ride.velocity.length(), 0.0, MOST_MOMENTUM)?;
        }
        for axis in 0..3 {
            in_range("a walker's momentum", momentum[axis].abs(), 0.0, MOST_MOMENTUM)?;
            in_range("a walker's velocity", velocity[axis].abs(), 0.0, FASTEST_REPORTED)?;
        }
        if let Some(Footing { height, normal, .. }) = footing {
            in_range("the height of a walker's footing", height.abs(), 0.0, FURTHEST_GROUND)?;
            let (_, least_height) = sin_cos(STEEPEST + 1.0);
            require!(is_unit(normal) && normal.y >= least_height, Invalid, "a walker's footing has no walkable normal");
        }
        require!(crushed.is_none_or(|shove| is_unit(shove.toward)), Invalid, "a walker is crushed in no direction");
        Ok(self)
    }
}

fn is_unit(vector: Vec3) -> bool {
    (vector.length() - 1.0).abs() <= UNIT_SLACK
}
