//! A hash of each declaration that covers all that checking it can depend on.
//!
//! A name is hashed as the last declaration of it, which in turn has hashed the name as it was
//! before. So a fingerprint covers every overload that a declaration could see, and all that those
//! use, but not the declarations that it has nothing to do with.

use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};
use zerocopy::IntoBytes;

use super::outline::{Declaration, Kind, Outline};
use crate::{
    preprocess::{DirectiveKind, Preprocessed, Token, TokenKind},
    source::{Names, Symbol, SymbolMap},
};

#[derive(Clone, Copy)]
pub struct Fingerprint {
    pub hash: u128,
    pub declares_templates: bool,
    /// Whether it declares a template, or names what uses one.
    pub uses_templates: bool,
}

/// The lowest bit of a name's hash says whether it stands for something that uses templates.
const USES_TEMPLATES: u64 = 1;

struct Hasher<'a> {
    names: &'a Names,
    /// Zero for a name that has not been met.
    meanings: SymbolMap<u64>,
    template: Option<TokenKind>,
    words: Vec<u64>,
}

impl<'a> Hasher<'a> {
    fn new(names: &'a Names) -> Self {
        let (mut meanings, template) = (SymbolMap::default(), names.find("template"));
        if let Some(template) = template {
            *meanings.slot(template) = xxh3_64(b"template") | USES_TEMPLATES;
        }
        Self {
            names,
            meanings,
            template: template.map(TokenKind::Identifier),
            words: Vec::new(),
        }
    }

    #[inline]
    fn meaning(&mut self, name: Symbol) -> u64 {
        match self.meanings.get(name) {
            0 => self.first_meaning(name),
            meaning => meaning,
        }
    }

    #[inline(never)]
    fn first_meaning(&mut self, name: Symbol) -> u64 {
        let meaning = xxh3_64(self.names[name].as_bytes()) & !USES_TEMPLATES;
        *self.meanings.slot(name) = meaning;
        meaning
    }

    /// The names of one declaration must still differ from each other.
    fn declare(&mut self, name: Symbol, by: Fingerprint) {
        let hash = xxh3_64([by.hash as u64, self.meaning(name)].as_bytes());
        *self.meanings.slot(name) = hash & !USES_TEMPLATES | u64::from(by.uses_templates);
    }

    #[inline(always)]
    fn word(&mut self, kind: TokenKind) -> u64 {
        match kind {
            TokenKind::Identifier(name) | TokenKind::Number(name) => self.meaning(name),
            _ => self.rare_word(kind),
        }
    }

    #[cold]
    fn rare_word(&self, kind: TokenKind) -> u64 {
        xxh3_64(kind.spelling(self.names).as_bytes()) & !USES_TEMPLATES
    }

    fn tokens(&mut self, tokens: &[Token], seed: u64) -> Fingerprint {
        let mut words = std::mem::take(&mut self.words);
        let mut any = 0;
        words.clear();
        words.extend(tokens.iter().map(|token| {
            let word = if let TokenKind::Punct(punct) = token.kind {
                (punct as u64) << 1
            } else {
                self.word(token.kind)
            };
            any |= word;
            word
        }));
        let hash = xxh3_128_with_seed(words.as_bytes(), seed);
        self.words = words;
        let uses_templates = any & USES_TEMPLATES != 0;
        let is_keyword = |token: &Token| Some(token.kind) == self.template;
        Fingerprint {
            hash,
            declares_templates: uses_templates && tokens.iter().any(is_keyword),
            uses_templates,
        }
    }

    /// None for one that no checker's verdict depends on.
    fn directive(&mut self, directive: &DirectiveKind, seed: u64) -> Option<u64> {
        match directive {
            DirectiveKind::Pragma(tokens) => Some(self.tokens(tokens, seed).hash as u64),
            &DirectiveKind::Extension { name, behaviour } => Some(xxh3_64(
                [seed, self.meaning(name), self.meaning(behaviour)].as_bytes(),
            )),
            DirectiveKind::Version(_) | DirectiveKind::Include | DirectiveKind::LineWithName => {
                None
            }
        }
    }
}

/// `context` is a hash of the language and of the options that its checker reads.
pub fn fingerprints(
    outline: &Outline,
    source: &Preprocessed,
    names: &Names,
    context: u64,
) -> Vec<Fingerprint> {
    let mut hasher = Hasher::new(names);
    let mut is_declared = SymbolMap::<bool>::default();
    let (mut ambient, mut namespaces) = (context, vec![0]);
    let mut directives = source.directives.iter().peekable();
    let mut late = LateDeclarations::default();
    let mut all = Vec::with_capacity(outline.declarations.len());
    for declaration in &outline.declarations {
        let range = declaration.tokens.clone();
        while let Some(directive) = directives.next_if(|it| (it.position as usize) < range.end) {
            if let Some(hash) = hasher.directive(&directive.kind, ambient) {
                // One inside a declaration applies to a part of it.
                ambient = hash ^ (directive.position as usize).saturating_sub(range.start) as u64;
            }
        }
        let (tokens, namespace) = (&source.tokens[range], namespaces.last().unwrap_or(&0));
        let fingerprint = hasher.tokens(tokens, ambient ^ namespace);

        let meaning = fingerprint.hash as u64;
        // A struct that was named before its members were is reached through older declarations.
        let completes = declaration.has_members
            && (declaration.names.first()).is_some_and(|&name| is_declared.get(name));
        match declaration.kind {
            _ if completes => ambient = meaning,
            Kind::Ambient => ambient = meaning,
            Kind::OpenNamespace => namespaces.push(meaning),
            Kind::CloseNamespace => _ = namespaces.pop(),
            Kind::Definition | Kind::Variable => {}
        }
        for &name in &declaration.names {
            hasher.declare(name, fingerprint);
            *is_declared.slot(name) = true;
        }
        late.note(declaration, tokens, fingerprint);
        all.push(fingerprint);
    }
    for fingerprint in all.iter_mut().filter(|it| it.uses_templates) {
        fingerprint.hash ^= u128::from(late.hash);
    }
    all
}

/// A template's body is instantiated at the end of the source, where it can find specialisations
/// and overloads that were declared after its use.
#[derive(Default)]
struct LateDeclarations {
    is_named_by_template: SymbolMap<bool>,
    /// Of all declarations that an earlier template names.
    hash: u64,
}

impl LateDeclarations {
    fn note(&mut self, declaration: &Declaration, tokens: &[Token], fingerprint: Fingerprint) {
        let is_named = |&name: &Symbol| self.is_named_by_template.get(name);
        let could_be_found = declaration.is_function_or_struct || fingerprint.declares_templates;
        if could_be_found && declaration.names.iter().any(is_named) {
            self.hash = xxh3_64([self.hash, fingerprint.hash as u64].as_bytes());
        }
        for token in tokens.iter().take_while(|_| fingerprint.declares_templates) {
            if let TokenKind::Identifier(name) = token.kind {
                *self.is_named_by_template.slot(name) = true;
            }
        }
    }
}
