//! Modules to and from text, and what they tell of their interface.

use super::{Build, Compiler, Error, Result};
use crate::options::Options;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Disassembly {
    Assembly {
        raw_ids: bool,
        header: bool,
        colour: bool,
    },
    Listing,
}

impl Default for Disassembly {
    fn default() -> Self {
        Self::Assembly {
            raw_ids: false,
            header: true,
            colour: false,
        }
    }
}

pub struct Reflection;
impl Reflection {
    pub fn to_json(&self) -> String {
        String::new()
    }
}

fn pending<T>() -> Result<T> {
    Err(Error::InternalError(
        "SPIR-V's text forms are not built yet".to_owned(),
    ))
}
pub fn disassemble(_: &[u32], _: Disassembly) -> Result<String> {
    pending()
}
pub fn reflect(_: &[u32]) -> Result<Reflection> {
    pending()
}
pub fn words_from_bytes(_: &[u8]) -> Result<Vec<u32>> {
    pending()
}

impl Compiler {
    pub fn build_assembly(&self, _name: &str, _text: &str, _options: &Options) -> Build {
        Build {
            failure: Some(super::Failure::Compile),
            ..Build::default()
        }
    }
}
