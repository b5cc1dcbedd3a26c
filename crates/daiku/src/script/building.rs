//! The ops that change the world. Each builds one command.

use serde_json::{Value, json};

use super::fields::Fields;
use super::ops::Position;
use super::spelling::unknown;
use super::{Answer, Runner};
use crate::refusal::require;
use crate::{
    Changes, Command, Door, Edit, MaterialId, Opening, OpeningId, Paste, PieceId, PieceRef, PlotId, Refusal, Result,
    SceneryId, Vec3, World,
};

impl Runner {
    pub(super) fn piece(&self, fields: &mut Fields) -> Result<PieceRef> {
        Ok(PieceId(self.labels.take(fields, "piece")?).into())
    }

    pub(super) fn opening(&self, fields: &mut Fields) -> Result<OpeningId> {
        self.labels.take(fields, "opening").map(OpeningId)
    }

    pub(super) fn material(&self, name: &str) -> Result<MaterialId> {
        let settings = self.world.settings();
        let names = settings.materials.iter().map(|material| material.name.as_str());
        settings.material(name.trim()).ok_or_else(|| Refusal::Invalid(unknown("a material", name, names)))
    }

    /// Labels the thing that a command is about to make.
    pub(super) fn label(&mut self, fields: &mut Fields, kind: &'static str, position: Position) -> Result<()> {
        self.labels.give(fields, (kind, position.next_id))
    }

    pub(super) fn remove(&mut self, fields: &mut Fields, _: Position) -> Result<Command> {
        Ok(match fields.one_of(&["piece", "opening", "scenery", "plot"])? {
            "piece" => Command::Remove(self.piece(fields)?),
            "opening" => Command::RemoveOpening(self.opening(fields)?),
            "plot" => Command::RemovePlot(PlotId(self.labels.take(fields, "plot")?)),
            _ => Command::RemoveScenery(SceneryId(self.labels.take(fields, "scenery")?)),
        })
    }

    pub(super) fn edit(&mut self, fields: &mut Fields, _: Position) -> Result<Command> {
        // A number that is no tile becomes 0, which the world refuses with the right range.
        let tiles = |numbers: Vec<i32>| numbers.into_iter().map(|n| u8::try_from(n).unwrap_or(0));
        let edit = match fields.one_of(&["tiles", "flight", "raise"])? {
            "tiles" => Edit::tiles(tiles(fields.take("tiles")?)),
            "flight" => Edit::Flight(fields.take("flight")?),
            _ => Edit::raised(tiles(fields.take("raise")?)),
        };
        Ok(Command::Edit { piece: self.piece(fields)?, edit })
    }

    pub(super) fn damage(&mut self, fields: &mut Fields, _: Position) -> Result<Command> {
        let amount = fields.take("amount")?;
        Ok(match fields.one_of(&["piece", "opening"])? {
            "piece" => Command::Damage { piece: self.piece(fields)?, amount },
            _ => Command::DamageOpening { opening: self.opening(fields)?, amount },
        })
    }

    pub(super) fn repair(&mut self, fields: &mut Fields, _: Position) -> Result<Command> {
        let amount = fields.or("amount", f64::MAX)?;
        Ok(match fields.one_of(&["piece", "opening"])? {
            "piece" => Command::Repair { piece: self.piece(fields)?, amount },
            _ => Command::RepairOpening { opening: self.opening(fields)?, amount },
        })
    }

    pub(super) fn set_material(&mut self, fields: &mut Fields, _: Position) -> Result<Command> {
        Ok(Command::SetMaterial {
            piece: self.piece(fields)?,
            material: self.material(&fields.take::<String>("material")?)?,
        })
    }

    pub(super) fn tag(&mut self, fields: &mut Fields, _: Position) -> Result<Command> {
        let data = fields.optional("data")?;
        let style = fields.optional("style")?;
        Ok(match fields.one_of(&["piece", "opening"])? {
            "piece" => Command::Tag { piece: self.piece(fields)?, data, style },
            _ => Command::TagOpening { opening: self.opening(fields)?, data, style },
        })
    }

    pub(super) fn cut(&mut self, fields: &mut Fields, position: Position) -> Result<Command> {
        let piece = self.piece(fields)?;
        let mut opening = Opening::new(fields.take("shape")?, fields.take::<Vec3>("at")?);
        opening.owner = fields.optional("owner")?;
        opening.facing = fields.optional("facing")?;
        fields.set("rotate", &mut opening.rotate)?;
        fields.set("fill", &mut opening.fill)?;
        fields.set("data", &mut opening.data)?;
        fields.set("style", &mut opening.style)?;
        fields.set("hinge", &mut opening.hinge)?;
        fields.set("across", &mut opening.across)?;
        fields.set("remove_covered", &mut opening.remove_covered)?;
        fields.set("when_broken", &mut opening.when_broken)?;
        self.label(fields, "opening", position)?;
        Ok(Command::Cut { piece, opening })
    }

    pub(super) fn relocate(&mut self, fields: &mut Fields, _: Position) -> Result<Command> {
        match fields.one_of(&["opening", "scenery", "piece", "corner", "plot"])? {
            "piece" => self.move_piece(fields),
            "corner" => self.move_corner(fields),
            "opening" => Ok(Command::MoveOpening { opening: self.opening(fields)?, at: fields.take("at")? }),
            "scenery" => self.move_scenery(fields),
            _ => self.move_plot(fields),
        }
    }

    pub(super) fn reshape(&mut self, fields: &mut Fields, _: Position) -> Result<Command> {
        Ok(Command::ReshapeOpening {
            opening: self.opening(fields)?,
            shape: fields.take("shape")?,
            rotate: fields.or("rotate", 0.0)?,
        })
    }

    pub(super) fn fill(&mut self, fields: &mut Fields, _: Position) -> Result<Command> {
        Ok(Command::SetFill { opening: self.opening(fields)?, fill: fields.take("fill")? })
    }

    pub(super) fn named_door(&self, fields: &mut Fields) -> Result<Door> {
        Ok(match fields.one_of(&["opening", "piece"])? {
            "opening" => Door::Opening(self.opening(fields)?),
            _ => Door::Piece(PieceId(self.labels.take(fields, "piece")?)),
        })
    }

    pub(super) fn door(&mut self, fields: &mut Fields, _: Position) -> Result<Command> {
        let door = self.named_door(fields)?;
        let open = fields.or("open", true)?;
        Ok(match fields.optional("from")? {
            Some(from) if open => Command::OpenDoor { door, from },
            _ => Command::SwingDoor { door, open },
        })
    }

    pub(super) fn paste(&mut self, fields: &mut Fields, _: Position) -> Result<Command> {
        let blueprint = match fields.one_of(&["blueprint", "file"])? {
            "file" => self.blueprint_file(fields)?,
            _ => {
                let number = self.labels.take(fields, "blueprint")?;
                self.blueprints.get(&number).cloned().ok_or_else(|| Refusal::missing("blueprint", number))?
            }
        };
        let mut paste = Paste::new(blueprint, fields.take("cell")?);
        let turns: i32 = fields.or("turns", 0)?;
        require!((-4..=4).contains(&turns), Invalid, "turns counts quarter turns, from -4 to 4, and cannot be {turns}");
        paste.turns = turns.rem_euclid(4) as u8;
        paste.plot = self.plot(fields)?;
        paste.owner = fields.optional("owner")?;
        fields.set("mirror", &mut paste.mirror)?;
        fields.set("skip_occupied", &mut paste.skip_occupied)?;
        Ok(Command::Paste(paste))
    }

    /// Applies or checks a command, and says what came of it.
    pub(super) fn perform(&mut self, mut command: Command, fields: &mut Fields) -> Result<Answer> {
        let is_check = fields.or("check", false)?;
        let player = fields.optional("player")?;
        fields.finish()?;
        if player.is_some() {
            self.require_own_world("naming a player")?;
        }
        let online = self.connection.player.inspect(|&player| command.stamp_owner(player));
        let report = Report::of(&command);
        let outcome = match player.zip(self.policy()) {
            Some((player, policy)) if is_check => self.world.check_for(player, &command, policy),
            None if is_check => self.world.check(&command),
            _ if online.is_some() => self.apply_online(&command),
            _ => self.apply(&command, player, true),
        };
        if outcome.is_err() && (is_check || online.is_none()) {
            self.blame(&command);
        }
        let changes = outcome?;
        let refused = self.faults.refused(&changes);
        if is_check {
            self.labels.end_line(false);
        } else if !refused.is_empty() {
            self.labels.keep_pending_that_exist(&self.world);
        }
        let mut answer = report.answer(&changes, &self.world);
        if !refused.is_empty() || matches!(command, Command::Batch(_)) {
            answer.push(("refused", refused.into()));
        }
        self.tell(changes, |_| answer)
    }
}

/// What the reply to a command tells.
enum Report {
    Nothing,
    NewPiece,
    NewStairs,
    NewOpening,
    NewOpeningOverPieces,
    NewScenery,
    NewPlot,
    PieceHealth(PieceId),
    OpeningHealth(OpeningId),
    Collapse,
    Blast,
    Summary,
}

impl Report {
    fn of(command: &Command) -> Self {
        match *command {
            Command::Place(_) | Command::PlaceFigure { .. } => Self::NewPiece,
            Command::PlaceWithWell { .. } => Self::NewStairs,
            Command::Cut { ref opening, .. } if opening.remove_covered => Self::NewOpeningOverPieces,
            Command::Cut { .. } => Self::NewOpening,
            Command::AddScenery(_) => Self::NewScenery,
            Command::AddPlot(_) => Self::NewPlot,
            Command::Damage { piece: PieceRef::Id(id), .. } | Command::Repair { piece: PieceRef::Id(id), .. } => {
                Self::PieceHealth(id)
            }
            Command::DamageOpening { opening, .. } | Command::RepairOpening { opening, .. } => {
                Self::OpeningHealth(opening)
            }
            Command::Remove(_)
            | Command::RemoveOpening(_)
            | Command::RemoveScenery(_)
            | Command::MoveScenery { .. }
            | Command::RemovePlot(_)
            | Command::MovePlot { .. }
            | Command::MovePiece { .. }
            | Command::SetFigure { .. }
            | Command::SetMaterial { .. }
            | Command::MoveCorner { .. }
            | Command::SetHeights { .. } => Self::Collapse,
            Command::Paste(_) | Command::Group(_) | Command::Batch(_) => Self::Summary,
            Command::Blast(_) => Self::Blast,
            _ => Self::Nothing,
        }
    }

    /// After a check the world is unchanged, so it is asked only about what the changes do not name.
    fn answer(self, changes: &Changes, world: &World) -> Answer {
        let settings = world.settings();
        match self {
            Self::Nothing => Vec::new(),
            Self::NewPiece => vec![("piece", json!(changes.placed().next()))],
            Self::NewOpening => vec![("opening", json!(changes.cut().next()))],
            Self::NewStairs => {
                let openings = ("openings", changes.cut().map(|id| id.0).collect());
                vec![("piece", json!(changes.placed().next())), openings, removed(changes), collapsed(changes)]
            }
            Self::NewOpeningOverPieces => {
                vec![("opening", json!(changes.cut().next())), removed(changes), collapsed(changes)]
            }
            Self::NewScenery => vec![("scenery", json!(changes.scenery().first().map(|change| change.id)))],
            Self::NewPlot => vec![("plot", json!(changes.plots().first().map(|change| change.id)))],
            Self::PieceHealth(id) => {
                let piece = match changes.pieces().iter().find(|change| change.id == id) {
                    Some(change) => change.after.as_ref(),
                    None => world.piece(id),
                };
                let health = piece.map_or(0.0, |p| settings.materials[usize::from(p.material.0)].health - p.damage);
                vec![("health", json!(health)), collapsed(changes)]
            }
            Self::OpeningHealth(id) => {
                let opening = match changes.openings().first() {
                    // One that broke and stayed open has lost its fill.
                    Some(change) => change
                        .after
                        .as_ref()
                        .filter(|new| change.before.as_ref().is_some_and(|old| old.fill == new.fill)),
                    None => world.opening(id),
                };
                let health = opening.map_or(0.0, |opening| settings.opening_health - opening.damage);
                vec![("health", json!(health)), collapsed(changes)]
            }
            Self::Collapse => vec![collapsed(changes)],
            Self::Blast => vec![removed(changes), collapsed(changes)],
            Self::Summary => summary(changes),
        }
    }
}

fn collapsed(changes: &Changes) -> (&'static str, Value) {
    ("collapsed", changes.collapsed().iter().map(|fallen| fallen.piece.0).collect())
}

fn removed(changes: &Changes) -> (&'static str, Value) {
    ("removed", changes.removed().map(|id| id.0).collect())
}

pub(super) fn placed_and_removed(changes: &Changes) -> Answer {
    vec![("placed", changes.placed().map(|id| id.0).collect()), removed(changes)]
}

/// The pieces that were placed, removed and collapsed, in that order.
pub(super) fn summary(changes: &Changes) -> Answer {
    let mut answer = placed_and_removed(changes);
    answer.push(collapsed(changes));
    answer
}
