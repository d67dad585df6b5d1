//! wasm-bindgen's generator, built from the workspace so that it is always the version that Cargo.lock gives
//! the library. The two must match exactly.

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args_os().skip(1);
    let (input, folder) = arguments.next().zip(arguments.next()).ok_or("Usage: reins-bindgen WASM FOLDER")?;
    Bindgen::new()
        .input_path(input)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(false)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(folder)?;
    Ok(())
}
