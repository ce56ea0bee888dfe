//! The one way through the compiler. Each stage of a program has a session of its own.

use std::{
    any::Any,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use indexmap::IndexSet;

use super::{
    Build, Compiler, Failure, Goal, Includer, Module, Severity, Source, StageChoice, diagnostic,
};
use crate::{
    dump, glsl, hlsl, link, lower,
    options::{BufferLayout, HlslDialect, Language, Options, PreprocessOptions, Stage},
    passes,
    preprocess::{self, DirectiveKind, Outcome, Preprocessed, Rules, TokenKind},
    source::{FileId, Session, Span, on_large_stack},
    spirv,
    tree::Unit,
    verify::{self, BlockRules, InternalError},
};

impl Compiler {
    /// Takes the sources of one program as far as `goal`.
    ///
    /// ```
    /// use shaderc_rs::{Compiler, FileIncluder, Goal, Source, options::*};
    ///
    /// let text = "#version 450\n#define N 2\nint a = N;";
    /// let sources = [Source::new("a.frag", text, Stage::Fragment)];
    /// let (compiler, options) = (Compiler::default(), Options::default());
    /// let mut includer = FileIncluder::new(["shaders/common"]);
    /// let build = compiler.build(&sources, Goal::Preprocess, &options, &mut includer);
    /// assert!(build.preprocessed.ends_with("int a = 2;\n"));
    /// ```
    pub fn build(
        &self,
        sources: &[Source],
        goal: Goal,
        options: &Options,
        includer: &mut dyn Includer,
    ) -> Build {
        let targeted;
        let mut options = options;
        if goal == Goal::Spirv && options.target.is_none() {
            targeted = Options {
                target: Some(Default::default()),
                ..options.clone()
            };
            options = &targeted;
        }
        let mut pipeline = Pipeline {
            goal,
            options,
            needs_large_stack: false,
            build: Build::default(),
            parts: Vec::new(),
        };
        pipeline.build.failure =
            match catch_unwind(AssertUnwindSafe(|| pipeline.run(sources, includer))) {
                Ok(outcome) => outcome.err(),
                Err(payload) => Some(pipeline.crashed(sources.first(), &*payload)),
            };
        pipeline.finish()
    }
}

/// The sources of one stage; before linking is asked for, one source.
struct Part {
    name: Arc<str>,
    stage: Option<Stage>,
    session: Session,
    units: Vec<Unit>,
}

impl Part {
    fn new(name: Arc<str>, stage: Option<Stage>) -> Self {
        Self {
            name,
            stage,
            session: Session::default(),
            units: Vec::new(),
        }
    }

    /// Takes the linked unit to a module, unless that brings errors.
    fn generate(&mut self, options: &Options) -> Result<Option<Module>, InternalError> {
        let language = self.units[0].origin.language;
        let codegen = &mut options.codegen.clone();
        if language == Language::Hlsl {
            options.hlsl.adjust(codegen);
        }
        let mut module = lower::lower(&self.units[0], options, &mut self.session);
        self.units.clear();
        let Session {
            diagnostics, files, ..
        } = &mut self.session;
        if !diagnostics.has_errors() {
            verify::before_passes(&module, diagnostics)?;
        }
        if !diagnostics.has_errors() {
            verify::after_pass(&module, &module.functions, "lowering");
            passes::run(&mut module, codegen, diagnostics);
        }
        if !diagnostics.has_errors() {
            verify::run(&module, block_rules(language, options), diagnostics)?;
        }
        Ok((!diagnostics.has_errors()).then(|| Module {
            stage: self.stage,
            words: spirv::write(&module, codegen, files, diagnostics),
        }))
    }
}

/// The layout of blocks that the flags promise the device has.
fn block_rules(language: Language, options: &Options) -> BlockRules {
    match (language, options.hlsl.dialect, options.hlsl.layout) {
        // GLSL chooses the layout block by block, and has rules of its own for offsets.
        (Language::Glsl, ..) | (_, _, BufferLayout::Scalar) => BlockRules::Scalar,
        (_, HlslDialect::Glslang, _) | (_, _, BufferLayout::DirectX) => BlockRules::Direct3D,
        (_, _, BufferLayout::Relaxed | BufferLayout::OpenGl) => BlockRules::Relaxed,
    }
}

fn report_bug(session: &mut Session, span: Span, message: &str) {
    session
        .diagnostics
        .error(span, format!("internal compiler error: {message}"))
        .help("this is a bug in shaderc-rs; please report it, with the shader and its options");
}

struct Pipeline<'a> {
    goal: Goal,
    options: &'a Options,
    /// Whether a source has a chain that the walks of its tree need more stack for.
    needs_large_stack: bool,
    build: Build,
    parts: Vec<Part>,
}

impl Pipeline<'_> {
    fn run(&mut self, sources: &[Source], includer: &mut dyn Includer) -> Result<(), Failure> {
        for source in sources {
            self.read(source, includer)?;
        }
        self.stop_at_errors(Failure::Compile)?;
        self.with_enough_stack(|this| {
            if this.goal >= Goal::Link {
                this.link()?;
            }
            if this.goal == Goal::Spirv {
                this.generate()?;
            }
            this.stop_at_errors(Failure::Compile)
        })
    }

    fn with_enough_stack<T: Send>(&mut self, mut stage: impl FnMut(&mut Self) -> T + Send) -> T {
        let done = self
            .needs_large_stack
            .then(|| on_large_stack(|| stage(self)));
        done.flatten().unwrap_or_else(|| stage(self))
    }

    fn stop_at_errors(&self, failure: Failure) -> Result<(), Failure> {
        match self
            .parts
            .iter()
            .any(|part| part.session.diagnostics.has_errors())
        {
            true => Err(failure),
            false => Ok(()),
        }
    }

    /// Preprocesses and checks one source.
    fn read(&mut self, source: &Source, includer: &mut dyn Includer) -> Result<(), Failure> {
        let stage = match source.stage {
            StageChoice::Fixed(stage) => Ok(Some(stage)),
            StageChoice::Library => Ok(None),
            StageChoice::Pragma(fallback) if self.goal <= Goal::Preprocess => Ok(fallback),
            StageChoice::Pragma(fallback) => {
                self.stage_by_pragma(source, fallback, includer).map(Some)
            }
        };
        let joined = self
            .parts
            .iter()
            .position(|part| self.goal >= Goal::Link && Ok(part.stage) == stage);
        let index = joined.unwrap_or(self.parts.len());
        if joined.is_none() {
            let stage = stage.clone().unwrap_or_default();
            self.parts.push(Part::new(source.name.clone(), stage));
        }
        let session = &mut self.parts[index].session;
        let stage = stage.map_err(|message| {
            session.diagnostics.error(Span::NONE, message);
            Failure::Stage
        })?;
        let front = FrontEnd::new(source, stage, self.options, session).ok_or(Failure::Compile)?;
        if self.goal <= Goal::Preprocess {
            // Whether the version suits the stage and the target is no matter for the text.
            session.diagnostics = Default::default();
        }
        let text = (self.goal == Goal::Preprocess).then_some(&mut self.build.preprocessed);
        let preprocessed = front.preprocess(includer, session, text);
        let worth_checking = match preprocessed.outcome {
            Outcome::Whole => true,
            Outcome::Incomplete => self.options.cascading_errors,
            Outcome::Abandoned => false,
        };
        if self.goal > Goal::Preprocess && worth_checking {
            self.needs_large_stack |= preprocessed.may_have_long_chain();
            self.with_enough_stack(|this| this.check(index, source, &front, &preprocessed));
        }
        Ok(())
    }

    fn check(
        &mut self,
        part: usize,
        source: &Source,
        front: &FrontEnd,
        preprocessed: &Preprocessed,
    ) {
        let Part { session, units, .. } = &mut self.parts[part];
        let unit = front.check(preprocessed, session);
        if source.language.is_none() && front.glsl.is_none() {
            hint_at_version(session);
        }
        if self.options.dump_tree && !session.diagnostics.has_errors() {
            self.build.tree += &format!("{}\n{}\n", source.name, dump::dump(&unit, session, false));
        }
        if self.goal == Goal::Check
            && self.options.warnings.wants_advice()
            && !session.diagnostics.has_errors()
        {
            link::warn_of_unset(&unit, session);
        }
        units.push(unit);
    }

    /// A stage decides what is predefined, so the pragma is looked for in a run of its own.
    fn stage_by_pragma(
        &mut self,
        source: &Source,
        fallback: Option<Stage>,
        includer: &mut dyn Includer,
    ) -> Result<Stage, String> {
        const PRAGMA: &str = "shader_stage";
        if let Some(stage) = fallback.filter(|_| !source.text.contains(PRAGMA)) {
            return Ok(stage);
        }
        let session = &mut Session::default();
        let front = FrontEnd::new(source, fallback, self.options, session);
        let preprocessed = front.map(|front| front.preprocess(includer, session, None));
        let mut named = None;
        for directive in preprocessed.unwrap_or_default().directives {
            if let DirectiveKind::Pragma(tokens) = directive.kind
                && let [pragma, _, stage, _] = tokens[..]
                && pragma.kind.spelling(&session.names) == PRAGMA
                && let TokenKind::Identifier(name) = stage.kind
            {
                let name = &session.names[name];
                let stage = Stage::from_name(name)
                    .ok_or_else(|| format!("`{name}` is not a shader stage"))?;
                if named.replace(stage).is_some_and(|earlier| earlier != stage) {
                    return Err("`#pragma shader_stage` names two different stages".to_owned());
                }
            }
        }
        let unknown = "the stage is unknown: give one, or write `#pragma shader_stage(…)`";
        named.or(fallback).ok_or_else(|| unknown.to_owned())
    }

    fn link(&mut self) -> Result<(), Failure> {
        self.parts.sort_by_key(|part| part.stage);
        for part in &mut self.parts {
            link::join(&mut part.units, &mut part.session);
            if self.options.warnings.wants_advice() && !part.session.diagnostics.has_errors() {
                link::warn_of_unset(&part.units[0], &mut part.session);
            }
        }
        self.stop_at_errors(Failure::Link)?;
        let mut program: Vec<_> = self
            .parts
            .iter_mut()
            .map(|part| (&mut part.units[0], &mut part.session))
            .collect();
        link::check_stages(&mut program, self.options);
        if self.options.dump_tree {
            let stages = program
                .iter()
                .filter_map(|(unit, _)| unit.entry_points.first());
            self.build
                .tree
                .extend(stages.map(|entry| format!("\nLinked {} stage:\n\n", entry.stage.name())));
            self.build.tree += "\n";
            self.build.tree.extend(
                program
                    .iter()
                    .map(|(unit, session)| dump::dump(unit, session, true)),
            );
        }
        if self.goal == Goal::Spirv {
            link::assign(&mut program, self.options);
        }
        self.stop_at_errors(Failure::Link)
    }

    fn generate(&mut self) -> Result<(), Failure> {
        for part in &mut self.parts {
            match part.generate(self.options) {
                Ok(module) => self.build.modules.extend(module),
                Err(InternalError { message, span }) => {
                    report_bug(&mut part.session, span, &message);
                    return Err(Failure::Internal);
                }
            }
        }
        Ok(())
    }

    /// Turns a panic into a failure, so that none unwinds into the caller.
    fn crashed(&mut self, source: Option<&Source>, payload: &dyn Any) -> Failure {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let message = text.or(payload.downcast_ref::<&str>().copied());
        let mut part = Part::new(source.map_or("".into(), |it| it.name.clone()), None);
        report_bug(&mut part.session, Span::NONE, message.unwrap_or("a panic"));
        self.parts.push(part);
        Failure::Internal
    }

    fn finish(self) -> Build {
        let mut build = self.build;
        let mut included = IndexSet::<_, rustc_hash::FxBuildHasher>::default();
        for Part { name, session, .. } in &self.parts {
            build.diagnostics.extend(diagnostic::resolve(
                &session.diagnostics,
                &session.files,
                name,
                self.options,
            ));
            let files = session
                .files
                .iter()
                .filter(|(_, file)| file.is_from_includer());
            included.extend(files.map(|(_, file)| file.name.clone()));
        }
        build.included_files = included.into_iter().collect();
        if build
            .diagnostics
            .iter()
            .any(|diagnostic| diagnostic.severity == Severity::Error)
        {
            build.failure.get_or_insert(Failure::Compile);
            build.modules.clear();
        }
        build
    }
}

/// One source, and the language that it is read in.
struct FrontEnd<'a> {
    file: FileId,
    stage: Option<Stage>,
    options: &'a Options,
    /// None for HLSL.
    glsl: Option<glsl::Dialect>,
}

impl<'a> FrontEnd<'a> {
    fn new(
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
        })
    }

    /// Also appends the result to `text`, if there is one.
    fn preprocess(
        &self,
        includer: &mut dyn Includer,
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
            session,
        );
        if let Some(text) = text.filter(|_| !session.diagnostics.has_errors()) {
            *text += &preprocess::text(&preprocessed, &rules, session);
        }
        preprocessed
    }

    fn check(&self, preprocessed: &Preprocessed, session: &mut Session) -> Unit {
        match &self.glsl {
            Some(dialect) => glsl::check(preprocessed, dialect, self.options, session),
            None => hlsl::check(preprocessed, self.stage, self.options, session),
        }
    }
}

/// GLSL that lacks its `#version` is taken for HLSL, and its errors then make no sense without a
/// word on that.
fn hint_at_version(session: &mut Session) {
    let marks = [
        "vec2",
        "vec3",
        "vec4",
        "gl_Position",
        "gl_GlobalInvocationID",
    ];
    if let Some(error) = session.diagnostics.first_error_mut()
        && marks.iter().any(|mark| session.names.find(mark).is_some())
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
