//! Scripts as people type and save them.

use daiku::script::Runner;
use serde_json::{Value, json};

const PLAIN: &str = r#"{"op":"place","kind":"wall","cell":[0,0,0],"side":"-z","as":"南の壁"}
{"op":"cut","piece":"南の壁","at":[3,2,0],"shape":{"rect":[2,1]}}
{"op":"stats"}
"#;

fn replies(script: impl AsRef<[u8]>) -> Vec<Value> {
    let mut replies = Vec::new();
    let keep = |reply: &daiku::script::Reply| {
        replies.push(serde_json::from_str(&reply.to_string()).unwrap());
        Ok(())
    };
    Runner::default().run_whole(script.as_ref(), keep).unwrap();
    replies
}

#[test]
fn a_script_reads_the_same_however_it_was_saved() {
    let clean = replies(PLAIN);
    assert_eq!((&clean[2]["pieces"], &clean[2]["openings"]), (&json!(1), &json!(1)));
    let ops: Vec<Value> = PLAIN.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let utf16 = |text: String, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let windows = format!("\u{feff}{}", PLAIN.replace('\n', "\r\n"));
    let variants = [
        windows.clone().into_bytes(),
        utf16(windows.clone(), u16::to_le_bytes),
        utf16(windows, u16::to_be_bytes),
        utf16(PLAIN.into(), u16::to_le_bytes),
        PLAIN.replace('\n', "\r").into(),
        [b"# caf\xe9\n\n\xc2\xa0 ", PLAIN.replace('\n', " \t\n \n").trim_end().as_bytes()].concat(),
        PLAIN
            .replace("\"place\"", "\"Place\"")
            .replace("\"kind\":\"wall\"", "\"Kind\":\"WALL\"")
            .replace("-z", "-Z")
            .replace("rect", "Rect")
            .into(),
        PLAIN.replace("[0,0,0]", "[0.0, -0.0, 0e0]").into(),
        serde_json::to_vec(&ops).unwrap(),
        serde_json::to_vec_pretty(&ops).unwrap(),
        ops.iter().map(|op| format!("# next\n{op:#}\n")).collect::<String>().into(),
    ];
    for (i, variant) in variants.iter().enumerate() {
        assert_eq!(replies(variant), clean, "variant {i}");
    }
}

#[test]
fn a_bad_line_says_what_to_change_and_the_rest_runs() {
    let cases = [
        (r#"{"op":"place","#, "invalid", "one line"),
        (r#"{"op":"stats"},"#, "invalid", "comma"),
        ("{“op”:“stats”}", "invalid", "straight"),
        (r#"{"op":"plcae"}"#, "invalid", r#"did you mean "place""#),
        (r#"{"op":"place","kind":"floor","cel":[0,0,0]}"#, "invalid", r#"did you mean "cell""#),
        (r#"{"op":"place","kind":"flor","cell":[0,0,0]}"#, "invalid", r#"did you mean "floor""#),
        (r#"{"op":"place","kind":"floor","cell":[0,0,0],"side":"-z"}"#, "invalid", "side does not go"),
        (r#"{"op":"place","kind":"floor","cell":[0,0,0],"cell":[1,0,0]}"#, "invalid", "twice"),
        (r#"{"op":"place","kind":"floor","cell":[0.5,0,0]}"#, "invalid", "cell: expected a whole number"),
        (r#"{"op":"place","kind":"floor","cell":[1e12,0,0]}"#, "too_large", "cell"),
        (r#"{"op":"place","kind":"floor","cell":[0,5,0],"as":"x"}"#, "unsupported", "hold"),
        (r#"{"op":"mesh","piece":"x"}"#, "not_found", "\"x\""),
        (r#"{"op":"group","ops":[{"op":"stats"}]}"#, "invalid", "op 1"),
        (r#"{"op":"ray","from":[0,1,0],"dir":[0,0,0]}"#, "invalid", "dir"),
        (r#"{"op":"undo"}"#, "not_found", "nothing to undo"),
        (r#"{"op":"world","cell":[0,4,6]}"#, "invalid", "cell"),
        (&"[".repeat(100_000), "invalid", "one op to a line"),
    ];
    let all = replies(cases.iter().map(|case| format!("{}\n", case.0)).collect::<String>() + PLAIN);
    for ((_, code, advice), (reply, line)) in cases.iter().zip(all.iter().zip(1..)) {
        assert!(
            reply["error"] == *code && reply["line"] == line && reply["message"].as_str().unwrap().contains(advice),
            "{reply}"
        );
    }
    assert_eq!(all[cases.len()..], replies(PLAIN));
}

#[test]
fn ops_answer_with_what_the_library_gives() {
    let ask = |lines: &[Value]| {
        replies(lines.iter().fold(PLAIN.to_owned(), |script, line| format!("{script}{line}\n"))).pop().unwrap()
    };
    let ray = |x: f64, ignore: Value| {
        ask(&[json!({ "op": "ray", "from": [x, 2, 5], "dir": [0, 0, -2], "ignore": ignore })])["hit"].clone()
    };
    assert_eq!(
        [ray(3.0, json!([])), ray(1.0, json!(["南の壁"])), ray(1.0, json!(["Pieces"]))],
        [(); 3].map(|()| Value::Null)
    );
    assert_eq!(
        ["distance", "normal", "part"].map(|field| ray(1.0, json!([]))[field].clone()),
        [json!(4.9), json!([0.0, 0.0, 1.0]), json!("back")]
    );

    let floor = json!({ "op": "place", "kind": "floor", "cell": [0, 1, 0], "player": 2 });
    assert_eq!(
        ask(&[floor.clone(), json!({ "op": "damage", "piece": 1, "amount": 999 })]),
        json!({ "ok": true, "health": 0.0, "collapsed": [3] })
    );
    assert_eq!(ask(&[floor, json!({ "op": "undo" }), json!({ "op": "undo" })])["error"], "stale");
    assert_eq!(ask(&[json!({ "op": "remove", "piece": 1.0, "check": true }), json!({ "op": "stats" })])["pieces"], 1);
    assert_eq!(ask(&[json!({ "op": "world" }), json!({ "op": "mesh", "piece": "南の壁" })])["error"], "not_found");

    let walker = json!({ "op": "walker", "at": [1, 0, 2] });
    let walked = ask(&[
        walker.clone(),
        json!({ "op": "walk", "walker": 1, "velocity": [0, 0, -3], "ticks": 60, "trace": true }),
    ]);
    assert_eq!(
        (&walked["at"], walked["path"].as_array().unwrap().len(), &walked["touched"][0]["piece"]),
        (&json!([1.0, 0.0, 0.41]), 60, &json!(1))
    );
    assert_eq!(
        ask(&[walker, json!({ "op": "walk", "walker": 1, "velocity": [0, 0, 0], "ticks": 1e12 })])["error"],
        "too_large"
    );
}

#[test]
fn opening_a_script_writes_nothing_and_names_the_line_at_fault() {
    let folder = tempfile::tempdir().unwrap();
    let script = format!("{PLAIN}{}\n", json!({ "op": "save", "file": folder.path().join("a.daiku") }));
    assert_eq!(daiku::script::build(script.as_bytes()).unwrap().piece_count(), 1);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
    assert_eq!(
        daiku::script::build((script + PLAIN).as_bytes()).unwrap_err().to_string(),
        "line 5: that slot already holds piece 1"
    );
}

#[test]
fn a_label_outlives_a_load_only_if_it_still_means_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let file = |op| json!({ "op": op, "file": folder.path().join("a.daiku") });
    let (mesh, floor) = (
        json!({ "op": "mesh", "piece": "南の壁" }),
        json!({ "op": "place", "kind": "floor", "cell": [0, 0, 0], "as": "南の壁" }),
    );
    let ops = [file("save"), file("load"), mesh.clone(), json!({ "op": "world" }), floor, file("load"), mesh];
    let all = replies(ops.iter().fold(PLAIN.to_owned(), |script, op| format!("{script}{op}\n")));
    assert_eq!((&all[5]["ok"], &all[9]["error"]), (&json!(true), &json!("not_found")));
}

#[test]
fn a_rollback_takes_histories_and_labels_with_it() {
    let replies = replies(
        r#"{"op":"place","kind":"floor","cell":[0,0,0],"as":"old"}
        {"op":"checkpoint","as":"early"}
        {"op":"place","kind":"floor","cell":[1,0,0],"as":"guess"}
        {"op":"checkpoint","as":"late"}
        {"op":"rollback","checkpoint":"early"}
        {"op":"place","kind":"floor","cell":[0,0,1]}
        {"op":"remove","piece":"guess"}
        {"op":"neighbours","piece":"old"}
        {"op":"rollback","checkpoint":"late"}
        {"op":"inspect","piece":"guess"}
        {"op":"undo"}
        {"op":"pieces_in","from":[-9,-9,-9],"to":[99,9,99]}
        {"op":"rollback","checkpoint":3}"#,
    );
    assert_eq!(replies[4], json!({ "ok": true, "placed": [], "removed": [2] }));
    assert_eq!((&replies[5]["piece"], &replies[6]["error"]), (&json!(2), &json!("not_found")));
    assert_eq!(replies[7], json!({ "ok": true, "pieces": [2], "grounded": true }));
    assert_eq!(replies[9]["site"]["cell"], json!([1, 0, 0]));
    assert_eq!((&replies[10]["removed"], &replies[11]["pieces"]), (&json!([2]), &json!([1])));
    assert_eq!(replies[12]["error"], "not_found");
}

#[test]
fn a_batch_leaves_out_ops_that_cannot_be_read_and_a_group_says_which() {
    let ops = json!([
        { "op": "place", "kind": "floor", "cell": [0, 0, 0], "side": "-z", "as": "spare" },
        { "op": "place", "kind": "floor", "cell": [0, 9, 0], "as": "high" },
        { "op": "place", "kind": "floor", "cell": [1, 0, 0], "as": "low" },
        { "op": "tag", "piece": "low", "data": 7 },
        { "op": "tag", "piece": "high", "data": 8 },
        { "op": "tag", "piece": "spare", "data": 9 },
    ]);
    let script = [
        json!({ "op": "group", "ops": ops }),
        json!({ "op": "group", "ops": [ops[2], ops[1]] }),
        json!({ "op": "batch", "ops": ops }),
        json!({ "op": "inspect", "piece": "low" }),
        json!({ "op": "world", "budget": 2 }),
        json!({ "op": "batch", "ops": [ops[2]] }),
    ];
    let replies = replies(script.map(|op| format!("{op}\n")).concat());
    assert_eq!((&replies[0]["index"], &replies[1]["index"]), (&json!(0), &json!(1)));
    let refused = [(0, "invalid"), (1, "unsupported"), (4, "not_found"), (5, "not_found")];
    assert_eq!(replies[2]["refused"], json!(refused.map(|(index, error)| json!({ "index": index, "error": error }))));
    assert_eq!((&replies[3]["data"], &replies[5]["error"]), (&json!(7), &json!("too_large")));
}

#[test]
fn plots_terrain_and_bodies_work_from_a_script() {
    let script = r#"{"op":"world","ground":null}
{"op":"scenery","heights":[[1,1],[1,1]],"spacing":40,"at":[-20,0,-20],"as":"land"}
{"op":"aim","kind":"floor","feet":[3,1,3],"eye":[3,2.5,3],"look":[1,-0.3,0]}
{"op":"aim_plot","feet":[3,1,3],"eye":[3,2.5,3],"look":[0,-0.3,-1]}
{"op":"group","ops":[{"op":"plot","turn":90,"vehicle":true,"as":"boat"},{"op":"move","plot":"boat","at":[0,5,0]}]}
{"op":"place","kind":"floor","cell":[0,0,0],"plot":"boat","as":"deck"}
{"op":"inspect","piece":"deck"}
{"op":"plot_at","at":[3,9,-3]}
{"op":"walker","at":[3,5.1,-3],"as":"it"}
{"op":"walk","walker":"it","velocity":[0,0,0]}
{"op":"move","plot":"boat","turn":100}
{"op":"walk","walker":"it","velocity":[0,0,0]}
{"op":"ray","from":[3,9,-3],"dir":[0,-1,0],"ignore":["boat"],"bodies":[{"id":7,"from":[3,3,-3],"radius":1}]}
{"op":"terrain","scenery":"land","from":[1,1],"heights":[[0,0]]}
{"op":"remove","plot":"boat"}
{"op":"stats"}"#;
    let replies = replies(script);
    let field = |line: usize, path: &str| replies[line - 1].pointer(path).cloned().unwrap_or_else(|| panic!("{line}"));
    assert_eq!((field(3, "/target/footing"), field(3, "/refusal")), (json!(3.0), Value::Null));
    assert_eq!((field(4, "/at"), field(4, "/turn")), (json!([0.0, 1.0, -5.0]), json!(0.0)));
    assert_eq!([field(7, "/plot"), field(7, "/site/plot"), field(8, "/plot")], [json!(2), json!(2), json!(2)]);
    assert_eq!((field(12, "/turned"), field(12, "/ground/piece")), (json!(10.0), json!(3)));
    assert_eq!((field(13, "/hit/body"), field(13, "/hit/distance")), (json!(7), json!(5.0)));
    assert_eq!(field(14, "/error"), "invalid");
    assert_eq!((field(16, "/pieces"), field(16, "/plots")), (json!(0), json!(0)));
}

#[test]
fn a_move_in_a_group_keeps_what_its_earlier_ops_did() {
    let world = daiku::script::build(
        br#"{"op":"group","ops":[{"op":"scenery","triangles":[[[0,0,0],[1,0,0],[0,0,1]]],"at":[50,0,0],"as":"s"},{"op":"move","scenery":"s","turn":90}]}
            {"op":"define","name":"crate","parts":[{"box":{"center":[0,1,0],"half":[1,1,1]}}]}
            {"op":"group","ops":[{"op":"place","kind":"prop","prop":"crate","at":[0,0,0],"as":"p"},{"op":"move","piece":"p","at":[9,0,0]},{"op":"move","piece":"p","turn":90}]}"#,
    )
    .unwrap();
    let scenery = world.all_scenery().next().unwrap().1.pose;
    let prop = world.geometry(world.pieces().next().unwrap().0).unwrap().pose();
    assert_eq!([scenery, prop].map(|pose| (pose.position.x, pose.turn().round())), [(50.0, 90.0), (9.0, 90.0)]);
}

#[test]
fn a_move_that_a_batch_leaves_out_has_no_bearing_on_the_next() {
    for bad in [r#""at":[50,0,0],"side":"-x""#, r#""at":[1e9,0,0]"#] {
        let replies = replies(format!(
            r#"{{"op":"plot","as":"p"}}
               {{"op":"batch","ops":[{{"op":"move","plot":"p",{bad}}},{{"op":"move","plot":"p","turn":90}}]}}
               {{"op":"inspect","plot":"p"}}"#
        ));
        assert_eq!(replies[1]["refused"].as_array().unwrap().len(), 1, "{replies:?}");
        assert_eq!([&replies[2]["at"][0], &replies[2]["turn"]].map(Value::as_f64), [Some(0.0), Some(90.0)]);
    }
}

#[test]
fn after_a_load_no_label_names_a_thing_that_is_built_later() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("empty.daiku");
    let script = [
        json!({"op": "save", "file": file}),
        json!({"op": "place", "kind": "wall", "cell": [0, 0, 0], "side": "-z", "as": "front"}),
        json!({"op": "load", "file": file}),
        json!({"op": "place", "kind": "floor", "cell": [5, 0, 5]}),
        json!({"op": "remove", "piece": "front"}),
    ];
    assert_eq!(replies(script.map(|op| op.to_string()).join("\n"))[4]["error"], "not_found");
}

#[test]
fn a_body_of_over_a_kilometre_is_refused() {
    let body = json!({"id": 1, "from": [-2000, 100, -2000], "to": [2000, 1, 2000], "radius": 0.1});
    let sweep = json!({"op": "sweep", "from": [0, 5, 0], "radius": 0.01, "dir": [1, 0, 0], "bodies": [body]});
    assert_eq!(replies(sweep.to_string())[0]["error"], "too_large");
}

#[test]
fn a_lock_does_not_pass_to_another_door_in_a_loaded_world() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("other.daiku");
    let door_at = |z: i32| {
        [
            json!({"op": "place", "kind": "wall", "cell": [0, 0, z], "side": "-z", "owner": 1}),
            json!({"op": "cut", "piece": 1, "at": [3, 1, 6 * z], "shape": {"rect": [1, 2]}, "fill": "door"}),
        ]
    };
    let run = |ops: &[Value]| replies(ops.iter().map(|op| format!("{op}\n")).collect::<String>());
    run(&[&door_at(2)[..], &[json!({"op": "save", "file": file})]].concat());
    let swing = json!({"op": "door", "opening": 2, "open": true, "player": 9});
    let rest = [
        json!({"op": "policy", "claims": true}),
        json!({"op": "lock", "opening": 2}),
        swing.clone(),
        json!({"op": "load", "file": file}),
        swing,
    ];
    let replies = run(&[&door_at(0)[..], &rest].concat());
    assert_eq!((&replies[4]["error"], &replies[6]["ok"]), (&json!("forbidden"), &json!(true)), "{replies:?}");
}

#[test]
fn a_refused_preview_says_which_op_is_to_blame() {
    let floor = json!({"op": "place", "kind": "floor", "cell": [0, 0, 0]});
    let reply = &replies(json!({"op": "preview", "ops": [floor, floor]}).to_string())[0];
    assert_eq!((&reply["error"], &reply["index"]), (&json!("occupied"), &json!(1)));
}

#[test]
fn a_label_names_its_own_piece_after_ops_that_set_ids_aside_or_are_left_out() {
    let floor = |x: i32| json!({"op": "place", "kind": "floor", "cell": [x, 0, 0], "as": format!("f{x}")});
    let too_deep = (0..daiku::limits::GROUP_DEPTH).fold(floor(7), |op, _| json!({"op": "group", "ops": [op]}));
    let blast = json!({"op": "blast", "at": [90, 0, 0], "radius": 1, "damage": 1, "carve": true});
    let unread = json!({"op": "group", "ops": [floor(8), {"op": "place"}]});
    let batch = json!({"op": "batch", "ops": [blast, floor(0), unread, floor(1), too_deep, floor(2)]});
    let inspections = (0..3).map(|x| json!({"op": "inspect", "piece": format!("f{x}")}).to_string());
    let replies = replies([batch.to_string()].into_iter().chain(inspections).collect::<Vec<_>>().join("\n"));
    for x in 0..3 {
        assert_eq!(replies[1 + x]["site"]["cell"], json!([x, 0, 0]), "{replies:?}");
    }
}
