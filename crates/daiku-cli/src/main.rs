//! The `daiku` command: runs build scripts, describes saves, exports glTF and serves worlds, with no window and no GPU.

mod info;
mod progress;
mod remote;
mod run;
mod serve;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand, ValueHint};
use daiku::{ExportOptions, Refusal, World};

const EXAMPLES: &str = r#"Examples:
  daiku run house.jsonl                      run a script, and print a reply for each op
  echo '{"op":"stats"}' | daiku run -        run ops from another program
  daiku info house.daiku                     describe a save or a script
  daiku export house.jsonl house.glb         write a model for Blender, Godot or Unity
  daiku serve --data worlds                  host worlds for players to build in together
  daiku backup --data worlds main.daiku      write one as a save, even while it is served
  daiku completions bash > daiku.bash        write shell completions

A script has one JSON op to a line:
  {"op":"place","kind":"wall","cell":[0,0,0],"side":"-z","as":"front"}
  {"op":"cut","piece":"front","at":[3,2,0],"shape":{"circle":0.8},"fill":"glass"}
  {"op":"save","file":"house.daiku"}

Exit status: 0 if all went well, 1 if an op was refused, 2 if a file could not be read or written."#;

/// Daiku, the building system for games, from the command line.
#[derive(Parser)]
#[command(name = "daiku", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Run a build script, and print a JSON reply for each op
    Run {
        /// The script, or - for standard input
        #[arg(value_hint = ValueHint::FilePath)]
        file: PathBuf,
    },
    /// Describe a save, a blueprint, or the world that a script builds
    Info {
        /// A save, a blueprint or a script
        #[arg(value_hint = ValueHint::FilePath)]
        file: PathBuf,
    },
    /// Write a save, or the world that a script builds, as binary glTF
    Export {
        /// A save or a script
        #[arg(value_hint = ValueHint::FilePath)]
        file: PathBuf,
        /// The .glb file to write
        #[arg(value_hint = ValueHint::FilePath)]
        out: PathBuf,
        /// Add the colliders, named so that Godot imports them as such
        #[arg(long)]
        colliders: bool,
    },
    /// Host worlds for players to build in together, until interrupted
    Serve(Box<serve::Serve>),
    /// Write a server's world as a save, whether or not that server is running
    Backup(serve::Backup),
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

fn open(file: &Path) -> Result<World, Refusal> {
    progress::during("Opening", file, || daiku::script::open(file))
}

/// Whether a file starts as a blueprint does. A pipe is not looked into, since that would take its first bytes.
fn is_blueprint(file: &Path) -> bool {
    let mut start = [0; 16];
    let mut read = || std::io::Read::read_exact(&mut std::fs::File::open(file)?, &mut start);
    file.is_file() && read().is_ok() && daiku::Blueprint::has_mark(&start)
}

fn print(text: &[u8]) -> Result<(), Refusal> {
    match std::io::stdout().write_all(text) {
        // The reader has seen all that it wants, as `head` does.
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Refusal::Io(format!("cannot print: {error}")))
        }
        _ => Ok(()),
    }
}

/// A slip in the arguments would otherwise overwrite a save or a store.
fn require_extension(out: &Path, wanted: &str) -> Result<(), Refusal> {
    if out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted)) {
        return Ok(());
    }
    Err(Refusal::Io(format!("will not write {}: the output's name must end in .{wanted}", out.display())))
}

fn perform(action: Action) -> Result<ExitCode, Refusal> {
    match action {
        Action::Run { file } => return run::script(&file),
        Action::Info { file } => {
            let text = if is_blueprint(&file) {
                info::of_blueprint(&daiku::Blueprint::load(&file)?)
            } else {
                info::of_world(&open(&file)?)
            };
            print(text.as_bytes())?;
        }
        Action::Export { file, out, colliders } => {
            require_extension(&out, "glb")?;
            let world = open(&file)?;
            progress::during("Exporting", &out, || {
                world.export(&out, ExportOptions::default().with_colliders(colliders))
            })?;
        }
        Action::Serve(serve) => serve.run()?,
        Action::Backup(backup) => backup.run()?,
        Action::Completions { shell } => {
            let mut text = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "daiku", &mut text);
            print(&text)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn main() -> ExitCode {
    perform(Arguments::parse().action).unwrap_or_else(|refusal| {
        eprintln!("daiku: {refusal}");
        ExitCode::from(if matches!(refusal, Refusal::Io(_) | Refusal::Corrupt(_)) { 2 } else { 1 })
    })
}
