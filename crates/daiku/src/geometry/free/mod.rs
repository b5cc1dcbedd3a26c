//! The shapes of the pieces that are more than a rectangle or a cell's slope: curved and sloping walls, stairs, slabs
//! and free roofs.

mod model;
mod profile;
mod roof;
mod skeleton;
mod steps;

use std::sync::Arc;

pub(crate) use model::Model;
pub(crate) use profile::{Bend, Profile};
pub(crate) use steps::Steps;

use crate::math::{Axes, Plane, Vec3};
use crate::piece::Part;
use crate::shape::loops::Rect;
use crate::shape::region::Region;

/// A flat outline of any shape, in a piece's space.
#[derive(Clone, Debug)]
pub(crate) struct Face {
    pub axes: Axes,
    pub outline: Arc<Region>,
    /// What its front counts as. A gable's is rim, so that it is not drawn as the slopes are.
    pub front: Part,
    /// What is added to the u of its texture, in metres, for that to run on round a roof.
    pub texture_u: f64,
}

impl Face {
    pub fn new(axes: Axes, outline: Region) -> Self {
        Self { axes, outline: outline.into(), front: Part::Front, texture_u: 0.0 }
    }
}

/// A convex stretch of a face that is a slab by itself: a segment of a curved wall, or a part of a free roof.
#[derive(Clone, Debug)]
pub(crate) struct Sector {
    pub face: usize,
    /// A point has the same u and v here as in the face, but along a curve they point elsewhere.
    pub axes: Axes,
    pub rect: Rect,
    /// What lies in front of any of these is trimmed off.
    pub planes: Vec<Plane>,
}

/// A convex solid, by its corners in a space that it lies square in.
pub(crate) struct Block {
    pub axes: Axes,
    pub corners: Vec<Vec3>,
}

impl Block {
    /// A convex loop in u and v, moved by so much to either side.
    fn swept(axes: Axes, ring: impl IntoIterator<Item = Vec3>, by: Vec3) -> Self {
        Self { axes, corners: ring.into_iter().flat_map(|corner| [corner + by, corner - by]).collect() }
    }
}
