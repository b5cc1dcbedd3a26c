//! Where the world is seen from.

use bevy::{ecs::system::SystemParam, prelude::*};

/// The 3D camera that draws last, preferring one that is active.
#[derive(SystemParam)]
pub(super) struct Viewer<'w, 's> {
    cameras:
        Query<'w, 's, (&'static Camera, &'static Transform, &'static GlobalTransform, Has<ChildOf>), With<Camera3d>>,
}

impl Viewer<'_, '_> {
    /// A camera with no parent is where it is now, though transforms have not been propagated yet.
    pub(super) fn camera(&self) -> Option<(&Camera, GlobalTransform)> {
        let (camera, &own, &global, has_parent) = self.cameras.iter().max_by_key(|it| (it.0.is_active, it.0.order))?;
        Some((camera, if has_parent { global } else { own.into() }))
    }

    pub(super) fn eye(&self) -> Vec3 {
        self.camera().map_or(Vec3::ZERO, |(_, at)| at.translation())
    }
}
