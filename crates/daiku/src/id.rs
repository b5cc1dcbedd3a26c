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
}

impl Target {
    /// The piece, if this is one.
    pub fn piece(self) -> Option<PieceId> {
        match self {
            Self::Piece(id) => Some(id),
            _ => None,
        }
    }
}
