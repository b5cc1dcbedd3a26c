//! The game in a real window, on an X server of its own.

use std::io::{BufRead, BufReader};

use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use bevy_daiku::daiku::{Kind, World};
use tempfile::TempDir;

use crate::sandbox;

/// Ends its process, however the test ends.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Starts Xvfb on a display that is free, and gives the display's name.
fn start_display() -> (Running, String) {
    let mut xvfb = Command::new("Xvfb");
    xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "640x480x24"]).stdout(Stdio::piped());
    let mut server = Running(xvfb.spawn().expect("Xvfb is installed by `cargo xtask test`"));
    let mut number = String::new();
    BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
    assert!(!number.is_empty(), "Xvfb did not start");
    (server, format!(":{}", number.trim()))
}

/// Does something again and again until it gives an answer. The limit only ends a hang: it is not a test of speed.
fn until<T>(game: &mut Running, what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    for _ in 0..600 {
        assert_eq!(game.0.try_wait().unwrap(), None, "the game ended before {what}");
        if let Some(answer) = attempt() {
            return answer;
        }
        sleep(Duration::from_millis(500));
    }
    panic!("gave up waiting until {what}");
}

#[test]
fn keys_and_clicks_build_a_wall_and_cut_a_window() {
    let folder = TempDir::new().unwrap();
    let (_server, display) = start_display();
    let xdotool = |args: &[&str]| {
        let output = Command::new("xdotool").args(args).env("DISPLAY", &display).output();
        output.expect("xdotool is installed by `cargo xtask test`").status.success().then_some(())
    };
    let saved = |name: &str| World::load(folder.path().join(name)).ok();
    let args = ["--scene", "empty", "--quality", "low", "--size", "320x200"];
    let mut game = Running(sandbox(folder.path()).args(args).env("DISPLAY", &display).spawn().unwrap());

    let focus =
        ["search", "--onlyvisible", "--name", "Daiku", "windowfocus", "mousemove", "--window", "%1", "99", "99"];
    until(&mut game, "its window opened", || xdotool(&focus));
    // The game is watched through its save key.
    until(&mut game, "it took keys", || xdotool(&["key", "F5"]).and(saved("empty.daiku")));

    xdotool(&["key", "1", "click", "1"]).unwrap();
    until(&mut game, "a wall was built", || {
        xdotool(&["key", "F5"]).and(saved("empty.daiku")).filter(|it| it.piece_count() > 0)
    });

    xdotool(&["key", "6", "click", "1"]).unwrap();
    let world = until(&mut game, "a window was cut and autosaved", || {
        saved("empty.autosave.daiku").filter(|it| it.opening_count() > 0)
    });
    let (wall, piece) = world.pieces().next().unwrap();
    assert_eq!((world.piece_count(), piece.site.kind(), world.openings_in(wall).len()), (1, Kind::Wall, 1));
}
