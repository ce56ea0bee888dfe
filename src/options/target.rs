//! The API and the SPIR-V version that a module is for.

/// Major and minor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SpirvVersion(pub u8, pub u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Client {
    /// Vulkan 1.`minor`.
    Vulkan {
        minor: u8,
    },
    OpenGl,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub client: Client,
    pub spirv: SpirvVersion,
}

impl Target {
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
