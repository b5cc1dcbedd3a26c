//! Fills a new store from a save, which is quicker thing by thing than through a draft.

use std::sync::Arc;

use super::{IndexedOpening, Record, Store, View};
use crate::geometry::body::Body;
use crate::id::{OpeningId, PieceId, SceneryId};
use crate::piece::Piece;
use crate::refusal::{Refusal, Result};
use crate::scenery::Scenery;

/// A store that is not whole yet, and that nothing else can see. All that it is given has been checked.
pub(crate) struct Loading(Store);

impl Loading {
    pub fn new(empty: Store, next_id: u64) -> Self {
        Self(Store { next_id, ..empty })
    }

    pub fn view(&self) -> &Store {
        &self.0
    }

    pub fn add_piece(&mut self, record: Record) -> Result<()> {
        if let Some(slot) = record.piece.site.slot() {
            if let Some((by, _)) = self.0.piece_in(slot) {
                return Err(Refusal::Occupied { by });
            }
            self.0.plot.add_to_masks(slot);
        }
        self.0.plot.put(record);
        Ok(())
    }

    /// Openings must come by rising id.
    pub fn add_opening(&mut self, id: OpeningId, indexed: IndexedOpening) {
        for &host in indexed.hosts() {
            let mut ids = self.0.plot.replace_hosted(host, Default::default());
            ids.push(id);
            self.0.plot.replace_hosted(host, ids);
        }
        self.0.plot.openings.insert(id.0, indexed);
    }

    pub fn add_scenery(&mut self, id: SceneryId, scenery: Scenery) {
        self.0.scenery.replace(id, Some(scenery));
    }

    pub fn set_body(&mut self, id: PieceId, piece: &Piece, mut body: Arc<Body>) {
        if let Some(slot) = piece.site.slot() {
            self.0.plot.swap_body(slot, &mut body);
        } else if let Some(record) = self.0.plot.take(id) {
            self.0.plot.put(Record { body, ..record });
        }
    }

    pub fn finish(self) -> Store {
        self.0
    }
}
