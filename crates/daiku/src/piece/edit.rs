use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Kind;
use crate::refusal::{Refusal, Result, require};

/// A change to a piece's form, as in Fortnite. It replaces the last one, and combines with openings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Edit {
    /// The piece as it was built.
    #[default]
    None,
    /// Tiles taken out of a wall, a free wall or a floor.
    Tiles(Tiles),
    /// A ramp made into another flight.
    Flight(Flight),
    /// Corners of a roof raised by half a cell, numbered as a floor's tiles are.
    Raised(Tiles),
}

impl Edit {
    /// Takes tiles out. A wall's are 1 to 9, row by row from the top with u rising; a floor's 1 to 4, from high v.
    ///
    /// Some choices in a wall give a window, a door, an arch or a triangle, in place of square holes.
    pub fn tiles(tiles: impl IntoIterator<Item = u8>) -> Self {
        Self::Tiles(tiles.into_iter().collect())
    }

    /// Raises corners of a roof: one gives a hip, two beside each other a slope, two across a ridge, three a valley.
    pub fn raised(corners: impl IntoIterator<Item = u8>) -> Self {
        Self::Raised(corners.into_iter().collect())
    }

    /// The same edit in its one spelling, if it suits this kind of piece.
    pub(crate) fn checked(self, kind: Kind) -> Result<Self> {
        let (tiles, count) = match (self, kind) {
            (Self::None, _) | (Self::Flight(_), Kind::Ramp) => return Ok(self),
            (Self::Tiles(tiles) | Self::Raised(tiles), _) if tiles.is_empty() => return Ok(Self::None),
            (Self::Tiles(tiles), Kind::Wall | Kind::FreeWall) => (tiles, 9),
            (Self::Tiles(tiles), Kind::Floor) | (Self::Raised(tiles), Kind::Roof) => (tiles, 4),
            (_, Kind::Slab | Kind::FreeRoof | Kind::Stairs) => {
                return Err(Refusal::Invalid(format!("{} has no tiles: cut an opening instead", kind.name())));
            }
            (_, Kind::Prop) => return Err(Refusal::Invalid("a prop cannot be edited".into())),
            _ => {
                let takes = match kind {
                    Kind::Ramp => "choosing a flight",
                    Kind::Roof => "raising corners",
                    _ => "taking out tiles",
                };
                return Err(Refusal::Invalid(format!("a {} is edited by {takes}", kind.name())));
            }
        };
        require!(tiles.0 & !((2 << count) - 2) == 0, Invalid, "a {}'s tiles are numbered 1 to {count}", kind.name());
        Ok(self)
    }
}

/// A set of tile numbers.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(Rust, packed)] // So an `Edit` has no padding, and a `Piece` stays small.
pub struct Tiles(u16);

impl Tiles {
    /// Bit 0 stands for any number that is no tile, so that the edit is refused.
    fn bit(tile: u8) -> u16 {
        if tile <= 9 { 1 << tile } else { 1 }
    }

    /// Whether it holds this tile.
    pub fn contains(self, tile: u8) -> bool {
        self.0 & Self::bit(tile) != 0
    }

    /// With this tile added, or dropped if it was there.
    #[must_use]
    pub fn toggled(self, tile: u8) -> Self {
        Self(self.0 ^ Self::bit(tile))
    }

    /// Whether it holds no tile.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Its tiles, in rising order.
    pub fn iter(self) -> impl Iterator<Item = u8> {
        (1..=9).filter(move |&tile| self.contains(tile))
    }

    /// Its tiles as the digits of a number, such as 467, for matching on.
    pub(crate) fn digits(self) -> u32 {
        self.iter().fold(0, |number, tile| number * 10 + u32::from(tile))
    }

    /// The column in which these tiles of a wall make a door, if they do.
    pub(crate) fn door(self) -> Option<i32> {
        match self.digits() {
            47 | 467 => Some(0),
            58 => Some(1),
            69 | 469 => Some(2),
            _ => None,
        }
    }

    /// A tile's column along u and row along v, both from 0, in a piece of `side` × `side` tiles.
    pub(crate) fn column_and_row(tile: u8, side: u8) -> [i32; 2] {
        [(tile - 1) % side, side - 1 - (tile - 1) / side].map(i32::from)
    }

    /// The tile in a column and row.
    pub(crate) fn number([column, row]: [i32; 2], side: u8) -> u8 {
        (side - 1 - row as u8) * side + column as u8 + 1
    }
}

impl FromIterator<u8> for Tiles {
    fn from_iter<I: IntoIterator<Item = u8>>(tiles: I) -> Self {
        Self(tiles.into_iter().fold(0, |set, tile| set | Self::bit(tile)))
    }
}

impl Serialize for Tiles {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u16(self.0)
    }
}

impl<'de> Deserialize<'de> for Tiles {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        u16::deserialize(deserializer).map(Self)
    }
}

impl std::fmt::Debug for Tiles {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// The flights that a ramp can become. Left and right are those of someone who starts to climb it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Flight {
    /// The left half alone.
    HalfLeft,
    /// The right half alone.
    HalfRight,
    /// Up to a landing, then a turn to the left.
    LLeft,
    /// Up to a landing, then a turn to the right.
    LRight,
    /// Up to a landing, then round to the left and back.
    ULeft,
    /// Up to a landing, then round to the right and back.
    URight,
}

impl Flight {
    /// Every flight.
    pub const ALL: &[Self] = &[Self::HalfLeft, Self::HalfRight, Self::LLeft, Self::LRight, Self::ULeft, Self::URight];

    pub(crate) fn mirrored(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }
}
