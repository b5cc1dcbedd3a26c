//! A tick and a ray take no memory, and reading takes memory in proportion to what is read.

use daiku::script::Runner;
use daiku::{Input, Walker};
use daiku_bench::memory::{Counting, measure, peak};
use daiku_bench::town::Town;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn ticks_and_rays_allocate_nothing() {
    let (town, calls, _) = measure(|| Town::new(2000, 0.3));
    assert!(calls > 0, "the allocator is not counting");
    let (walks, rays) = (town.walks(200), town.rays(20_000));
    let (hits, calls, _) = measure(|| {
        for &(feet, velocity) in &walks {
            let mut walker = Walker::at(feet);
            (0..300).for_each(|tick| {
                drop(walker.step(&town.world, Input::walk(velocity).with_jump(tick % 90 == 0), 1.0 / 60.0))
            });
        }
        rays.iter().filter(|&&(from, dir)| town.world.ray(from, dir, 100.0).is_some()).count()
    });
    assert!(hits > 10_000, "{hits}");
    assert_eq!(calls, 0);
}

/// A mebibyte of an item, with commas between.
fn many(item: &str) -> String {
    vec![item; (1 << 20) / (item.len() + 1)].join(",")
}

#[test]
fn a_script_line_takes_a_small_multiple_of_its_size() {
    let group = |ops: String| format!(r#"{{"op":"group","ops":[{ops}]}}"#);
    let ray = |ignore: String| format!(r#"{{"op":"ray","from":[0,1,0],"dir":[0,-1,0],"ignore":[{ignore}]}}"#);
    let cut = |shape: String| format!(r#"{{"op":"cut","piece":1,"at":[0,0,0],"shape":{{{shape}}}}}"#);
    let counting = |item: fn(u32) -> String| (0..150_000).map(item).collect::<Vec<_>>().join(",");
    let removals = many(r#"{"op":"remove","piece":1}"#);
    let cases = [
        (format!(r#"{{"op":"edit","piece":1,"tiles":[{}]}}"#, many("1")), "no piece 1"),
        (format!(r#"{{"op":"place","kind":"floor","cell":[{}]}}"#, many("[]")), "a list of 3"),
        (format!(r#"{{"op":"stats","extra":[{}]}}"#, many("[[[[[[[[]]]]]]]]")), "not a field of stats"),
        (format!(r#"{{"op":"stats","extra":[{}]}}"#, many(r#"{"":0}"#)), "not a field of stats"),
        (format!(r#"{{{},"op":"stats"}}"#, many(r#""":0"#)), "not a field of stats"),
        (format!(r#"{{"op":"scenery","heights":[{}]}}"#, many("[0]")), "whole rows of 1"),
        (format!(r#"{{"op":"scenery","triangles":[{}]}}"#, many("[[0,0,0],[0,0,0],[0,0,0]]")), "no triangle"),
        (format!(r#"{{"op":"world","materials":[{}]}}"#, many(r#"{"name":"a","health":1}"#)), "too_large"),
        (cut(format!(r#""polygon":[{}]"#, many("[0,0]"))), "too_large"),
        (cut(format!(r#""circle":{{{}}}"#, counting(|n| format!(r#""{n}":0"#)))), "expected a number"),
        (group(format!(r#"{{{},"op":"remove"}}"#, counting(|n| format!(r#""{n}":0"#)))), "not a field of remove"),
        (group(many("{}")), "op is missing"),
        (group(removals.clone()), "no piece 1"),
        ((0..30).fold(removals, |inner, _| group(inner)), "no piece 1"),
        (ray(many("1")), r#""ground":true"#),
        (ray(counting(|n| n.to_string())), r#""ground":true"#),
        (ray(many(r#""glass""#)), r#""ground":true"#),
        (format!("[{}]", many("{}")), "op is missing"),
        (format!("\"{}\"", many("\u{7f}")), "invalid type: string"),
    ];
    for (line, wanted) in cases {
        let mut runner = Runner::default();
        let mut first_reply = None;
        let (ran, bytes) = peak(|| {
            runner.run_whole(line.as_bytes(), |reply| {
                first_reply.get_or_insert_with(|| reply.to_string());
                Ok(())
            })
        });
        ran.unwrap();
        let reply = first_reply.unwrap();
        assert!(reply.contains(wanted), "{reply}");
        assert!((line.len()..12 * line.len()).contains(&bytes), "{bytes} bytes for {}: {reply}", line.len());
    }
}
