//! `shaderc_compile_options_*`

use std::ffi::{CString, c_char, c_int, c_void};

use shaderc_rs::{
    CompileOptions, GlslProfile, IncludeCallbackResult, Limit, OptimizationLevel, ResolvedInclude,
    ResourceKind, ShaderKind, SourceLanguage, SpirvVersion, TargetEnv,
};

use crate::ffi::{Str, slice, variant};

#[derive(Clone, Default)]
pub struct Options {
    pub inner: CompileOptions<'static>,
    /// A setter cannot fail, so the compile reports that one was given a value that means nothing.
    pub fault: Option<&'static str>,
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_initialize() -> Box<Options> {
    Box::default()
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_clone(options: Option<&Options>) -> Box<Options> {
    Box::new(options.cloned().unwrap_or_default())
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_release(_: Option<Box<Options>>) {}

/// Functions that change the options, by an expression in which `?` marks a value that may mean
/// nothing.
macro_rules! setters {
    (|$it:ident| $($function:ident($($parameter:ident: $ty:ty),*) => $change:expr;)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $function(options: Option<&mut Options>, $($parameter: $ty),*) {
            let Some(options) = options else { return };
            let change = |$it: &mut CompileOptions| {
                $change;
                Some(())
            };
            if change(&mut options.inner).is_none() {
                options.fault = Some(concat!(stringify!($function), " was given a value that it does not support"));
            }
        }
    )*};
}

/// Its length comes with it.
type Text = *const u8;

setters! { |it|
    shaderc_compile_options_add_macro_definition(name: Text, name_length: usize, value: Text, value_length: usize) => {
        let [name, value] = unsafe { [slice(name, name_length), slice(value, value_length)] }.map(String::from_utf8_lossy);
        it.add_macro_definition(&name, Some(&value))
    };
    shaderc_compile_options_set_source_language(language: c_int)
        => it.set_source_language(variant(SourceLanguage::ALL, language)?);
    shaderc_compile_options_set_generate_debug_info() => it.set_generate_debug_info();
    shaderc_compile_options_set_optimization_level(level: c_int)
        => it.set_optimization_level(variant(OptimizationLevel::ALL, level)?);
    shaderc_compile_options_set_forced_version_profile(version: c_int, profile: c_int)
        => it.set_forced_version_profile(version.try_into().ok()?, variant(GlslProfile::ALL, profile)?);
    shaderc_compile_options_set_include_callbacks(resolve: Option<Resolve>, release: Option<Release>, user_data: *mut c_void) => {
        let callbacks = Callbacks { resolve, release, user_data };
        it.set_include_callback(move |name, kind, asking, depth| unsafe { callbacks.include(name, kind as c_int, asking, depth) })
    };
    shaderc_compile_options_set_suppress_warnings() => it.set_suppress_warnings();
    shaderc_compile_options_set_warnings_as_errors() => it.set_warnings_as_errors();
    shaderc_compile_options_set_target_env(target: c_int, version: u32)
        => it.set_target_env(variant(&[TargetEnv::Vulkan, TargetEnv::OpenGL, TargetEnv::OpenGLCompat], target)?, version);
    shaderc_compile_options_set_target_spirv(version: c_int)
        => it.set_target_spirv(*SpirvVersion::ALL.iter().find(|&&known| known as c_int == version)?);
    shaderc_compile_options_set_limit(limit: c_int, value: c_int) => it.set_limit(variant(Limit::ALL, limit)?, value);
    shaderc_compile_options_set_binding_base(kind: c_int, base: u32) => it.set_binding_base(variant(ResourceKind::ALL, kind)?, base);
    shaderc_compile_options_set_binding_base_for_stage(stage: c_int, kind: c_int, base: u32)
        => it.set_binding_base_for_stage(variant(ShaderKind::ALL, stage)?, variant(ResourceKind::ALL, kind)?, base);
    shaderc_compile_options_set_hlsl_register_set_and_binding(register: Str, set: Str, binding: Str)
        => it.set_hlsl_register_set_and_binding(&register.text(), &set.text(), &binding.text());
    shaderc_compile_options_set_hlsl_register_set_and_binding_for_stage(stage: c_int, register: Str, set: Str, binding: Str) => {
        let stage = variant(ShaderKind::ALL, stage)?;
        it.set_hlsl_register_set_and_binding_for_stage(stage, &register.text(), &set.text(), &binding.text())
    };
    shaderc_compile_options_set_auto_bind_uniforms(enable: bool) => it.set_auto_bind_uniforms(enable);
    shaderc_compile_options_set_auto_map_locations(enable: bool) => it.set_auto_map_locations(enable);
    shaderc_compile_options_set_auto_combined_image_sampler(enable: bool) => it.set_auto_combined_image_sampler(enable);
    shaderc_compile_options_set_preserve_bindings(enable: bool) => it.set_preserve_bindings(enable);
    shaderc_compile_options_set_hlsl_io_mapping(enable: bool) => it.set_hlsl_io_mapping(enable);
    shaderc_compile_options_set_hlsl_offsets(enable: bool) => it.set_hlsl_offsets(enable);
    shaderc_compile_options_set_hlsl_functionality1(enable: bool) => it.set_hlsl_functionality1(enable);
    shaderc_compile_options_set_hlsl_16bit_types(enable: bool) => it.set_hlsl_16bit_types(enable);
    shaderc_compile_options_set_vulkan_rules_relaxed(enable: bool) => it.set_vulkan_rules_relaxed(enable);
    shaderc_compile_options_set_invert_y(enable: bool) => it.set_invert_y(enable);
    shaderc_compile_options_set_nan_clamp(enable: bool) => it.set_nan_clamp(enable);
}

/// It bounds the ids that spirv-opt may spend on the way. Ours are numbered only as the module is
/// written.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_set_max_id_bound(_: Option<&mut Options>, _: u32) {}

#[repr(C)]
pub struct IncludeResult {
    /// Empty if the content is the reason for a failure.
    name: Text,
    name_length: usize,
    content: Text,
    content_length: usize,
    user_data: *mut c_void,
}

type Resolve = unsafe extern "C" fn(
    *mut c_void,
    *const c_char,
    c_int,
    *const c_char,
    usize,
) -> *mut IncludeResult;
type Release = unsafe extern "C" fn(*mut c_void, *mut IncludeResult);

#[derive(Clone, Copy)]
struct Callbacks {
    resolve: Option<Resolve>,
    release: Option<Release>,
    user_data: *mut c_void,
}

impl Callbacks {
    unsafe fn include(
        &self,
        name: &str,
        kind: c_int,
        asking: &str,
        depth: usize,
    ) -> IncludeCallbackResult {
        let resolve = self.resolve.ok_or("no include callback is set")?;
        let [name, asking] =
            [name, asking].map(|text| CString::new(text).map_err(|_| "the name holds a zero byte"));
        let answer = unsafe {
            resolve(
                self.user_data,
                name?.as_ptr(),
                kind,
                asking?.as_ptr(),
                depth,
            )
        };
        let found = unsafe { answer.as_ref() }.ok_or("the include callback gave no answer")?;
        let resolved_name =
            String::from_utf8_lossy(unsafe { slice(found.name, found.name_length) }).into_owned();
        let content =
            shaderc_rs::decode(unsafe { slice(found.content, found.content_length) }).to_string();
        if let Some(release) = self.release {
            unsafe { release(self.user_data, answer) };
        }
        if resolved_name.is_empty() {
            Err(content)
        } else {
            Ok(ResolvedInclude {
                resolved_name,
                content,
            })
        }
    }
}
