//! The forms in which a build is written out.

use std::sync::Arc;

use crate::Module;

#[derive(Clone, PartialEq)]
pub enum Product {
    /// The preprocessed text or the tree.
    Text,
    Binary,
    Words(Words),
    Assembly,
    Listing,
    Reflection,
}

impl Product {
    pub fn of(&self, module: &Module) -> Result<Vec<u8>, String> {
        let words = &module.words;
        let text = match self {
            Self::Text | Self::Binary => {
                return Ok(words.iter().flat_map(|word| word.to_le_bytes()).collect());
            }
            Self::Words(form) => Ok(form.text(words)),
            Self::Assembly => crate::disassemble(words, Default::default()),
            Self::Listing => crate::disassemble(words, crate::Disassembly::Listing),
            Self::Reflection => crate::reflect(words).map(|reflection| reflection.to_json()),
        };
        text.map(String::into_bytes)
            .map_err(|error| error.to_string())
    }
}

/// A module as text for a C compiler.
#[derive(Clone, PartialEq)]
pub enum Words {
    /// glslc's `-mfmt=num` and `-mfmt=c`.
    List,
    Initialiser,
    /// glslang's `-x` and `--vn`.
    Glslang,
    GlslangArray(String),
    /// DXC's `-Fh`.
    Bytes(String),
}

impl Words {
    fn text(&self, words: &[u32]) -> String {
        let lines = |items: Vec<String>, per_line: usize, indent: &str| {
            let lines = items
                .chunks(per_line)
                .map(|line| format!("{indent}{}", line.join(",")));
            lines.collect::<Vec<_>>().join(",\n")
        };
        let listed = |per_line, indent| {
            lines(
                words.iter().map(|word| format!("{word:#010x}")).collect(),
                per_line,
                indent,
            )
        };
        match self {
            Self::List => format!("{}\n", listed(4, "")),
            Self::Initialiser => format!("{{{}}}\n", listed(4, "")),
            Self::Glslang => format!("{}\n", listed(8, "\t")),
            Self::GlslangArray(name) => format!(
                "#pragma once\nconst uint32_t {name}[] = {{\n{}\n}};\n",
                listed(8, "\t")
            ),
            Self::Bytes(name) => {
                let bytes = words
                    .iter()
                    .flat_map(|word| word.to_le_bytes())
                    .map(|byte| format!(" {byte:#04x}"));
                format!(
                    "const unsigned char {name}[] = {{\n{}\n}};\n",
                    lines(bytes.collect(), 12, " ")
                )
            }
        }
    }
}

/// A rule that Make and Ninja read. `target` is in Make's syntax already.
pub fn make_rule(target: &str, inputs: &[&Arc<str>]) -> String {
    format!(
        "{target}: {}\n",
        make_words(inputs.iter().map(|input| &***input))
    )
}

/// Paths in Make's syntax.
pub fn make_words<'a>(paths: impl IntoIterator<Item = &'a str>) -> String {
    let escaped = paths.into_iter().map(|path| {
        path.replace('$', "$$")
            .replace('#', "\\#")
            .replace("\\ ", "\\\\ ")
            .replace(' ', "\\ ")
    });
    escaped.collect::<Vec<_>>().join(" ")
}
