//! A tick and a ray take no memory, and reading takes memory in proportion to what is read.

use daiku::script::Runner;
use daiku::{Command, Input, Walker};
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

/// A count or any other number, as the bytes of a command have it.
fn varint(number: usize) -> Vec<u8> {
    if number < 128 { vec![number as u8] } else { [vec![number as u8 | 128], varint(number >> 7)].concat() }
}

#[test]
fn reading_a_command_takes_memory_in_proportion_to_its_bytes() {
    const RESHAPE_TO_LOOPS: [u8; 3] = [9, 1, 4];
    const REMOVE_OPENING: [u8; 2] = [10, 1];
    const ADD_SCENERY: u8 = 16;
    const GROUP: u8 = 20;
    const RESTORE: u8 = 21;
    for count in [1, 129, 4_097, 65_537] {
        let list = |item: &[u8]| [varint(count), item.repeat(count)].concat();
        let group_of_many = [vec![GROUP], varint(count)].concat();
        let empty_changes = list(&[1, 0, 0]);
        let triangle = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0].map(f64::to_le_bytes).concat();
        let no_turn = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0].map(f64::to_le_bytes).concat();
        let cases = [
            // The smallest members of each kind of list.
            ([vec![GROUP], list(&REMOVE_OPENING)].concat(), true),
            ([vec![GROUP], list(&[[GROUP, 1].repeat(8), vec![GROUP, 0]].concat())].concat(), true),
            ([vec![RESTORE], empty_changes.clone(), vec![0; 7]].concat(), true),
            ([vec![RESTORE, 0], empty_changes.clone(), vec![0; 6]].concat(), true),
            ([vec![RESTORE, 0, 0], empty_changes.clone(), vec![0; 5]].concat(), true),
            ([vec![RESTORE, 0, 0, 0, 0], empty_changes.clone(), vec![0; 3]].concat(), true),
            ([vec![RESTORE, 0, 0, 0, 0, 0], empty_changes, vec![0; 2]].concat(), true),
            ([RESHAPE_TO_LOOPS.to_vec(), list(&[0]), vec![0; 8]].concat(), true),
            ([vec![ADD_SCENERY, 3], triangle, list(&[0, 1, 2]), no_turn, vec![1, 0, 0, 0]].concat(), true),
            // Counts that promise more than is there.
            ([group_of_many.repeat(32), vec![255; count]].concat(), false),
            ([vec![RESTORE], list(&[255])].concat(), false),
            ([vec![RESTORE, 0], list(&[255])].concat(), false),
            ([vec![RESTORE, 0, 0], list(&[255])].concat(), false),
            ([vec![ADD_SCENERY], varint(usize::MAX)].concat(), false),
        ];
        for (index, (body, is_sound)) in cases.into_iter().enumerate() {
            let bytes = [vec![1], body].concat();
            let (command, taken) = peak(|| Command::from_bytes(&bytes));
            assert_eq!(command.is_ok(), is_sound, "case {index} of {count}");
            assert!(taken <= 256 * bytes.len() + 4096, "case {index}: {taken} bytes for {}", bytes.len());
        }
    }
}
