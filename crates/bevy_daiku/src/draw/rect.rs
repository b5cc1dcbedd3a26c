//! Bounding boxes in a piece's plane.

use bevy::prelude::*;

pub(super) fn bounds(points: impl Iterator<Item = Vec2>) -> Rect {
    points.fold(Rect::EMPTY, |bounds, point| bounds.union_point(point))
}
