//! How openings are found from what they cut.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::grid::{Grid, Slot};
use crate::id::{OpeningId, PieceId};
use crate::opening::{Anchor, PlacedOpening};

/// What an opening is listed under: each slot of its plane that it reaches, or each piece that it belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Host {
    Slot(Slot),
    Piece(PieceId),
}

/// The openings under one host, oldest first.
pub(super) type Hosted = SmallVec<[OpeningId; 2]>;

/// The openings in one piece, oldest first.
pub(crate) type OpeningIds = SmallVec<[OpeningId; 8]>;

/// An opening with its hosts, which are worked out only when it is cut, moved or reshaped.
#[derive(Clone, Debug)]
pub(crate) struct IndexedOpening {
    pub opening: PlacedOpening,
    hosts: Hosts,
}

#[derive(Clone, Debug)]
enum Hosts {
    One(Host),
    Many(Arc<[Host]>),
}

impl IndexedOpening {
    /// For an opening that has been checked.
    pub fn new(opening: PlacedOpening, grid: &Grid) -> Self {
        let hosts = match (opening.anchor, &opening.slots(grid)[..]) {
            (Anchor::Piece(id), _) => Hosts::One(Host::Piece(id)),
            (Anchor::Chain, _) => Hosts::Many(opening.own_pieces().map(Host::Piece).collect()),
            (_, &[slot]) => Hosts::One(Host::Slot(slot)),
            (_, slots) => Hosts::Many(slots.iter().copied().map(Host::Slot).collect()),
        };
        Self { opening, hosts }
    }

    /// What this becomes. It keeps its hosts if it stays where it is.
    pub fn changed_to(&self, opening: PlacedOpening, grid: &Grid) -> Self {
        if opening.is_placed_as(&self.opening) {
            Self { opening, hosts: self.hosts.clone() }
        } else {
            Self::new(opening, grid)
        }
    }

    pub fn hosts(&self) -> &[Host] {
        match &self.hosts {
            Hosts::One(host) => std::slice::from_ref(host),
            Hosts::Many(hosts) => hosts,
        }
    }
}
