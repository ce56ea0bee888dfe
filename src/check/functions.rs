//! The source's own functions: their overloads, their calls, and the graph of those.

use std::hash::{BuildHasher, Hash, Hasher};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::{Builder, Direction};
use crate::{
    source::{Span, Symbol, SymbolMap},
    tree::{Body, ExprId, ExprKind, FunctionId, TypeId, Unit},
};

/// Functions by name, and by name and parameter types, so that a thousand overloads cost no more
/// than one.
#[derive(Default)]
pub struct Overloads {
    /// One more than the place of each name in `sets`.
    places: SymbolMap<u32>,
    sets: Vec<SmallVec<[FunctionId; 4]>>,
    by_signature: HashTable<(u64, Symbol, FunctionId)>,
}

fn signature_hash(name: Symbol, types: impl Iterator<Item = TypeId>) -> u64 {
    let mut hasher = FxBuildHasher.build_hasher();
    name.hash(&mut hasher);
    types.for_each(|ty| ty.hash(&mut hasher));
    hasher.finish()
}

impl Unit {
    pub fn parameter_types(&self, function: FunctionId) -> impl Iterator<Item = TypeId> + Clone {
        self[function]
            .parameters
            .iter()
            .map(|&parameter| self[parameter].ty)
    }

    pub fn signature(&self, function: FunctionId) -> impl Iterator<Item = (TypeId, Direction)> {
        self[function].parameters.iter().map(|&parameter| {
            (
                self[parameter].ty,
                self[parameter].qualifiers.storage.into(),
            )
        })
    }

    /// The functions that `roots` call, at any depth, and the roots: each after those that it
    /// calls.
    /// `cycle` hears of each call that closes one.
    pub fn callees_first(
        &self,
        roots: impl IntoIterator<Item = FunctionId>,
        mut cycle: impl FnMut(FunctionId, Span),
    ) -> Vec<FunctionId> {
        #[derive(Clone, Copy, PartialEq)]
        enum Visit {
            New,
            Open,
            Done,
        }
        let (mut visits, mut order) = (vec![Visit::New; self.functions.len()], Vec::new());
        let mut path = Vec::new();
        for root in roots {
            if visits[root.index()] == Visit::New {
                path.push((root, self[root].calls.iter()));
            }
            while let Some((caller, calls)) = path.last_mut() {
                visits[caller.index()] = Visit::Open;
                match calls.next() {
                    Some(&(callee, _)) if visits[callee.index()] == Visit::New => {
                        path.push((callee, self[callee].calls.iter()))
                    }
                    Some(&(callee, span)) if visits[callee.index()] == Visit::Open => {
                        cycle(callee, span)
                    }
                    Some(_) => {}
                    None => {
                        visits[caller.index()] = Visit::Done;
                        order.push(*caller);
                        path.pop();
                    }
                }
            }
        }
        order
    }
}

impl Overloads {
    pub fn add(&mut self, unit: &Unit, name: Symbol, function: FunctionId) {
        let place = self.places.slot(name);
        if *place == 0 {
            self.sets.push(SmallVec::new());
            *place = self.sets.len() as u32;
        }
        self.sets[*place as usize - 1].push(function);
        let types = unit.parameter_types(function);
        if self.exact(unit, name, types.clone()).is_none() {
            let hash = signature_hash(name, types);
            self.by_signature
                .insert_unique(hash, (hash, name, function), |entry| entry.0);
        }
    }

    pub fn named(&self, name: Symbol) -> &[FunctionId] {
        self.places
            .get(name)
            .checked_sub(1)
            .map_or(&[], |place| &self.sets[place as usize])
    }

    /// The function whose parameters have exactly these types.
    pub fn exact(
        &self,
        unit: &Unit,
        name: Symbol,
        types: impl Iterator<Item = TypeId> + Clone,
    ) -> Option<FunctionId> {
        let hash = signature_hash(name, types.clone());
        let is_same = |&(its_hash, its_name, function): &_| {
            (its_hash, its_name) == (hash, name) && unit.parameter_types(function).eq(types.clone())
        };
        self.by_signature.find(hash, is_same).map(|entry| entry.2)
    }
}

impl Builder<'_> {
    /// A call from `caller`, which is none in a global's initialiser. `convert` is the language's
    /// implicit conversion.
    pub fn call(
        &mut self,
        caller: Option<FunctionId>,
        function: FunctionId,
        arguments: &[ExprId],
        span: Span,
        mut convert: impl FnMut(&mut Self, ExprId, TypeId) -> ExprId,
    ) -> ExprId {
        let signature: SmallVec<[_; 6]> = self.unit.signature(function).collect();
        let converted: SmallVec<[ExprId; 6]> = arguments
            .iter()
            .zip(signature)
            .map(|(&argument, (ty, direction))| match direction {
                Direction::In => convert(self, argument, ty),
                Direction::Out | Direction::InOut if !self.require_writable(argument) => {
                    self.poison(span)
                }
                _ => argument,
            })
            .collect();
        self.note_call(caller, function, span);
        let arguments = self.list(&converted);
        self.node(
            ExprKind::Call {
                function,
                arguments,
            },
            self.unit[function].result,
            span,
        )
    }

    pub fn note_call(&mut self, caller: Option<FunctionId>, callee: FunctionId, span: Span) {
        match caller {
            Some(caller) => self.unit[caller].calls.push((callee, span)),
            None => self.unit.initialiser_calls.push((callee, span)),
        }
    }
}

/// Reports recursion among the functions that `roots` reach, and calls there of one that has no
/// body.
pub fn check_calls(
    unit: &Unit,
    roots: impl IntoIterator<Item = FunctionId>,
    session: &mut crate::source::Session,
) {
    let name = |function: FunctionId| &session.names[unit[function].name];
    let roots = roots
        .into_iter()
        .chain(unit.initialiser_calls.iter().map(|call| call.0));
    let reached = unit.callees_first(roots, |callee, span| {
        session.diagnostics.error(
            span,
            format!(
                "`{}` calls itself, and shaders cannot recurse",
                name(callee)
            ),
        );
    });
    let calls = reached
        .iter()
        .flat_map(|&caller| &unit[caller].calls)
        .chain(&unit.initialiser_calls);
    for &(callee, span) in calls.filter(|call| matches!(unit[call.0].body, Body::Missing)) {
        session
            .diagnostics
            .error(
                span,
                format!("`{}` is called, but has no body", name(callee)),
            )
            .label(unit[callee].span, "declared here");
    }
}
