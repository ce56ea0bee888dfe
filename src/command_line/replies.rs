//! What the flags print that compile nothing. Build scripts test versions for features, so each is
//! that of the tool whose behaviour we keep.

use crate::Limit;

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub const GLSLANG_VERSION: [u16; 3] = [16, 6, 0];
pub const DXC_VERSION: [u16; 3] = [1, 8, 2505];

fn dotted([major, minor, patch]: [u16; 3]) -> String {
    format!("{major}.{minor}.{patch}")
}

/// It starts with the version of glslang's SPIR-V generator.
pub fn glslang_number() -> String {
    format!("11:{}\n", dotted(GLSLANG_VERSION))
}

pub fn glslang_version() -> String {
    format!(
        "Glslang Version: {}shaderc-rs {VERSION}\n",
        glslang_number()
    )
}

pub fn glslc_version() -> String {
    format!("shaderc v2026.3 (shaderc-rs {VERSION})\n\nTarget: SPIR-V 1.0\n")
}

pub fn dxc_version() -> String {
    format!(
        "libdxcompiler.so: {} (shaderc-rs {VERSION})\n",
        dotted(DXC_VERSION)
    )
}

/// As a `.conf` file.
pub fn default_limits() -> String {
    let line = |limit: &Limit| format!("{} {}\n", limit.name(), limit.default_value());
    Limit::ALL.iter().map(line).collect()
}
