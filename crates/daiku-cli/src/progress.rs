//! Progress on standard error. It shows only on a terminal, and is cleared when the work ends.

use std::io::IsTerminal;
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Work that is done within this time shows no spinner.
const QUICK: Duration = Duration::from_millis(300);
/// A script with fewer bytes than this shows no bar.
const SHORT: u64 = 1 << 20;

fn styled(bar: ProgressBar, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    bar.with_style(style).with_finish(ProgressFinish::AndClear)
}

/// Runs work, with a spinner and the time so far once it proves long.
pub fn during<T>(verb: &str, file: &Path, work: impl FnOnce() -> T) -> T {
    let (working, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let spinner = styled(ProgressBar::new_spinner(), "{spinner} {msg} ({elapsed})");
            let (spinner, mut wait) = (spinner.with_message(format!("{verb} {}", file.display())), QUICK);
            while finished.recv_timeout(wait) == Err(mpsc::RecvTimeoutError::Timeout) {
                spinner.tick();
                wait = QUICK / 3;
            }
        });
        let result = work();
        drop(working);
        result
    })
}

/// A bar for reading a script. Replies that scroll past on the terminal are progress enough, and would tear it.
pub fn reading(bytes: u64) -> ProgressBar {
    if bytes < SHORT || std::io::stdout().is_terminal() {
        return ProgressBar::hidden();
    }
    styled(ProgressBar::new(bytes), "Running {wide_bar} {percent}% ({eta} left)")
}
