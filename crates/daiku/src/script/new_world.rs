//! The op that starts again, in an empty world with new settings.

use super::fields::Fields;
use super::history::Histories;
use super::values::Permission;
use super::{Answer, HISTORY, Runner};
use crate::{Result, Settings, World};

impl Runner {
    pub(super) fn new_world(&mut self, fields: &mut Fields) -> Result<Answer> {
        let mut settings = Settings::default();
        fields.set("cell", &mut settings.cell)?;
        fields.set("thickness", &mut settings.thickness)?;
        fields.set("support", &mut settings.support)?;
        fields.set("materials", &mut settings.materials)?;
        fields.set("opening_health", &mut settings.opening_health)?;
        if let Some(ground) = fields.nullable_json("ground") {
            settings.ground = if ground.is_null() { None } else { Some(ground.read("ground")?) };
        }
        let rules = &mut settings.rules;
        rules.allow_overhang = fields.or("overhang", Permission::Allow)? == Permission::Allow;
        rules.allow_overlap = fields.or("overlap", Permission::Allow)? == Permission::Allow;
        rules.max_openings = fields.optional("max_openings")?;
        fields.set("confine", &mut rules.confine)?;
        fields.set("replace_oldest", &mut rules.replace_oldest)?;
        fields.set("unique_free_walls", &mut rules.unique_free_walls)?;
        fields.set("separate_plots", &mut rules.separate_plots)?;
        let history_steps = fields.optional::<u32>("history")?.map_or(HISTORY, |steps| steps as usize);
        let mut world = World::new(settings)?;
        world.set_budget(fields.optional("budget")?);
        let (histories, connection) = (Histories::with_limit(history_steps), self.connection.left());
        *self = Self { histories, connection, writes: self.writes, ..Self::new(world) };
        Ok(Vec::new())
    }
}
