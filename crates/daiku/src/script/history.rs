//! The ops that take a world back, and forward again.

use std::sync::Arc;

use super::fields::Fields;
use super::labels::Living;
use super::{Answer, Rulebook, Runner, building};
use crate::persistent::IdMap;
use crate::{Changes, Checkpoint, History, Refusal, Result, World};

/// Each player's history. A clone takes the same time however many there are.
#[derive(Clone)]
pub(super) struct Histories {
    by_player: IdMap<History>,
    /// The steps that each keeps.
    limit: usize,
}

impl Histories {
    pub fn with_limit(limit: usize) -> Self {
        Self { by_player: IdMap::default(), limit }
    }

    pub fn clear(&mut self) {
        *self = Self::with_limit(self.limit);
    }

    pub fn record(&mut self, player: u64, changes: &Changes) {
        if self.limit > 0 {
            self.of(player).record(changes);
        }
    }

    pub fn get(&self, player: u64) -> Option<&History> {
        self.by_player.get(player)
    }

    fn of(&mut self, player: u64) -> &mut History {
        self.by_player.entry(player, || History::with_limit(self.limit))
    }
}

/// All that a rollback brings back.
#[derive(Clone)]
pub(super) struct Moment {
    world: Checkpoint,
    histories: Histories,
    labels: Living,
    policy: Arc<Rulebook>,
}

impl Runner {
    pub(super) fn checkpoint(&mut self, fields: &mut Fields) -> Result<Answer> {
        let number = self.checkpoints.len() as u64 + 1;
        self.labels.give(fields, ("checkpoint", number))?;
        let moment = Moment {
            world: self.world.checkpoint(),
            histories: self.histories.clone(),
            labels: self.labels.living(),
            policy: self.policy.clone(),
        };
        self.checkpoints.insert(number, moment);
        Ok(vec![("checkpoint", number.into())])
    }

    pub(super) fn rollback(&mut self, fields: &mut Fields) -> Result<Answer> {
        self.require_own_world("a rollback")?;
        let number = self.labels.take(fields, "checkpoint")?;
        let moment = self.checkpoints.get(&number).ok_or_else(|| Refusal::missing("checkpoint", number))?;
        self.histories = moment.histories.clone();
        self.policy = moment.policy.clone();
        self.labels.set_living(moment.labels.clone());
        let changes = self.world.rollback(&moment.world);
        self.tell(changes, building::placed_and_removed)
    }

    pub(super) fn undo(&mut self, fields: &mut Fields) -> Result<Answer> {
        if self.connection.player.is_some() {
            return self.retrace_online(fields, false);
        }
        self.retrace(fields, History::undo_for, History::discard_undo)
    }

    pub(super) fn redo(&mut self, fields: &mut Fields) -> Result<Answer> {
        if self.connection.player.is_some() {
            return self.retrace_online(fields, true);
        }
        self.retrace(fields, History::redo_for, History::discard_redo)
    }

    fn retrace(
        &mut self,
        fields: &mut Fields,
        apply: fn(&mut History, &mut World, u64, &mut Rulebook) -> Result<Changes>,
        discard: fn(&mut History),
    ) -> Result<Answer> {
        let named = fields.optional("player")?;
        let player = named.unwrap_or(0);
        let history = self.histories.of(player);
        if fields.or("discard", false)? {
            discard(history);
            return Ok(Vec::new());
        }
        let policy = if named.is_some() { Arc::make_mut(&mut self.policy) } else { &mut Rulebook::default() };
        let changes = apply(history, &mut self.world, player, policy)?;
        self.tell(changes, building::summary)
    }
}
