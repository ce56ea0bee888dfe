//! C++'s rules of name lookup, as a read-only view of the declarations.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};

use super::{ContextKind, DeclContextId, Meaning, NameTable, OverloadSet, Point, ROOT};
use crate::{
    source::Symbol,
    syntax::ast::{Ast, Node},
};

/// A declaration that a lookup has found.
#[derive(Clone, Copy)]
pub struct Resolution {
    pub meaning: Meaning,
    pub context: DeclContextId,
}

/// There are several only where `using namespace` brings them together.
pub type Resolutions = SmallVec<[Resolution; 1]>;

/// The declarations that are visible from one context.
#[derive(Clone, Copy)]
pub struct Lookup<'a> {
    table: &'a NameTable,
    from: DeclContextId,
    horizon: Point,
}

impl<'a> Lookup<'a> {
    pub(super) fn new(table: &'a NameTable, from: DeclContextId) -> Self {
        Self {
            table,
            from,
            horizon: table.contexts[from].horizon,
        }
    }

    /// The view from the point of instantiation, which has all that is declared so far.
    pub fn at_instantiation(self) -> Self {
        Self {
            horizon: Point::END,
            ..self
        }
    }

    pub fn unqualified(self, name: Symbol) -> Resolutions {
        self.innermost(name, |_| true)
    }

    /// The lookup of a name before `::`, which passes over variables and functions.
    pub fn qualifier(self, name: Symbol) -> Resolutions {
        self.innermost(name, |meaning| {
            matches!(
                meaning,
                Meaning::Namespace(_) | Meaning::Type(_) | Meaning::Template(_) | Meaning::Error
            )
        })
    }

    /// `context::name`
    pub fn qualified(self, context: DeclContextId, name: Symbol) -> Resolutions {
        match self.in_context(context, name, true) {
            Some(found) => smallvec![found],
            None => self.nominated(context, name, true),
        }
    }

    /// The visible part of what a lookup has found, if that is functions.
    pub fn overload_set(self, found: Resolution) -> Option<OverloadSet> {
        match found.meaning {
            Meaning::Functions(key) => Some(OverloadSet {
                key,
                horizon: self.horizon,
            }),
            _ => None,
        }
    }

    /// What argument-dependent lookup finds in one associated namespace.
    pub fn functions_in(self, namespace: DeclContextId, name: Symbol) -> Option<OverloadSet> {
        self.overload_set(self.own(namespace, name)?)
    }

    /// Whether argument-dependent lookup could add to what ordinary lookup has `found`.
    pub fn may_find_by_arguments(self, found: &Resolutions, name: Symbol) -> bool {
        let has_whole_root = found.iter().any(|it| it.context == ROOT)
            && !self.table.contexts[self.from].is_in_template();
        self.table.declarers.contains_key(&name)
            || !has_whole_root && self.table.members.contains_key(&(ROOT, name))
    }

    /// Whether the members of a namespace can be named here without it.
    pub fn sees_into(self, namespace: DeclContextId) -> bool {
        self.table
            .outwards(self.from)
            .any(|outer| outer == namespace || self.reachable(outer, |_| true).contains(&namespace))
    }

    /// Whether the meaning of some text depends on a template's parameter.
    pub fn is_dependent(self, ast: &Ast, node: Node) -> bool {
        let is_dependent_name = |name| {
            let Some(found) = self.unqualified(name).first().copied() else {
                return false;
            };
            let context = &self.table.contexts[found.context];
            match context.kind {
                ContextKind::Function => {
                    (self.table.locals.get(name)).is_some_and(|local| local.is_dependent)
                }
                _ => context.is_in_template(),
            }
        };
        self.table.contexts[self.from].is_in_template()
            && ast.unqualified_names(node).any(is_dependent_name)
    }

    /// Every name that unqualified lookup could find, for suggestions.
    pub fn visible_names(self) -> impl Iterator<Item = Symbol> {
        let members = self.names_in(self.table.outwards(self.from));
        self.table.locals.names().chain(members)
    }

    pub fn names_in(self, contexts: impl Iterator<Item = DeclContextId>) -> Vec<Symbol> {
        let mut searched = IndexSet::<_, FxBuildHasher>::default();
        for context in contexts {
            searched.extend(self.reachable(context, |_| true));
            let bases = &self.table.contexts[context].bases;
            searched.extend(bases.iter().map(|base| base.context));
        }
        let mut names: Vec<_> = (self.table.members.iter())
            .filter(|(key, binding)| binding.point <= self.horizon && searched.contains(&key.0))
            .map(|(key, binding)| (binding.serial, key.1))
            .collect();
        names.sort_by_key(|it| it.0);
        names.into_iter().map(|it| it.1).collect()
    }

    fn innermost(self, name: Symbol, accepts: impl Fn(Meaning) -> bool) -> Resolutions {
        // A template is parsed before its dependent bases are known.
        let sees_dependent_bases = !self.table.contexts[self.from].is_in_template();
        let mut nominated = Resolutions::new();
        for context in self.table.outwards(self.from) {
            let own = self.in_context(context, name, sees_dependent_bases);
            if !self.table.contexts[context].directives.is_empty() {
                nominated.extend(self.nominated(context, name, false));
            }
            match own.filter(|it| accepts(it.meaning)) {
                Some(own) if nominated.is_empty() => return SmallVec::from_buf([own]),
                None if nominated.is_empty() => continue,
                _ => {}
            }
            let mut found = Resolutions::from_iter(own);
            // A nominated name acts as a member of the nearest namespace that holds both the
            // directive and the name (C++ [namespace.udir]).
            let is_inside = |it: &Resolution| self.table.outwards(it.context).any(|o| o == context);
            found.extend(nominated.iter().copied().filter(is_inside));
            found.retain(|it| accepts(it.meaning));
            if !found.is_empty() {
                return found;
            }
        }
        Resolutions::new()
    }

    #[inline]
    fn own(self, context: DeclContextId, name: Symbol) -> Option<Resolution> {
        let meaning = if self.table.contexts[context].kind == ContextKind::Function {
            let local = self.table.locals.get(name)?;
            (local.function == context).then_some(local.meaning)?
        } else {
            let binding = self.table.members.get(&(context, name))?;
            (binding.point <= self.horizon).then_some(binding.meaning)?
        };
        Some(Resolution { meaning, context })
    }

    /// A member of a context, or of the nearest base that has one.
    #[inline]
    fn in_context(
        self,
        context: DeclContextId,
        name: Symbol,
        sees_dependent_bases: bool,
    ) -> Option<Resolution> {
        match self.own(context, name) {
            None if !self.table.contexts[context].bases.is_empty() => {
                self.in_bases(context, name, sees_dependent_bases)
            }
            own => own,
        }
    }

    fn in_bases(
        self,
        context: DeclContextId,
        name: Symbol,
        sees_dependent_bases: bool,
    ) -> Option<Resolution> {
        let bases = &self.table.contexts[context].bases;
        let mut reached: IndexSet<_, FxBuildHasher> = (bases.iter())
            .filter(|base| sees_dependent_bases || !base.is_dependent)
            .map(|base| base.context)
            .collect();
        for next in 0.. {
            let &base = reached.get_index(next)?;
            if let Some(found) = self.own(base, name) {
                return Some(found);
            }
            reached.extend(self.table.contexts[base].bases.iter().map(|it| it.context));
        }
        None
    }

    /// The declarations in the namespaces that the directives of `context` lead to. In a qualified
    /// lookup, one hides those that lie behind it.
    fn nominated(self, context: DeclContextId, name: Symbol, is_qualified: bool) -> Resolutions {
        let directives = &self.table.contexts[context].directives;
        let declarers = self.table.declarers.get(&name).map_or(&[][..], |all| all);
        let is_direct = |declarer| {
            directives
                .get(declarer)
                .is_some_and(|&at| at <= self.horizon)
        };
        // Start from the smaller side, so that thousands of directives cost no more than one.
        if declarers.len() <= directives.len() {
            let nominated = declarers
                .iter()
                .filter(|&&it| self.table.contexts[it].is_nominated);
            if nominated.clone().all(is_direct) {
                return nominated.filter_map(|&it| self.own(it, name)).collect();
            }
        }
        let reached = self.reachable(context, |it| !is_qualified || self.own(it, name).is_none());
        let found = reached.iter().skip(1).filter_map(|&it| self.own(it, name));
        found.collect()
    }

    /// `context`, and then the namespaces that directives lead to from those that are `open`.
    fn reachable(
        self,
        context: DeclContextId,
        open: impl Fn(DeclContextId) -> bool,
    ) -> IndexSet<DeclContextId, FxBuildHasher> {
        let (mut reached, mut next) = (IndexSet::from_iter([context]), 0);
        while let Some(&context) = reached.get_index(next) {
            let directives = self.table.contexts[context].directives.iter();
            if open(context) {
                reached.extend(
                    directives
                        .filter(|it| *it.1 <= self.horizon)
                        .map(|it| *it.0),
                );
            }
            next += 1;
        }
        reached
    }
}
