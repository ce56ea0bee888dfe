//! The API and the SPIR-V version that a module is for.

/// Major and minor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SpirvVersion(pub u8, pub u8);

/// The API that a module is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Client {
    /// Vulkan 1.`minor`.
    Vulkan {
        /// From 0 to 4.
        minor: u8,
    },
    /// OpenGL 4.5 with `GL_ARB_gl_spirv`.
    OpenGl,
}

/// What a module must run on. By default, Vulkan 1.0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    /// The API.
    pub client: Client,
    /// The version of the module.
    pub spirv: SpirvVersion,
}

impl Target {
    /// OpenGL, with SPIR-V 1.0.
    pub const OPENGL: Self = Self {
        client: Client::OpenGl,
        spirv: SpirvVersion(1, 0),
    };

    /// Vulkan 1.`minor`, with the newest SPIR-V that it must accept.
    pub fn vulkan(minor: u8) -> Self {
        let spirv = match minor {
            0 => SpirvVersion(1, 0),
            1 => SpirvVersion(1, 3),
            2 => SpirvVersion(1, 5),
            _ => SpirvVersion(1, 6),
        };
        Self {
            client: Client::Vulkan { minor },
            spirv,
        }
    }

    /// Whether the API is Vulkan.
    pub fn is_vulkan(self) -> bool {
        self.client != Client::OpenGl
    }

    /// Whether the module is for SPIR-V 1.`minor` or later.
    pub fn has_spirv(self, minor: u8) -> bool {
        self.spirv >= SpirvVersion(1, minor)
    }
}

impl Default for Target {
    fn default() -> Self {
        Self::vulkan(0)
    }
}
