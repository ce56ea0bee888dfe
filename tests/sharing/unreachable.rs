//! Each shader of `Test/` as a header that nothing uses, so that all of it could be pruned. This
//! finds a rule that has a side effect on the module and does not say so.

use std::{env, fs, path::PathBuf};

use fastrand::Rng;
use shaderc_rs::{
    Compiler, Goal, Source,
    options::{DebugInfo, HlslDialect, Options, Stage, Target},
};

use crate::{Headers, compare, mutate::mutate, scale};

fn shaders() -> impl Iterator<Item = Source> {
    let own = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("Test");
    let folder = env::var_os("MUTANT_CORPUS").map_or(own, PathBuf::from);
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name();
    entries.into_iter().filter_map(|entry| {
        let path = entry.ok()?.into_path();
        let name = path.to_str()?;
        let stage = match name.trim_end_matches(".hlsl").rsplit('.').next()? {
            extension if let Some(stage) = Stage::from_extension(extension) => stage,
            _ => name.ends_with(".hlsl").then_some(Stage::Compute)?,
        };
        let text = shaderc_rs::decode(&fs::read(&path).ok()?);
        Some(Source::new(name, text, stage))
    })
}

/// With an entry point that does nothing, in place of its own.
fn emptied(mut source: Source) -> Source {
    let entry = match source.text.contains("#version") {
        true => "void main() {}",
        false => {
            source.stage = Stage::Compute.into();
            "[numthreads(1, 1, 1)] void main() {}"
        }
    };
    source.text = format!("{}\n{entry}\n", source.text.replace("main", "unused")).into();
    source
}

fn options(random: &mut Rng) -> Options {
    let mut options = Options::default();
    options.target = Some(Target::vulkan(3));
    // The word makes a small source worth pruning.
    options.preprocess.preamble = "// include\n".to_owned();
    (options.bindings.auto_bind, options.bindings.auto_locate) = (true, true);
    (options.warnings.all, options.warnings.suppress) = (random.bool(), random.bool());
    options.codegen.debug = [DebugInfo::Names, DebugInfo::Full { source: true }][random.usize(..2)];
    options.codegen.preserve_bindings = random.bool();
    if random.u8(..4) > 0 {
        options.hlsl.dialect = HlslDialect::Dxc;
        (options.hlsl.shader_model, options.hlsl.native_16bit_types) = (Some((6, 8)), true);
    }
    options
}

#[test]
fn what_is_pruned_leaves_no_trace() {
    let (compiler, mut random, mut modules) = (Compiler::default(), Rng::with_seed(0), 0);
    for whole in shaders() {
        for _ in 0..scale() {
            let (options, empty) = (options(&mut random), emptied(whole.clone()));
            let mutant = |source: &Source, random: &mut Rng| {
                let mut mutant = source.clone();
                mutant.text = mutate(&source.text, random).into();
                mutant
            };
            let mutants = [mutant(&empty, &mut random), mutant(&whole, &mut random)];
            for source in [&empty, &empty, &whole, &mutants[0], &mutants[1]] {
                let headers = &mut Headers::default();
                let build = compare(&compiler, source, Goal::Spirv, &options, headers);
                modules += build.modules.len();
            }
        }
    }
    assert!(modules > 200, "only {modules} compiled");
}

#[test]
fn a_read_of_a_writeonly_buffer_is_checked_in_each_shader() {
    let (compiler, options) = (Compiler::default(), options(&mut Rng::with_seed(0)));
    let compiles = |functions: &str| {
        let text = format!(
            "#version 450\nwriteonly buffer B {{ float x; }};\n{functions}\nvoid main() {{ x = 1; }}"
        );
        let source = Source::new("a.comp", text, Stage::Compute);
        let build = compare(
            &compiler,
            &source,
            Goal::Spirv,
            &options,
            &mut Headers::default(),
        );
        build.failure.is_none()
    };
    let [lifts, lifts_too] = ["void f() { x += 1; }", "float g() { return abs(x); }"];
    let reads = "float h() { return x; }";
    for _ in 0..2 {
        assert!(compiles(&[lifts, lifts_too, reads].concat()));
        assert!(compiles(lifts_too));
        assert!(!compiles(reads));
    }
}
