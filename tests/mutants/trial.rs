//! What is done with each mutant, here and in `tools/fuzz`.

use std::{
    io::Write,
    process::{Command, Stdio},
};

use fastrand::Rng;
use shaderc_rs::{
    Compiler, Disassembly, FileIncluder, Goal, Source, Style,
    options::{DebugInfo, HlslDialect, Optimisation, Options, Target},
};

use crate::mutate::mutate;

/// The options that a mutant is compiled with.
#[derive(Clone, Copy, Debug)]
pub struct Flags {
    vulkan: u8,
    dialect: HlslDialect,
    optimisation: Optimisation,
    debug: DebugInfo,
}

impl Flags {
    pub fn random(random: &mut Rng) -> Self {
        let debug = [DebugInfo::Lines, DebugInfo::Full { source: true }].get(random.usize(..10));
        Self {
            vulkan: [0, 1, 3, 3][random.usize(..4)],
            dialect: [HlslDialect::Glslang, HlslDialect::Dxc][random.usize(..2)],
            optimisation: [Optimisation::None, Optimisation::Speed][random.usize(..2)],
            debug: debug.copied().unwrap_or_default(),
        }
    }

    /// The module, if the source is accepted.
    pub fn compile(self, source: &Source) -> Option<Vec<u32>> {
        let mut options = Options::default();
        options.target = Some(Target::vulkan(self.vulkan));
        (options.bindings.auto_bind, options.bindings.auto_locate) = (true, true);
        (options.warnings.all, options.dump_tree) = (true, self.debug == DebugInfo::Lines);
        (options.codegen.optimisation, options.codegen.debug) = (self.optimisation, self.debug);
        (options.hlsl.dialect, options.hlsl.native_16bit_types) = (self.dialect, self.vulkan == 3);
        options.hlsl.shader_model = (self.dialect == HlslDialect::Dxc).then_some((6, 8));
        let sources = std::slice::from_ref(source);
        let mut build =
            Compiler::default().build(sources, Goal::Spirv, &options, &mut FileIncluder::default());
        build.diagnostics.truncate(2);
        shaderc_rs::render(&build.diagnostics, Style::Human { colour: false });
        build.modules.pop().map(|module| module.words)
    }

    /// Gives `spirv-val`'s complaint.
    pub fn validate(self, words: &[u32]) -> Result<(), String> {
        let mut child = Command::new("spirv-val")
            .args(["--target-env", &format!("vulkan1.{}", self.vulkan)])
            .args([
                "--scalar-block-layout",
                "--workgroup-scalar-block-layout",
                "-",
            ])
            .stdin(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .expect("spirv-val is on PATH");
        let bytes: Vec<_> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        child.stdin.take().unwrap().write_all(&bytes).unwrap();
        let output = child.wait_with_output().unwrap();
        let complaint = String::from_utf8_lossy(&output.stderr);
        match output.status.success() {
            true => Ok(()),
            false => Err(complaint.lines().take(2).collect()),
        }
    }
}

/// The module's text and its words, damaged in turn, go through the assembler and the reader.
pub fn damage_module(mut words: Vec<u32>, random: &mut Rng) {
    let text = shaderc_rs::disassemble(&words, Disassembly::default())
        .expect("our own module is well formed");
    drop(Compiler::default().assemble(&mutate(&text, random), None));
    let at = random.usize(..words.len());
    words[at] ^= 1 << random.u32(..32);
    words.truncate(if random.u8(..4) == 0 { at } else { words.len() });
    drop(
        [Disassembly::default(), Disassembly::Listing]
            .map(|form| shaderc_rs::disassemble(&words, form)),
    );
    drop(shaderc_rs::reflect(&words));
}
