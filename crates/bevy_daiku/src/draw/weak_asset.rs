//! Assets that are shared for as long as anything uses them.

use std::{
    marker::PhantomData,
    sync::{Arc, Weak},
};

use bevy::{asset::StrongHandle, prelude::*};

/// Remembers an asset without keeping it alive. `Assets::get_strong_handle` would do, but it counts in 16 bits.
pub(super) struct WeakAsset<A>(Weak<StrongHandle>, PhantomData<A>);

impl<A: Asset> WeakAsset<A> {
    /// The asset, or a new one from `make` if nothing uses it any more.
    pub(super) fn get_or_add(&mut self, assets: &mut Assets<A>, make: impl FnOnce() -> A) -> Handle<A> {
        if let Some(strong) = self.0.upgrade() {
            return Handle::Strong(strong);
        }
        let handle = assets.add(make());
        if let Handle::Strong(strong) = &handle {
            self.0 = Arc::downgrade(strong);
        }
        handle
    }

    pub(super) fn is_used(&self) -> bool {
        self.0.strong_count() > 0
    }
}

impl<A> Default for WeakAsset<A> {
    fn default() -> Self {
        Self(Weak::new(), PhantomData)
    }
}
