//! The way for an editor: as far as the bindings, with every name recorded, and past any error.

use super::{Input, Part, Pipeline, with_target};
use crate::{
    api::{
        Compiler, Failure, Goal, Includer, Source,
        analysis::{Analysis, Dialect},
    },
    options::Options,
    preprocess::{Outcome, Preprocessed},
    prune::Pruning,
    source::{Session, Span},
};

impl Compiler {
    /// Checks a source for an editor, as a build to `goal` would, but makes no module.
    ///
    /// With a `focus`, the name of one of its files, this is quicker once the compiler has analysed
    /// the shader before. Functions in the other files then lose their bodies if nothing calls them.
    /// The diagnostics are the same, and so are the answers that need no name in those bodies.
    ///
    /// ```
    /// use shaderc_rs::{Compiler, FileIncluder, Goal, Source, options::*};
    ///
    /// let text = "#version 450\nconst int n = 6 * 7;\nint a[n];";
    /// let source = Source::new("a.frag", text, Stage::Fragment);
    /// let (options, includer) = (Options::default(), &mut FileIncluder::default());
    /// let analysis = Compiler::default().analyse(&source, Goal::Check, None, &options, includer);
    /// let hover = analysis.hover("a.frag", text.rfind('n').unwrap()).unwrap();
    /// assert_eq!(hover.code, "const int n = 42");
    /// ```
    pub fn analyse(
        &self,
        source: &Source,
        goal: Goal,
        focus: Option<&str>,
        options: &Options,
        includer: &mut dyn Includer,
    ) -> Analysis {
        let options = &with_target(options, goal);
        let (mut pipeline, mut read) = (Pipeline::new(goal.max(Goal::Check), options), None);
        (pipeline.is_indexing, pipeline.shared) = (true, Some(self.always_shared()));
        pipeline.contain(Some(source), |it| {
            it.analyse(source, focus, includer, &mut read)
        });
        let diagnostics = pipeline.diagnostics();
        pipeline.give_back(|names| names.clone());
        let Part { session, units, .. } = pipeline.parts.swap_remove(0);
        let unit = units.into_iter().next().unwrap_or_default();
        let (dialect, tokens) = match read {
            Some(input) => (input.front.dialect(), input.preprocessed),
            None => (Dialect::Hlsl(None, Box::default()), Preprocessed::default()),
        };
        Analysis::new(diagnostics, session, tokens, unit, dialect)
    }
}

impl<'a> Pipeline<'a> {
    /// Leaves what it has read in `read`, whatever becomes of it.
    fn analyse(
        &mut self,
        source: &Source,
        focus: Option<&str>,
        includer: &mut dyn Includer,
        read: &mut Option<Input<'a>>,
    ) -> Result<(), Failure> {
        let input = read.insert(self.read(source, includer)?.ok_or(Failure::Compile)?);
        let Session {
            files,
            names,
            diagnostics,
            ..
        } = &self.parts[0].session;
        // A build's verdicts cover more than an analysis looks at, so they are kept apart.
        let pruning = (self
            .shared
            .filter(|_| self.is_worth_pruning(input) && input.front.repeats_prototypes()))
        .map(|it| {
            Pruning::new(
                &input.preprocessed,
                names,
                !input.front.context(),
                &it.verdicts,
            )
        });
        let hollowed = pruning.as_ref().zip(focus).map(|(pruning, focus)| {
            let entries = files.iter().filter(|it| *it.1.name == *focus);
            let texts: Vec<_> = entries
                .map(|(_, it)| it.base..it.base + it.text.len() as u32)
                .collect();

            let is_in_focus = |span: Span| texts.iter().any(|text| text.contains(&span.start));
            pruning.hollowed(input.front.roots(names), is_in_focus, names)
        });
        let reported = diagnostics.len();
        self.check(input, hollowed.as_ref().unwrap_or(&input.preprocessed));
        if input.preprocessed.outcome == Outcome::Incomplete && !self.options.cascading_errors {
            self.parts[0].session.diagnostics.truncate(reported);
        }
        self.stop_at_errors(Failure::Compile)?;
        if self.goal >= Goal::Link {
            self.with_enough_stack(Self::link)?;
        }
        if let Some(pruning) = pruning {
            self.record_verdicts(&pruning, self.side_effects());
        }
        Ok(())
    }
}
