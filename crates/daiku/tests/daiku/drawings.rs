//! SVG files as drawing programs and icon sets save them.

use std::f64::consts::PI;

use daiku::script::Runner;
use daiku::{Drawing, limits};
use serde_json::json;

use crate::scenes::{assert_refused, damaged, is_open};

/// 60 by 60, with an area of 1,800.
const TRIANGLE: &str = r#"<path d="M50 20L80 80H20Z"/>"#;

fn svg(body: &str) -> String {
    let namespaces = r#"xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink""#;
    format!(r#"<svg {namespaces} viewBox="0 0 100 100">{}</svg>"#, body.replace("TRIANGLE", TRIANGLE))
}

fn read(body: &str) -> daiku::Result<Drawing> {
    Drawing::from_bytes(svg(body).as_bytes())
}

/// Checks the size and the area of what shows, in the drawing's units.
#[track_caller]
fn assert_shows(body: &str, size: [f64; 2], area: f64) {
    let drawing = read(body).unwrap_or_else(|refusal| panic!("{body}: {refusal}"));
    let loops = drawing.shape(drawing.size()).unwrap().outline().unwrap();
    let edges = loops.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
    let shown: f64 = edges.map(|(a, b)| (a[0] * b[1] - a[1] * b[0]) / 2.0).sum();
    let got = [drawing.size()[0], drawing.size()[1], shown];
    let is_near = got.iter().zip([size[0], size[1], area]).all(|(got, want)| (got / want - 1.0).abs() < 0.002);
    assert!(is_near, "{body} shows {got:?}, not {size:?} and {area}");
}

#[test]
fn what_a_viewer_does_not_show_is_left_out() {
    for body in [
        "TRIANGLE",
        r#"<g transform="translate(0,100) scale(0.1,-0.1)"><path d="M500 800L800 200H200Z"/></g>"#,
        r#"<style>.a{fill:none}</style><rect class="a" width="99" height="99"/>TRIANGLE"#,
        r#"<g style="display:none"><circle r="28"/></g><circle r="9" visibility="hidden"/>TRIANGLE"#,
        r#"<circle r="9" opacity="0"/><circle r="9" fill="transparent"/><polygon points=""/>TRIANGLE"#,
        r#"<defs><circle r="28"/></defs><rect x="200" width="9" height="9"/>TRIANGLE"#,
        r#"<text y="9">A</text><image width="9" height="9" href="photo.png"/>TRIANGLE"#,
        r##"<rect width="100" height="100" fill="#fff"/>TRIANGLE"##,
        r##"<rect width="100%" height="100%"/><g fill="#fff">TRIANGLE</g><circle r="9"/>"##,
        r##"<clipPath id="c">TRIANGLE</clipPath><circle cx="50" cy="50" r="45" clip-path="url(#c)"/>"##,
        r##"<mask id="m"><g fill="#fff">TRIANGLE</g></mask><circle cx="50" cy="50" r="45" mask="url(#m)"/>"##,
    ] {
        assert_shows(body, [60.0, 60.0], 1800.0);
    }
}

#[test]
fn fills_follow_their_own_rules_and_the_backgrounds_colour_erases() {
    let nested = r#"d="M10 10h80v80h-80zM30 30h40v40h-40z""#;
    assert_shows(&format!("<path {nested}/>"), [80.0, 80.0], 6400.0);
    assert_shows(&format!(r#"<path {nested} fill-rule="evenodd"/>"#), [80.0, 80.0], 4800.0);
    assert_shows(r#"<rect width="100" height="100"/>"#, [100.0, 100.0], 10_000.0);
    assert_shows(r#"<rect width="90" height="50" rx="25"/>"#, [90.0, 50.0], 2000.0 + 625.0 * PI);
    assert_shows(r##"<rect id="a" width="40" height="90"/><use xlink:href="#a" x="30"/>"##, [70.0, 90.0], 6300.0);
    let knock_out = r#"<rect x="45" y="55" width="10" height="15" fill="white"/>"#;
    assert_shows(&format!("TRIANGLE{knock_out}"), [60.0, 60.0], 1650.0);
    assert_shows(&format!("{knock_out}TRIANGLE"), [60.0, 60.0], 1800.0);
    assert_shows(r#"<rect x="80" y="-50" width="90" height="90"/>"#, [20.0, 40.0], 800.0);
}

#[test]
fn strokes_have_their_width_caps_joins_and_dashes() {
    let stroked = |more: &str| format!(r#"<path fill="none" stroke="currentColor" stroke-width="8" {more}/>"#);
    assert_shows(&stroked(r#"d="M20 20V80H80""#), [64.0, 64.0], 960.0);
    assert_shows(&stroked(r#"d="M20 20V80H80" stroke-linejoin="bevel""#), [64.0, 64.0], 952.0);
    assert_shows(&stroked(r#"d="M20 20H80" stroke-linecap="round""#), [68.0, 8.0], 480.0 + 16.0 * PI);
    assert_shows(&stroked(r#"d="M20 20h0" stroke-linecap="round""#), [8.0, 8.0], 16.0 * PI);
    assert_shows(&stroked(r#"d="M20 20H70" stroke-dasharray="10""#), [50.0, 8.0], 240.0);
    assert_shows(&stroked(r#"d="M20 20H80" transform="scale(1 3)""#), [60.0, 24.0], 1440.0);
    assert_shows(
        r#"<circle cx="50" cy="50" r="30" fill="none" stroke="red" stroke-width="4"/>"#,
        [64.0; 2],
        240.0 * PI,
    );
}

#[test]
fn newer_css_is_read_or_refused_by_name() {
    for white in [
        "fill='var(--fill-0, white)'",
        "style='--paper: #fff; --fill: var(--paper); fill: var(--fill, red)'",
        "style='fill:white;fill:color(display-p3 1.0000 1.0000 1.0000)'",
        "style='fill: light-dark(rgb(255, 255, 255), var(--dark, #121212))'",
        "color='white' fill='currentcolor'",
    ] {
        assert_shows(&format!("TRIANGLE<rect x='45' y='55' width='10' height='15' {white}/>"), [60.0, 60.0], 1650.0);
    }
    for style in [
        "stroke: oklch(0.5 0.1 90)",
        "transform: rotate(45deg)",
        "clip-path: circle(5px)",
        "stroke-width: calc(1px + 2px)",
        "r: 5px",
        "fill: var(--twice)",
    ] {
        let body = format!("<g style='--twice: red'/><g style='--twice: none'/><circle r='9' style='{style}'/>");
        assert_refused(read(&body), "invalid", style);
    }
}

#[test]
fn a_drawing_reads_the_same_however_it_was_saved() {
    let plain = svg(TRIANGLE);
    let declared = |encoding: &str| format!(r#"<?xml version="1.0" encoding="{encoding}"?>{plain}"#);
    let illustrator = r#"<!DOCTYPE svg [<!ENTITY ns "http://www.w3.org/2000/svg">]>"#.to_owned()
        + &plain.replace("http://www.w3.org/2000/svg", "&ns;");
    for bytes in [
        format!("\u{feff}{}", declared("UTF-16")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        declared("UTF-16").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        format!("\u{feff}\r\n{}", declared("UTF-8")).into_bytes(),
        [declared("ISO-8859-1").as_bytes(), b"<!-- caf\xe9 -->"].concat(),
        illustrator.into_bytes(),
        format!(r#"<svg viewBox="0 0 100 100">{TRIANGLE}</svg>"#).into_bytes(),
    ] {
        assert_eq!(Drawing::from_bytes(&bytes), read(TRIANGLE), "{}", String::from_utf8_lossy(&bytes));
    }
    let with_no_page = Drawing::from_bytes(br#"<svg><rect x="-500" width="900" height="30"/></svg>"#).unwrap();
    assert_eq!(with_no_page.size().map(f64::round), [900.0, 30.0]);
}

#[test]
fn a_script_cuts_a_drawing_top_up_and_fills_by_either_rule() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("triangle.svg");
    std::fs::write(&file, svg(TRIANGLE)).unwrap();
    let bars = [[2.0, 0.2], [0.2, 1.0]].map(|[u, v]| [[-u, -v], [u, -v], [u, v], [-u, v]]);
    for (shape, open) in [
        (json!({ "drawing": file, "size": [3, 2] }), [true, true, false]),
        (json!({ "svg": "M0 4h9v1h-9zM4 0h1v9h-1z", "size": [3, 2], "fill_rule": "nonzero" }), [true, false, false]),
        (json!({ "loops": bars, "fill_rule": "nonzero" }), [true, false, false]),
        (json!({ "loops": bars }), [false, false, false]),
    ] {
        let place = json!({ "op": "place", "kind": "wall", "cell": [0, 0, 0], "side": "-z", "as": "wall" });
        let cut = json!({ "op": "cut", "piece": "wall", "at": [3, 2, 0], "shape": shape });
        let mut runner = Runner::default();
        runner.run_whole(format!("{place}\n{cut}").as_bytes(), |_| Ok(())).unwrap();
        let world = runner.into_world();
        assert_eq!(world.openings().count(), 1, "{shape}");
        assert_eq!([(3.0, 2.0), (4.0, 1.2), (4.0, 2.8)].map(|(u, v)| is_open(&world, u, v)), open, "{shape}");
    }
}

#[test]
fn what_cannot_be_cut_is_refused_by_name() {
    let pattern = r##"<pattern id="p" width="1" height="1">TRIANGLE</pattern><circle r="9" fill="url(#p)"/>"##;
    for (body, cause) in [
        ("<text>A</text>", "only text"),
        (r#"<rect width="100" height="100"/><text>A</text>"#, "only text"),
        (r#"<image width="9" height="9" href="photo.png"/>"#, "only an image"),
        (r#"<path d="M0 0L5 0"/>"#, "no area"),
        (r#"<g fill="white">TRIANGLE</g>"#, "background's colour"),
        (pattern, "pattern"),
    ] {
        assert_refused(read(body), "invalid", cause);
    }
    for (bytes, cause) in [(&b"M0 0h1v1z"[..], "not XML"), (b"<html/>", "<html>"), (b"\x1f\x8b\x08", "SVGZ")] {
        assert_refused(Drawing::from_bytes(bytes), "corrupt", cause);
    }
    assert_refused(read(TRIANGLE).unwrap().shape([0.0, 1.0]), "invalid", "size");
}

#[test]
fn a_drawing_that_stands_for_too_much_is_refused() {
    let nested = |depth: usize| format!("{}TRIANGLE{}", "<g>".repeat(depth), "</g>".repeat(depth));
    assert_shows(&nested(limits::DRAWING_DEPTH - 2), [60.0, 60.0], 1800.0);
    // Each of 14 levels refers four times to the one before.
    let levels = |level: &str, reference: &str| -> String {
        let one = |i: usize| {
            format!("<{level} id='a{}'>{}</{level}>", i + 1, reference.repeat(4).replace('N', &i.to_string()))
        };
        (0..14).map(one).collect::<String>() + &reference.replace('N', "14")
    };
    let mut rng = fastrand::Rng::with_seed(3);
    let scribble: String = (0..20_000).map(|_| format!("{} {} ", rng.f32() * 99.0, rng.f32() * 99.0)).collect();
    let attributes = |name: &str| (0..300).map(|i| format!(" {name}{i}='a' b{i}='b'")).collect::<String>();
    for (body, cause) in [
        (nested(200_000), "nesting"),
        (levels("g", "<use href='#aN'/>"), "elements"),
        (levels("mask", "<circle r='9' mask='url(#aN)'/>"), "elements"),
        (levels("marker", "<path d='M0 0h9' marker-end='url(#aN)'/>"), "elements"),
        (format!("<polygon points='{scribble}'/>"), "cross"),
        (format!("<g{}/>", attributes("a")), "attributes"),
        ((0..200).map(|i| format!("<g xmlns:n{i}='a'/>")).collect(), "namespaces"),
        ("<path d='M0 0h99' stroke='red' stroke-dasharray='0.0001'/>".into(), "dashes"),
        ("<path d='M0 0A1e60 1e60 0 1 1 9 9'/>".into(), "limit"),
        (" ".repeat(limits::DRAWING_BYTES), "bytes"),
    ] {
        assert_refused(read(&body), "too_large", cause);
    }
    let entity = format!("<!DOCTYPE svg [<!ENTITY a '{}'>]>{}", "a".repeat(50_000), svg(&"&a;".repeat(50_000)));
    assert_refused(Drawing::from_bytes(entity.as_bytes()), "too_large", "entities");
    assert_refused(read("<g id='a'><use href='#a'/></g>"), "corrupt", "#a refers to itself");
}

#[test]
fn no_damage_panics() {
    let file = svg(r##"<style>.a{stroke:red;stroke-width:3;stroke-linejoin:round}</style>
        <clipPath id="c"><rect x="2" width="90" height="90" rx="9"/></clipPath>
        <marker id="m" markerWidth="3" viewBox="0 0 2 2"><circle r="1"/></marker>
        <g transform="rotate(5 9 9) scale(1 2)" clip-path="url(#c)">
        <path id="p" class="a" d="M10 10A9 7 3 1 1 30 9C40 1 50 9 60 20Q3 4 9 30z" stroke-dasharray="9 2" marker-end="url(#m)"/>
        </g><use href="#p" x="9" y="50"/><svg x="5" width="9" height="9" viewBox="0 0 3 3"><ellipse rx="2" ry="3"/></svg>"##);
    let shape = |bytes: Vec<u8>| Drawing::from_bytes(&bytes)?.shape([2.0, 2.0]);
    let cut = damaged(file.as_bytes(), 600).map(shape).filter(Result::is_ok).count();
    assert!(cut > 100, "{cut}");
}
