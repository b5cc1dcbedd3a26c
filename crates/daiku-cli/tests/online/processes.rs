use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Output, Stdio};

use serde_json::{Value, json};

fn daiku(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_daiku"));
    command.current_dir(folder);
    command
}

pub fn finished(folder: &Path, arguments: &[&str]) -> Output {
    daiku(folder).args(arguments).output().unwrap()
}

/// It is killed, as by a power cut, when it is dropped.
pub struct Process(pub Child);

impl Process {
    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        let line = format!("kill -{name} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Server {
    pub process: Process,
    pub url: String,
}

impl Server {
    pub fn start(folder: &Path, listen: &str, flags: &[&str]) -> Self {
        let mut command = daiku(folder);
        command.args(["serve", "--listen", listen]).args(flags).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = Process(command.spawn().unwrap());
        let mut line = String::new();
        BufReader::new(process.0.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let ready: Value = serde_json::from_str(&line).expect("it says where it listens");
        Self { process, url: ready["listening"].as_str().unwrap().into() }
    }

    pub fn address(&self) -> String {
        self.url.trim_start_matches("ws://").into()
    }
}

pub struct Script {
    process: Process,
    replies: BufReader<ChildStdout>,
}

impl Script {
    pub fn start(folder: &Path) -> Self {
        let mut process =
            Process(daiku(folder).args(["run", "-"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
        Self { replies: BufReader::new(process.0.stdout.take().unwrap()), process }
    }

    pub fn joined(folder: &Path, url: &str, name: &str) -> Self {
        let mut script = Self::start(folder);
        script.ok(json!({ "op": "join", "url": url, "name": name }));
        script
    }

    pub fn post(&mut self, op: Value) {
        writeln!(self.process.0.stdin.as_mut().unwrap(), "{op}").unwrap();
    }

    pub fn reply(&mut self) -> Value {
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    pub fn send(&mut self, op: Value) -> Value {
        self.post(op);
        self.reply()
    }

    #[track_caller]
    pub fn ok(&mut self, op: Value) -> Value {
        let reply = self.send(op);
        assert_eq!(reply["ok"], true, "{reply}");
        reply
    }

    /// How many pieces the server has.
    pub fn pieces(&mut self) -> u64 {
        self.ok(json!({ "op": "sync" }));
        self.ok(json!({ "op": "stats" }))["pieces"].as_u64().unwrap()
    }
}

/// A free wall. Nothing stops a second from standing in the same place, so one that is applied twice shows.
pub fn wall(x: u64) -> Value {
    json!({ "op": "place", "kind": "free_wall", "from": [x, 0, 0], "to": [x, 0, 3], "height": 2 })
}
