//! The ops for houses: moving pieces and corners, paint, rooms and previews.

use serde_json::{Value, json};

use super::fields::Fields;
use super::inspection::collider;
use super::ops::Position;
use super::values::{NANOMETRES, point, tidy};
use super::{Answer, Runner};
use crate::refusal::require;
use crate::{Command, PlotId, Pose, Refusal, Result, Room, Vec3};

/// How far from a piece a corner may be, in metres, for that piece's plot to be meant.
const AT_CORNER: f64 = 0.01;

impl Runner {
    pub(super) fn move_piece(&mut self, fields: &mut Fields) -> Result<Command> {
        let piece = self.piece(fields)?;
        let prop = if let crate::PieceRef::Id(id) = piece { self.moved_prop(id, fields)? } else { None };
        let is_over_a_room = fields.has("room");
        let (moved, figure) = if let Some(site) = prop { (site.into(), None) } else { self.bare_piece(fields)? };
        // A site that `inspect` or `aim` gave may name these, and the piece keeps its own.
        let (plot, _) = (self.plot(fields)?, fields.optional::<f64>("footing")?);
        if let (crate::PieceRef::Id(id), Some(plot)) = (piece, plot) {
            let stays = self.world.piece(id).is_none_or(|piece| piece.plot() == Some(plot));
            require!(stays, Invalid, "piece {id} is not in plot {plot}, and cannot move from one plot to another");
        }
        if is_over_a_room && let crate::PieceRef::Id(id) = piece {
            let stays = self.world.piece(id).is_none_or(|piece| piece.plot() == moved.plot());
            require!(stays, Invalid, "the room is not in the plot of piece {id}");
        }
        Ok(match figure {
            Some(figure) => Command::SetFigure { piece, figure },
            None => Command::MovePiece { piece, to: moved.site },
        })
    }

    /// With a `plot` the points are in its space. Without, they are in the world, whichever grid has the corner.
    pub(super) fn move_corner(&mut self, fields: &mut Fields) -> Result<Command> {
        let (corner, to): (Vec3, Vec3) = (fields.take("corner")?, fields.take("to")?);
        let named = self.plot(fields)?;
        let found = self.world.plot_near(corner, AT_CORNER).filter(|_| named.is_none());
        let pose = self.pose_of(found);
        Ok(Command::MoveCorner {
            plot: named.or(found),
            corner: pose.inverse_transform_point(corner),
            to: pose.inverse_transform_point(to),
        })
    }

    pub(super) fn paint(&mut self, fields: &mut Fields, _: Position) -> Result<Command> {
        let style =
            fields.nullable_json("style").ok_or_else(|| Refusal::Invalid("the field style is missing".into()))?;
        let style = (!style.is_null()).then(|| style.read("style")).transpose()?;
        Ok(Command::Paint { piece: self.piece(fields)?, part: fields.take("part")?, style })
    }

    fn pose_of(&self, plot: Option<PlotId>) -> Pose {
        plot.and_then(|id| self.world.plot(id)).map_or(Pose::IDENTITY, |plot| plot.pose)
    }

    /// The room at the point in a field.
    pub(super) fn room_in(&self, fields: &mut Fields, name: &str) -> Result<Option<Room>> {
        Ok(self.world.room_at(fields.take::<Vec3>(name)?.checked(name)?))
    }

    pub(super) fn room(&mut self, fields: &mut Fields) -> Result<Answer> {
        let describe = |room: Room| {
            let pose = self.pose_of(room.plot);
            let in_world = |&[x, z]: &[f64; 2]| {
                let corner = pose.transform_point([x, room.foot, z]);
                [corner.x, corner.z].map(|c| tidy(c, NANOMETRES))
            };
            let portals =
                room.portals.iter().map(|it| json!({ "opening": it.opening, "piece": it.piece, "open": it.is_open }));
            json!({
                "area": room.area,
                "outline": room.outline().iter().map(|ring| ring.iter().map(in_world).collect()).collect::<Vec<Vec<_>>>(),
                "pieces": room.pieces,
                "covered": room.covered,
                "sealed": room.is_sealed(),
                "portals": portals.collect::<Value>(),
                "plot": room.plot,
                "plan": room.plan(room.foot).into_iter().map(point).collect::<Value>(),
                "top": room.top,
            })
        };
        Ok(vec![("room", self.room_in(fields, "at")?.map_or(Value::Null, describe))])
    }

    pub(super) fn preview(&mut self, fields: &mut Fields) -> Result<Answer> {
        let command = self.group(fields, Position::first_in(&self.world))?;
        self.labels.end_line(false);
        let preview = self.world.preview_command(&command).inspect_err(|_| self.blame(&command))?;
        let pieces = preview.geometries().map(|(id, geometry)| {
            let colliders: Value = geometry.colliders().iter().map(|it| collider(it, &geometry.pose())).collect();
            json!({ "piece": id, "colliders": colliders })
        });
        Ok(vec![("pieces", pieces.collect()), ("removed", preview.changes.removed().map(|id| id.0).collect())])
    }
}
