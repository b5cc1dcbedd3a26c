//! The one way to change a store.

use std::sync::Arc;

use smallvec::SmallVec;

use super::openings::{Host, Hosted, IndexedOpening};
use super::{Record, Store};
use crate::geometry::body::Body;
use crate::grid::{Cell, Slot};
use crate::id::{OpeningId, PieceId, SceneryId};
use crate::scenery::Scenery;

/// Values to put in a store. All of them are finished, bodies too, so that putting them in cannot fail halfway.
///
/// It is exact both ways: [`Store::exchange`] leaves it holding what it replaced, and so a second exchange undoes the
/// first.
#[derive(Default)]
pub(crate) struct Delta {
    /// Pieces to take out.
    pub leaving: SmallVec<[PieceId; 2]>,
    /// Pieces to put in. One that is altered both leaves and arrives.
    pub arriving: SmallVec<[Record; 1]>,
    /// Pieces on the grid that get only another body.
    pub bodies: SmallVec<[(Slot, Arc<Body>); 8]>,
    pub(super) masks: SmallVec<[(Cell, u32); 8]>,
    pub(super) openings: Vec<(OpeningId, Option<IndexedOpening>)>,
    pub(super) hosted: Vec<(Host, Hosted)>,
    pub(super) scenery: Vec<(SceneryId, Option<Scenery>)>,
    pub(super) next_id: u64,
}

impl Store {
    /// Swaps a delta's values with its own.
    #[inline]
    pub fn exchange(&mut self, delta: &mut Delta) {
        let plot = &mut self.plot;
        for (slot, body) in &mut delta.bodies {
            plot.swap_body(*slot, body);
        }
        let left = delta.leaving.drain(..).filter_map(|id| plot.take(id)).collect();
        for (vertex, mask) in &mut delta.masks {
            *mask = plot.replace_mask(*vertex, *mask);
        }
        for record in std::mem::replace(&mut delta.arriving, left) {
            delta.leaving.push(record.id);
            plot.put(record);
        }
        for (id, opening) in &mut delta.openings {
            *opening = plot.openings.replace(id.0, opening.take());
        }
        for (host, ids) in &mut delta.hosted {
            *ids = plot.replace_hosted(*host, std::mem::take(ids));
        }
        for (id, scenery) in &mut delta.scenery {
            *scenery = self.scenery.replace(*id, scenery.take());
        }
        std::mem::swap(&mut self.next_id, &mut delta.next_id);
    }
}
