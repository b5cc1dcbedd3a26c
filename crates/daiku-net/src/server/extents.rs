//! How far each region's pieces reach, for finding the regions near a point. A long piece lies in one region, and may
//! reach far out of it.

use std::collections::{BTreeMap, BTreeSet};

use daiku::{PieceId, PlotId, Region, Vec3, World};

/// The side of a tile of the index, in metres.
const TILE: f64 = 64.0;

/// A box in its plot's space.
#[derive(Clone, Copy, PartialEq)]
struct Extent {
    low: Vec3,
    high: Vec3,
}

impl Extent {
    fn round(middle: Vec3, radius: f64) -> Self {
        let reach = Vec3::from([radius; 3]);
        Self { low: middle - reach, high: middle + reach }
    }

    fn joined(self, other: Self) -> Self {
        let each = |pick: fn(f64, f64) -> f64, a: Vec3, b: Vec3| [0, 1, 2].map(|axis| pick(a[axis], b[axis])).into();
        Self { low: each(f64::min, self.low, other.low), high: each(f64::max, self.high, other.high) }
    }

    fn distance(self, point: Vec3) -> f64 {
        Vec3::from([0, 1, 2].map(|axis| (self.low[axis] - point[axis]).max(point[axis] - self.high[axis]).max(0.0)))
            .length()
    }

    fn tiles(self) -> impl Iterator<Item = [i32; 2]> {
        let [xs, zs] =
            [0, 2].map(|axis| (self.low[axis] / TILE).floor() as i32..=(self.high[axis] / TILE).floor() as i32);
        xs.flat_map(move |x| zs.clone().map(move |z| [x, z]))
    }
}

struct Grid {
    whole: Extent,
    regions: BTreeMap<Region, Extent>,
    tiles: BTreeMap<[i32; 2], BTreeSet<Region>>,
}

/// A region's extent only grows, until it is empty.
#[derive(Default)]
pub struct Extents(BTreeMap<Option<PlotId>, Grid>);

fn in_plot(world: &World, plot: Option<PlotId>, point: Vec3) -> Vec3 {
    plot.and_then(|id| world.plot(id)).map_or(point, |plot| plot.pose.inverse_transform_point(point))
}

impl Extents {
    /// Makes room for a piece, if it stands.
    pub fn add(&mut self, world: &World, id: PieceId) {
        let region = world.piece(id).and_then(|piece| world.region_of(piece));
        let Some((region, geometry)) = region.zip(world.geometry(id)) else { return };
        let (pose, bounds) = (geometry.pose_in_plot(), geometry.bounds());
        let corner = |bits: usize| {
            Extent::round(pose.transform_point([0, 1, 2].map(|axis| bounds[bits >> axis & 1][axis])), 0.0)
        };
        let piece = (1..8).map(corner).fold(corner(0), Extent::joined);
        // A piece that has been cut away to nothing has no bounds.
        let piece = if (piece.high - piece.low).length() < daiku::limits::EXTENT {
            piece
        } else {
            Extent::round(pose.position, 0.0)
        };

        let empty = || Grid { whole: piece, regions: BTreeMap::new(), tiles: BTreeMap::new() };
        let grid = self.0.entry(region.plot()).or_insert_with(empty);
        let old = grid.regions.get(&region).copied();
        let new = old.map_or(piece, |old| old.joined(piece));
        if old != Some(new) {
            grid.whole = grid.whole.joined(new);
            grid.regions.insert(region, new);
            for tile in new.tiles() {
                grid.tiles.entry(tile).or_default().insert(region);
            }
        }
    }

    pub fn remove(&mut self, region: Region) {
        let Some(grid) = self.0.get_mut(&region.plot()) else { return };
        for tile in grid.regions.remove(&region).into_iter().flat_map(Extent::tiles) {
            if grid.tiles.get_mut(&tile).is_some_and(|regions| regions.remove(&region) && regions.is_empty()) {
                grid.tiles.remove(&tile);
            }
        }
        if grid.regions.is_empty() {
            self.0.remove(&region.plot());
        }
    }

    /// How far a region is from a world point. An empty one is infinitely far.
    pub fn distance(&self, world: &World, region: Region, point: Vec3) -> f64 {
        let extent = self.0.get(&region.plot()).and_then(|grid| grid.regions.get(&region));
        extent.map_or(f64::INFINITY, |extent| extent.distance(in_plot(world, region.plot(), point)))
    }

    /// The regions within a radius of a world point, each with its distance. One may come more than once.
    pub fn near(&self, world: &World, point: Vec3, radius: f64) -> Vec<(f64, Region)> {
        let mut found = Vec::new();
        for (&plot, grid) in &self.0 {
            let point = in_plot(world, plot, point);
            if grid.whole.distance(point) > radius {
                continue;
            }
            let mut consider = |region: &Region| {
                let distance = grid.regions[region].distance(point);
                found.extend((distance <= radius).then_some((distance, *region)));
            };
            if (2.0 * radius / TILE + 2.0).powi(2) < grid.regions.len() as f64 {
                Extent::round(point, radius)
                    .tiles()
                    .filter_map(|tile| grid.tiles.get(&tile))
                    .flatten()
                    .for_each(consider);
            } else {
                grid.regions.keys().for_each(&mut consider);
            }
        }
        found
    }
}
