//! Compiles the npm package's WebAssembly, with whichever toolchain can be had.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::packages::on_path;
use crate::shell::{Result, cargo, cargo_at, output, root, run, target};
use crate::tools::install_once;

const TARGET: &str = "wasm32-unknown-unknown";
const CONDA_RUST: &str = "1.96.0";

/// Writes the two modules and their glue into `web/daiku/wasm`.
pub fn build() -> Result {
    let folder = target()?.join("web");
    let mut compile = cargo_for_wasm()?;
    compile.current_dir(root().join("web")).env("CARGO_TARGET_DIR", &folder);
    run(compile.args(["build", "--release", "--target", TARGET, "-p", "daiku-wasm", "-p", "daiku-wasm-files"]))?;

    let modules = ["daiku_wasm", "daiku_wasm_files"].map(|name| folder.join(format!("{TARGET}/release/{name}.wasm")));
    let mut bindgen = cargo(&["run", "--manifest-path", "web/Cargo.toml", "-p", "daiku-bindgen", "--"]);
    run(bindgen.env("CARGO_TARGET_DIR", target()?).arg("web/daiku/wasm").args(modules))
}

fn has_target() -> bool {
    let folder = output("rustc", &["--print", "target-libdir", "--target", TARGET]);
    folder.is_some_and(|folder| Path::new(folder.trim()).is_dir())
}

fn cargo_for_wasm() -> Result<Command> {
    let has_fallen_back = target()?.join("tools/rust-wasm/installed.txt").exists();
    if has_target() || (!has_fallen_back && run(Command::new("rustup").args(["target", "add", TARGET])).is_ok()) {
        return Ok(cargo(&[]));
    }
    let programs = conda_toolchain()?.join("bin");
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths([programs.clone()].into_iter().chain(env::split_paths(&path)));
    let mut command = cargo_at(programs.join("cargo"));
    command.env("PATH", path.map_err(|why| format!("cannot put {} on the path: {why}", programs.display()))?);
    command.env("RUSTC", programs.join("rustc"));
    Ok(command)
}

/// conda-forge's Rust, for where rustup cannot add a target.
fn conda_toolchain() -> Result<PathBuf> {
    let about = output("rustc", &["-vV"]).unwrap_or_default();
    let host = about.lines().find_map(|line| line.strip_prefix("host: ")).ok_or("rustc does not name its host")?;
    let packages = ["rust".to_owned(), format!("rust-std-{host}"), format!("rust-std-{TARGET}")];
    let packages = packages.map(|name| format!("{name}={CONDA_RUST}"));
    install_once("rust-wasm", &packages.each_ref().map(String::as_str), |folder| {
        let Some(conda) = ["micromamba", "mamba", "conda"].into_iter().find(|name| on_path(name)) else {
            return Err(format!(
                "Rust lacks the target {TARGET}: add it, or install micromamba so that it can be fetched"
            ));
        };
        // It must make the folder itself.
        std::fs::remove_dir_all(folder).map_err(|why| format!("cannot empty {}: {why}", folder.display()))?;
        let create = ["create", "--yes", "--quiet", "--no-deps", "--override-channels", "--channel", "conda-forge"];
        run(Command::new(conda).args(create).arg("--prefix").arg(folder).args(&packages))
    })
}
