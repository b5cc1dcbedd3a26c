//! `daiku run`.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;

use daiku::Refusal;
use daiku::script::{Reply, Runner};

use crate::progress;
use crate::remote::Socket;

fn runner() -> Runner {
    Runner::default().with_remote(Socket::default())
}

pub fn script(path: &Path) -> Result<ExitCode, Refusal> {
    let (mut out, mut any_refused, mut cannot_print) = (BufWriter::new(io::stdout().lock()), false, false);
    let print = |reply: &Reply| {
        any_refused |= reply.refusal().is_some();
        writeln!(out, "{reply}").and_then(|()| out.flush()).inspect_err(|_| cannot_print = true)
    };
    let ran = if path == Path::new("-") { runner().run(io::stdin().lock(), print) } else { file(path, print) };
    match ran {
        Ok(()) => Ok(ExitCode::from(u8::from(any_refused))),
        Err(error) if cannot_print => {
            Err(Refusal::Io(format!("stopped, since the replies cannot be printed: {error}")))
        }
        Err(error) => Err(Refusal::Io(format!("cannot read {}: {error}", path.display()))),
    }
}

fn file(path: &Path, print: impl FnMut(&Reply) -> io::Result<()>) -> io::Result<()> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        // A pipe's writer may be waiting for each reply.
        return runner().run(BufReader::new(file), print);
    }
    let bar = progress::reading(metadata.len());
    let mut input = BufReader::new(bar.wrap_read(file));
    if input.fill_buf()?.starts_with(b"DAIKU") {
        return Err(io::Error::other("it is a save or a blueprint, not a script; try `daiku info` or `daiku export`"));
    }
    runner().run_whole(input, print)
}
