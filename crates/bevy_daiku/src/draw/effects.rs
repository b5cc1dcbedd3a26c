//! Hooks by which a game animates pieces as they come and go.

use bevy::prelude::*;
use daiku::{Piece, PieceId};

/// Put it on a [`Building`](crate::Building) to get [`Arriving`] and [`Debris`] entities, which the game moves as it
/// likes. They are only drawn: the world has already changed. A rollback gives neither.
#[derive(Component, Debug, Clone, Copy, PartialEq, Reflect)]
#[reflect(Component, Debug, Default, Clone, PartialEq)]
#[non_exhaustive]
pub struct Effects {
    /// How long a new piece is [`Arriving`]; 0 for not at all.
    pub arrival_seconds: f32,
    /// How long a removed piece lasts as [`Debris`]; 0 for not at all.
    pub debris_seconds: f32,
    /// The most of each that a frame makes. Further pieces just appear and vanish.
    pub limit: usize,
}

impl Effects {
    /// Effects that last this long.
    pub fn new(arrival_seconds: f32, debris_seconds: f32) -> Self {
        Self { arrival_seconds, debris_seconds, limit: 256 }
    }
}

impl Default for Effects {
    fn default() -> Self {
        Self::new(0.25, 2.0)
    }
}

/// A piece that has just been placed, drawn by itself with its origin at its centre. Set its `Transform` in `Update`.
/// When `progress` reaches 1 it is merged with its neighbours.
#[derive(Component, Debug, Clone, Copy, Reflect)]
#[reflect(opaque, Component, Debug, Clone)]
#[non_exhaustive]
pub struct Arriving {
    /// The piece.
    pub piece: PieceId,
    /// The transform at which it stands in its place, in its plot's space.
    pub rest: Transform,
    /// Half the size of its bounding box, along its own axes.
    pub half_size: Vec3,
    /// From 0 to 1, over [`Effects::arrival_seconds`].
    pub progress: f32,
}

/// What a removed piece looked like, with no parent and its origin at its centre. Move it, or give it a rigid body.
/// It is despawned when `progress` reaches 1, or if an undo brings its piece back.
#[derive(Component, Debug, Clone, Copy, Reflect)]
#[reflect(opaque, Component, Debug, Clone)]
#[non_exhaustive]
pub struct Debris {
    /// The piece as it was.
    pub piece: Piece,
    /// If it collapsed, how many pieces it was from the cause. `None` if it was itself removed or destroyed.
    pub distance: Option<u32>,
    /// Half the size of its bounding box, along its own axes.
    pub half_size: Vec3,
    /// From 0 to 1, over [`Effects::debris_seconds`].
    pub progress: f32,
}

/// On [`Debris`]: the building that its piece was in, and the id that it had.
#[derive(Component)]
pub(super) struct DebrisOf(pub(super) Entity, pub(super) PieceId);

pub(super) fn clear_restored(
    mut commands: Commands,
    debris: Query<(Entity, &Debris, &DebrisOf)>,
    buildings: Query<&crate::Building, Changed<crate::Building>>,
) {
    for (entity, debris, &DebrisOf(building, id)) in &debris {
        if buildings.get(building).is_ok_and(|world| world.piece(id).is_some_and(|now| now.site == debris.piece.site)) {
            commands.entity(entity).try_despawn();
        }
    }
}

/// The seconds that an effect lasts.
#[derive(Component)]
pub(super) struct EffectSeconds(pub(super) f32);

pub(super) fn advance(
    mut commands: Commands,
    time: Res<Time>,
    mut arriving: Query<(&mut Arriving, &EffectSeconds, &mut Visibility)>,
    mut debris: Query<(Entity, &mut Debris, &EffectSeconds)>,
) {
    for (mut arriving, seconds, mut visibility) in &mut arriving {
        // It was hidden until the game had had an `Update` in which to pose it.
        if arriving.progress == 0.0 {
            *visibility = Visibility::Inherited;
        }
        arriving.progress = (arriving.progress + time.delta_secs() / seconds.0).min(1.0);
    }
    for (entity, mut debris, seconds) in &mut debris {
        debris.progress += time.delta_secs() / seconds.0;
        if debris.progress >= 1.0 {
            commands.entity(entity).despawn();
        }
    }
}
