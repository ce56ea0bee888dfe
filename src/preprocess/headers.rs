//! The HLSL headers that come with the compiler. They have the interfaces of DXC's, and a file of
//! the same name that the includer finds comes first.

use super::Included;
use crate::source::BUILT_IN_FOLDER;

macro_rules! headers {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../../headers/", $name)))),*]
    };
}

static HEADERS: [(&str, &str); 6] = headers![
    "enable_if",
    "type_traits",
    "vector_utils",
    "vk/khr/cooperative_matrix.h",
    "vk/opcode_selector.h",
    "vk/spirv.h",
];

pub fn find(name: &str) -> Option<Included> {
    let &(name, text) = HEADERS.iter().find(|header| header.0 == name)?;
    Some(Included {
        name: format!("{BUILT_IN_FOLDER}{name}").into(),
        text: text.into(),
    })
}
