//! Compiles each shader in `../shaders` to `$OUT_DIR/NAME.spv`, again whenever it or an include
//! changes.

use std::{env, error::Error, fs, path::PathBuf};

use shaderc_rs::{
    Compiler, FileIncluder, Goal, Source, Style,
    options::{Optimisation, Options, Stage, Target},
};

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut options = Options::default();
    options.target = Some(Target::vulkan(3));
    options.codegen.optimisation = Optimisation::Speed;
    // One includer for all, so that a shared header is read once.
    let mut includer = FileIncluder::default();

    println!("cargo::rerun-if-changed=../shaders");
    for entry in fs::read_dir("../shaders")? {
        let (path, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
        let Some(stage) = path
            .extension()
            .and_then(|it| Stage::from_extension(it.to_str()?))
        else {
            continue;
        };
        let source = Source::new(
            path.to_string_lossy(),
            shaderc_rs::decode(&fs::read(&path)?),
            stage,
        );
        let build = Compiler::new()?.build(&[source], Goal::Spirv, &options, &mut includer);
        for file in &build.included_files {
            println!("cargo::rerun-if-changed={file}");
        }
        let Some(module) = build.modules.first() else {
            eprint!(
                "{}",
                shaderc_rs::render(&build.diagnostics, Style::Human { colour: false })
            );
            return Err(format!("{} does not compile", path.display()).into());
        };
        let bytes: Vec<u8> = module
            .words
            .iter()
            .flat_map(|word| word.to_le_bytes())
            .collect();
        fs::write(out.join(format!("{}.spv", name.display())), bytes)?;
    }
    Ok(())
}
