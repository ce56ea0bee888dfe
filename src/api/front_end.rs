//! One source on its way from text to a typed tree, in either language.

use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::Xxh3Default;

use super::{Includer, Source, StageChoice, analysis::Dialect};
use crate::{
    glsl, hlsl,
    options::{CodegenOptions, HlslDialect, Language, Options, PreprocessOptions, Stage},
    preprocess::{self, Preprocessed, Rules, Segments, TokenKind},
    source::{FileId, Names, Session, Span, Symbol},
    tree::Unit,
};

/// One source, and the language that it is read in.
pub struct FrontEnd<'a> {
    file: FileId,
    stage: Option<Stage>,
    options: &'a Options,
    /// None for HLSL.
    glsl: Option<glsl::Dialect>,
    /// Whether it is HLSL only because it has no `#version`.
    is_guessed: bool,
}

impl<'a> FrontEnd<'a> {
    pub fn new(
        source: &Source,
        stage: Option<Stage>,
        options: &'a Options,
        session: &mut Session,
    ) -> Option<Self> {
        let Some(file) = session
            .files
            .add(source.name.clone(), source.text.clone(), Span::NONE)
        else {
            session
                .diagnostics
                .error(Span::NONE, "the sources hold more than 4 GB of text");
            return None;
        };
        let may_be_glsl =
            source.language != Some(Language::Hlsl) && source.stage != StageChoice::Library;
        let version = may_be_glsl
            .then(|| preprocess::find_version(file, session))
            .flatten();
        let is_glsl = may_be_glsl && (source.language.is_some() || version.is_some());
        // Only text that is not checked can lack a stage.
        let glsl = is_glsl
            .then(|| glsl::Dialect::new(version, stage.unwrap_or(Stage::Vertex), options, session));
        Some(Self {
            file,
            stage,
            options,
            glsl,
            is_guessed: !is_glsl && source.language.is_none(),
        })
    }

    /// Also appends the result to `text`, if there is one.
    pub fn preprocess(
        &self,
        includer: &mut dyn Includer,
        segments: Option<&mut Segments>,
        session: &mut Session,
        text: Option<&mut String>,
    ) -> Preprocessed {
        let options = self.options;
        let glslang_hlsl = self.glsl.is_none() && options.hlsl.dialect == HlslDialect::Glslang;
        let macros_of = self.glsl.or_else(|| {
            glslang_hlsl
                .then(|| glsl::Dialect::behind_hlsl(self.stage.unwrap_or(Stage::Vertex), options))
        });
        let predefined = |name: &str| match &macros_of {
            Some(dialect) => dialect.predefined(name),
            None => hlsl::predefined(name, self.stage, options),
        };

        let rules = Rules {
            glsl: self
                .glsl
                .as_ref()
                .map(|dialect| (dialect.version, dialect.is_es())),
            predefined: &predefined,
            expands_before_pasting: glslang_hlsl || options.preprocess.expand_before_pasting,
            braces_hide_commas: glslang_hlsl,
            ignores_line_directives: options.preprocess.ignore_line_directives,
        };
        let preprocessed = preprocess::run(
            self.file,
            &rules,
            &preamble(&options.preprocess),
            includer,
            segments,
            session,
        );
        if let Some(text) = text.filter(|_| !session.diagnostics.has_errors()) {
            *text += &preprocess::text(&preprocessed, &rules, session);
        }
        preprocessed
    }

    pub fn check(&self, preprocessed: &Preprocessed, session: &mut Session) -> Unit {
        let unit = match &self.glsl {
            Some(dialect) => glsl::check(preprocessed, dialect, self.options, session),
            None => hlsl::check(preprocessed, self.stage, self.options, session),
        };
        if self.is_guessed && session.diagnostics.has_errors() {
            hint_at_version(preprocessed, session);
        }
        unit
    }

    /// Whether a function may have several, as it may in all but GLSL ES 1.00.
    pub fn repeats_prototypes(&self) -> bool {
        self.glsl.is_none_or(|dialect| dialect.version != 100)
    }

    pub fn dialect(&self) -> Dialect {
        match self.glsl {
            Some(dialect) => Dialect::Glsl(dialect),
            None => Dialect::Hlsl(self.stage, Box::new(self.options.clone())),
        }
    }

    /// The names that the entry point may have in the source.
    fn entry_names(&self) -> [&str; 3] {
        let names = [&self.options.entry_point, &self.options.source_entry_point];
        let [exported, own] = names.map(|name| name.as_deref().unwrap_or("main"));
        [exported, own, "main"]
    }

    /// The names that pruning starts from.
    pub fn roots(&self, names: &Names) -> impl Iterator<Item = Symbol> {
        self.entry_names()
            .into_iter()
            .filter_map(|name| names.find(name))
    }

    /// A hash of all but the tokens that checking a declaration can depend on.
    pub fn context(&self) -> u64 {
        let Options {
            target,
            warnings,
            glsl,
            hlsl,
            bindings,
            codegen,
            entry_point: _,
            source_entry_point: _,
            dump_tree: _,
            cascading_errors: _,
            strict_stage_interfaces: _,
            preprocess: _,
        } = self.options;
        let codegen = CodegenOptions {
            provenance: Vec::new(),
            ..codegen.clone()
        };
        let mut hasher = Xxh3Default::new();
        (target, warnings, glsl, hlsl, bindings, codegen).hash(&mut hasher);
        // HLSL asks what a stage can do only of the functions that its entry point reaches.
        let of_glsl =
            (self.glsl).map(|it| (it.version, it.profile, self.stage, self.entry_names()));
        (of_glsl, self.stage.is_some()).hash(&mut hasher);
        hasher.finish()
    }
}

/// GLSL that lacks its `#version` is taken for HLSL, and its errors then make no sense without a
/// word on that.
fn hint_at_version(preprocessed: &Preprocessed, session: &mut Session) {
    let marks = [
        "vec2",
        "vec3",
        "vec4",
        "gl_Position",
        "gl_GlobalInvocationID",
    ];
    let is_mark =
        |kind| matches!(kind, TokenKind::Identifier(name) if marks.contains(&&session.names[name]));
    if let Some(error) = session.diagnostics.first_error_mut()
        && preprocessed.tokens.iter().any(|token| is_mark(token.kind))
    {
        error.help(
            "a source without `#version` is read as HLSL; GLSL \
                     starts with a line such as `#version 450`",
        );
    }
}

/// The options' macros as directives. A later definition replaces an earlier one in silence.
fn preamble(options: &PreprocessOptions) -> String {
    let mut text = String::new();
    for (head, body) in &options.macros {
        text.extend(["#undef ", head.split('(').next().unwrap_or(head), "\n"]);
        if let Some(body) = body {
            // The second line end is for a body that ends in a backslash.
            text.extend([
                "#define ",
                head,
                " ",
                &body.replace(['\n', '\r'], " "),
                "\n\n",
            ]);
        }
    }
    text + &options.preamble
}
