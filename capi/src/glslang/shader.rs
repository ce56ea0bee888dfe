//! `glslang_shader_*`

use std::{
    ffi::{CString, c_char, c_int, c_uint},
    slice::from_ref,
};

use shaderc_rs::{
    Build, Compiler, FileIncluder, Goal, Source, Style,
    options::{
        BindingPoint, BindingShift, Options, Profile, RegisterBinding, ResourceClass, Stage,
    },
};

use super::input::{Input, STAGES};
use crate::ffi::{Str, c_string, slice, variant};

/// What one step has said.
#[derive(Clone, Default)]
pub struct Log {
    pub messages: CString,
    pub tree: CString,
}

impl Log {
    /// Gives whether the build succeeded, as C's truth value.
    pub fn record(&mut self, build: &Build, style: Style) -> c_int {
        self.messages = c_string(&shaderc_rs::render(&build.diagnostics, style));
        self.tree = c_string(&build.tree);
        build.failure.is_none().into()
    }
}

#[derive(Clone)]
pub struct Shader {
    pub stage: Stage,
    /// Its text has been through the preprocessor, once `preprocessed` is there.
    pub source: Source,
    /// Without the preamble, which is in the text by the time that these are used.
    pub options: Options,
    preamble: String,
    preprocessed: Option<CString>,
    log: Log,
}

impl Shader {
    fn set_preprocessed(&mut self, text: &str) {
        self.source.text = text.into();
        self.preprocessed = Some(c_string(text));
    }

    fn shift(&mut self, class: c_int, by: u32, set: Option<u32>) {
        use ResourceClass::*;
        let classes = [
            Sampler,
            Texture,
            Image,
            UniformBuffer,
            StorageBuffer,
            UnorderedAccess,
            CombinedSampler,
            AccelerationStructure,
        ];
        let shift = variant(&classes, class).map(|class| BindingShift {
            class,
            stage: Some(self.stage),
            set,
            by,
        });
        self.options.bindings.shifts.extend(shift);
    }

    /// One set for all resources, or the set and the binding of each register.
    fn bind(&mut self, words: &[Str]) {
        let (bindings, stage) = (&mut self.options.bindings, self.stage);
        let number = |word: &Str| word.text().parse().ok();
        if let [set] = words {
            bindings
                .stage_sets
                .extend(number(set).map(|set| (stage, set)));
        }
        bindings
            .registers
            .extend(
                words
                    .as_chunks()
                    .0
                    .iter()
                    .filter_map(|[register, set, binding]| {
                        let (kind, index) = RegisterBinding::parse_register(&register.text())?;
                        Some(RegisterBinding {
                            kind,
                            number: index,
                            space: None,
                            stage: Some(stage),
                            set: number(set)?,
                            binding: number(binding)?,
                        })
                    }),
            );
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_shader_create(input: Option<&Input>) -> Option<Box<Shader>> {
    let input = input?;
    let stage = variant(&STAGES, input.stage)?;
    let mut source = Source::new("0", shaderc_rs::decode(input.code.bytes()?), stage);
    source.language = Some(input.language());
    Some(Box::new(Shader {
        stage,
        source,
        options: Options::default(),
        preamble: String::new(),
        preprocessed: None,
        log: Log::default(),
    }))
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_shader_delete(_: Option<Box<Shader>>) {}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_shader_preprocess(shader: &mut Shader, input: &Input) -> c_int {
    input.apply(&mut shader.options);
    let mut options = shader.options.clone();
    options.preprocess.preamble = format!("{}\n", shader.preamble);
    let build = Compiler::default().build(
        from_ref(&shader.source),
        Goal::Preprocess,
        &options,
        &mut *input.includer(),
    );
    if build.failure.is_none() {
        shader.set_preprocessed(&build.preprocessed);
    }
    shader.log.record(&build, input.messages.style())
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_shader_parse(shader: &mut Shader, input: &Input) -> c_int {
    if shader.preprocessed.is_none() && glslang_shader_preprocess(shader, input) == 0 {
        return 0;
    }
    input.apply(&mut shader.options);
    let build = Compiler::default().build(
        from_ref(&shader.source),
        Goal::Check,
        &shader.options,
        &mut FileIncluder::default(),
    );
    shader.log.record(&build, input.messages.style())
}

macro_rules! setters {
    (|$it:ident| $($function:ident($($parameter:ident: $ty:ty),*) => $change:expr;)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $function($it: &mut Shader, $($parameter: $ty),*) {
            $change
        }
    )*};
}

setters! { |it|
    glslang_shader_set_preamble(text: Str) => it.preamble = text.text().into();
    glslang_shader_set_preprocessed_code(text: Str) => it.set_preprocessed(&text.text());
    glslang_shader_set_entry_point(name: Str) => it.options.entry_point = Some(name.text().into());
    glslang_shader_set_source_entry_point(name: Str) => it.options.source_entry_point = Some(name.text().into());
    glslang_shader_set_invert_y(invert: bool) => it.options.codegen.invert_y = invert;
    glslang_shader_shift_binding(class: c_int, by: c_uint) => it.shift(class, by, None);
    glslang_shader_shift_binding_for_set(class: c_int, by: c_uint, set: c_uint) => it.shift(class, by, Some(set));
    glslang_shader_set_resource_set_binding(words: *const Str, count: c_uint) => it.bind(unsafe { slice(words, count as usize) });
    glslang_shader_set_options(bits: c_int) => {
        let Options { bindings, glsl, .. } = &mut it.options;
        let options = [&mut bindings.auto_bind, &mut bindings.auto_locate, &mut glsl.relaxed_rules, &mut bindings.count_by_class];
        options.into_iter().enumerate().for_each(|(bit, option)| *option |= bits >> bit & 1 != 0)
    };
    glslang_shader_set_glsl_version(version: c_int) => {
        let profile = if matches!(version, 100 | 300..=320) { Profile::Es } else { Profile::None };
        it.options.glsl.forced_version = u16::try_from(version).ok().filter(|&it| it != 0).map(|version| (version, profile))
    };
    glslang_shader_set_default_uniform_block_name(name: Str) => it.options.glsl.default_uniform_block.name = Some(name.text().into());
    glslang_shader_set_default_uniform_block_set_and_binding(set: c_uint, binding: c_uint)
        => it.options.glsl.default_uniform_block.place = Some(BindingPoint { set, binding });
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_shader_get_preprocessed_code(shader: &Shader) -> *const c_char {
    shader.preprocessed.as_deref().unwrap_or_default().as_ptr()
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_shader_get_info_log(shader: &Shader) -> *const c_char {
    shader.log.messages.as_ptr()
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_shader_get_info_debug_log(shader: &Shader) -> *const c_char {
    shader.log.tree.as_ptr()
}
