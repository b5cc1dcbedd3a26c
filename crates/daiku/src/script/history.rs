//! The ops that take a world back, and forward again.

use super::fields::Fields;
use super::{Answer, Runner, building};
use crate::{Changes, History, Result, World};

impl Runner {
    pub(super) fn undo(&mut self, fields: &mut Fields) -> Result<Answer> {
        self.retrace(fields, History::undo, History::discard_undo)
    }

    pub(super) fn redo(&mut self, fields: &mut Fields) -> Result<Answer> {
        self.retrace(fields, History::redo, History::discard_redo)
    }

    fn retrace(
        &mut self,
        fields: &mut Fields,
        apply: fn(&mut History, &mut World) -> Result<Changes>,
        discard: fn(&mut History),
    ) -> Result<Answer> {
        let player = fields.or("player", 0)?;
        let history = self.histories.entry(player).or_insert_with(|| self.new_history.clone());
        if fields.or("discard", false)? {
            discard(history);
            return Ok(Vec::new());
        }
        let changes = apply(history, &mut self.world)?;
        Ok(building::summary(&changes))
    }
}
