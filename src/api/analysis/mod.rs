//! What an editor asks about a shader, answered from what the compiler's own front end recorded.
//!
//! | Part | Its job |
//! |---|---|
//! | `text` | The files as they are written: their tokens, and the macros' definitions |
//! | `referents` | What a written name refers to, through macros and templates |
//! | `scope` | Which declarations are visible at a place |
//! | `describe` | Declarations as text |
//! | `navigation`, `hover`, `completion`, `signatures`, `outline`, `fixes` | The questions |
//!
//! Nothing here parses. Where a question is about text that no parser saw, such as a skipped group
//! or the space at the cursor, it looks at the tokens nearby.

mod completion;
mod describe;
mod fixes;
mod hover;
mod navigation;
mod outline;
mod referents;
mod scope;
mod signatures;
mod text;

use std::{
    cell::OnceCell,
    hash::{Hash, Hasher},
    ops::Range,
    sync::Arc,
};

use rustc_hash::{FxHashMap, FxHasher};

pub use completion::{Completion, Completions};
pub use fixes::Fix;
pub use hover::Hover;
pub use navigation::{Mention, Relation};
pub use outline::{Highlight, OutlineItem};
pub use signatures::{Signature, Signatures};

use super::{Diagnostic, Severity};
use crate::{
    builtins::{Prototype, Word},
    glsl, hlsl,
    options::{Language, Options, Stage},
    preprocess::{Preprocessed, RawToken},
    source::{Files, Names, Session, TextIndex},
    tree::{Image, Unit, index::NameIndex},
};

/// One shader, checked for an editor by [`Compiler::analyse`](crate::Compiler::analyse).
///
/// Each question names a file, as the [`Source`](crate::Source) or the
/// [`Includer`](crate::Includer) did, and a place in it as a byte offset. A place that has no
/// answer, or a file that the shader does not include, gives an empty one.
pub struct Analysis {
    diagnostics: Vec<Diagnostic>,
    files: Files,
    names: Names,
    preprocessed: Preprocessed,
    text_index: TextIndex,
    name_index: NameIndex,
    unit: Unit,
    dialect: Dialect,
    /// By file.
    tokens: Vec<OnceCell<Vec<RawToken>>>,
    macros: OnceCell<text::Macros>,
}

/// What decides which built-ins there are.
pub enum Dialect {
    Glsl(glsl::Dialect),
    Hlsl(Option<Stage>, Box<Options>),
}

/// A run of text in a file, whatever `#line` says.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Location {
    /// The file's name.
    pub file: Arc<str>,
    /// Offsets in its text as UTF-8.
    pub bytes: Range<usize>,
}

/// What a name is the name of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum SymbolKind {
    Variable,
    Parameter,
    Constant,
    /// Also a swizzle.
    Field,
    Function,
    Method,
    Type,
    /// A `cbuffer`, or an interface block.
    Block,
    Namespace,
    Macro,
    /// Also a qualifier, a directive and an extension.
    Keyword,
    /// Also a semantic and a layout qualifier.
    Attribute,
}

impl Analysis {
    pub(super) fn new(
        diagnostics: Vec<Diagnostic>,
        session: Session,
        preprocessed: Preprocessed,
        mut unit: Unit,
        dialect: Dialect,
    ) -> Self {
        Self {
            diagnostics,
            tokens: session.files.iter().map(|_| OnceCell::new()).collect(),
            files: session.files,
            names: session.names,
            preprocessed,
            text_index: *session.index.unwrap_or_default(),
            name_index: *unit.index.take().unwrap_or_default(),
            unit,
            dialect,
            macros: OnceCell::new(),
        }
    }

    /// Those of a build, but for what only the making of a module finds. In GLSL they also go on
    /// after a syntax error.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The name and the text of each file that was read, the main one first. A file is there as
    /// often as it was entered.
    pub fn files(&self) -> impl Iterator<Item = (&Arc<str>, &Arc<str>)> {
        self.files.iter().map(|(_, file)| (&file.name, &file.text))
    }

    /// A digest of which names refer to the same thing, of the bindings and locations, and of the
    /// number of errors. A renaming that changes it has changed what the shader means.
    pub fn binding_digest(&self) -> u64 {
        let (mut hasher, mut numbers) = (FxHasher::default(), FxHashMap::default());
        for occurrence in &self.name_index.occurrences {
            let next = numbers.len();
            let identity = (occurrence.name, occurrence.origin);
            numbers.entry(identity).or_insert(next).hash(&mut hasher);
        }
        (self.error_count(), self.preprocessed.tokens.len()).hash(&mut hasher);
        self.files.expansions.uses().count().hash(&mut hasher);
        for &global in &self.unit.globals {
            let qualifiers = &self.unit[global].qualifiers;
            let numbers = qualifiers.layout().iter().map(|it| it.1);
            (numbers.collect::<Vec<_>>(), qualifiers.builtin).hash(&mut hasher);
        }
        hasher.finish()
    }

    fn error_count(&self) -> usize {
        let errors = self.diagnostics.iter();
        errors.filter(|it| it.severity == Severity::Error).count()
    }

    /// The one that the shader was read in.
    pub fn language(&self) -> Language {
        match self.dialect {
            Dialect::Glsl(_) => Language::Glsl,
            Dialect::Hlsl(..) => Language::Hlsl,
        }
    }

    fn built_in_words(&self) -> Vec<Word> {
        match &self.dialect {
            Dialect::Glsl(dialect) => self.glsl_vocabulary(dialect).words(),
            Dialect::Hlsl(stage, options) => hlsl::Vocabulary::new(*stage, options).words(),
        }
    }

    /// `owner` is the kind of object that a method is of.
    fn built_in_overloads(
        &self,
        owner: Option<&str>,
        name: &str,
        image: Option<Image>,
    ) -> Vec<Prototype> {
        let all = match &self.dialect {
            Dialect::Glsl(dialect) => self.glsl_vocabulary(dialect).overloads(name, image),
            Dialect::Hlsl(stage, options) => {
                hlsl::Vocabulary::new(*stage, options).overloads(owner, name, image)
            }
        };
        // Rows that differ only in their scalars or images read alike.
        let is_first = |&(at, prototype): &(usize, &Prototype)| !all[..at].contains(prototype);
        let distinct = all.iter().enumerate().filter(is_first);
        distinct.map(|(_, it)| it.clone()).collect()
    }

    fn glsl_vocabulary(&self, dialect: &glsl::Dialect) -> glsl::Vocabulary {
        glsl::Vocabulary::new(dialect, &self.preprocessed.directives, &self.names)
    }
}
