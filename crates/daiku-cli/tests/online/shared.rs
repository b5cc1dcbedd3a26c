//! Two servers on one PostgreSQL, which the test starts.

use std::fs::Permissions;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use daiku::World;
use serde_json::json;

use crate::processes::{Process, Script, Server, finished, wall};

/// PostgreSQL will not run as root.
const NOBODY: u32 = 65534;

struct Database {
    process: Process,
    url: String,
}

impl Database {
    fn start(folder: &Path) -> Self {
        let programs =
            PathBuf::from(std::env::var_os("DAIKU_POSTGRES").expect("DAIKU_POSTGRES is the folder of initdb"));
        let is_root = folder.metadata().unwrap().uid() == 0;
        std::fs::set_permissions(folder, Permissions::from_mode(if is_root { 0o777 } else { 0o700 })).unwrap();
        let program = |name: &str| {
            let mut command = Command::new(programs.join(name));
            command.current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null());
            if is_root {
                command.uid(NOBODY).gid(NOBODY);
            }
            command
        };
        assert!(
            program("initdb")
                .args(["-D", "cluster", "-U", "daiku", "-A", "trust", "--no-sync", "--no-locale"])
                .status()
                .unwrap()
                .success()
        );
        let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
        let process = Process(
            program("postgres").args(["-D", "cluster", "-h", "127.0.0.1", "-k", "", "-p", &port]).spawn().unwrap(),
        );
        let is_ready = |_| {
            std::thread::sleep(Duration::from_millis(100));
            program("pg_isready").args(["-h", "127.0.0.1", "-p", &port, "-U", "daiku"]).status().unwrap().success()
        };
        assert!((0..300).any(is_ready));
        Self { process, url: format!("postgres://daiku@127.0.0.1:{port}/postgres") }
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        self.process.signal("QUIT");
        let _ = self.process.0.wait();
    }
}

#[test]
#[ignore = "it needs PostgreSQL, which `cargo xtask test` provides"]
fn a_world_passes_from_a_dead_or_paused_server_to_another_which_alone_can_write() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let database = Database::start(folder);
    let start = || Server::start(folder, "127.0.0.1:0", &["--store", &database.url, "--lease", "2"]);
    let stored = || {
        assert!(finished(folder, &["backup", "--store", &database.url, "copy.daiku"]).status.success());
        World::load(folder.join("copy.daiku")).unwrap().piece_count()
    };

    // The first owns the world, so a client of the second is sent there.
    let (first, second) = (start(), start());
    let [mut near, mut sent_on] =
        [(&first, "one"), (&second, "two")].map(|(server, name)| Script::joined(folder, &server.url, name));
    near.ok(wall(0));
    sent_on.ok(wall(1));
    assert_eq!((near.pieces(), stored()), (2, 2));

    // It is paused with a request on its way, for longer than its lease.
    first.process.signal("STOP");
    near.post(wall(2));
    let mut newcomer = loop {
        std::thread::sleep(Duration::from_secs(3));
        let mut script = Script::start(folder);
        if script.send(json!({ "op": "join", "url": second.url, "name": "three" }))["ok"] == true {
            break script;
        }
    };
    assert_eq!(newcomer.ok(wall(3))["piece"], 3);
    first.process.signal("CONT");
    assert_eq!(near.reply()["piece"], 4);
    assert_eq!((near.pieces(), sent_on.pieces(), stored()), (4, 4, 4));

    // The second dies, and its clients go back to where they first joined.
    near.post(wall(4));
    drop(second);
    assert_eq!(near.reply()["piece"], 5);
    first.process.signal("TERM");
    let mut first = first;
    assert!(first.process.0.wait().unwrap().success());
    let third = start();
    assert_eq!((Script::joined(folder, &third.url, "one").pieces(), stored()), (5, 5));
}
