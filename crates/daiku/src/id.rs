//! The ids of things in a world. All kinds share one counter, so a number never comes back as another thing.

use serde::{Deserialize, Serialize};

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub u64);

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

id!(
    /// Names a piece. It survives saving, loading, undo and redo.
    PieceId
);
id!(
    /// Names an opening. It survives saving, loading, undo and redo.
    OpeningId
);
id!(
    /// Names an item of scenery. It survives saving, loading, undo and redo.
    SceneryId
);
id!(
    /// Names a plot. It survives saving, loading, undo and redo.
    PlotId
);

/// A material's index in [`Settings::materials`](crate::Settings::materials).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct MaterialId(pub u16);

impl MaterialId {
    /// The first of the default materials, with 150 health.
    pub const WOOD: Self = Self(0);
    /// The second of the default materials, with 300 health.
    pub const STONE: Self = Self(1);
    /// The third of the default materials, with 500 health.
    pub const METAL: Self = Self(2);
}

/// A plot, or the world's own grid, which comes first. It is half the size of an `Option<PlotId>`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "Option<PlotId>", into = "Option<PlotId>")]
pub(crate) struct PlotKey(u64);

impl PlotKey {
    pub const WORLD: Self = Self(0);

    #[inline]
    pub fn id(self) -> Option<PlotId> {
        self.0.checked_sub(1).map(PlotId)
    }
}

impl From<PlotId> for PlotKey {
    /// No world gives out the last two numbers, so it does no harm that they share a key.
    #[inline]
    fn from(id: PlotId) -> Self {
        Self(id.0.saturating_add(1))
    }
}

impl From<Option<PlotId>> for PlotKey {
    fn from(id: Option<PlotId>) -> Self {
        id.map_or(Self::WORLD, Self::from)
    }
}

impl From<PlotKey> for Option<PlotId> {
    fn from(key: PlotKey) -> Self {
        key.id()
    }
}

impl std::fmt::Debug for PlotKey {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.id().fmt(f)
    }
}

/// Something solid: what a query hit, or a walker touched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Target {
    /// A piece, with its glass and doors.
    Piece(PieceId),
    /// An item of scenery.
    Scenery(SceneryId),
    /// The endless plane of [`Settings::ground`](crate::Settings::ground).
    Ground,
    /// One of the bodies in a [`Crowd`](crate::Crowd), by the game's own number for it.
    Body(u64),
}

impl Target {
    /// The piece, if this is one.
    pub fn piece(self) -> Option<PieceId> {
        match self {
            Self::Piece(id) => Some(id),
            _ => None,
        }
    }

    /// The body, if this is one.
    pub fn body(self) -> Option<u64> {
        match self {
            Self::Body(id) => Some(id),
            _ => None,
        }
    }
}
