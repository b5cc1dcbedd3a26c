//! How much of its strength each piece has used up. It follows from the rest of a store, and is not saved.

/// From 0 on the ground to [`BROKEN`].
pub(crate) type Strain = u32;

/// The strain at which a piece falls.
pub(crate) const BROKEN: Strain = 1_000_000_000;

pub(crate) fn stability(strain: Strain) -> f64 {
    f64::from(BROKEN - strain) / f64::from(BROKEN)
}
