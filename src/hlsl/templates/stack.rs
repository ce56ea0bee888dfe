//! The instantiations that are under way. They are bounded, and an error in one says how it came
//! about.

use super::Instance;
use crate::{
    hlsl::{
        Checker,
        modifiers::Keywords,
        types::{Argument, RecordId},
    },
    source::{Arena, Diagnostic, Handle, Span, limits, on_large_stack},
    tree::FunctionId,
};

/// A longer chain is shown as this many frames from each end.
const SHOWN_AT_EACH_END: usize = 5;
/// Names can double in length at each level of nesting.
const LONGEST_SHOWN_ARGUMENT: usize = 200;

/// Instantiation goes on in a new thread, with a stack of its own, once it has used this much.
const STACK_USED_PER_THREAD: usize = 256 << 10;

pub type FrameId = Handle<Frame>;

pub enum Subject {
    Record(RecordId),
    Body(FunctionId),
    /// A variable or an alias.
    Named(Instance),
    /// The arguments are being put into a signature, a default or a partial specialisation.
    Substitution(Instance),
}

pub struct Frame {
    subject: Subject,
    /// The point of instantiation.
    span: Span,
    parent: Option<FrameId>,
    depth: u32,
}

pub(super) struct InstantiationStack {
    /// Frames outlive their turn, since a function's body is instantiated long after its call.
    frames: Arena<Frame>,
    top: Option<FrameId>,
    budget: usize,
    has_overflowed: bool,
    /// An address near the start of this thread's stack.
    base: usize,
}

fn stack_address() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}

impl InstantiationStack {
    pub fn new(token_count: usize) -> Self {
        Self {
            frames: Arena::default(),
            top: None,
            budget: limits::INSTANTIATIONS + token_count,
            has_overflowed: false,
            base: stack_address(),
        }
    }

    fn chain(&self, top: FrameId) -> impl Iterator<Item = &Frame> {
        let parent = |frame: &&Frame| Some(&self.frames[frame.parent?]);
        std::iter::successors(Some(&self.frames[top]), parent)
    }
}

impl Checker<'_, '_> {
    /// Notes that `subject` is needed at `span`, by what is being instantiated now.
    pub(in crate::hlsl) fn add_frame(&mut self, subject: Subject, span: Span) -> FrameId {
        let stack = &mut self.templates.stack;
        let depth = stack.top.map_or(0, |top| stack.frames[top].depth) + 1;
        stack.frames.push(Frame {
            subject,
            span,
            parent: stack.top,
            depth,
        })
    }

    /// Runs one step of instantiation, unless that passes a limit, which is reported.
    pub(super) fn instantiating<T: Send>(
        &mut self,
        subject: Subject,
        span: Span,
        step: impl FnOnce(&mut Self) -> T + Send,
    ) -> Option<T> {
        let frame = self.add_frame(subject, span);
        self.in_frame(frame, step)
    }

    pub(in crate::hlsl) fn in_frame<T: Send>(
        &mut self,
        frame: FrameId,
        step: impl FnOnce(&mut Self) -> T + Send,
    ) -> Option<T> {
        if !self.is_within_limits(frame) {
            return None;
        }
        let outer = self.templates.stack.top.replace(frame);
        let reported = self.sema.b.session.diagnostics.len();
        let done = self.with_enough_stack(step);
        if done.is_none() {
            self.report_overflow(
                frame,
                "templates are nested too deep for this platform".into(),
            );
        }
        if !self.templates.is_in_sfinae() {
            self.add_backtrace(reported, frame);
        }
        self.templates.stack.top = outer;
        done
    }

    fn is_within_limits(&mut self, frame: FrameId) -> bool {
        let stack = &self.templates.stack;
        let problem = if stack.has_overflowed {
            return false;
        } else if stack.frames[frame].depth > limits::INSTANTIATION_DEPTH {
            let most = limits::INSTANTIATION_DEPTH;
            format!("templates are instantiated more than {most} deep")
        } else if stack.frames.len() > stack.budget {
            format!(
                "templates are instantiated more than {} times",
                stack.budget
            )
        } else {
            return true;
        };
        self.report_overflow(frame, problem);
        false
    }

    /// Nothing more is instantiated or reported after this.
    fn report_overflow(&mut self, frame: FrameId, problem: String) {
        self.templates.stack.has_overflowed = true;
        self.outside_sfinae(|this| {
            let reported = this.sema.b.session.diagnostics.len();
            this.sema
                .b
                .error(this.templates.stack.frames[frame].span, problem);
            this.add_backtrace(reported, frame);
            this.sema.b.session.diagnostics.close();
        });
    }

    /// None if no thread can be started.
    fn with_enough_stack<T: Send>(
        &mut self,
        step: impl FnOnce(&mut Self) -> T + Send,
    ) -> Option<T> {
        let base = self.templates.stack.base;
        if base.abs_diff(stack_address()) < STACK_USED_PER_THREAD {
            return Some(step(self));
        }
        let done = on_large_stack(|| {
            self.templates.stack.base = stack_address();
            step(self)
        });
        self.templates.stack.base = base;
        done
    }

    /// Gives the chain from `top` to the diagnostics after the first `reported` that have none.
    fn add_backtrace(&mut self, reported: usize, top: FrameId) {
        let has_chain = |diagnostic: &mut Diagnostic| !diagnostic.instantiations.is_empty();
        if self
            .sema
            .b
            .session
            .diagnostics
            .after_mut(reported)
            .all(has_chain)
        {
            return;
        }
        let backtrace = self.backtrace(top);
        for diagnostic in self.sema.b.session.diagnostics.after_mut(reported) {
            if diagnostic.instantiations.is_empty() {
                diagnostic.instantiations.clone_from(&backtrace);
            }
        }
    }

    fn backtrace(&self, top: FrameId) -> Vec<(Span, String)> {
        let stack = &self.templates.stack;
        let depth = stack.frames[top].depth as usize;
        let skipped = SHOWN_AT_EACH_END..depth.saturating_sub(SHOWN_AT_EACH_END);
        let note = |(index, frame): (usize, &Frame)| {
            let text = match index {
                _ if skipped.len() < 2 || !skipped.contains(&index) => {
                    self.describe(&frame.subject)
                }
                SHOWN_AT_EACH_END => format!("in {} more instantiations", skipped.len()),
                _ => return None,
            };
            Some((frame.span, text))
        };
        stack.chain(top).enumerate().filter_map(note).collect()
    }

    fn describe(&self, subject: &Subject) -> String {
        let name = match *subject {
            Subject::Record(record) => (self.names).path(
                self.sema.facts.records[record].context,
                &self.sema.b.session.names,
            ),
            Subject::Body(function) => {
                let instance = self.functions[function].instance.as_ref();
                let arguments = instance.map(|it| self.spelled_arguments(&it.arguments));
                self.sema.b.name(self.sema.b.unit[function].name).to_owned()
                    + &arguments.unwrap_or_default()
            }
            Subject::Named(ref instance) => self.spelled_instance(instance),
            Subject::Substitution(ref instance) => {
                return format!(
                    "while substituting into `{}`",
                    self.spelled_instance(instance)
                );
            }
        };
        format!("in the instantiation of `{name}`")
    }

    /// `Pair<float, 2>`
    pub(super) fn spelled_instance(&self, instance: &Instance) -> String {
        let name = self
            .sema
            .b
            .name(self.templates.name(instance.template).symbol);
        name.to_owned() + &self.spelled_arguments(&instance.arguments)
    }

    fn spelled_arguments(&self, arguments: &[Argument]) -> String {
        let spelled: Vec<_> = arguments
            .iter()
            .map(|&it| self.spelled_argument(it))
            .collect();
        format!("<{}>", spelled.join(", "))
    }

    pub(super) fn spelled_argument(&self, argument: Argument) -> String {
        match argument {
            Argument::Type(typed) => match self.sema.b.type_name(typed.ty) {
                name if name.len() >= LONGEST_SHOWN_ARGUMENT => "…".to_owned(),
                name => {
                    let spelled = |keyword, text| {
                        if typed.keywords.contains(keyword) {
                            text
                        } else {
                            ""
                        }
                    };
                    [
                        spelled(Keywords::CONST, "const "),
                        &name,
                        spelled(Keywords::REFERENCE, " &"),
                    ]
                    .concat()
                }
            },
            Argument::Value(value) => value.to_string(),
            Argument::Template(template) => self
                .sema
                .b
                .name(self.templates.name(template).symbol)
                .to_owned(),
        }
    }
}
