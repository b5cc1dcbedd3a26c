//! Shards: the convex stretches of a slab's space in which a joint says what a piece may fill.

use smallvec::SmallVec;

use crate::grid::metres;
use crate::math::{Bounds, Plane, Vec3};
use crate::shape::loops::Rect;

/// A plane's normal is kept in this many parts of a unit. Over the longest wall, that is out by a tenth of a micron.
const NORMAL_PARTS: f64 = (1u64 << 32) as f64;
/// A plane's offset is kept in this many parts of a metre.
const OFFSET_PARTS: f64 = (1u64 << 24) as f64;

/// A box in a facet's space, less what lies in front of some planes. It is all whole numbers, so that equal joints in
/// different places give equal recipes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shard {
    pub rect: Rect,
    /// Where it starts and ends along w, in fixed point.
    pub depth: [i32; 2],
    pub trims: SmallVec<[[i64; 4]; 2]>,
    /// In a curved wall, the segment whose space it is in.
    pub segment: u16,
}

impl Shard {
    /// All the thickness of a slab, over a rectangle.
    pub fn through(rect: Rect, half: i32) -> Self {
        Self::new(rect, [-half, half])
    }

    pub fn new(rect: Rect, depth: [i32; 2]) -> Self {
        Self { rect, depth, trims: SmallVec::new(), segment: 0 }
    }

    /// Trims it by the plane through a point. The plane moves out by one part as it is rounded, so that two shards
    /// which meet there leave no crack for a ray.
    pub fn trim(&mut self, point: Vec3, normal: Vec3) {
        let parts = normal.map(|c| (c * NORMAL_PARTS).round());
        let offset = ((parts / NORMAL_PARTS).dot(point) * OFFSET_PARTS).round() + 1.0;
        self.trims.push([parts.x, parts.y, parts.z, offset].map(|c| c as i64));
    }

    /// The same, with each face of its box drawn in by so many steps, or by a quarter of its size.
    pub fn shrunk(&self, by: i32) -> Self {
        let shrink = |low: i32, high: i32| [low + by.min((high - low) / 4), high - by.min((high - low) / 4)];
        let [u, v] = [0, 1].map(|axis| shrink(self.rect.lo[axis], self.rect.hi[axis]));
        Self {
            rect: Rect { lo: [u[0], v[0]], hi: [u[1], v[1]] },
            depth: shrink(self.depth[0], self.depth[1]),
            ..self.clone()
        }
    }

    /// That of its box, in cubed steps.
    pub fn volume(&self) -> i128 {
        i128::from(self.rect.area()) * i128::from(self.depth[1] - self.depth[0])
    }

    pub fn is_box(&self) -> bool {
        self.trims.is_empty()
    }

    pub fn trims(&self) -> impl Iterator<Item = Plane> + '_ {
        self.trims.iter().map(|&[x, y, z, offset]| Plane {
            normal: Vec3::new(x as f64, y as f64, z as f64) / NORMAL_PARTS,
            offset: offset as f64 / OFFSET_PARTS,
        })
    }

    /// All the planes that bound it. Its two faces come first: splitting another solid by those leaves the largest parts.
    pub fn planes(&self) -> impl Iterator<Item = Plane> + '_ {
        let Bounds { lo, hi } = self.bounds();
        let sides = [Vec3::Z, Vec3::X, Vec3::Y].map(|axis| [Plane::through(hi, axis), Plane::through(lo, -axis)]);
        sides.into_iter().flatten().chain(self.trims())
    }

    /// Its box, in metres.
    pub fn bounds(&self) -> Bounds {
        let corner = |[u, v]: [i32; 2], w: i32| Vec3::from([u, v, w].map(metres));
        Bounds { lo: corner(self.rect.lo, self.depth[0]), hi: corner(self.rect.hi, self.depth[1]) }
    }

    /// The one box that two boxes make, if they meet face to face.
    fn joined(&self, other: &Self) -> Option<Self> {
        let spans = |Self { rect, depth, .. }: &Self| [[rect.lo[0], rect.hi[0]], [rect.lo[1], rect.hi[1]], *depth];
        let (mut own, others) = (spans(self), spans(other));
        let mut differing = (0..3).filter(|&axis| own[axis] != others[axis]);
        let axis = differing.next()?;
        let ([a, b], [c, d]) = (own[axis], others[axis]);
        if differing.next().is_some() || (b != c && d != a) || !self.is_box() || !other.is_box() {
            return None;
        }
        own[axis] = [a.min(c), b.max(d)];
        Some(Self::new(Rect { lo: [own[0][0], own[1][0]], hi: [own[0][1], own[1][1]] }, own[2]))
    }
}

/// The same solid, with boxes that meet face to face made into one.
pub(crate) fn joined(shards: impl IntoIterator<Item = Shard>) -> Vec<Shard> {
    let mut all: Vec<Shard> = Vec::new();
    for mut shard in shards {
        while let Some((index, both)) = all.iter().enumerate().find_map(|(i, other)| Some((i, other.joined(&shard)?))) {
            all.remove(index);
            shard = both;
        }
        all.push(shard);
    }
    all
}
