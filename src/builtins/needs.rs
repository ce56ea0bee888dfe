//! Which versions, extensions and stages have a row.

use super::{Table, table};
use crate::options::Stages;

include!(concat!(env!("OUT_DIR"), "/glsl_extension_names.rs"));

/// GLSL's extensions, each with those that it enables. An extension's macro is defined where its
/// needs hold.
pub static EXTENSIONS: Table<(Extension, Extensions)> = table!("glsl_extensions");

static NEEDS: &[Needs] = table!("needs");

impl Extension {
    /// The extensions that enabling it enables.
    pub fn implied(self) -> impl Iterator<Item = Extension> {
        EXTENSIONS.rows[self as usize].1.1.iter()
    }

    /// With its `GL_`.
    pub fn name(self) -> &'static str {
        EXTENSIONS.entry(self as usize).0
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Extensions([Option<Extension>; 12]);

impl Extensions {
    pub fn iter(&self) -> impl Iterator<Item = Extension> + Clone {
        self.0.iter().map_while(|&slot| slot)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NeedsId(pub u16);

impl NeedsId {
    pub fn count() -> usize {
        NEEDS.len()
    }

    pub fn get(self) -> &'static Needs {
        &NEEDS[usize::from(self.0)]
    }
}

#[derive(Debug)]
pub struct Needs {
    /// The first and the last version that has it without an extension. In HLSL, shader models: 65
    /// for 6.5.
    pub desktop: Option<(u16, u16)>,
    pub es: Option<(u16, u16)>,
    /// Any one of these gives it to every version.
    pub extensions: Extensions,
    pub stages: Stages,
    pub conditions: Conditions,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Conditions: u16 {
        const VULKAN = 1;
        /// Not Vulkan, or Vulkan under relaxed rules.
        const OPENGL = 1 << 1;
        const SPIRV = 1 << 2;
        const NO_SPIRV = 1 << 3;
        /// A desktop version or profile that has the fixed-function state.
        const COMPATIBILITY = 1 << 4;
        /// A stage that can take derivatives.
        const DERIVATIVES = 1 << 5;
        const DESKTOP = 1 << 6;
        const ES = 1 << 7;
        const DXC = 1 << 8;
        const GLSLANG = 1 << 9;
        const DX9 = 1 << 10;
        const RELAXED = 1 << 11;
        const NO_VULKAN = 1 << 12;
        /// Which of the two kinds of mesh shader it is.
        const NV_MESH = 1 << 13;
        const EXT_MESH = 1 << 14;
    }
}

impl Needs {
    pub fn has_version(&self, version: u16, es: bool) -> bool {
        let range = if es { self.es } else { self.desktop };
        range.is_some_and(|(first, last)| (first..=last).contains(&version))
    }
}

/// The stages by the names that rows use.
mod stage {
    pub use crate::options::Stage::{
        AnyHit as rahit, Callable as rcall, ClosestHit as rchit, Compute as comp, Fragment as frag,
        Geometry as geom, Intersection as rint, Mesh as mesh, Miss as rmiss, RayGeneration as rgen,
        Task as task, TessControl as tesc, TessEvaluation as tese, Vertex as vert,
    };
}
