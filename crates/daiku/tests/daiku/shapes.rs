//! Shapes: how true their curves are, and which are refused.

use daiku::{Opening, Shape, limits};

use crate::scenes::{is_open, one_wall};

/// How far the points, and the middles of the edges, stray from a circle round the origin.
fn straying(ring: &[[f64; 2]], radius: f64) -> f64 {
    let middles = ring.iter().zip(ring.iter().cycle().skip(1)).map(|(a, b)| [(a[0] + b[0]) / 2.0, (a[1] + b[1]) / 2.0]);
    ring.iter().copied().chain(middles).map(|[u, v]| (u.hypot(v) - radius).abs()).fold(0.0, f64::max)
}

#[test]
fn curves_stay_within_five_millimetres_at_any_size() {
    for radius in [0.01, 0.3, 1.0, 7.0, 120.0] {
        assert!(straying(&Shape::circle(radius).outline().unwrap()[0], radius) < 0.005, "{radius}");
        for units in [0.001, 1.0, 5000.0] {
            let path = format!("M0,0 a{units},{units} 0 1 0 {0},0 a{units},{units} 0 1 0 -{0},0", 2.0 * units);
            let ring = &Shape::svg(&path, [2.0 * radius; 2]).unwrap().outline().unwrap()[0];
            assert!(straying(ring, radius) < 0.005, "{radius} from {units}");
        }
    }
}

#[test]
fn svg_is_read_in_all_its_spellings() {
    let outline = |path: &str| Shape::svg(path, [2.0, 2.0]).unwrap().outline().unwrap();
    for path in [
        "m0 0h10v10h-10z",
        "M0,0 10,0 10,10 0,10",
        " M 0 0\r\nL 1e1 0 V 1.E+1 H .0 Z ",
        "M-5-5l10 0 0 10-10 0z",
        "M.5.5h1v1h-1",
    ] {
        assert_eq!(outline(path), Shape::rect(2.0, 2.0).outline().unwrap(), "{path}");
    }
    assert_eq!(outline("M0 0C0 4 4 4 4 0S8-4 8 0V9H0"), outline("M0 0C0 4 4 4 4 0C4-4 8-4 8 0V9H0"));
    assert_eq!(outline("M0 0Q2 4 4 0t4 0V9H0"), outline("M0 0Q2 4 4 0Q6-4 8 0V9H0"));
    assert_eq!(outline("M0 0a5 5 0 0110 0z"), outline("M0 0A5,5,0,0,1,10,0Z"));
    assert_eq!(Shape::svg_size("M1 1h4v2z"), Ok([4.0, 2.0]));
}

#[test]
fn svg_keeps_its_top_up_and_its_islands() {
    let (mut world, wall) = one_wall();
    world
        .cut(wall, Opening::new(Shape::svg("M5 0L10 10H0z M4 6h2v2H4z", [2.0, 2.0]).unwrap(), [3.0, 2.0, 0.0]))
        .unwrap();
    assert_eq!(
        [(2.2, 1.1), (2.2, 2.9), (3.0, 2.5), (3.0, 1.6)].map(|(u, v)| is_open(&world, u, v)),
        [true, false, true, false]
    );
}

#[test]
fn a_bad_shape_is_refused_with_its_cause() {
    let (mut world, wall) = one_wall();
    let before = world.digest();
    let many = (0..).map(|i| f64::from(i) / 2000.0).map(|angle: f64| [angle.cos(), angle.sin()]);
    let cases = [
        (Shape::rect(0.0, 1.0), "invalid", "width"),
        (Shape::rect(1.0, f64::NAN), "invalid", "finite"),
        (Shape::circle(-1.0), "invalid", "radius"),
        (Shape::arch(4.0, 1.0), "invalid", "high"),
        (Shape::polygon([]), "invalid", "three"),
        (Shape::polygon([[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]]), "invalid", "no area"),
        (Shape::polygon([[0.0, 0.0], [2.0, 2.0], [2.0, 0.0], [0.0, 1.0]]), "invalid", "crosses"),
        (
            Shape::polygon([[0.0, 0.0], [1.0, 1.0], [3.0, 3.0], [3.0, -1.0], [1.0, 1.0], [0.0, 2.0]]),
            "invalid",
            "crosses",
        ),
        (Shape::circle(1e30), "too_large", "limit"),
        (Shape::polygon(many), "too_large", "points"),
        (Shape::rect(8.0, 8.0), "nothing_left", "left"),
    ];
    for (shape, code, cause) in cases {
        let refusal = world.cut(wall, Opening::new(shape, [3.0, 2.0, 0.0])).unwrap_err();
        assert!(refusal.code() == code && refusal.to_string().contains(cause), "{refusal:?}");
    }
    for (at, code) in [([7.0, 2.0, 0.0], "misses_piece"), ([1e9, 0.0, 0.0], "too_large"), ([f64::NAN; 3], "invalid")] {
        assert_eq!(world.cut(wall, Opening::new(Shape::circle(1.0), at)).unwrap_err().code(), code);
    }
    assert_eq!(world.digest(), before);
    let long = "M0 0".to_owned() + &"l1 1".repeat(limits::SVG_BYTES);
    for (path, code) in [
        ("hello", "invalid"),
        ("", "invalid"),
        ("M0 0h5", "invalid"),
        ("M0 0 L1", "invalid"),
        ("M0 0A1e60 1e60 0 1 1 1 1", "too_large"),
        (&long, "too_large"),
    ] {
        assert_eq!(Shape::svg(path, [1.0, 1.0]).unwrap_err().code(), code);
    }
}

#[test]
fn combs_that_cross_too_often_are_refused() {
    let teeth = (0..400).flat_map(|i| [[f64::from(i) * 0.005 - 1.0, -1.0], [f64::from(i) * 0.005 - 0.998, 1.0]]);
    let comb = Shape::polygon(teeth.chain([[1.1, -1.1], [-1.1, -1.1]]));
    let (mut world, wall) = one_wall();
    world.cut(wall, Opening::new(comb.clone(), [3.0, 2.0, 0.0])).unwrap();
    assert_eq!(world.cut(wall, Opening::new(comb, [3.0, 2.0, 0.0]).rotated(90.0)).unwrap_err().code(), "too_large");
}

#[test]
fn loops_are_filled_by_their_rule_and_travel_in_a_command() {
    use daiku::{Command, FillRule, limits};

    let bars = [[2.0, 0.5], [0.5, 2.0]].map(|[u, v]| [[-u, -v], [u, -v], [u, v], [-u, v]]);
    for (rule, is_middle_open) in [(FillRule::EvenOdd, false), (FillRule::NonZero, true)] {
        let shape = Shape::loops(bars, rule);
        let outline = shape.outline().unwrap();
        let (mut world, wall) = crate::scenes::one_wall();
        let cut = Command::cut(wall, daiku::Opening::new(Shape::loops(outline, FillRule::NonZero), [3.0, 2.0, 0.0]));
        world.apply(Command::from_bytes(&cut.to_bytes()).unwrap()).unwrap();
        let open = [(3.0, 2.0), (4.5, 2.0), (4.5, 3.0)].map(|(u, v)| crate::scenes::is_open(&world, u, v));
        assert_eq!(open, [is_middle_open, true, false]);

        let code = |shape: Shape| shape.outline().unwrap_err().code();
        assert_eq!(code(Shape::loops([[[0.0; 2]; 0]; 2], rule)), "invalid");
        assert_eq!(code(Shape::loops([[[0.0, 0.0], [1.0, 0.0], [f64::NAN, 1.0]]], rule)), "invalid");
        assert_eq!(code(Shape::loops(std::iter::repeat(std::iter::repeat([0.0; 2])), rule)), "too_large");
        assert_eq!(code(Shape::loops(vec![[[0.0; 2]; 0]; limits::POINTS_IN_A_SHAPE + 1], rule)), "too_large");
    }
}
