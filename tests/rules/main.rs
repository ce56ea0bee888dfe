//! Small shaders that state their own outcome in comments. `docs/testing.md` has the format.

use std::{env, fs, ops::RangeBounds, process::Command};

use shaderc_rs::{
    Build, Compiler, Disassembly, FileIncluder, Goal, Severity, Source,
    options::{HlslDialect, Options, Stage, Target},
};

struct Case<'a> {
    stage: Stage,
    /// Vulkan's minor version.
    vulkan: u8,
    is_dxc: bool,
    text: &'a str,
}

impl<'a> Case<'a> {
    fn parse(text: &'a str) -> Self {
        let (header, text) = text.split_once('\n').unwrap();
        let words: Vec<_> = header.split(' ').collect();
        Self {
            stage: Stage::from_extension(words[0]).unwrap(),
            vulkan: words[1].trim_start_matches("vulkan1.").parse().unwrap(),
            is_dxc: words.contains(&"dxc"),
            text,
        }
    }

    /// The rest of each line that starts so, with the number of the line before it.
    fn comments(&self, start: &'a str) -> impl Iterator<Item = (u32, &'a str)> {
        let lines = (0..).zip(self.text.lines());
        lines.filter_map(move |(number, line)| Some((number, line.strip_prefix(start)?)))
    }

    fn build(&self) -> Build {
        let mut options = Options::default();
        options.target = Some(Target::vulkan(self.vulkan));
        options.dump_tree = self.comments("// tree: ").next().is_some();
        if self.is_dxc {
            (options.hlsl.dialect, options.hlsl.shader_model) = (HlslDialect::Dxc, Some((6, 8)));
        }
        let sources = [Source::new("case", self.text, self.stage)];
        Compiler::default().build(
            &sources,
            Goal::Spirv,
            &options,
            &mut FileIncluder::default(),
        )
    }

    fn check(&self) -> Result<(), String> {
        let build = self.build();
        let errors = build
            .diagnostics
            .iter()
            .filter(|it| it.severity == Severity::Error);
        let errors = errors.map(|it| {
            (
                it.place.as_ref().map_or(0, |place| place.line),
                &*it.message,
            )
        });
        if !errors.eq(self.comments("// ^ error: ")) {
            return Err(format!("the errors differ:\n{}", build.messages()));
        }
        self.expect("// tree: ", 1.., &build.tree)?;
        let Some(module) = build.modules.first() else {
            return Ok(());
        };
        let text = shaderc_rs::disassemble(&module.words, Disassembly::default()).unwrap();
        self.expect("// has: ", 1.., &text)?;
        self.expect("// once: ", 1..=1, &text)?;
        self.expect("// lacks: ", 0..=0, &text)?;
        match env::var_os("VALIDATE_BASELINES") {
            Some(_) => self.validate(&module.words),
            None => Ok(()),
        }
    }

    /// Checks how many lines of `text` fit each comment that starts so.
    fn expect(
        &self,
        start: &'a str,
        due: impl RangeBounds<usize>,
        text: &str,
    ) -> Result<(), String> {
        for (_, pattern) in self.comments(start) {
            let found = count(pattern, text);
            if !due.contains(&found) {
                return Err(format!("{found} lines have `{pattern}`:\n{text}"));
            }
        }
        Ok(())
    }

    fn validate(&self, words: &[u32]) -> Result<(), String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        let bytes: Vec<_> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        fs::write(&file, bytes).unwrap();
        let output = Command::new("spirv-val")
            .args(["--target-env", &format!("vulkan1.{}", self.vulkan)])
            .arg(file.path())
            .output()
            .expect("spirv-val is on PATH");
        let complaint = || String::from_utf8_lossy(&output.stderr).into_owned();
        output.status.success().then_some(()).ok_or_else(complaint)
    }
}

/// Counts the lines that have the words of `pattern` in a row. `_` stands for any word.
fn count(pattern: &str, text: &str) -> usize {
    let due: Vec<_> = pattern.split_whitespace().collect();
    let fits = |words: &[&str]| {
        words
            .iter()
            .zip(&due)
            .all(|(word, due)| word == due || *due == "_")
    };
    let has_it = |line: &&str| {
        let words: Vec<_> = line.split_whitespace().collect();
        words.windows(due.len()).any(fits)
    };
    text.lines().filter(has_it).count()
}

fn run(file: &str) {
    let mut failures = String::new();
    for text in file.split("//// ").skip(1) {
        if let Err(complaint) = Case::parse(text).check() {
            failures += &format!("\n{text}{complaint}\n");
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn vulkans_rules_are_errors_at_their_lines() {
    run(include_str!("vulkan.txt"));
}

#[test]
fn ill_formed_inline_spirv_is_an_error() {
    run(include_str!("inline-spirv.txt"));
}

#[test]
fn glsl_refuses_what_its_specifications_do() {
    run(include_str!("glsl-errors.txt"));
}

#[test]
fn dxcs_dialect_refuses_what_hlsl_forbids() {
    run(include_str!("hlsl-restrictions.txt"));
}

#[test]
fn glsl_extensions_give_their_instructions() {
    run(include_str!("glsl-extensions.txt"));
}

#[test]
fn the_tree_is_printed_in_glslangs_words() {
    run(include_str!("tree.txt"));
}

#[test]
fn hlsl_intrinsics_give_their_instructions() {
    run(include_str!("hlsl-intrinsics.txt"));
}

#[test]
fn hlsl_reads_inputs_by_vertex_and_writes_meshes_in_place() {
    run(include_str!("hlsl-interfaces.txt"));
}

#[test]
fn glsl_folds_its_functions_to_the_specifications_values() {
    run(include_str!("glsl-constants.txt"));
}
