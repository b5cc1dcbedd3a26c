//! Where a game's models sit on a piece.

use daiku::{Facing, Fill, Geometry, Hinge, OpeningId, Pane, Part, PieceId, Pose, Side, Site, Vec3, World};

use crate::outlines;

/// The place for a model, in its piece's own space. The model's +Z is its front, and it is stretched along X and Y.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mount {
    /// Where the model's origin goes.
    pub pose: Pose,
    /// The width and the height that it must fill, in metres.
    pub size: [f64; 2],
}

impl Mount {
    /// For the model of a whole wall, whose origin is the middle of its foot. A curved or sloping wall takes none.
    pub fn of_wall(world: &World, id: PieceId) -> Option<Self> {
        let piece = world.piece(id)?;
        let [x, y, z] = piece.plot().and_then(|plot| world.plot(plot)?.cell).unwrap_or(world.settings().cell);
        let size = match piece.site {
            Site::Wall { side: Side::NegX | Side::PosX, .. } => [z, y],
            Site::Wall { .. } => [x, y],
            Site::FreeWall(wall) if wall.bulge() == 0.0 && wall.end_height() == wall.height() => {
                [wall.length(), wall.height()]
            }
            _ => return None,
        };
        Some(Self::facing(Pose::at([size[0] / 2.0, 0.0, 0.0]), size, front_of(&world.geometry(id)?)))
    }

    /// For the model of an opening's frame, whose origin is its middle. An opening that crosses several pieces has one
    /// model, which the first of them carries.
    pub fn of_frame(world: &World, id: PieceId, opening: OpeningId) -> Option<Self> {
        Self::of_opening(world, id, opening, None)
    }

    /// As [`of_frame`](Self::of_frame), for one of a piece's panes: its glass, or a leaf of a door while that is shut.
    pub fn of_pane(world: &World, id: PieceId, pane: &Pane) -> Option<Self> {
        if let Some(opening) = pane.opening {
            return Self::of_opening(world, id, opening, Some(pane));
        }
        let corners = pane.mesh.positions.iter().map(|&[u, v, _]| [f64::from(u), f64::from(v)]).collect();
        let (middle, size) = middle_and_size(outlines::bounds(&[corners]));
        Some(Self::facing(Pose::at(middle), size, front_of(&world.geometry(id)?)))
    }

    fn of_opening(world: &World, id: PieceId, opening_id: OpeningId, pane: Option<&Pane>) -> Option<Self> {
        if world.pieces_cut_by(opening_id).into_iter().min() != Some(id) {
            return None;
        }
        let (piece, geometry, opening) = (world.piece(id)?, world.geometry(id)?, world.opening(opening_id)?);
        let origin = seen_from(&geometry.pose(), &world.opening_pose(opening_id)?);
        let mut bounds = outlines::bounds(&opening.outline());
        if let Some(leaf) = pane.filter(|pane| pane.fill == Fill::Door)
            && let Some(axis) = [Hinge::BothU, Hinge::BothV].iter().position(|&hinge| hinge == opening.hinge)
        {
            // Each of two leaves fills the half that its hinge is on.
            let middle = bounds[0][axis].midpoint(bounds[1][axis]);
            bounds[usize::from(origin.inverse_transform_point(leaf.pivot)[axis] < middle)][axis] = middle;
        }
        let front = match piece.site {
            // These face another way at each opening.
            Site::FreeWall(_) | Site::FreeRoof(_) => {
                origin.transform_vector(if opening.facing == Facing::Positive { Vec3::Z } else { -Vec3::Z })
            }
            _ if opening.facing == piece.facing => front_of(&geometry),
            _ => -front_of(&geometry),
        };
        let (middle, size) = middle_and_size(bounds);
        Some(Self::facing(Pose::new(origin.transform_point(middle), origin.rotation), size, front))
    }

    /// Turned about its own Y, if that brings its +Z round to `front`.
    fn facing(pose: Pose, size: [f64; 2], front: Vec3) -> Self {
        let is_backward = pose.transform_vector(Vec3::Z).dot(front) < 0.0;
        let rotation = if is_backward { product(pose.rotation, [0.0, 1.0, 0.0, 0.0]) } else { pose.rotation };
        Self { pose: Pose::new(pose.position, rotation), size }
    }
}

fn middle_and_size([low, high]: [[f64; 2]; 2]) -> (Vec3, [f64; 2]) {
    (Vec3::new(low[0].midpoint(high[0]), low[1].midpoint(high[1]), 0.0), [high[0] - low[0], high[1] - low[1]])
}

/// The way that a piece's front faces, in its own space.
fn front_of(geometry: &Geometry) -> Vec3 {
    let mesh = geometry.mesh();
    mesh.group(Part::Front).first().map_or(Vec3::Z, |&vertex| mesh.normals[vertex as usize].into())
}

/// A pose in the own space of another.
fn seen_from(outer: &Pose, pose: &Pose) -> Pose {
    let [x, y, z, w] = outer.rotation;
    Pose::new(outer.inverse_transform_point(pose.position), product([-x, -y, -z, w], pose.rotation))
}

/// Hamilton's product of two quaternions.
fn product([ax, ay, az, aw]: [f64; 4], [bx, by, bz, bw]: [f64; 4]) -> [f64; 4] {
    let (a, b) = (Vec3::new(ax, ay, az), Vec3::new(bx, by, bz));
    let axis = b * aw + a * bw + a.cross(b);
    [axis.x, axis.y, axis.z, aw * bw - a.dot(b)]
}
