use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::loops::{self, Loop, Point, Rect};
use super::region;
use super::simple::are_simple;
use crate::grid::{fixed, metres};
use crate::limits;
use crate::refusal::{Refusal, Result, at_most, require};

/// A flattened shape in fixed point: outer loops counter-clockwise, and inner ones clockwise.
///
/// Loops start at their least point and are sorted, so equal shapes are equal values. Cloning is cheap.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Vec<Vec<[i32; 2]>>", into = "Vec<Vec<[i32; 2]>>")]
pub(crate) struct Outline(Arc<Data>);

#[derive(Debug)]
struct Data {
    rings: Vec<Loop>,
    bounds: Rect,
    point_count: usize,
    convex: bool,
    rect: bool,
    simple: bool,
    hash: u64,
}

impl Outline {
    /// Wraps loops that already have their winding.
    pub fn new(mut rings: Vec<Loop>) -> Self {
        for ring in &mut rings {
            let least = (0..ring.len()).min_by_key(|&i| ring[i]).unwrap_or(0);
            ring.rotate_left(least);
        }
        rings.sort_unstable();
        let hash = hash_of(&rings);
        let convex = matches!(&rings[..], [ring] if loops::is_convex(ring));
        let simple = convex || matches!(&rings[..], [ring] if loops::double_area(ring) > 0 && are_simple(&rings));
        let bounds = Rect::around(rings.iter().flatten());
        let point_count = rings.iter().map(Vec::len).sum();
        let rect = convex && rings[0] == bounds.corners();
        Self(Arc::new(Data { rings, bounds, point_count, convex, rect, simple, hash }))
    }

    /// One loop that must not cross itself.
    pub fn simple(ring: Loop) -> Result<Self> {
        let ring = tidied(ring);
        require!(ring.len() >= 3, Invalid, "a polygon needs at least three different points");
        let as_it_is = Self::new(vec![ring]);
        if as_it_is.is_simple() {
            return Ok(as_it_is);
        }
        let ring = as_it_is.rings()[0].clone();
        let area = loops::double_area(&ring);
        require!(loops::crossings([&ring], 0) == 0, Invalid, "the polygon crosses itself");
        let outline = Self::filled(vec![ring])?;
        // A loop that crosses at one of its own points encloses more than its signed area.
        let filled: i64 = outline.rings().iter().map(|ring| loops::double_area(ring)).sum();
        require!((filled - area.abs()).abs() <= filled / 1000, Invalid, "the polygon crosses itself");
        Ok(outline)
    }

    /// What an odd number of the loops cover.
    pub fn filled(rings: Vec<Loop>) -> Result<Self> {
        let rings: Vec<_> = rings.into_iter().map(tidied).collect();
        if matches!(&rings[..], [ring] if loops::is_convex(ring) || are_simple(&rings)) {
            return Ok(Self::new(rings));
        }
        at_most("crossings in a shape", loops::crossings(&rings, limits::CROSSINGS), limits::CROSSINGS)?;
        Self::of_region(region::even_odd(&rings))
    }

    /// What the loops wind round more often one way than the other.
    pub fn wound(rings: &[Loop]) -> Result<Self> {
        at_most("crossings in a shape", loops::crossings(rings, limits::CROSSINGS), limits::CROSSINGS)?;
        Self::of_region(region::union(rings))
    }

    fn of_region(region: region::Region) -> Result<Self> {
        let rings: Vec<_> = region.into_iter().flatten().collect();
        require!(!rings.is_empty(), Invalid, "the shape encloses no area");
        at_most("points in a shape", rings.iter().map(Vec::len).sum(), limits::POINTS_IN_A_SHAPE)?;
        Ok(Self::new(rings))
    }

    pub fn rings(&self) -> &[Loop] {
        &self.0.rings
    }

    pub fn bounds(&self) -> Rect {
        self.0.bounds
    }

    pub fn is_convex(&self) -> bool {
        self.0.convex
    }

    /// Whether it is one counter-clockwise loop that is sure not to touch itself, and so needs no boolean to be a hole.
    pub fn is_simple(&self) -> bool {
        self.0.simple
    }

    pub fn is_rect(&self) -> bool {
        self.0.rect
    }

    pub fn point_count(&self) -> usize {
        self.0.point_count
    }

    /// Its loops with the origin put at `at`.
    pub fn at(&self, at: [i32; 2]) -> impl Iterator<Item = Loop> + '_ {
        self.rings().iter().map(move |ring| ring.iter().map(|p| Point::new(p.x + at[0], p.y + at[1])).collect())
    }

    /// As [`at`](Self::at), but clipped to a window.
    pub fn within(&self, at: [i32; 2], window: &Rect) -> Vec<Loop> {
        let window = window.moved(at.map(|c| -c));
        let mut rings: Vec<Loop> = self.rings().iter().filter_map(|ring| loops::clipped(ring, &window)).collect();
        for point in rings.iter_mut().flatten() {
            *point = Point::new(point.x + at[0], point.y + at[1]);
        }
        rings
    }

    /// Turned by quarters or mirrored: the rows say how much of the old u and v make the new.
    pub fn mapped(&self, [[a, b], [c, d]]: [[i32; 2]; 2]) -> Self {
        let ring = |ring: &Loop| {
            let mut ring: Loop = ring.iter().map(|p| Point::new(a * p.x + b * p.y, c * p.x + d * p.y)).collect();
            if a * d - b * c < 0 {
                ring.reverse();
            }
            ring
        };
        Self::new(self.rings().iter().map(ring).collect())
    }

    pub fn to_metres(&self) -> Vec<Vec<[f64; 2]>> {
        self.rings().iter().map(|ring| ring.iter().map(|p| [metres(p.x), metres(p.y)]).collect()).collect()
    }
}

/// Counter-clockwise, with no point twice in a row.
fn tidied(mut ring: Loop) -> Loop {
    ring.dedup();
    if ring.len() > 1 && ring.first() == ring.last() {
        ring.pop();
    }
    if loops::double_area(&ring) < 0 {
        ring.reverse();
    }
    ring
}

impl PartialEq for Outline {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.0.hash == other.0.hash && self.0.rings == other.0.rings)
    }
}

impl Eq for Outline {}

/// It must be a strong one: games share meshes by [`Geometry::key`](crate::Geometry::key), and compare nothing else.
fn hash_of(rings: &[Loop]) -> u64 {
    let mut words = smallvec::SmallVec::<[[u8; 4]; 64]>::new();
    for ring in rings {
        words.push((ring.len() as u32).to_le_bytes());
        for point in ring {
            words.push(point.x.to_le_bytes());
            words.push(point.y.to_le_bytes());
        }
    }
    xxhash_rust::xxh3::xxh3_64(words.as_flattened())
}

impl Hash for Outline {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl From<Outline> for Vec<Vec<[i32; 2]>> {
    fn from(outline: Outline) -> Self {
        outline.rings().iter().map(|ring| ring.iter().map(|p| [p.x, p.y]).collect()).collect()
    }
}

/// Takes loops from a file or the network as they are, once it is sure that they can do no harm.
impl TryFrom<Vec<Vec<[i32; 2]>>> for Outline {
    type Error = Refusal;

    fn try_from(rings: Vec<Vec<[i32; 2]>>) -> Result<Self> {
        at_most("points in a shape", rings.iter().map(Vec::len).sum(), limits::POINTS_IN_A_SHAPE)?;
        require!(!rings.is_empty() && rings.iter().all(|r| r.len() >= 3), Invalid, "an outline has an empty loop");
        // Turning a shape can carry its corners further out, but never twice as far.
        let most = fixed(2.0 * limits::SIZE).unsigned_abs();
        let within = rings.iter().flatten().flatten().all(|c| c.unsigned_abs() <= most);
        require!(within, TooLarge, "an outline is larger than the limit of {} m", limits::SIZE);
        let ring = |points: Vec<[i32; 2]>| points.into_iter().map(|[u, v]| Point::new(u, v)).collect();
        let outline = Self::new(rings.into_iter().map(ring).collect());
        require!(
            outline.is_convex() || loops::crossings(outline.rings(), 0) == 0,
            Invalid,
            "an outline crosses itself"
        );
        Ok(outline)
    }
}
