//! The parts of a piece, and the paint on each.

use serde::{Deserialize, Serialize};

/// A part of a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Part {
    /// The face toward its [`Facing`](super::Facing).
    Front,
    /// The other face.
    Back,
    /// Its outer edge.
    Rim,
    /// The side of a hole.
    Lining,
    /// Glass in a hole.
    Glass,
    /// A door in a hole.
    Door,
}

impl Part {
    /// Those of a piece's body, which can be painted.
    pub(crate) const OF_BODY: [Self; 4] = [Self::Front, Self::Back, Self::Rim, Self::Lining];
}

/// A style for each of [`Part::OF_BODY`], or none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "[Option<u32>; 4]", into = "[Option<u32>; 4]")]
pub(crate) struct Paints {
    /// As bytes, so that a piece has no padding for them.
    styles: [[u8; 4]; 4],
    /// A bit for each part that has one.
    painted: u8,
}

impl Paints {
    pub fn is_empty(self) -> bool {
        self.painted == 0
    }

    pub fn get(self, part: Part) -> Option<u32> {
        (self.painted >> part as u8 & 1 == 1).then(|| u32::from_le_bytes(self.styles[part as usize]))
    }

    /// Glass and doors take none.
    pub fn with(self, part: Part, style: Option<u32>) -> Self {
        Part::OF_BODY.map(|other| if other == part { style } else { self.get(other) }).into()
    }
}

impl From<[Option<u32>; 4]> for Paints {
    fn from(styles: [Option<u32>; 4]) -> Self {
        let painted = (0..4).fold(0, |all, part| all | u8::from(styles[part].is_some()) << part);
        Self { styles: styles.map(|style| style.unwrap_or(0).to_le_bytes()), painted }
    }
}

impl From<Paints> for [Option<u32>; 4] {
    fn from(paints: Paints) -> Self {
        Part::OF_BODY.map(|part| paints.get(part))
    }
}
