//! Gathers the functions that a call could mean, for overload resolution to choose among.

use smallvec::{SmallVec, smallvec};

use crate::{
    hlsl::{
        Checker,
        intrinsics::Call,
        names::{ContextKind, OverloadSet, OverloadSets, Resolutions, associated_namespaces},
        templates::{Rejection, TemplateId},
        types::Argument,
    },
    source::{List, Symbol},
    syntax::ast::{self, Node},
    tree::{ExprId, FunctionId},
};

/// How many rejected templates a message lists.
const LISTED_TEMPLATES: usize = 8;

#[derive(Default)]
pub struct Candidates {
    /// The overloads that are visible, and the instances of the templates whose deduction succeeds.
    pub functions: SmallVec<[FunctionId; 4]>,
    rejected: Vec<(TemplateId, Rejection)>,
}

impl Checker<'_, '_> {
    /// None if the lookup has found something that is not a function.
    pub(super) fn overload_sets(&self, found: &Resolutions) -> Option<OverloadSets> {
        found
            .iter()
            .map(|&it| self.view().overload_set(it))
            .collect()
    }

    /// Argument-dependent lookup, for an unqualified call whose ordinary lookup has `found` these.
    /// If an argument's type is dependent, it sees what has been declared since the template.
    pub(super) fn add_associated_sets(
        &self,
        sets: &mut OverloadSets,
        found: &Resolutions,
        name: Symbol,
        written: List<ast::ExprId>,
        arguments: &[ExprId],
    ) {
        let mut view = self.view();
        let is_member = |context| self.names.contexts[context].kind == ContextKind::Record;
        if found.iter().any(|it| is_member(it.context)) || !view.may_find_by_arguments(found, name)
        {
            return;
        }
        let is_dependent = |&argument| view.is_dependent(self.ast, Node::Expr(argument));
        if self.ast[written].iter().any(is_dependent) {
            view = view.at_instantiation();
        }
        let types = arguments.iter().map(|&argument| self.sema.b.ty(argument));
        let namespaces = associated_namespaces(
            &self.names,
            &self.sema.facts,
            &self.sema.b.unit.types,
            types,
        );
        for set in namespaces
            .into_iter()
            .filter_map(|it| view.functions_in(it, name))
        {
            sets.retain(|known| known.key != set.key);
            sets.push(set);
        }
    }

    /// A plain function whose parameters are exactly the arguments' types is the only candidate.
    pub(super) fn candidates(
        &mut self,
        sets: &[OverloadSet],
        explicit: Option<&[Argument]>,
        call: &Call,
    ) -> Candidates {
        let mut found = Candidates::default();
        let types = call.arguments.iter().map(|&it| self.sema.b.ty(it));
        let (overloads, functions) = (&self.functions.overloads, &self.functions);
        if let ([only], None) = (sets, explicit)
            && let Some(exact) = overloads.exact(&self.sema.b.unit, only.key, types)
            && !functions[exact].has_this
            && functions[exact].point <= only.horizon
        {
            found.functions = smallvec![exact];
            return found;
        }
        for &set in sets.iter().filter(|_| explicit.is_none()) {
            let named = overloads.named(set.key).iter().copied();
            (found.functions).extend(named.filter(|&it| functions[it].point <= set.horizon));
        }
        let arguments = call.arguments.iter();
        let deduced: SmallVec<[_; 6]> = arguments.map(|&it| self.sema.deduced_type(it)).collect();
        for &set in sets {
            for template in self.templates.in_set(set) {
                match self.deduce_call(template, explicit.unwrap_or_default(), &deduced, call.name)
                {
                    Ok(instance) => found.functions.push(instance),
                    Err(rejection) => found.rejected.push((template, rejection)),
                }
            }
        }
        // `using` puts a function in a second set.
        found.functions.sort_unstable();
        found.functions.dedup();
        found
    }

    /// Breaks a tie in a call of `count` arguments.
    pub(in crate::hlsl) fn most_specialised(
        &self,
        tied: impl Iterator<Item = FunctionId>,
        count: usize,
    ) -> Option<FunctionId> {
        let tied: SmallVec<[_; 4]> = tied.collect();
        let beats = |a, b| a == b || self.is_more_specialised(a, b, count);
        let best = (tied.iter().copied()).reduce(|a, b| if beats(b, a) { b } else { a })?;
        tied.iter().all(|&other| beats(best, other)).then_some(best)
    }

    /// Adds to the last error why each template gave no candidate.
    pub(super) fn explain_rejected_templates(&mut self, candidates: &Candidates) {
        if self.templates.is_in_sfinae() {
            return;
        }
        for (template, rejection) in candidates.rejected.iter().take(LISTED_TEMPLATES) {
            let (span, reason) = self.explain_rejection(*template, rejection);
            if let Some(error) = self.sema.b.session.diagnostics.last_mut() {
                error.label(span, reason);
            }
        }
    }
}
