//! The fields that say where a piece stands, and the op that builds one.

use super::Runner;
use super::fields::Fields;
use super::ops::Position;
use crate::refusal::require;
use crate::{Command, Figure, Kind, Piece, Refusal, Result, Vec3};

/// A setting of a piece or a figure, and the method that takes it.
type Setting<T> = (&'static str, fn(T, f64) -> T);

/// Applies each of these fields that is given.
fn with_each<T>(fields: &mut Fields, thing: T, settings: &[Setting<T>]) -> Result<T> {
    settings.iter().try_fold(thing, |thing, &(name, set)| {
        Ok(match fields.optional(name)? {
            Some(number) => set(thing, number),
            None => thing,
        })
    })
}

impl Runner {
    /// A new piece from the fields that give its site, with its figure if it has one.
    pub(super) fn bare_piece(&self, fields: &mut Fields) -> Result<(Piece, Option<Figure>)> {
        let piece = match fields.take("kind")? {
            Kind::Wall => Piece::wall(fields.take("cell")?, fields.take("side")?),
            Kind::Floor => Piece::floor(fields.take("cell")?),
            Kind::Ramp => Piece::ramp(fields.take("cell")?, fields.take("side")?),
            Kind::Roof => Piece::roof(fields.take("cell")?),
            Kind::FreeWall => {
                let wall =
                    Piece::free_wall(fields.take::<Vec3>("from")?, fields.take::<Vec3>("to")?, fields.take("height")?);
                let settings: [Setting<Piece>; 3] = [
                    ("thickness", Piece::with_thickness),
                    ("bulge", Piece::with_bulge),
                    ("end_height", Piece::with_end_height),
                ];
                with_each(fields, wall, &settings)?
            }
            Kind::Stairs => {
                let stairs =
                    Piece::stairs(fields.take::<Vec3>("from")?, fields.take::<Vec3>("to")?, fields.take("width")?);
                with_each(fields, stairs, &[("riser", Piece::with_riser)])?
            }
            Kind::Prop => self.prop_piece(fields)?,
            kind @ (Kind::Slab | Kind::FreeRoof) => {
                return self.figure(kind, fields).map(|(piece, figure)| (piece, Some(figure)));
            }
        };
        Ok((piece, None))
    }

    /// A slab or a free roof: by its points, or over the room at a point, in that room's plot.
    fn figure(&self, kind: Kind, fields: &mut Fields) -> Result<(Piece, Figure)> {
        let no_room = || Refusal::NotFound("there is no room at that point".into());
        let room = fields.has("room").then(|| self.room_in(fields, "room")?.ok_or_else(no_room)).transpose()?;
        let mut figure = match (kind, &room) {
            (Kind::Slab, Some(room)) => room.floor(),
            (Kind::Slab, None) => Figure::slab(fields.take::<Vec<Vec3>>("points")?),
            (_, Some(room)) => self.world.roof_over(room, fields.take("pitch")?),
            (_, None) => Figure::roof(fields.take::<Vec<Vec3>>("outline")?, fields.take("pitch")?),
        };
        if kind == Kind::Slab {
            figure = fields.or::<Vec<Vec<Vec3>>>("holes", Vec::new())?.into_iter().fold(figure, Figure::with_hole);
        } else {
            figure =
                figure.with_eaves(fields.or("eaves", 0.0)?).with_gables(fields.or::<Vec<u32>>("gables", Vec::new())?);
        }
        let figure = with_each(fields, figure, &[("thickness", Figure::with_thickness)])?;
        Ok((figure.piece().with_plot(room.and_then(|room| room.plot)), figure))
    }

    /// As [`bare_piece`](Self::bare_piece), in its plot and with its footing.
    pub(super) fn piece_at_site(&self, fields: &mut Fields) -> Result<(Piece, Option<Figure>)> {
        let is_over_a_room = fields.has("room");
        let (piece, figure) = self.bare_piece(fields)?;
        let plot = self.plot(fields)?.or(piece.plot());
        require!(!is_over_a_room || plot == piece.plot(), Invalid, "the room is not in that plot");
        Ok((piece.with_plot(plot).with_footing(fields.or("footing", 0.0)?), figure))
    }

    pub(super) fn place(&mut self, fields: &mut Fields, position: Position) -> Result<Command> {
        let (mut piece, figure) = self.piece_at_site(fields)?;
        if let Some(name) = fields.optional::<String>("material")? {
            piece.material = self.material(&name)?;
        }
        fields.set("owner", &mut piece.owner)?;
        fields.set("data", &mut piece.data)?;
        fields.set("style", &mut piece.style)?;
        fields.set("facing", &mut piece.facing)?;
        let well = if piece.site.kind() == Kind::Stairs { fields.optional("well")? } else { None };
        if let Some(&site) = piece.site.prop() {
            self.intents.sites.insert(position.next_id, site);
        }
        self.label(fields, "piece", position)?;
        Ok(match (figure, well) {
            (Some(figure), _) => Command::PlaceFigure { piece, figure },
            (None, Some(headroom)) => Command::PlaceWithWell { piece, headroom },
            (None, None) => Command::Place(piece),
        })
    }
}
