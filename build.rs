//! Turns the grammars and the data tables into Rust, so that nothing is built at start-up.

#[path = "build/codes.rs"]
mod codes;

#[path = "build/tables/mod.rs"]
mod tables;

use std::{env, error::Error, fs, path::PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    println!("cargo::rerun-if-changed=grammar");
    println!("cargo::rerun-if-changed=tables");
    lalrpop::Configuration::new()
        .set_in_dir("grammar")
        .set_out_dir(&out)
        .process()?;
    fs::write(out.join("codes.rs"), codes::generate())?;
    tables::generate(&out)?;
    if env::var("CARGO_CFG_TARGET_ENV")? == "msvc" {
        // The default of 1 MB is less than a compile may need.
        println!("cargo::rustc-link-arg-bins=/STACK:8388608");
    }
    Ok(())
}
