//! One connection.

use std::collections::VecDeque;
use std::sync::Arc;

use super::avatar::Avatar;
use super::interest::Interest;
use super::record::SessionKey;
use crate::wire::{Item, Sighting, ToServer};

/// Names a connection to one server. It is also the number of its walker's [body](daiku::Target::Body).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GuestId(pub u32);

#[derive(Default)]
pub(super) struct Guest {
    pub session: SessionKey,
    pub name: Arc<str>,
    pub inbox: VecDeque<ToServer>,
    pub outbox: Vec<Item>,
    /// How many requests it may make just now.
    pub allowance: f64,
    pub last_ticket: u64,
    pub interest: Interest,
    pub is_congested: bool,
    /// What it is told once all of its area has been sent.
    pub once_served: Vec<Item>,
    pub avatar: Option<Avatar>,
    /// The other walkers, as it was last told of them, by rising id.
    pub seen: Vec<(GuestId, Sighting)>,
}

impl Guest {
    pub fn player(&self) -> u64 {
        self.session.0
    }
}
