//! Materials of any type.

use bevy::{asset::UntypedAssetId, prelude::*};
use daiku_tools::trim::TrimKind;

/// A handle to a material of any type. Make one with `Paint::from(handle)`.
#[derive(Debug, Clone)]
pub struct Paint {
    handle: UntypedHandle,
    insert: fn(UntypedHandle, &mut EntityCommands),
    remove: fn(&mut EntityCommands),
}

impl Paint {
    pub(super) fn id(&self) -> UntypedAssetId {
        self.handle.id()
    }

    pub(super) fn put_on(&self, entity: &mut EntityCommands) {
        (self.insert)(self.handle.clone(), entity);
    }

    pub(super) fn take_off(&self, entity: &mut EntityCommands) {
        (self.remove)(entity);
    }
}

impl PartialEq for Paint {
    fn eq(&self, other: &Self) -> bool {
        self.handle == other.handle
    }
}

impl<M: Material> From<Handle<M>> for Paint {
    fn from(handle: Handle<M>) -> Self {
        Self {
            handle: handle.untyped(),
            insert: |handle, entity| _ = entity.insert(MeshMaterial3d(handle.typed::<M>())),
            remove: |entity| _ = entity.try_remove::<MeshMaterial3d<M>>(),
        }
    }
}

/// The paints of a piece's four kinds of surface, and of its frames and trim.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Finish {
    /// The face that the piece's facing points out of.
    pub front: Paint,
    /// The other face.
    pub back: Paint,
    /// The outer edges.
    pub rim: Paint,
    /// The sides of its holes.
    pub lining: Paint,
    pub(super) frame: Option<Paint>,
    pub(super) trim: Vec<(TrimKind, Paint)>,
}

impl Finish {
    /// One paint all over.
    pub fn all(paint: impl Into<Paint>) -> Self {
        let paint = paint.into();
        Self {
            front: paint.clone(),
            back: paint.clone(),
            rim: paint.clone(),
            lining: paint,
            frame: None,
            trim: Vec::new(),
        }
    }

    /// With another paint on the front.
    pub fn with_front(self, paint: impl Into<Paint>) -> Self {
        Self { front: paint.into(), ..self }
    }

    /// With another paint on the back.
    pub fn with_back(self, paint: impl Into<Paint>) -> Self {
        Self { back: paint.into(), ..self }
    }

    /// With another paint on the outer edges.
    pub fn with_rim(self, paint: impl Into<Paint>) -> Self {
        Self { rim: paint.into(), ..self }
    }

    /// With another paint on the sides of holes.
    pub fn with_lining(self, paint: impl Into<Paint>) -> Self {
        Self { lining: paint.into(), ..self }
    }

    /// With frames of its own, in place of those of style 0.
    pub fn with_frame(self, paint: impl Into<Paint>) -> Self {
        Self { frame: Some(paint.into()), ..self }
    }

    /// With some kinds of [trim](daiku_tools::trim) in a paint. Each is made for the pieces that it suits.
    pub fn with_trim(mut self, kinds: impl IntoIterator<Item = TrimKind>, paint: impl Into<Paint>) -> Self {
        let paint = paint.into();
        for kind in kinds {
            self.trim.retain(|(other, _)| *other != kind);
            self.trim.push((kind, paint.clone()));
        }
        self
    }
}
