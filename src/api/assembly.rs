//! Modules to and from text, and what they tell of their interface.

use std::sync::Arc;

use super::{Build, Compiler, Error, Failure, Module, Result, diagnostic};
use crate::{
    options::Options,
    source::{Session, Span},
    spirv::{self, Binary, Malformed, reflect::Reflection, text},
};

/// A way to print a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Disassembly {
    /// As `spirv-dis` does. This can be assembled again.
    Assembly {
        /// Ids are numbers, and not names.
        raw_ids: bool,
        /// A comment with the version, the generator and the bound comes first.
        header: bool,
        /// With ANSI colours.
        colour: bool,
    },
    /// As glslang's `-H` does.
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

fn invalid(fault: Malformed) -> Error {
    Error::InvalidAssembly(fault.to_string())
}

/// A module as text. It need not be valid, but each instruction must be well formed.
///
/// ```
/// use shaderc_rs::{Disassembly, disassemble};
///
/// let words = [0x0723_0203, 0x0001_0000, 0, 1, 0, 0x0002_0011, 1];
/// assert!(disassemble(&words, Disassembly::default())?.ends_with("OpCapability Shader\n"));
/// # Ok::<(), shaderc_rs::Error>(())
/// ```
pub fn disassemble(words: &[u32], form: Disassembly) -> Result<String> {
    let binary = Binary::read(words).map_err(invalid)?;
    Ok(match form {
        Disassembly::Assembly {
            raw_ids,
            header,
            colour,
        } => text::disassemble(
            &binary,
            text::Style {
                raw_ids,
                header,
                colour,
            },
        ),
        Disassembly::Listing => text::listing(&binary),
    })
}

/// The entry points, resources and constants of a module from any compiler.
pub fn reflect(words: &[u32]) -> Result<Reflection> {
    Ok(spirv::reflect::interface(
        &Binary::read(words).map_err(invalid)?,
    ))
}

/// The words of a module's file, which may be in either byte order.
pub fn words_from_bytes(bytes: &[u8]) -> Result<Vec<u32>> {
    spirv::words_from_bytes(bytes).map_err(invalid)
}

impl Compiler {
    /// Assembles SPIR-V's text form. Of the options, the target gives the module's version.
    pub fn build_assembly(&self, name: &str, source: &str, options: &Options) -> Build {
        let mut build = Build::default();
        match text::assemble(source, options.target.map(|target| target.spirv)) {
            Ok(words) => build.modules.push(Module { stage: None, words }),
            Err(fault) => {
                let (mut session, name) = (Session::default(), Arc::<str>::from(name));
                let file = session.files.add(name.clone(), source.into(), Span::NONE);
                let span = file
                    .map(|file| session.files[file].base)
                    .map_or(Span::NONE, |base| Span {
                        start: base + fault.place.start as u32,
                        end: base + fault.place.end as u32,
                    });
                session.diagnostics.error(span, fault.message);
                build.diagnostics =
                    diagnostic::resolve(&session.diagnostics, &session.files, &name, options);
                build.failure = Some(Failure::Compile);
            }
        }
        build
    }
}
