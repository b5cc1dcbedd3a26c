//! The ops that start, retrace, copy and store a world.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::fields::Fields;
use super::values::{FromJson, Permission};
use super::{Answer, Runner, building};
use crate::refusal::require;
use crate::{Changes, ExportOptions, History, Material, OpeningId, PieceId, Result, SceneryId, Settings, World};

impl FromJson for Material {
    fn from_json(value: &Value) -> Result<Self> {
        let mut fields = Fields::from_json(value)?;
        fields.allow("a material", &["name", "health"])?;
        Ok(Self::new(fields.take::<String>("name")?, fields.take("health")?))
    }
}

impl Runner {
    pub(super) fn new_world(&mut self, fields: &mut Fields) -> Result<Answer> {
        let mut settings = Settings::default();
        fields.set("cell", &mut settings.cell)?;
        fields.set("thickness", &mut settings.thickness)?;
        fields.set("support", &mut settings.support)?;
        fields.set("materials", &mut settings.materials)?;
        fields.set("opening_health", &mut settings.opening_health)?;
        if let Some(ground) = fields.raw("ground") {
            settings.ground =
                (!ground.is_null()).then(|| f64::from_json(&ground).map_err(|r| r.within("ground"))).transpose()?;
        }
        let rules = &mut settings.rules;
        rules.allow_overhang = fields.or("overhang", Permission::Allow)? == Permission::Allow;
        rules.allow_overlap = fields.or("overlap", Permission::Allow)? == Permission::Allow;
        rules.max_openings = fields.optional("max_openings")?;
        fields.set("confine", &mut rules.confine)?;
        fields.set("replace_oldest", &mut rules.replace_oldest)?;
        let new_history =
            History::with_limit(fields.optional::<u32>("history")?.map_or(super::HISTORY, |steps| steps as usize));
        *self = Self { world: World::new(settings)?, new_history, writes: self.writes, ..Self::default() };
        Ok(Vec::new())
    }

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
        let history = self.histories.entry(fields.or("player", 0)?).or_insert_with(|| self.new_history.clone());
        if fields.or("discard", false)? {
            discard(history);
            return Ok(Vec::new());
        }
        apply(history, &mut self.world).map(|changes| building::summary(&changes))
    }

    pub(super) fn path(&self, fields: &mut Fields) -> Result<PathBuf> {
        let file: String = fields.take("file")?;
        require!(!file.is_empty(), Invalid, "file must not be empty");
        Ok(file.into())
    }

    /// Writes the op's file, unless the script is only being opened.
    fn write(&self, fields: &mut Fields, write: impl FnOnce(PathBuf) -> Result<()>) -> Result<Answer> {
        let path = self.path(fields)?;
        if self.writes { write(path).map(|()| Vec::new()) } else { Ok(Vec::new()) }
    }

    pub(super) fn copy(&mut self, fields: &mut Fields) -> Result<Answer> {
        let (blueprint, number) =
            (self.world.copy(fields.take("from")?, fields.take("to")?)?, self.blueprints.len() as u64 + 1);
        self.labels.give(fields, ("blueprint", number))?;
        if fields.has("file") {
            self.write(fields, |path| blueprint.save(path))?;
        }
        let answer = vec![
            ("blueprint", json!(number)),
            ("pieces", json!(blueprint.piece_count())),
            ("openings", json!(blueprint.opening_count())),
        ];
        self.blueprints.insert(number, blueprint);
        Ok(answer)
    }

    pub(super) fn save(&mut self, fields: &mut Fields) -> Result<Answer> {
        self.write(fields, |path| self.world.save(path))
    }

    pub(super) fn load(&mut self, fields: &mut Fields) -> Result<Answer> {
        let (old, new) = (&self.world, World::load(self.path(fields)?)?);
        // A label must not come to mean another thing, which has the same number in another world.
        self.labels.retain(|(kind, number)| match kind {
            "piece" => old.piece(PieceId(number)).zip(new.piece(PieceId(number))).is_none_or(|(a, b)| a.site == b.site),
            "opening" => old
                .opening(OpeningId(number))
                .zip(new.opening(OpeningId(number)))
                .is_none_or(|(a, b)| a.anchor == b.anchor),
            "scenery" => {
                old.scenery(SceneryId(number)).zip(new.scenery(SceneryId(number))).is_none_or(|(a, b)| a.mesh == b.mesh)
            }
            _ => true,
        });
        self.world = new;
        self.histories.clear();
        Ok(Vec::new())
    }

    pub(super) fn export(&mut self, fields: &mut Fields) -> Result<Answer> {
        let options = ExportOptions::default().with_colliders(fields.or("colliders", false)?);
        self.write(fields, |path| self.world.export(path, options))
    }
}
