//! Fewer points for a loop, by Douglas and Peucker's method.

use kurbo::{Line, ParamCurveNearest, Point};

/// Those of a loop's points that keep it within `flatness`, or None if that takes more than `most`.
pub(super) fn ring(points: &[Point], flatness: f64, most: usize) -> Option<Vec<Point>> {
    // The extremes stay, so that the bounding box does.
    let furthest = |direction: (f64, f64)| {
        let reach = |&i: &usize| points[i].to_vec2().dot(direction.into());
        (0..points.len()).max_by(|a, b| reach(a).total_cmp(&reach(b)))
    };
    let mut kept: Vec<usize> =
        [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)].into_iter().filter_map(furthest).collect();
    kept.sort_unstable();
    kept.dedup();

    // The last span runs past the end of the list, round to the first point kept.
    let at = |i: usize| points[i % points.len()];
    let ends = kept.iter().copied().skip(1).chain(kept.first().map(|first| first + points.len()));
    let mut spans: Vec<(usize, usize)> = kept.iter().copied().zip(ends).collect();
    while let Some((start, end)) = spans.pop() {
        let chord = Line::new(at(start), at(end));
        let strays = (start + 1..end).map(|i| (i, chord.nearest(at(i), 0.0).distance_sq));
        if let Some((worst, squared)) = strays.max_by(|a, b| a.1.total_cmp(&b.1))
            && squared > flatness * flatness
        {
            kept.push(worst);
            spans.extend([(start, worst), (worst, end)]);
        }
        if kept.len() > most {
            return None;
        }
    }
    kept.sort_unstable();
    Some(kept.into_iter().map(at).collect())
}
