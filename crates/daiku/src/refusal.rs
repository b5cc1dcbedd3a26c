//! The one error type.

use serde::{Deserialize, Serialize};

use crate::id::{MaterialId, OpeningId, PieceId};

/// The result of anything that can be refused.
pub type Result<T, E = Refusal> = std::result::Result<T, E>;

/// Why something was not done. A refused command changes nothing.
///
/// It prints as a sentence that names the cause; [`code`](Self::code) gives a fixed word for programs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// An argument makes no sense.
    #[error("{0}")]
    Invalid(String),
    /// The thing named does not exist.
    #[error("{0}")]
    NotFound(String),
    /// The slot is taken; or the same free wall stands there, and
    /// [`Rules::unique_free_walls`](crate::Rules::unique_free_walls) is on.
    #[error("that slot already holds piece {by}")]
    #[non_exhaustive]
    Occupied {
        /// The piece in the slot.
        by: PieceId,
    },
    /// The piece would touch neither the ground, nor scenery, nor a standing piece.
    #[error("nothing would hold it up")]
    Unsupported,
    /// The shape does not touch what it should cut.
    #[error("the shape does not touch the piece")]
    MissesPiece,
    /// Openings or an edit would cut a piece away whole.
    #[error("nothing would be left of piece {piece}")]
    #[non_exhaustive]
    NothingLeft {
        /// The piece that would vanish.
        piece: PieceId,
    },
    /// Part of the shape lies on no piece, and [`Rules::allow_overhang`](crate::Rules::allow_overhang) is off.
    #[error("the shape hangs over an edge, and the rules refuse overhang")]
    Overhang,
    /// The shape overlaps another opening, and [`Rules::allow_overlap`](crate::Rules::allow_overlap) is off.
    #[error("the shape overlaps opening {with}, and the rules refuse overlap")]
    #[non_exhaustive]
    Overlap {
        /// The opening in the way.
        with: OpeningId,
    },
    /// A piece has as many openings as [`Rules::max_openings`](crate::Rules::max_openings) allows.
    #[error("piece {piece} already has as many openings as the rules allow")]
    #[non_exhaustive]
    Full {
        /// The piece that is full.
        piece: PieceId,
    },
    /// Something is past one of the [`limits`](crate::limits).
    #[error("{0}")]
    TooLarge(String),
    /// An undo or redo no longer fits the world, since other work has been done.
    #[error("that step can no longer be taken back: {0}")]
    Stale(String),
    /// A file could not be read or written.
    #[error("{0}")]
    Io(String),
    /// A file is truncated, altered, of another kind, or from a newer release.
    #[error("{0}")]
    Corrupt(String),
    /// The piece would cut through one in another plot, and [`Rules::separate_plots`](crate::Rules::separate_plots)
    /// is on. Its code is `occupied`.
    #[error("it would cut through piece {piece}, which is in another plot")]
    #[non_exhaustive]
    CutsThrough {
        /// The piece in the way.
        piece: PieceId,
    },
    /// A prop that may not [cross](crate::Prop::with_crossing) others would sink over 2 cm into one. Its code is `occupied`.
    #[error("it would sink into piece {piece}")]
    #[non_exhaustive]
    SinksInto {
        /// The piece in the way.
        piece: PieceId,
    },
    /// The piece would be further from the ground than its [material](crate::Material::reach) can reach.
    #[error("it would be too far from the ground for its material")]
    TooWeak,
    /// A [`Policy`](crate::Policy) says no.
    #[error("{0}")]
    Forbidden(String),
    /// The player cannot pay the [`Prices`](crate::Prices).
    #[error("it costs {price} of material {}, and the player has {stock}", material.0)]
    #[non_exhaustive]
    Unaffordable {
        /// What they lack.
        material: MaterialId,
        /// How much of it the command takes.
        price: u64,
        /// How much they have.
        stock: u64,
    },
    /// A player has asked a server for too much in too short a time.
    #[error("{0}")]
    RateLimited(String),
    /// A server cannot be reached.
    #[error("{0}")]
    Offline(String),
}

impl Refusal {
    /// The fixed word that the build script gives as `error`, such as `"occupied"`.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Invalid(_) => "invalid",
            Self::NotFound(_) => "not_found",
            Self::Occupied { .. } | Self::CutsThrough { .. } | Self::SinksInto { .. } => "occupied",
            Self::Unsupported => "unsupported",
            Self::MissesPiece => "misses_piece",
            Self::NothingLeft { .. } => "nothing_left",
            Self::Overhang => "overhang",
            Self::Overlap { .. } => "overlap",
            Self::Full { .. } => "full",
            Self::TooLarge(_) => "too_large",
            Self::Stale(_) => "stale",
            Self::Io(_) => "io",
            Self::Corrupt(_) => "corrupt",
            Self::TooWeak => "too_weak",
            Self::Forbidden(_) => "forbidden",
            Self::Unaffordable { .. } => "unaffordable",
            Self::RateLimited(_) => "rate_limited",
            Self::Offline(_) => "offline",
        }
    }

    pub(crate) fn missing(kind: &str, id: impl std::fmt::Display) -> Self {
        Self::NotFound(format!("there is no {kind} {id}"))
    }

    /// Says where it happened, in the refusals that carry their own text.
    pub(crate) fn within(mut self, place: impl std::fmt::Display) -> Self {
        if let Self::Invalid(text)
        | Self::NotFound(text)
        | Self::TooLarge(text)
        | Self::Io(text)
        | Self::Corrupt(text) = &mut self
        {
            *text = format!("{place}: {text}");
        }
        self
    }
}

/// Refuses, with the named kind of [`Refusal`] and a formatted message, unless the condition holds.
macro_rules! require {
    ($condition:expr, $kind:ident, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::refusal::Refusal::$kind(format!($($message)+)));
        }
    };
}
pub(crate) use require;

/// Checks that a number is finite, at least `least`, and within the limit `most`.
pub(crate) fn in_range(name: &str, value: f64, least: f64, most: f64) -> Result<()> {
    require!(value.is_finite(), Invalid, "{name} must be a finite number, not {value}");
    require!(value >= least, Invalid, "{name} must be at least {least}, not {value:?}");
    require!(value <= most, TooLarge, "{name} is {value:?}, past the limit of {most}");
    Ok(())
}

/// Checks a count against its limit.
pub(crate) fn at_most(name: &str, count: usize, limit: usize) -> Result<()> {
    require!(count <= limit, TooLarge, "{count} {name} is past the limit of {limit}");
    Ok(())
}
