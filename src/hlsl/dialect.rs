//! What the options make of the language: its year, and whose conventions an application sees.

use super::conventions::Conventions;
use crate::{
    builtins::{Conditions, NeedsId},
    options::{BufferLayout, Options, Stage},
    tree::{Jump, Packing, Scalar},
};

#[derive(Clone, Copy)]
pub struct Dialect<'a> {
    pub options: &'a Options,
    /// None for a library.
    pub stage: Option<Stage>,
    pub conventions: &'static Conventions,
    pub year: u16,
    conditions: Conditions,
}

impl<'a> Dialect<'a> {
    pub fn new(stage: Option<Stage>, options: &'a Options) -> Self {
        let conventions = Conventions::of(options.hlsl.dialect);
        let mut conditions = conventions.rows | Conditions::DERIVATIVES;
        conditions.set(Conditions::DX9, options.hlsl.dx9_compatible);
        let year = options.hlsl.version.unwrap_or(conventions.default_year);
        Self {
            options,
            stage,
            conventions,
            year,
            conditions,
        }
    }

    /// Whether a row exists. Its stages are checked once it is known which entry points reach its
    /// use.
    pub fn has(&self, needs: NeedsId) -> bool {
        self.conditions.contains(needs.get().conditions)
    }

    pub fn has_model(&self, major: u8, minor: u8) -> bool {
        self.options.hlsl.shader_model >= Some((major, minor))
    }

    /// The version in `OpSource`.
    pub fn source_version(&self) -> u16 {
        self.options
            .hlsl
            .shader_model
            .map_or(500, |(major, minor)| {
                u16::from(major) * 100 + u16::from(minor) * 10
            })
    }

    /// `&&`, `||` and `?:` evaluate only what they need, and take scalar conditions.
    pub fn short_circuits(&self) -> bool {
        self.year >= 2021
    }

    /// A literal without a suffix takes the type of what it meets, and has none of its own as in C.
    pub fn has_untyped_literals(&self) -> bool {
        self.year <= 2021
    }

    /// What a scalar type's name stands for, if it has a meaning.
    pub fn scalar(&self, spelled: Scalar) -> Option<Scalar> {
        Some(match (spelled, self.options.hlsl.native_16bit_types) {
            (Scalar::Half32 | Scalar::Min16Float, true) => Scalar::F16,
            (Scalar::Min16Int, true) => Scalar::I16,
            (Scalar::Min16Uint, true) => Scalar::U16,
            (Scalar::F16 | Scalar::I16 | Scalar::U16, false) => return None,
            _ => spelled,
        })
    }

    pub fn packing(&self, is_storage: bool) -> Packing {
        let [uniform, storage] = match self.options.hlsl.layout {
            BufferLayout::Relaxed => self.conventions.relaxed_packings,
            BufferLayout::OpenGl => [Packing::Std140, Packing::Std430],
            BufferLayout::DirectX => [Packing::DirectXConstants, Packing::DirectXStructured],
            BufferLayout::Scalar => [self.conventions.scalar_packing; 2],
        };
        if is_storage { storage } else { uniform }
    }

    pub fn has_spirv(&self, minor: u8) -> bool {
        self.options.target.unwrap_or_default().has_spirv(minor)
    }

    /// Whether the user has asked for a SPIR-V extension by name.
    pub fn names_extension(&self, name: &str) -> bool {
        self.options
            .codegen
            .allowed_extensions
            .iter()
            .any(|allowed| allowed == name)
    }

    pub fn allows_khr_extension(&self, name: &str) -> bool {
        self.options.codegen.allowed_extensions.is_empty()
            || self.names_extension("KHR")
            || self.names_extension(name)
    }

    pub fn has_nv_rays(&self) -> bool {
        self.names_extension("SPV_NV_ray_tracing")
    }

    /// `SPV_EXT_mesh_shader` needs SPIR-V 1.4, and NVIDIA's extension does not.
    pub fn has_nv_meshes(&self) -> bool {
        !self.names_extension("SPV_EXT_mesh_shader")
            && (self.names_extension("SPV_NV_mesh_shader") || !self.has_spirv(4))
    }

    /// A discarded pixel goes on as a helper, where the target can say so without an extension.
    pub fn discard(&self) -> Jump {
        let can_demote =
            self.has_spirv(6) || self.names_extension("SPV_EXT_demote_to_helper_invocation");
        if can_demote && !self.options.codegen.discard_terminates {
            Jump::Demote
        } else {
            Jump::Discard
        }
    }
}

/// The values of `__SHADER_TARGET_STAGE`, each with its macro's name after `__SHADER_STAGE_`.
const STAGE_MACROS: [(&str, Option<Stage>, i32); 9] = [
    ("PIXEL", Some(Stage::Fragment), 0),
    ("VERTEX", Some(Stage::Vertex), 1),
    ("GEOMETRY", Some(Stage::Geometry), 2),
    ("HULL", Some(Stage::TessControl), 3),
    ("DOMAIN", Some(Stage::TessEvaluation), 4),
    ("COMPUTE", Some(Stage::Compute), 5),
    ("LIBRARY", None, 6),
    ("MESH", Some(Stage::Mesh), 13),
    ("AMPLIFICATION", Some(Stage::Task), 14),
];

/// The value of a macro that DXC predefines.
pub fn predefined(name: &str, stage: Option<Stage>, options: &Options) -> Option<i32> {
    let name = name.strip_prefix("__")?;
    let dialect = Dialect::new(stage, options);
    let target = options.target.unwrap_or_default();

    let (major, minor) = options.hlsl.shader_model.unwrap_or((6, 0));
    Some(match name {
        "hlsl_dx_compiler" | "spirv__" | "DXC_VERSION_MAJOR" => 1,
        "DXC_VERSION_MINOR" => 8,
        "DXC_VERSION_RELEASE" => 2505,
        "DXC_VERSION_COMMITS" => 0,
        "HLSL_VERSION" => dialect.year.into(),
        "HLSL_ENABLE_16_BIT" if options.hlsl.native_16bit_types => 1,
        "SPIRV_MAJOR_VERSION__" => 1,
        "SPIRV_MINOR_VERSION__" => target.spirv.minor().into(),
        "SHADER_TARGET_MAJOR" => major.into(),
        "SHADER_TARGET_MINOR" => minor.into(),
        "SHADER_TARGET_STAGE" => STAGE_MACROS
            .iter()
            .find(|row| row.1 == stage)
            .map_or(6, |row| row.2),
        other => {
            STAGE_MACROS
                .iter()
                .find(|row| other.strip_prefix("SHADER_STAGE_") == Some(row.0))?
                .2
        }
    })
}
