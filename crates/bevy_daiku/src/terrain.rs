//! A height field in tiles, so that digging makes only the meshes and colliders near it again.

use std::collections::BTreeSet;

use daiku::{HeightField, Scenery};

/// Squares along each side of a tile. Larger ones make fewer entities, but slower digging and coarser culling.
const SIDE: usize = 64;

/// A tile's column and row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Tile([usize; 2]);

impl Tile {
    /// The tiles of a field that differ in an older state of it; or all of them.
    pub(crate) fn changed(field: &HeightField, old: Option<&HeightField>) -> BTreeSet<Self> {
        let last = [field.columns(), field.rows()].map(|count| (count - 2) / SIDE);
        let Some(differences) = old.and_then(|old| field.differences(old)) else {
            return (0..=last[0]).flat_map(|column| (0..=last[1]).map(move |row| Self([column, row]))).collect();
        };
        // A height on a border is in the tiles on both sides.
        let round = |at: [usize; 2]| {
            [[0, 0], [0, 1], [1, 0], [1, 1]]
                .map(|back| Self([0, 1].map(|a| (at[a].saturating_sub(back[a]) / SIDE).min(last[a]))))
        };
        differences.into_iter().flat_map(round).collect()
    }

    /// Where it starts in the field's space.
    pub(crate) fn origin(self, field: &HeightField) -> daiku::Vec3 {
        let [x, z] = self.0.map(|index| (index * SIDE) as f64 * field.spacing());
        daiku::Vec3::new(x, 0.0, z)
    }

    /// Its part of a field, from its [`origin`](Self::origin).
    pub(crate) fn scenery(self, field: &HeightField) -> Option<Scenery> {
        let [first_column, first_row] = self.0.map(|index| index * SIDE);
        let columns = first_column..(first_column + SIDE + 1).min(field.columns());
        let rows = first_row..(first_row + SIDE + 1).min(field.rows());
        let heights = rows.flat_map(|row| columns.clone().filter_map(move |column| field.height(column, row)));
        Scenery::height_field(&heights.collect::<Vec<_>>(), columns.len(), field.spacing()).ok()
    }
}

/// A scenery's heights, if they make more than one tile.
pub(crate) fn large_field(scenery: &Scenery) -> Option<&HeightField> {
    scenery.heights().filter(|field| field.columns().max(field.rows()) > SIDE + 1)
}
