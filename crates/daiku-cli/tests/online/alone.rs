//! One server, with its SQLite files.

use std::time::{Duration, SystemTime};

use daiku::World;
use jsonwebtoken::{EncodingKey, Header};
use serde_json::json;

use crate::processes::{Script, Server, finished, wall};

const ANY_PORT: &str = "127.0.0.1:0";
const DATA: [&str; 2] = ["--data", "data"];

#[test]
fn kills_in_the_middle_of_writing_lose_nothing_and_repeat_nothing() {
    const WALLS: u64 = 60;
    let folder = tempfile::tempdir().unwrap();
    let mut server = Server::start(folder.path(), ANY_PORT, &DATA);
    let mut scripts = ["one", "two", "three"].map(|name| Script::joined(folder.path(), &server.url, name));
    for (script, row) in scripts.iter_mut().zip(0..) {
        (0..WALLS).for_each(|x| script.post(wall(100 * row + x)));
    }
    for life in 0..6 {
        std::thread::sleep(Duration::from_millis(420 + 7 * life));
        let address = server.address();
        drop(server);
        server = Server::start(folder.path(), &address, &DATA);
    }
    for script in &mut scripts {
        let replies: Vec<_> = (0..WALLS).map(|_| script.reply()).collect();
        for (reply, x) in replies.iter().zip(0..) {
            assert!(reply["piece"].is_u64(), "{reply}");
            let site = &script.ok(json!({ "op": "inspect", "piece": reply["piece"] }))["site"];
            assert_eq!(site["from"][0].as_f64().unwrap() as u64 % 100, x, "{reply}");
        }
    }
    assert_eq!(scripts[0].pieces(), 3 * WALLS);
}

#[test]
fn labels_groups_undo_and_refusals_work_as_they_do_alone() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), ANY_PORT, &DATA);
    let mut other = Script::joined(folder.path(), &server.url, "other");
    let mut script = Script::start(folder.path());
    script.ok(json!({ "op": "join", "url": server.url, "name": "one", "around": [0, 0, 0], "radius": 20 }));
    // So the script's own counter is behind the server's.
    other.ok(wall(900));

    let front = json!({ "op": "place", "kind": "wall", "cell": [0, 0, 0], "side": "-z", "as": "front" });
    let window = json!({ "op": "cut", "piece": "front", "at": [3, 2, 0], "shape": { "circle": 1 }, "as": "window" });
    assert_eq!(script.ok(json!({ "op": "group", "ops": [front, window] }))["placed"], json!([2]));
    assert_eq!(script.ok(json!({ "op": "inspect", "opening": "window" }))["pieces"], json!([2]));
    let refused = script.send(json!({ "op": "group", "ops": [wall(1), front] }));
    assert_eq!((&refused["error"], &refused["index"]), (&json!("occupied"), &json!(1)));
    assert_eq!(
        script.ok(json!({ "op": "batch", "ops": [front, wall(1)] }))["refused"],
        json!([{ "index": 0, "error": "occupied" }])
    );
    script.ok(json!({ "op": "place", "kind": "floor", "cell": [0, 1, 0], "as": "loft" }));
    assert_eq!(
        script.ok(json!({ "op": "damage", "piece": "front", "amount": 1e6 }))["collapsed"].as_array().unwrap().len(),
        1
    );
    assert_eq!(script.ok(json!({ "op": "undo" }))["placed"].as_array().unwrap().len(), 2);
    for (op, code) in [
        (json!({ "op": "save", "file": "part.daiku" }), "invalid"),
        (json!({ "op": "load", "file": "part.daiku" }), "forbidden"),
        (json!({ "op": "undo", "player": 3 }), "forbidden"),
        (json!({ "op": "remove", "piece": 1 }), "forbidden"),
        (json!({ "op": "join", "url": "http://127.0.0.1", "name": "one" }), "invalid"),
        (json!({ "op": "join", "url": format!("{}/No World", server.url), "name": "one" }), "offline"),
    ] {
        assert_eq!(script.send(op.clone())["error"], code, "{op}");
    }
    assert_eq!(script.pieces(), 3);

    assert_eq!(Script::joined(folder.path(), &format!("{}/annex", server.url), "one").pieces(), 0);
    other.pieces();
    assert!(finished(folder.path(), &["backup", "--data", "data", "copy.daiku"]).status.success());
    let digest = format!("{:032x}", World::load(folder.path().join("copy.daiku")).unwrap().digest());
    assert_eq!(other.ok(json!({ "op": "digest" }))["digest"], digest);
    script.ok(json!({ "op": "world" }));
    assert_eq!(script.send(json!({ "op": "sync" }))["error"], "offline");
}

#[test]
fn a_full_store_refuses_changes_and_loses_none() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), ANY_PORT, &[&DATA[..], &["--most-world-bytes", "20000"]].concat());
    let mut script = Script::joined(folder.path(), &server.url, "one");
    let row = |row: u64| json!({ "op": "group", "ops": (0..40).map(|x| wall(40 * row + x)).collect::<Vec<_>>() });
    let taken = (0..100).take_while(|&number| script.send(row(number))["ok"] == true).count() as u64;
    assert_eq!(script.send(row(taken))["error"], "io");
    assert!(taken > 0 && script.pieces() == 40 * taken);
    drop(server);
    let server = Server::start(folder.path(), ANY_PORT, &DATA);
    let mut script = Script::joined(folder.path(), &server.url, "one");
    script.ok(row(taken));
    assert_eq!(script.pieces(), 40 * (taken + 1));
}

#[test]
fn only_good_tokens_pass_a_secret() {
    let (folder, secret) = (tempfile::tempdir().unwrap(), "a secret that this test alone uses, and long enough");
    std::fs::write(folder.path().join("secret"), format!("\u{feff}{secret}\r\n")).unwrap();
    let server = Server::start(folder.path(), ANY_PORT, &[&DATA[..], &["--secret-file", "secret"]].concat());
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();
    let token = |claims, secret: &str| {
        jsonwebtoken::encode(&Header::default(), &claims, &EncodingKey::from_secret(secret.as_bytes()).unwrap())
            .unwrap()
    };
    let mut script = Script::start(folder.path());
    let mut join = |token: String| script.send(json!({ "op": "join", "url": server.url, "token": token }));
    assert_eq!(join(token(json!({ "sub": "one", "exp": now + 60 }), secret))["player"], daiku_server::player_of("one"));
    let unsigned = "eyJhbGciOiJub25lIn0.eyJzdWIiOiJvbmUiLCJleHAiOjk5OTk5OTk5OTl9.".to_owned();
    for bad in [
        token(json!({ "sub": "one", "exp": now + 60 }), "another secret"),
        token(json!({ "sub": "one", "exp": now - 30 }), secret),
        token(json!({ "sub": "one", "exp": "never" }), secret),
        token(json!({ "sub": "one" }), secret),
        token(json!({ "exp": now + 60 }), secret),
        unsigned,
    ] {
        assert_eq!(join(bad)["error"], "forbidden");
    }
}

#[test]
fn it_will_not_start_unguarded_or_on_a_folder_that_is_in_use() {
    let folder = tempfile::tempdir().unwrap();
    let _first = Server::start(folder.path(), ANY_PORT, &DATA);
    for (listen, words) in [("0.0.0.0:0", "--secret-file"), (ANY_PORT, "another server has it open")] {
        let output = finished(folder.path(), &["serve", "--data", "data", "--listen", listen]);
        assert!(
            !output.status.success()
                && output.stdout.is_empty()
                && String::from_utf8_lossy(&output.stderr).contains(words)
        );
    }
}

#[cfg(unix)]
#[test]
fn it_shuts_down_cleanly_when_told_to() {
    let folder = tempfile::tempdir().unwrap();
    let mut server = Server::start(folder.path(), ANY_PORT, &DATA);
    let mut script = Script::joined(folder.path(), &server.url, "one");
    script.ok(wall(0));
    server.process.signal("TERM");
    assert!(server.process.0.wait().unwrap().success());
    let _again = Server::start(folder.path(), &server.address(), &DATA);
    assert_eq!(script.pieces(), 1);
}
