//! What each command does to a draft.

use super::draft::Draft;
use super::{Command, Door, PieceRef};
use crate::id::{OpeningId, PieceId, SceneryId};
use crate::limits;
use crate::opening::{Fill, PlacedOpening};
use crate::piece::Piece;
use crate::refusal::{Refusal, Result, at_most, in_range, require};
use crate::scenery::Scenery;

impl Draft<'_> {
    pub fn run(&mut self, command: &Command, depth: usize) -> Result<()> {
        let settings = &self.world.settings;
        match *command {
            Command::Place(piece) => self.place(piece),
            Command::Remove(piece) => self.find(piece).map(|(id, _)| self.remove(id)),
            Command::Edit { piece, edit } => {
                let id = self.alter(piece, |p| Ok(Piece { edit, door_open: p.door_open && p.edit == edit, ..p }))?;
                self.check_cuts(id)
            }
            Command::Damage { piece, amount } => {
                in_range("amount", amount, 0.0, f64::MAX)?;
                let (id, found) = self.find(piece)?;
                if found.damage + amount >= settings.full_health(found.material)? {
                    self.remove(id);
                } else {
                    self.alter_piece(id, Piece { damage: found.damage + amount, ..found });
                }
                Ok(())
            }
            Command::Repair { piece, amount } => {
                in_range("amount", amount, 0.0, f64::MAX)?;
                self.alter(piece, |p| Ok(Piece { damage: (p.damage - amount).max(0.0), ..p })).map(drop)
            }
            Command::SetMaterial { piece, material } => {
                let change = |p: Piece| {
                    let (old, new) = (settings.full_health(p.material)?, settings.full_health(material)?);
                    Ok(Piece { material, damage: (p.damage * (new / old)).min(new.next_down()), ..p })
                };
                self.alter(piece, change).map(drop)
            }
            Command::Tag { piece, data, style } => self
                .alter(piece, |p| Ok(Piece { data: data.unwrap_or(p.data), style: style.unwrap_or(p.style), ..p }))
                .map(drop),
            Command::Cut { piece, ref opening } => self.cut(piece, opening),
            Command::MoveOpening { opening, at } => self.move_opening(opening, at),
            Command::ReshapeOpening { opening, ref shape, rotate } => self.reshape_opening(opening, shape, rotate),
            Command::RemoveOpening(opening) => self.alter_opening(opening, |_| None),
            Command::DamageOpening { opening, amount } => {
                in_range("amount", amount, 0.0, f64::MAX)?;
                let damaged = |o: PlacedOpening| PlacedOpening { damage: o.damage + amount, ..o };
                self.alter_opening(opening, |o| Some(damaged(o)).filter(|o| o.damage < settings.opening_health))
            }
            Command::RepairOpening { opening, amount } => {
                in_range("amount", amount, 0.0, f64::MAX)?;
                self.alter_opening(opening, |o| Some(PlacedOpening { damage: (o.damage - amount).max(0.0), ..o }))
            }
            Command::TagOpening { opening, data, style } => self.alter_opening(opening, |o| {
                Some(PlacedOpening { data: data.unwrap_or(o.data), style: style.unwrap_or(o.style), ..o })
            }),
            Command::SetFill { opening, fill } => self.alter_opening(opening, |o| {
                Some(PlacedOpening { fill, door_open: o.door_open && o.fill == fill, ..o })
            }),
            Command::SwingDoor { door, open } => self.swing(door, open),
            Command::AddScenery(ref scenery) => {
                let id = SceneryId(self.new_id());
                self.set_scenery(id, Some(checked(scenery.clone())?));
                Ok(())
            }
            Command::MoveScenery { scenery, pose } => {
                self.alter_scenery(scenery, |s| checked(s.with_pose(pose)).map(Some))
            }
            Command::RemoveScenery(scenery) => self.alter_scenery(scenery, |_| Ok(None)),
            Command::Paste(ref paste) => self.paste(paste),
            Command::Group(ref commands) => {
                at_most("levels of groups", depth + 1, limits::GROUP_DEPTH)?;
                commands.iter().try_for_each(|command| self.run(command, depth + 1))
            }
            Command::Restore(ref patch) => self.restore(patch),
        }
    }

    #[inline]
    fn place(&mut self, piece: Piece) -> Result<()> {
        let id = PieceId(self.new_id());
        self.admit(id, piece)?;
        if self.world.settings.support && !self.is_held(id, &piece.site) {
            return Err(Refusal::Unsupported);
        }
        self.check_cuts(id)
    }

    /// Adds a piece if it is well formed and its slot is free.
    #[inline]
    pub fn admit(&mut self, id: PieceId, piece: Piece) -> Result<()> {
        let piece = piece.checked(&self.world.settings, self.grid)?;
        at_most("pieces", self.piece_count + 1, limits::PIECES)?;
        if let Some((by, _)) = piece.site.slot().and_then(|slot| self.piece_in(slot)) {
            return Err(Refusal::Occupied { by });
        }
        self.add_piece(id, piece);
        Ok(())
    }

    fn alter(&mut self, piece: PieceRef, change: impl FnOnce(Piece) -> Result<Piece>) -> Result<PieceId> {
        let (id, found) = self.find(piece)?;
        self.alter_piece(id, change(found)?.checked(&self.world.settings, self.grid)?);
        Ok(id)
    }

    fn alter_opening(
        &mut self,
        id: OpeningId,
        change: impl FnOnce(PlacedOpening) -> Option<PlacedOpening>,
    ) -> Result<()> {
        self.set_opening(id, change(self.find_opening(id)?));
        Ok(())
    }

    fn alter_scenery(&mut self, id: SceneryId, change: impl FnOnce(Scenery) -> Result<Option<Scenery>>) -> Result<()> {
        let before = self.scenery(id).cloned().ok_or_else(|| Refusal::missing("scenery", id))?;
        let resting = self.resting_on(&before);
        self.set_scenery(id, change(before)?);
        self.collapse(None, &resting, false);
        Ok(())
    }

    fn swing(&mut self, door: Door, door_open: bool) -> Result<()> {
        match door {
            Door::Opening(id) => {
                require!(self.find_opening(id)?.fill == Fill::Door, Invalid, "opening {id} has no door");
                self.alter_opening(id, |o| Some(PlacedOpening { door_open, ..o }))
            }
            Door::Piece(id) => {
                require!(self.find(id.into())?.1.has_door(), Invalid, "piece {id} has no door from a tile edit");
                self.alter(id.into(), |p| Ok(Piece { door_open, ..p })).map(drop)
            }
        }
    }
}

pub(super) fn checked(scenery: Scenery) -> Result<Scenery> {
    let pose = scenery.pose.checked()?;
    Ok(scenery.with_pose(pose))
}
