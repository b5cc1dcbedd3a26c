//! The program itself, run as a person would run it.

mod pictures;
#[cfg(target_os = "linux")]
mod window;

use std::path::Path;
use std::process::Command;

/// The sandbox with no display, keeping its files in `folder`.
fn sandbox(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_daiku-sandbox"));
    command.current_dir(folder).args(["--data", "."]);
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    command
}
