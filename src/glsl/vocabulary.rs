//! The built-ins that a source's stage, version and extensions have, for an editor.

use super::{
    Dialect, Features,
    keywords::{KEYWORDS, Keyword},
    predeclared::{Kind, VARIABLES},
    qualifiers::layout,
};
use crate::{
    builtins::{EXTENSIONS, GLSL_FUNCTIONS, Prototype, Word, WordClass},
    options::Language,
    preprocess::Directive,
    source::Names,
    syntax::{self, glsl::Lexicon},
    tree::Image,
};

pub struct Vocabulary(Features);

impl Vocabulary {
    pub fn new(dialect: &Dialect, directives: &[Directive], names: &Names) -> Self {
        let mut features = Features::new(dialect);
        for directive in directives {
            features.obey(directive, names);
        }
        Self(features)
    }

    pub fn words(&self) -> Vec<Word> {
        let features = &self.0;
        let keywords = KEYWORDS.iter().filter_map(|(name, rows)| {
            use syntax::glsl::Word::{Template, Type};
            let class = match (features.first(rows)?.1, features.word(name)) {
                (Keyword::Reserved, _) => return None,
                (_, Type | Template) => WordClass::Type,
                _ => WordClass::Keyword,
            };
            Some(Word::new(name, class))
        });
        let variables = VARIABLES.iter().filter_map(|(name, rows)| {
            let class = match features.first(rows)?.1.kind {
                Kind::Const | Kind::Limit => WordClass::Constant,
                _ => WordClass::Variable,
            };
            Some(Word::new(name, class))
        });
        let functions = (GLSL_FUNCTIONS.iter())
            .filter(|(name, rows)| !name.contains('.') && features.first(rows).is_some())
            .map(|(name, _)| Word::new(name, WordClass::Function));
        let extensions = (EXTENSIONS.iter())
            .filter(|(name, _)| features.predefined(name).is_some())
            .map(|(name, _)| Word::new(name, WordClass::Extension));
        let layouts = layout::names(features).map(|name| Word::new(name, WordClass::Layout));
        let names = keywords.chain(variables).chain(functions);
        names.chain(extensions).chain(layouts).collect()
    }

    /// `image` is the first argument, if that is one.
    pub fn overloads(&self, name: &str, image: Option<Image>) -> Vec<Prototype> {
        let rows = GLSL_FUNCTIONS.get(name).iter();
        let rows = rows
            .filter(|row| self.0.meets(row.0))
            .map(|row| row.1.get());
        rows.filter(|row| image.is_none_or(|image| row.suits(image)))
            .map(|row| row.prototype(Language::Glsl, image))
            .collect()
    }
}
