//! `glslang_input_t`, and the flags and callbacks in it.

use std::ffi::{c_char, c_int, c_void};

use shaderc_rs::{
    FileIncluder, IncludeRequest, Included, Includer, SpirvVersion, Style,
    options::{Language, Options, Profile, Stage, Target},
};

use super::limits::Resources;
use crate::ffi::{Str, c_string, slice};

#[repr(C)]
pub struct Input {
    language: c_int,
    pub stage: c_int,
    client: c_int,
    client_version: c_int,
    _target_language: c_int,
    spirv_version: c_int,
    pub code: Str,
    default_version: c_int,
    default_profile: c_int,
    forces_default_version: c_int,
    _forward_compatible: c_int,
    pub messages: Messages,
    resources: Option<&'static Resources>,
    include_system: Option<Include>,
    include_local: Option<Include>,
    free_include: Option<unsafe extern "C" fn(*mut c_void, *mut IncludeResult) -> c_int>,
    context: *mut c_void,
}

/// In the order of `glslang_stage_t`.
pub const STAGES: [Stage; 14] = {
    use Stage::*;
    [
        Vertex,
        TessControl,
        TessEvaluation,
        Geometry,
        Fragment,
        Compute,
        RayGeneration,
        Intersection,
        AnyHit,
        ClosestHit,
        Miss,
        Callable,
        Task,
        Mesh,
    ]
};

impl Input {
    pub fn language(&self) -> Language {
        match self.language == 2 || self.messages.has(Messages::READ_HLSL) {
            true => Language::Hlsl,
            false => Language::Glsl,
        }
    }

    fn target(&self) -> Option<Target> {
        let mut target = match self.client {
            1 => Target::vulkan((self.client_version >> 12) as u8),
            2 => Target::OPENGL,
            _ if self.messages.has(Messages::VULKAN_RULES) => Target::default(),
            _ if self.messages.has(Messages::SPIRV_RULES) => Target::OPENGL,
            _ => return None,
        };
        let stated = SpirvVersion::ALL
            .iter()
            .find(|&&known| known as c_int == self.spirv_version);
        target.spirv = stated.copied().unwrap_or(SpirvVersion::V1_0);
        Some(target)
    }

    pub fn apply(&self, options: &mut Options) {
        let profile = match self.default_profile {
            2 => Profile::Core,
            4 => Profile::Compatibility,
            8 => Profile::Es,
            _ => Profile::None,
        };
        let version = u16::try_from(self.default_version)
            .ok()
            .filter(|&it| it != 0);
        options.glsl.default_version = version.map(|version| (version, profile));
        if self.forces_default_version != 0 {
            options.glsl.forced_version = options.glsl.default_version;
        }
        options.target = self.target();
        options.glsl.limits = self.resources.map(Resources::changes).unwrap_or_default();
        self.messages.apply(options);
    }
}

/// `glslang_messages_t`
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Messages(c_int);

impl Messages {
    const SPIRV_RULES: u8 = 3;
    const VULKAN_RULES: u8 = 4;
    const READ_HLSL: u8 = 6;
    const COLUMNS: u8 = 17;

    fn has(self, bit: u8) -> bool {
        self.0 >> bit & 1 != 0
    }

    pub fn apply(self, options: &mut Options) {
        for (bit, option) in [
            (1, &mut options.warnings.suppress),
            (2, &mut options.dump_tree),
            (7, &mut options.cascading_errors),
            (8, &mut options.codegen.keep_uncalled),
            (9, &mut options.glsl.hlsl_offsets),
            (11, &mut options.hlsl.native_16bit_types),
            (13, &mut options.hlsl.dx9_compatible),
            (19, &mut options.strict_stage_interfaces),
            (20, &mut options.glsl.large_bindings),
        ] {
            *option |= self.has(bit);
        }
    }

    pub fn style(self) -> Style {
        Style::Glslang {
            columns: self.has(Self::COLUMNS),
            numbered: true,
        }
    }
}

#[repr(C)]
struct IncludeResult {
    /// Null or empty if there is no such file.
    name: Str,
    text: *const u8,
    length: usize,
}

type Include =
    unsafe extern "C" fn(*mut c_void, *const c_char, *const c_char, usize) -> *mut IncludeResult;

impl Input {
    /// Without callbacks, files are found from the working folder.
    pub fn includer(&self) -> Box<dyn Includer + '_> {
        match self.include_local.or(self.include_system) {
            Some(_) => Box::new(self),
            None => Box::<FileIncluder>::default(),
        }
    }

    fn ask(&self, callback: Include, request: &IncludeRequest) -> Option<Included> {
        // The main source has no name.
        let asking = request.stack[1..].last().map_or("", |name| name);
        let [name, asking] = [request.name, asking].map(c_string);
        let answer = unsafe {
            callback(
                self.context,
                name.as_ptr(),
                asking.as_ptr(),
                request.stack.len(),
            )
        };
        let found = unsafe { answer.as_ref() }?;
        let file = Included {
            name: found.name.text().into(),
            text: shaderc_rs::decode(unsafe { slice(found.text, found.length) }),
        };
        if let Some(free) = self.free_include {
            unsafe { free(self.context, answer) };
        }
        Some(file).filter(|file| !file.name.is_empty())
    }
}

impl Includer for &Input {
    fn include(&mut self, request: &IncludeRequest) -> Result<Included, String> {
        let callbacks = [
            self.include_local.filter(|_| !request.angled),
            self.include_system,
        ];
        let found = callbacks
            .into_iter()
            .flatten()
            .find_map(|callback| self.ask(callback, request));
        found.ok_or_else(|| "the include callbacks found no such file".to_owned())
    }
}
