//! What a world holds, indexed by id and by place.
//!
//! A [`Store`] is read through [`View`], and changed only by a [`Delta`]. A [`Draft`] is a store under the changes that
//! a command has made so far. Every collection in a store is persistent, so a copy costs O(1).

mod chunk;
mod delta;
mod draft;
mod loading;
mod openings;
mod overlay;
mod plot;
mod scenery;
mod slot_range;
mod trace;
mod view;

use std::sync::Arc;

pub(crate) use chunk::{Record, SIDE as CHUNK_SIDE};
pub(crate) use delta::Delta;
pub(crate) use draft::{Draft, Savepoint};
pub(crate) use loading::Loading;
pub(crate) use openings::IndexedOpening;
pub(crate) use plot::{Plot, Records};
pub(crate) use view::{Pieces, View};

use crate::grid::Grid;
use crate::settings::Settings;
use scenery::SceneryIndex;

#[derive(Clone)]
pub(crate) struct Store {
    pub settings: Arc<Settings>,
    pub next_id: u64,
    /// The world's own grid, with all that is built on it.
    pub plot: Plot,
    pub scenery: SceneryIndex,
}

impl Store {
    /// An empty store, for settings that have been checked.
    pub fn new(settings: Settings) -> Self {
        let plot = Plot::new(Grid::new(settings.cell, settings.thickness));
        Self { settings: Arc::new(settings), next_id: 1, plot, scenery: SceneryIndex::default() }
    }
}
