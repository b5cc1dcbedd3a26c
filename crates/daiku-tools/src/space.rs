//! One grid's own space, and the few things that the tools do with vectors.

use daiku::{Piece, PlotId, Pose, Site, Vec3, World};

/// A plot, or the world's own grid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Space {
    pub plot: Option<PlotId>,
    pub pose: Pose,
    pub cell: Vec3,
    pub thickness: f64,
}

impl Space {
    pub fn of(world: &World, plot: Option<PlotId>) -> Self {
        let (found, settings) = (plot.and_then(|id| world.plot(id)), world.settings());
        Self {
            plot,
            pose: found.map_or(Pose::IDENTITY, |plot| plot.pose),
            cell: found.and_then(|plot| plot.cell).unwrap_or(settings.cell).into(),
            thickness: found.and_then(|plot| plot.thickness).unwrap_or(settings.thickness),
        }
    }

    pub fn local(&self, point: Vec3) -> Vec3 {
        self.pose.inverse_transform_point(point)
    }

    pub fn local_vector(&self, vector: Vec3) -> Vec3 {
        unturned(&self.pose, vector)
    }

    pub fn world(&self, local: Vec3) -> Vec3 {
        self.pose.transform_point(local)
    }

    pub fn cell_of(&self, local: Vec3) -> [i32; 3] {
        [0, 1, 2].map(|axis| (local[axis] / self.cell[axis]).floor() as i32)
    }

    pub fn corner(&self, cell: [i32; 3]) -> Vec3 {
        [0, 1, 2].map(|axis| f64::from(cell[axis]) * self.cell[axis]).into()
    }

    pub fn thickness_of(&self, piece: &Piece) -> f64 {
        if let Site::FreeWall(wall) = piece.site { wall.thickness().unwrap_or(self.thickness) } else { self.thickness }
    }
}

/// A direction in a pose's own space.
pub(crate) fn unturned(pose: &Pose, vector: Vec3) -> Vec3 {
    Pose::new(Vec3::ZERO, pose.rotation).inverse_transform_point(vector)
}

pub(crate) fn at_height(point: Vec3, y: f64) -> Vec3 {
    Vec3::new(point.x, y, point.z)
}

/// How far apart two points are, seen from above.
pub(crate) fn apart(a: Vec3, b: Vec3) -> f64 {
    (a.x - b.x).hypot(a.z - b.z)
}

/// The low and high corners of a box round some points.
pub(crate) fn bounds(points: impl IntoIterator<Item = Vec3>) -> [Vec3; 2] {
    let each = |a: Vec3, b: Vec3, pick: fn(f64, f64) -> f64| Vec3::from([0, 1, 2].map(|axis| pick(a[axis], b[axis])));
    let empty = [[f64::MAX; 3], [f64::MIN; 3]].map(Vec3::from);
    points.into_iter().fold(empty, |[low, high], point| [each(low, point, f64::min), each(high, point, f64::max)])
}

/// The pieces whose bounds come within some metres of a world point, along each axis.
pub(crate) fn pieces_near(world: &World, point: Vec3, reach: f64) -> impl Iterator<Item = (daiku::PieceId, &Piece)> {
    let half = Vec3::from([reach; 3]);
    world.pieces_in(point - half, point + half).into_iter().filter_map(|id| Some((id, world.piece(id)?)))
}
