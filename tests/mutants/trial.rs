//! What is done with each mutant, here and in `tools/fuzz`.

use fastrand::Rng;
use shaderc_rs::{
    Compiler, Disassembly, Failure, FileIncluder, Goal, Source, Style,
    options::{BufferLayout, DebugInfo, HlslDialect, Optimisation, Options, Target},
};

use crate::mutate::mutate;

/// The options that a mutant is compiled with.
#[derive(Clone, Copy, Debug)]
pub struct Flags {
    vulkan: u8,
    dialect: HlslDialect,
    layout: BufferLayout,
    optimisation: Optimisation,
    debug: DebugInfo,
}

impl Flags {
    pub fn random(random: &mut Rng) -> Self {
        let debug = [DebugInfo::Lines, DebugInfo::Full { source: true }].get(random.usize(..10));
        let layout = [
            BufferLayout::OpenGl,
            BufferLayout::DirectX,
            BufferLayout::Scalar,
        ]
        .get(random.usize(..8));
        Self {
            layout: layout.copied().unwrap_or_default(),
            vulkan: [0, 1, 2, 3, 3][random.usize(..5)],
            dialect: [HlslDialect::Glslang, HlslDialect::Dxc][random.usize(..2)],
            optimisation: [Optimisation::None, Optimisation::Speed][random.usize(..2)],
            debug: debug.copied().unwrap_or_default(),
        }
    }

    /// The module, if the source is accepted. Panics at an internal error.
    pub fn compile(self, source: &Source) -> Option<Vec<u32>> {
        let mut options = Options::default();
        options.target = Some(Target::vulkan(self.vulkan));
        (options.bindings.auto_bind, options.bindings.auto_locate) = (true, true);
        (options.warnings.all, options.dump_tree) = (true, self.debug == DebugInfo::Lines);
        (options.codegen.optimisation, options.codegen.debug) = (self.optimisation, self.debug);
        (options.hlsl.dialect, options.hlsl.native_16bit_types) = (self.dialect, self.vulkan == 3);
        options.hlsl.shader_model = (self.dialect == HlslDialect::Dxc).then_some((6, 8));
        options.hlsl.layout = self.layout;
        let sources = std::slice::from_ref(source);
        let mut build =
            Compiler::default().build(sources, Goal::Spirv, &options, &mut FileIncluder::default());
        assert!(
            build.failure != Some(Failure::Internal),
            "{}",
            build.messages()
        );
        build.diagnostics.truncate(2);
        shaderc_rs::render(&build.diagnostics, Style::Human { colour: false });
        build.modules.pop().map(|module| module.words)
    }

    /// The one exception to validity: Direct3D's packing after a `row_major` matrix.
    pub fn excuses(self, source: &Source, complaint: &str) -> bool {
        (self.layout == BufferLayout::DirectX || self.dialect == HlslDialect::Glslang)
            && !source.text.contains("#version")
            && source.text.contains("row_major")
            && complaint.contains("overlaps previous member")
    }

    /// What `spirv-val` is told: the target, and the layout of blocks that the flags or the source
    /// ask for.
    pub fn validator_arguments(self, source: &Source) -> String {
        const SCALAR: &str = " --scalar-block-layout --workgroup-scalar-block-layout";
        let layout = match (source.text.contains("#version"), self.dialect, self.layout) {
            (true, ..) if source.text.contains("scalar") => SCALAR,
            (true, ..) | (_, HlslDialect::Dxc, BufferLayout::OpenGl) => "",
            (_, HlslDialect::Dxc, BufferLayout::Relaxed) => " --relax-block-layout",
            _ => SCALAR,
        };
        format!("--target-env vulkan1.{}{layout}", self.vulkan)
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
