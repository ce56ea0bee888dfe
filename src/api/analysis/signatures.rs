//! The overloads of the call that a place is in.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{
    Analysis,
    referents::{Referent, Referents},
    text::Written,
};
use crate::{
    builtins::Prototype,
    options::Language,
    preprocess::Punct,
    tree::{
        Image, Opaque, Type, TypeId,
        index::{Access, Entity, Occurrence, Role},
    },
};

/// What [`Analysis::signatures`] says.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Signatures {
    /// At least one.
    pub overloads: Vec<Signature>,
    /// The one that the call has chosen, or else the first that has enough parameters.
    pub chosen: usize,
    /// Which argument the place is in, from 0.
    pub argument: usize,
}

/// The head of a function or a macro.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Signature {
    /// Such as `float f(int a, out int b)`.
    pub text: String,
    /// Where each parameter is in `text`.
    pub parameters: Vec<Range<usize>>,
}

impl Signature {
    fn new(prototype: &Prototype) -> Self {
        let (text, mut end) = (prototype.text(), 0);
        let listed = prototype.parameters.join(", ").len();
        let start = text.len() - ")".len() - listed;
        let parameters = prototype.parameters.iter().map(|parameter| {
            let own = start + end..start + end + parameter.len();
            end += parameter.len() + ", ".len();
            own
        });
        let parameters = parameters.collect();
        Self { text, parameters }
    }
}

impl Analysis {
    /// Those of the innermost call around a place, which need not be closed yet.
    pub fn signatures(&self, file: &str, at: usize) -> Option<Signatures> {
        let last = self.token_before(self.offset(file, at)?)?;
        last.open_brackets().find_map(|(open, argument)| {
            let before = open
                .previous()
                .filter(|_| open.punct() == Some(Punct::LeftParen))?;
            let callee = before.name_before_arguments()?;
            let (overloads, chosen) = self.callees(callee);
            let has_room = |it: &Prototype| argument < it.parameters.len().max(1);
            let chosen = chosen.filter(|&it| has_room(&overloads[it]));
            (!overloads.is_empty()).then(|| Signatures {
                chosen: (chosen.or_else(|| overloads.iter().position(has_room))).unwrap_or(0),
                overloads: overloads.iter().map(Signature::new).collect(),
                argument,
            })
        })
    }

    /// All that a name could call, and which of them it does.
    fn callees(&self, name: Written) -> (Vec<Prototype>, Option<usize>) {
        let referents = Referents::new(self, name.text());
        let mut found = referents.of(name);
        if found.is_empty() && !name.follows(Punct::Dot) {
            found = referents.presumed(name);
        }
        if let [Referent::Macro] = found[..] {
            let heads = self.macros_meant_by(name).into_iter();
            return (
                heads
                    .filter_map(|it| self.macro_prototype(it.start))
                    .collect(),
                None,
            );
        }
        let meant: Vec<_> = found.iter().filter_map(|it| it.occurrence()).collect();
        if meant
            .iter()
            .any(|it| it.role != Role::Use && it.span.start == name.span().start)
        {
            return (Vec::new(), None);
        }
        let declarations = referents.occurrences.iter().map(|it| it.0);
        let declarations = declarations.filter(|it| it.role != Role::Use);
        let is_meant = |declared: &&Occurrence| meant.iter().any(|it| it.origin == declared.origin);
        let roles: Vec<_> = declarations
            .clone()
            .filter(is_meant)
            .map(|it| it.role)
            .collect();
        let (mut overloads, mut chosen, mut seen) = (Vec::new(), None, FxHashSet::default());
        for declared in declarations.filter(|it| roles.contains(&it.role) && seen.insert(it.origin))
        {
            if matches!(meant[..], [only] if only.origin == declared.origin) {
                chosen = Some(overloads.len());
            }
            overloads.extend(
                self.prototype(declared)
                    .or_else(|| self.constructor(declared)),
            );
        }
        let chosen = chosen.filter(|&it| it < overloads.len());
        overloads.extend(self.built_in_callees(name));
        (overloads, chosen)
    }

    fn macro_prototype(&self, offset: u32) -> Option<Prototype> {
        let name = self.token_at(offset)?;
        Some(Prototype {
            result: String::new(),
            name: name.text().to_owned(),
            parameters: name
                .macro_parameters()?
                .map(|it| it.text().to_owned())
                .collect(),
        })
    }

    /// GLSL gives each struct one.
    fn constructor(&self, declared: &Occurrence) -> Option<Prototype> {
        let (Entity::Type(ty), Language::Glsl) = (declared.entity, self.language()) else {
            return None;
        };
        let members = self.unit.types.as_struct(ty)?.members.iter();
        Some(Prototype {
            result: String::new(),
            name: self.type_name(ty),
            parameters: members
                .map(|it| self.typed(it.ty, &self.names[it.name]))
                .collect(),
        })
    }

    pub(super) fn built_in_callees(&self, name: Written) -> Vec<Prototype> {
        let before = name.previous();
        match before.and_then(Written::punct) {
            Some(Punct::Dot) => (before.and_then(|dot| self.access_after(dot)))
                .map_or_else(Vec::new, |access| {
                    self.method_overloads(access.object, name.text())
                }),
            Some(Punct::ColonColon) => {
                let scope = before.and_then(Written::previous).map(Written::text);
                let key = format!("{}.{}", scope.unwrap_or_default(), name.text());
                let mut overloads = self.built_in_overloads(None, &key, None);
                overloads
                    .iter_mut()
                    .for_each(|it| it.name = key.replace('.', "::"));
                overloads
            }
            _ => self.built_in_overloads(None, name.text(), self.first_image(name)),
        }
    }

    pub(super) fn method_overloads(&self, object: TypeId, name: &str) -> Vec<Prototype> {
        let methods = self.name_index.methods.get(&object);
        let (owner, image) = match self.unit.types.get(object) {
            _ if !methods.is_some_and(|it| it.contains(&name)) => return Vec::new(),
            Type::Image(image) => ("Texture", Some(image)),
            Type::Opaque(Opaque::FlaggedRayQuery(_)) => ("RayQuery", None),
            _ => ("Object", None),
        };
        self.built_in_overloads(Some(owner), name, image)
    }

    /// The image that a call's first argument starts with the name of.
    fn first_image(&self, callee: Written) -> Option<Image> {
        let argument = callee.next()?.next()?;
        let found = Referents::new(self, argument.text()).of(argument);
        let Entity::Variable(variable) = found.first()?.occurrence()?.entity else {
            return None;
        };
        let types = &self.unit.types;
        types.as_image(types.innermost(self.unit[variable].ty))
    }

    /// The checker's record of `object.name`. A missing name was put right after the dot.
    pub(super) fn access_after(&self, dot: Written) -> Option<&Access> {
        let end = dot.span().end;
        let name = end..=dot.next().map_or(end, |next| next.span().start);
        let accesses = self.name_index.accesses.iter();
        (accesses.filter(|it| name.contains(&it.at))).min_by_key(|it| it.object == TypeId::ERROR)
    }
}
