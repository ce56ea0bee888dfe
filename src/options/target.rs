//! The API and the SPIR-V version that a module is for.

/// A version of SPIR-V, numbered as in a module's header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum SpirvVersion {
    V1_0 = 0x01_00_00,
    V1_1 = 0x01_01_00,
    V1_2 = 0x01_02_00,
    V1_3 = 0x01_03_00,
    V1_4 = 0x01_04_00,
    V1_5 = 0x01_05_00,
    V1_6 = 0x01_06_00,
}

impl SpirvVersion {
    /// From the oldest.
    pub const ALL: &[Self] = &[
        Self::V1_0,
        Self::V1_1,
        Self::V1_2,
        Self::V1_3,
        Self::V1_4,
        Self::V1_5,
        Self::V1_6,
    ];

    /// Version 1.`minor`, if there is one.
    pub fn from_minor(minor: u8) -> Option<Self> {
        Self::ALL.get(usize::from(minor)).copied()
    }

    /// The 3 of 1.3.
    pub fn minor(self) -> u8 {
        (self as u32 >> 8) as u8
    }
}

/// The API that a module is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
        spirv: SpirvVersion::V1_0,
    };

    /// Vulkan 1.`minor`, with the newest SPIR-V that it must accept.
    pub fn vulkan(minor: u8) -> Self {
        let spirv = match minor {
            0 => SpirvVersion::V1_0,
            1 => SpirvVersion::V1_3,
            2 => SpirvVersion::V1_5,
            _ => SpirvVersion::V1_6,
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
        self.spirv.minor() >= minor
    }
}

impl Default for Target {
    fn default() -> Self {
        Self::vulkan(0)
    }
}
