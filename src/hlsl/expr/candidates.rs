//! Gathers the functions that a call could mean, for overload resolution to choose among.

use smallvec::{SmallVec, smallvec};

use crate::{
    hlsl::{
        Checker,
        intrinsics::Call,
        names::{Meaning, OverloadKeys, OverloadSet},
        types::Argument,
    },
    source::{Span, Symbol},
    tree::{ExprId, FunctionId},
};

#[derive(Default)]
pub struct Candidates {
    /// The overloads that are visible, and the instances of the templates whose deduction succeeds.
    pub functions: SmallVec<[FunctionId; 4]>,
    templates: Vec<Span>,
}

impl Checker<'_> {
    pub(super) fn overloads_in_sight(&self, name: Symbol, arguments: &[ExprId]) -> OverloadKeys {
        let mut keys = OverloadKeys::new();
        match self.lookup(name) {
            Some(Meaning::Functions(key)) => keys.push(key),
            Some(_) => return keys,
            None => {}
        }
        self.add_farther_overloads(name, arguments, &mut keys);
        keys
    }

    /// A plain function whose parameters are exactly the arguments' types is the only candidate.
    pub(super) fn candidates(
        &mut self,
        sets: &[OverloadSet],
        explicit: Option<&[Argument]>,
        arguments: &[ExprId],
    ) -> Candidates {
        let mut found = Candidates::default();
        let types = arguments.iter().map(|&argument| self.b.ty(argument));
        if explicit.is_none()
            && let Some(exact) = self.functions.overloads.exact(&self.b.unit, sets[0], types)
            && !self.functions[exact].has_this
            && self.is_visible(exact, arguments)
        {
            found.functions = smallvec![exact];
            return found;
        }
        for &key in sets {
            if explicit.is_none() {
                let named = self.functions.overloads.named(key);
                found.functions.extend_from_slice(named);
            }
            let instances = self.function_instances(key, explicit.unwrap_or_default(), arguments);
            found.functions.extend(instances);
            found.templates.extend(self.template_spans(key));
        }
        found
            .functions
            .retain(|function| self.is_visible(*function, arguments));
        // `using` puts a function in a second set.
        found.functions.sort_unstable();
        found.functions.dedup();
        found
    }

    /// A template does not see later functions, and scalars have no associated namespace.
    fn is_visible(&self, function: FunctionId, arguments: &[ExprId]) -> bool {
        let facts = &self.functions[function];
        !(self.names.contexts[self.here.context].is_in_template
            && self.names.contexts[facts.context].record.is_none()
            && arguments.iter().all(|&it| self.b.ty(it).is_scalar())
            && (self.here.function)
                .is_some_and(|caller| self.functions[caller].declaration < facts.declaration))
    }

    /// Breaks a tie in a call of `count` arguments: a plain function beats a template's instance,
    /// and templates are compared by partial ordering.
    pub(super) fn most_specialised(
        &self,
        tied: impl Iterator<Item = FunctionId>,
        _count: usize,
    ) -> Option<FunctionId> {
        let tied: SmallVec<[_; 4]> = tied.collect();
        let generality = |&function: &FunctionId| self.functions[function].generality;
        tied.iter().copied().min_by_key(generality).filter(|least| {
            let mut others = tied.iter().filter(|&function| function != least);
            others.all(|other| generality(other) > generality(least))
        })
    }

    /// Adds to the last error why each template gave no candidate.
    pub(super) fn explain_rejected_templates(&mut self, candidates: &Candidates, _call: &Call) {
        if let Some(error) = self.b.session.diagnostics.last_mut() {
            for &span in &candidates.templates {
                error.label(
                    span,
                    "this template's arguments do not follow from the call's",
                );
            }
        }
    }
}
