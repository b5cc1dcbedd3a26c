//! Where the game's models sit on a piece.

use std::f32::consts::PI;

use bevy::{math::DVec2, prelude::*};
use daiku::{Facing, Geometry, Hinge, OpeningId, Pane, Piece, PieceId, Side, Site};

use super::{
    fittings::{Content, Fitting, Role},
    looks::Model,
    rect::bounds,
};
use crate::ToBevy;

/// Works out where models sit on a piece, in its own space.
pub(super) struct ModelFitter<'a> {
    pub(super) world: &'a daiku::World,
    pub(super) id: PieceId,
    pub(super) piece: Piece,
    pub(super) cell: [f64; 3],
    pub(super) geometry: &'a Geometry,
    /// The way that its front faces.
    pub(super) front: Vec3,
}

impl ModelFitter<'_> {
    pub(super) fn wall(&self, model: &Model) -> Option<Fitting> {
        let [x, y, z] = self.cell;
        let size = match self.piece.site {
            Site::Wall { side: Side::NegX | Side::PosX, .. } => DVec2::new(z, y),
            Site::Wall { .. } => DVec2::new(x, y),
            Site::FreeWall(wall) if wall.bulge() == 0.0 && wall.end_height() == wall.height() => {
                DVec2::new(wall.length(), wall.height())
            }
            _ => return None,
        };
        let foot = Transform::from_xyz(size.x as f32 / 2.0, 0.0, 0.0);
        Some(fit(model, foot, size.as_vec2(), self.front, Role::Wall(self.geometry.holes())))
    }

    pub(super) fn tile_door(&self, pane: &Pane, model: &Model, role: Role) -> Fitting {
        let bounds = bounds(pane.mesh.positions.iter().map(|&[u, v, _]| vec2(u, v)));
        let middle = Transform::from_translation(bounds.center().extend(0.0));
        fit(model, middle, bounds.size(), self.front, role)
    }

    /// An opening that crosses several pieces has one model, which the first of them carries.
    pub(super) fn opening(&self, id: OpeningId, model: &Model, role: Role) -> Option<Fitting> {
        if self.world.pieces_cut_by(id).into_iter().min() != Some(self.id) {
            return None;
        }
        let opening = self.world.opening(id)?;
        let opening_pose = self.world.opening_pose(id)?;
        let piece_pose = self.geometry.pose();
        let mut bounds = bounds(opening.outline().into_iter().flatten().map(|point| DVec2::from(point).as_vec2()));
        if let (Role::Door(line), Some(axis)) =
            (&role, [Hinge::BothU, Hinge::BothV].iter().position(|&it| it == opening.hinge))
        {
            // Each of two leaves fills the half that its hinge is on.
            let pivot =
                opening_pose.inverse_transform_point(piece_pose.transform_point(line.pivot.to_array())).to_bevy();
            let middle = bounds.center()[axis];
            *if pivot[axis] < middle { &mut bounds.max[axis] } else { &mut bounds.min[axis] } = middle;
        }
        let middle = opening_pose.transform_point(bounds.center().extend(0.0).to_array());
        let at = Transform::from_translation(piece_pose.inverse_transform_point(middle).to_bevy())
            .with_rotation(piece_pose.to_bevy().rotation.inverse() * opening_pose.to_bevy().rotation);
        let front = match self.piece.site {
            // These face another way at each opening.
            Site::FreeWall(_) | Site::FreeRoof(_) => {
                at.rotation * if opening.facing == Facing::Positive { Vec3::Z } else { -Vec3::Z }
            }
            _ if opening.facing == self.piece.facing => self.front,
            _ => -self.front,
        };
        Some(Fitting { opening: Some(id), ..fit(model, at, bounds.size(), front, role) })
    }
}

/// A model at `at`, stretched to `size`, and turned about its own Y if that brings its +Z round to `front`.
fn fit(model: &Model, mut at: Transform, size: Vec2, front: Vec3, role: Role) -> Fitting {
    if (at.rotation * Vec3::Z).dot(front) < 0.0 {
        at.rotate_local_y(PI);
    }
    Fitting { content: Content::Model(model.clone()), at: at.with_scale(model.scale_for(size)), opening: None, role }
}
