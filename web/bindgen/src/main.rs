//! `daiku-bindgen FOLDER MODULE.wasm...` does what the `wasm-bindgen` command does for the web, and builds in a fraction of
//! that one's time.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let mut args = std::env::args_os().skip(1);
    let folder = args.next().ok_or("name a folder, and the modules to write into it")?;
    for module in args {
        wasm_bindgen_cli_support::Bindgen::new()
            .input_path(module)
            .web(true)?
            .typescript(true)
            .omit_default_module_path(true)
            .remove_name_section(true)
            .remove_producers_section(true)
            .generate(&folder)?;
    }
    Ok(())
}
