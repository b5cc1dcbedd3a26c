//! Gives a hole fewer points by making it a little larger, so that no part of it ever closes.

use super::loops::{self, Loop, Point, Rect};
use super::region;
use crate::math::{Vec3, hull};

/// Twice the area that one change may add at first, in square steps: a square centimetre.
const FIRST_ALLOWANCE: i64 = 20_000;
/// Two edges are drawn out to meet only within this many times the length of the edge between them.
const LONGEST_SPIKE: f64 = 2.0;

/// Loops that cover all that the given ones do, with no more than so many points. The smallest changes are made first.
pub(crate) fn widened(mut rings: Vec<Loop>, most_points: usize) -> Vec<Loop> {
    let mut allowance = FIRST_ALLOWANCE;
    while rings.iter().map(Vec::len).sum::<usize>() > most_points {
        for ring in &mut rings {
            straighten(ring, allowance);
        }
        rings.retain(|ring| ring.len() >= 3);
        join_near(&mut rings, allowance);
        // Each change only adds to how often the loops wind round a point.
        rings = region::union(&rings).concat();
        allowance = allowance.saturating_mul(2);
    }
    rings
}

/// Fills in dents, and draws out the neighbours of short edges until they meet.
fn straighten(ring: &mut Loop, allowance: i64) {
    let mut index = 0;
    while ring.len() >= 3 && index < ring.len() {
        let next = (index + 1) % ring.len();
        let [a, b, c, d] = [ring.len() - 1, 0, 1, 2].map(|ahead| ring[(index + ahead) % ring.len()]);
        if (-allowance..=0).contains(&loops::turn(a, b, c)) {
            ring.remove(index);
        } else if let Some(tip) = meeting([a, b, c, d]).filter(|&tip| (0..=allowance).contains(&loops::turn(b, tip, c)))
        {
            ring[index] = tip;
            ring.remove(next);
        }
        index += 1;
    }
}

fn lifted(point: Point) -> Vec3 {
    Vec3::new(point.x.into(), point.y.into(), 0.0)
}

fn rounded(point: Vec3) -> Point {
    Point::new(point.x.round() as i32, point.y.round() as i32)
}

/// Where the edges before and after the one from `b` to `c` would meet, if both its corners are convex.
fn meeting(points: [Point; 4]) -> Option<Point> {
    let [a, b, c, d] = points.map(lifted);
    let (before, edge, after) = (b - a, c - b, d - c);
    let turns = [before.cross(edge).z, edge.cross(after).z, before.cross(after).z];
    let way = before * (turns[1] / turns[2]);
    (turns.iter().all(|&turn| turn > 0.0) && way.length() <= LONGEST_SPIKE * edge.length()).then(|| rounded(b + way))
}

/// Replaces outer loops that are near each other by their hull.
fn join_near(rings: &mut Vec<Loop>, allowance: i64) {
    let mut sizes: Vec<(Rect, i64)> = rings.iter().map(|ring| (Rect::around(ring), loops::double_area(ring))).collect();
    let mut index = 0;
    while let Some(&(own, own_area)) = sizes.get(index) {
        let is_near = |&(other, area): &(Rect, i64)| {
            let both = Rect::around(own.corners().iter().chain(&other.corners()));
            own_area > 0 && area > 0 && 2 * both.area() - own_area - area <= allowance
        };
        if let Some(ahead) = sizes[index + 1..].iter().position(is_near) {
            sizes.remove(index + 1 + ahead);
            let other = rings.remove(index + 1 + ahead);
            let both = rings[index].iter().chain(&other).copied().map(lifted);
            rings[index] = hull::of(both, 0.0).into_iter().map(rounded).collect();
        }
        index += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shape::arc;

    #[test]
    fn a_widened_hole_has_few_points_covers_the_old_one_and_little_more() {
        let mut rng = fastrand::Rng::with_seed(8);
        let area = |rings: &[Loop]| rings.iter().map(|ring| loops::double_area(ring)).sum::<i64>() as f64;
        for (count, radius, most_growth) in [(60, 0.3, 1.1), (400, 0.15, 1.3), (400, 0.02, 30.0)] {
            let disc = |_| -> Loop {
                arc([rng.f64() * 6.0, rng.f64() * 4.0], [radius; 2], 4)
                    .skip(1)
                    .map(|[u, v]| rounded(Vec3::new(u, v, 0.0) * 1e4))
                    .collect()
            };
            let old = region::union(&(0..count).map(disc).collect::<Vec<_>>()).concat();
            let new = widened(old.clone(), 512);
            assert!(new.iter().map(Vec::len).sum::<usize>() <= 512);
            assert!(!region::has_substance(&region::difference(&old, &new)));
            assert!(area(&new) / area(&old) < most_growth, "{}", area(&new) / area(&old));
        }
    }
}
