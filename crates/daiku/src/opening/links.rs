//! The free walls that one opening runs across.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::grid::fixed;
use crate::id::PieceId;
use crate::limits;
use crate::refusal::{Result, at_most, require};

/// The matrix that mirrors u.
const MIRROR_U: [[i32; 2]; 2] = [[-1, 0], [0, 1]];

/// How one wall lies in a chain that has been unrolled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Link {
    pub piece: PieceId,
    /// The wall's own u and v at the chain's origin.
    pub shift: [i32; 2],
    /// Whether the wall's u runs against the chain's.
    pub is_reversed: bool,
    /// If the chain bends under the opening, the x and z of its two sides in the wall's space, by the wall's rising u.
    /// A door is flat, and stands between them.
    pub jambs: Option<[[i32; 2]; 2]>,
}

impl Link {
    /// The link of the wall whose u and v the chain has.
    pub fn first(piece: PieceId) -> Self {
        Self { piece, shift: [0; 2], is_reversed: false, jambs: None }
    }

    /// A point of the chain, in the wall's u and v.
    pub fn in_wall(&self, [u, v]: [i32; 2]) -> [i32; 2] {
        [self.shift[0] + if self.is_reversed { -u } else { u }, self.shift[1] + v]
    }

    /// A point of the wall, in the chain's u and v.
    pub fn in_chain(&self, [u, v]: [i32; 2]) -> [i32; 2] {
        [if self.is_reversed { self.shift[0] - u } else { u - self.shift[0] }, v - self.shift[1]]
    }

    /// What takes a shape between the chain and the wall, either way, unless it stays as it is.
    pub fn mirror(&self) -> Option<[[i32; 2]; 2]> {
        self.is_reversed.then_some(MIRROR_U)
    }
}

/// By rising id. A wall that is gone stays listed, since an undo may bring it back. Cloning is cheap.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Link>", into = "Vec<Link>")]
pub(crate) struct Links(Option<Arc<[Link]>>);

impl Links {
    #[inline]
    pub fn of(&self, id: PieceId) -> Option<&Link> {
        let links = self.0.as_ref()?;
        links.binary_search_by_key(&id, |link| link.piece).ok().map(|index| &links[index])
    }

    pub(super) fn check(&self) -> Result<()> {
        at_most("walls under an opening", self.len(), limits::WALLS_UNDER_AN_OPENING)?;
        let mut numbers = self.iter().flat_map(|link| link.jambs.into_iter().flatten().chain([link.shift])).flatten();
        let most = fixed(2.0 * super::FURTHEST).unsigned_abs();
        require!(numbers.all(|n| n.unsigned_abs() <= most), TooLarge, "an opening is too far from one of its walls");
        Ok(())
    }
}

impl std::ops::Deref for Links {
    type Target = [Link];

    fn deref(&self) -> &[Link] {
        self.0.as_deref().unwrap_or_default()
    }
}

impl FromIterator<Link> for Links {
    fn from_iter<I: IntoIterator<Item = Link>>(links: I) -> Self {
        Vec::from_iter(links).into()
    }
}

impl From<Vec<Link>> for Links {
    fn from(mut links: Vec<Link>) -> Self {
        links.sort_by_key(|link| link.piece);
        links.dedup_by_key(|link| link.piece);
        Self((!links.is_empty()).then(|| links.into()))
    }
}

impl From<Links> for Vec<Link> {
    fn from(links: Links) -> Self {
        links.to_vec()
    }
}
