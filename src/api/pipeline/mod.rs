//! The one way through the compiler. Each stage of a program has a session of its own.

mod editor;

use std::{
    any::Any,
    borrow::Cow,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use indexmap::IndexSet;

use super::{
    Build, Compiler, Diagnostic, Failure, Goal, Includer, Module, Severity, Source, StageChoice,
    compiler::{Headers, Shared},
    diagnostic,
    front_end::FrontEnd,
};
use crate::{
    dump, link, lower,
    options::{BufferLayout, HlslDialect, Language, Options, Stage},
    passes,
    preprocess::{DirectiveKind, Outcome, Preprocessed, Segments, TokenKind},
    prune::{self, Pruning, Verdicts},
    source::{Names, Session, Span, on_large_stack},
    spirv,
    tree::Unit,
    verify::{self, BlockRules, InternalError},
};

/// With fewer tokens, and no header, a source has too little to leave out.
const TOKENS_WORTH_PRUNING: usize = 4096;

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
        let options = &with_target(options, goal);
        let mut pipeline = Pipeline::new(goal, options);
        pipeline.shared = self.shared().filter(|_| sources.len() == 1);
        pipeline.contain(sources.first(), |it| it.run(sources, includer));
        pipeline.finish()
    }
}

/// A module needs a target.
fn with_target(options: &Options, goal: Goal) -> Cow<'_, Options> {
    let mut options = Cow::Borrowed(options);
    if goal == Goal::Spirv && options.target.is_none() {
        options.to_mut().target = Some(Default::default());
    }
    options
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
    /// None if this build shares nothing with others.
    shared: Option<&'a Shared>,
    /// Borrowed from `shared`, with the names of the first part.
    segments: Option<Segments>,
    /// Whether a source has a chain that the walks of its tree need more stack for.
    needs_large_stack: bool,
    /// Whether the stages record what an editor asks about.
    is_indexing: bool,
    build: Build,
    parts: Vec<Part>,
}

/// A source that has been preprocessed, and is worth checking.
struct Input<'a> {
    /// An index of [`Pipeline::parts`].
    part: usize,
    name: Arc<str>,
    front: FrontEnd<'a>,
    preprocessed: Preprocessed,
}

impl<'a> Pipeline<'a> {
    fn new(goal: Goal, options: &'a Options) -> Self {
        Self {
            goal,
            options,
            shared: None,
            segments: None,
            needs_large_stack: false,
            is_indexing: false,
            build: Build::default(),
            parts: Vec::new(),
        }
    }

    /// Notes how the stages have failed, if they have.
    fn contain(
        &mut self,
        source: Option<&Source>,
        stages: impl FnOnce(&mut Self) -> Result<(), Failure>,
    ) {
        self.build.failure = match catch_unwind(AssertUnwindSafe(|| stages(self))) {
            Ok(outcome) => outcome.err(),
            Err(payload) => Some(self.crashed(source, &*payload)),
        };
    }

    fn run(&mut self, sources: &[Source], includer: &mut dyn Includer) -> Result<(), Failure> {
        for source in sources {
            let Some(input) = self.read(source, includer)? else {
                continue;
            };
            if let Some(shared) = self.shared.filter(|_| self.may_prune(&input)) {
                return self.run_pruned(&input, &shared.verdicts);
            }
            self.check(&input, &input.preprocessed);
        }
        self.link_and_generate()
    }

    fn may_prune(&self, input: &Input) -> bool {
        self.is_worth_pruning(input) && self.stop_at_errors(Failure::Compile).is_ok()
    }

    fn is_worth_pruning(&self, input: &Input) -> bool {
        let Options { codegen, glsl, .. } = self.options;
        // Each of these shows, or rewrites, what the entry point does not reach.
        let needs_all = self.options.dump_tree || codegen.keep_uncalled || glsl.relaxed_rules;
        let is_large =
            self.segments.is_some() || input.preprocessed.tokens.len() >= TOKENS_WORTH_PRUNING;
        is_large && !needs_all
    }

    /// Compiles the only source, less what earlier compiles have checked and it does not use.
    fn run_pruned(&mut self, input: &Input, verdicts: &Verdicts) -> Result<(), Failure> {
        let Session {
            names, diagnostics, ..
        } = &self.parts[0].session;
        let pruning = Pruning::new(&input.preprocessed, names, input.front.context(), verdicts);
        let (pruned, reported) = (pruning.pruned(input.front.roots(names)), diagnostics.len());
        let mut attempt = |tokens| {
            self.parts[0].session.diagnostics.truncate(reported);
            self.parts[0].units.clear();
            self.build.modules.clear();
            self.check(input, tokens);
            let side_effects = self.side_effects();
            self.link_and_generate().map(|()| side_effects)
        };
        let side_effects = match pruned.as_ref().map(&mut attempt) {
            Some(Ok(side_effects)) => side_effects,
            _ => attempt(&input.preprocessed)?,
        };
        self.record_verdicts(&pruning, side_effects);
        Ok(())
    }

    /// Where the only source, which has been checked, changes the module even from unreachable code.
    fn side_effects(&self) -> Vec<Span> {
        let Part { session, units, .. } = &self.parts[0];
        prune::side_effects(&units[0], self.options.codegen.debug, session)
    }

    fn record_verdicts(&self, pruning: &Pruning, side_effects: Vec<Span>) {
        let session = &self.parts[0].session;
        let warnings = diagnostic::shown_spans(&session.diagnostics, self.options);
        pruning.record(warnings.chain(side_effects), &session.files);
    }

    fn link_and_generate(&mut self) -> Result<(), Failure> {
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

    fn read(
        &mut self,
        source: &Source,
        includer: &mut dyn Includer,
    ) -> Result<Option<Input<'a>>, Failure> {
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
        session.index = self.is_indexing.then(Box::default);
        let has_headers = |text: &str| text.contains("include");
        if let Some(shared) = self.shared
            && (has_headers(&source.text) || has_headers(&self.options.preprocess.preamble))
        {
            let Headers { names, segments } = shared.take_headers();
            (session.names, self.segments) = (names, Some(segments));
        }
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
        let preprocessed = front.preprocess(includer, self.segments.as_mut(), session, text);
        let worth_checking = match preprocessed.outcome {
            Outcome::Whole => true,
            Outcome::Incomplete => self.options.cascading_errors || self.is_indexing,
            Outcome::Abandoned => false,
        };
        let input = Input {
            part: index,
            name: source.name.clone(),
            front,
            preprocessed,
        };
        Ok((self.goal > Goal::Preprocess && worth_checking).then_some(input))
    }

    fn check(&mut self, input: &Input, tokens: &Preprocessed) {
        self.needs_large_stack |= tokens.may_have_long_chain();
        self.with_enough_stack(|this| this.check_on_this_stack(input, tokens));
    }

    fn check_on_this_stack(&mut self, input: &Input, tokens: &Preprocessed) {
        let Part { session, units, .. } = &mut self.parts[input.part];
        let unit = input.front.check(tokens, session);
        if self.options.dump_tree && !session.diagnostics.has_errors() {
            self.build.tree += &format!("{}\n{}\n", input.name, dump::dump(&unit, session, false));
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
        let preprocessed = front.map(|front| front.preprocess(includer, None, session, None));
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
        self.segments = None;
        Failure::Internal
    }

    fn diagnostics(&self) -> Vec<Diagnostic> {
        let of_part = |Part { name, session, .. }: &Part| {
            diagnostic::resolve(&session.diagnostics, &session.files, name, self.options)
        };
        self.parts.iter().flat_map(of_part).collect()
    }

    /// Returns the borrowed segments, with the names that `names` gets out of the first session.
    fn give_back(&mut self, names: impl FnOnce(&mut Names) -> Names) {
        if let Some((shared, segments)) = self.shared.zip(self.segments.take()) {
            let names = names(&mut self.parts[0].session.names);
            shared.give_back(Headers { names, segments });
        }
    }

    fn finish(mut self) -> Build {
        self.give_back(std::mem::take);
        let mut build = Build {
            diagnostics: self.diagnostics(),
            ..self.build
        };
        let mut included = IndexSet::<_, rustc_hash::FxBuildHasher>::default();
        for Part { session, .. } in &self.parts {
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
