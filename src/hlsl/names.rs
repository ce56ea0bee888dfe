//! Namespaces, structs and local scopes, and what a name or a path means in them.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{
    Checker,
    intrinsics::Intrinsic,
    predeclared::{self, Feature, Predeclared},
    templates::TemplateId,
    types::{Generic, RecordId, Typed},
};
use crate::{
    builtins::NeedsId,
    check::{Scopes, nearest},
    source::{Arena, Handle, List, Span, Symbol, SymbolMap},
    syntax::ast::{self, Name},
    tree::{ExprId, Shape, TypeId, VariableId},
};

pub type DeclContextId = Handle<DeclContext>;
/// See [`Meaning::Functions`].
pub type OverloadSet = Symbol;
pub type OverloadKeys = SmallVec<[OverloadSet; 2]>;

pub const ROOT: DeclContextId = Handle::from_index(0);
const VK: DeclContextId = Handle::from_index(1);

/// A namespace, a struct, an enum, or the parameters of one instance of a template.
#[derive(Default)]
pub struct DeclContext {
    pub parent: Option<DeclContextId>,
    /// The bases of a struct, and the namespaces of `using namespace`.
    pub inherited: SmallVec<[DeclContextId; 1]>,
    /// The struct that this is, or that a member's template is in.
    pub record: Option<RecordId>,
    pub is_in_template: bool,
    /// What goes before a member's name in the module: `Outer::Inner::`.
    pub prefix: String,
}

#[derive(Clone, Copy)]
pub enum Meaning {
    /// Already reported.
    Error,
    Variable(VariableId),
    /// A member of a `cbuffer`, or a loose uniform.
    BlockMember(VariableId, u32),
    /// An enumerator, a string, a template's argument, or a global struct whose resources are each
    /// a variable.
    Value(ExprId),
    Field(RecordId, u32),
    /// Overloads and function templates, by a key that is distinct for each context.
    Functions(Symbol),
    Type(Typed),
    Namespace(DeclContextId),
    Template(TemplateId),
    Generic(Generic),
    Heap(bool),
    /// With its name in the tables.
    Intrinsic(Intrinsic, Symbol, NeedsId),
    Unsupported(Feature),
}

/// The meaning of a path, and the template arguments of a function in it.
#[derive(Clone, Copy)]
pub struct Found {
    pub meaning: Meaning,
    pub name: Name,
    pub arguments: Option<List<ast::ExprId>>,
}

impl Found {
    pub fn plain(meaning: Meaning, name: Name) -> Self {
        Self {
            meaning,
            name,
            arguments: None,
        }
    }
}

pub struct Environment {
    pub contexts: Arena<DeclContext>,
    members: FxHashMap<(DeclContextId, Symbol), (Meaning, Span)>,
    pub locals: Scopes<(Meaning, Span)>,
    predeclared: SymbolMap<Option<Meaning>>,
    pub being_initialised: Option<(Symbol, TypeId)>,
}

impl Default for Environment {
    fn default() -> Self {
        let mut contexts = Arena::default();
        contexts.push(DeclContext::default());
        contexts.push(DeclContext {
            parent: Some(ROOT),
            ..DeclContext::default()
        });
        let (members, locals, predeclared) = Default::default();
        Self {
            contexts,
            members,
            locals,
            predeclared,
            being_initialised: None,
        }
    }
}

impl Environment {
    /// A context whose members are named with `name::` before them, if it has a name.
    pub fn add_context(&mut self, parent: DeclContextId, name: &str) -> DeclContextId {
        let outer = &self.contexts[parent];
        let prefix = if name.is_empty() {
            outer.prefix.clone()
        } else {
            format!("{}{name}::", outer.prefix)
        };
        self.contexts.push(DeclContext {
            parent: Some(parent),
            is_in_template: outer.is_in_template,
            record: outer.record,
            prefix,
            inherited: SmallVec::new(),
        })
    }

    pub fn own(&self, context: DeclContextId, name: Symbol) -> Option<(Meaning, Span)> {
        self.members.get(&(context, name)).copied()
    }

    pub fn set(&mut self, context: DeclContextId, name: Name, meaning: Meaning) {
        self.members
            .insert((context, name.symbol), (meaning, name.span));
    }

    /// `context::name`
    pub fn member(&self, context: DeclContextId, name: Symbol) -> Option<Meaning> {
        if self.contexts[context].inherited.is_empty() {
            return Some(self.own(context, name)?.0);
        }
        let (mut reached, mut next) = (SmallVec::<[DeclContextId; 4]>::from_slice(&[context]), 0);
        while let Some(&context) = reached.get(next) {
            if let Some((meaning, _)) = self.own(context, name) {
                return Some(meaning);
            }
            for &inherited in &self.contexts[context].inherited {
                if !reached.contains(&inherited) {
                    reached.push(inherited);
                }
            }
            next += 1;
        }
        None
    }

    pub fn outwards(&self, context: DeclContextId) -> impl Iterator<Item = DeclContextId> + Clone {
        std::iter::successors(Some(context), |&context| self.contexts[context].parent)
    }

    /// The names that some contexts declare, in the order of their declarations.
    pub fn names_in(&self, contexts: impl Iterator<Item = DeclContextId> + Clone) -> Vec<Symbol> {
        let inside = self.members.keys().filter(|key| {
            contexts.clone().any(|context| {
                context == key.0 || self.contexts[context].inherited.contains(&key.0)
            })
        });
        let mut names: Vec<_> = inside.map(|key| key.1).collect();
        names.sort();
        names
    }
}

impl Checker<'_> {
    /// Whether a declaration here is a local.
    pub(super) fn is_local(&self) -> bool {
        self.here
            .function
            .is_some_and(|function| self.functions[function].context == self.here.context)
    }

    /// What the innermost scope itself binds a name to.
    pub(super) fn declared_here(&self, name: Symbol) -> Option<(Meaning, Span)> {
        if self.is_local() {
            self.names.locals.get_here(name)
        } else {
            self.names.own(self.here.context, name)
        }
    }

    pub(super) fn bind(&mut self, name: Name, meaning: Meaning) {
        if name.symbol == self.b.session.names.empty() {
            return;
        }
        match (self.declared_here(name.symbol), meaning) {
            (Some((Meaning::Type(earlier), _)), Meaning::Type(again)) if earlier.ty == again.ty => {
            }
            // A variable may have its own struct's name, as in C.
            (
                Some((Meaning::Type(_), _)),
                Meaning::Variable(_) | Meaning::BlockMember(..) | Meaning::Field(..),
            )
            | (None, _) => {}
            // The variable of an earlier `for`.
            (Some((Meaning::Variable(_), earlier)), _) if earlier.is_none() => {}
            (Some((_, earlier)), _) => self.report_redeclared(name, earlier),
        }
        match self.is_local() {
            true => self.names.locals.bind(name.symbol, (meaning, name.span)),
            false => self.names.set(self.here.context, name, meaning),
        }
    }

    pub(super) fn report_redeclared(&mut self, name: Name, earlier: Span) {
        let message = format!("`{}` is already declared", self.b.name(name.symbol));
        self.b
            .error(name.span, message)
            .label(earlier, "first declared here");
    }

    /// A name with the namespaces and structs around it, as the module shows it.
    pub(super) fn qualified(&mut self, context: DeclContextId, name: Symbol) -> Symbol {
        match &*self.names.contexts[context].prefix {
            "" => name,
            prefix => self.intern(&format!("{prefix}{}", self.b.name(name))),
        }
    }

    pub(super) fn intern(&mut self, text: &str) -> Symbol {
        self.b.session.names.intern(text)
    }

    /// What the source has declared an unqualified name to be.
    pub(super) fn lookup(&self, name: Symbol) -> Option<Meaning> {
        let local = self.here.function.and_then(|_| self.names.locals.get(name));
        local.map(|local| local.0).or_else(|| {
            self.names
                .outwards(self.here.context)
                .find_map(|context| self.names.member(context, name))
        })
    }

    /// `name` is spelled as in the tables.
    pub(super) fn predeclared(&mut self, name: Name) -> Option<Meaning> {
        if let Some(known) = self.names.predeclared.get(name.symbol) {
            return Some(known);
        }
        let text = self.b.name(name.symbol);
        if text == "vk" {
            return Some(Meaning::Namespace(VK));
        }
        let (needs, found) = predeclared::find(text, &self.dialect)?;
        let meaning = match found {
            Predeclared::Scalar(scalar) => self.numeric_type(scalar, Shape::Scalar, name),
            Predeclared::Shaped(scalar, shape) => self.numeric_type(scalar, shape, name),
            Predeclared::Type(generic) => Meaning::Generic(generic),
            Predeclared::Constant(value) => Meaning::Value(self.b.uint(value, name.span)),
            Predeclared::Heap(is_of_samplers) => Meaning::Heap(is_of_samplers),
            Predeclared::Intrinsic(intrinsic) => Meaning::Intrinsic(intrinsic, name.symbol, needs),
            Predeclared::Unsupported(feature) => Meaning::Unsupported(feature),
        };
        *self.names.predeclared.slot(name.symbol) = Some(meaning);
        Some(meaning)
    }

    fn numeric_type(&mut self, spelled: crate::tree::Scalar, shape: Shape, name: Name) -> Meaning {
        let scalar = self.dialect.scalar(spelled).unwrap_or_else(|| {
            let flag = self.conventions.short_types_flag;
            let message = format!("`{}` needs 16-bit types", self.b.name(name.symbol));
            self.b
                .error(name.span, message)
                .help(format!("pass `{flag}`"));
            spelled
        });
        Meaning::Type(TypeId::new(scalar, shape).into())
    }

    /// A predeclared name that the source uses. One that we lack is reported.
    fn used_predeclared(&mut self, name: Name) -> Option<Meaning> {
        let meaning = self.predeclared(name)?;
        let Meaning::Unsupported(feature) = meaning else {
            return Some(meaning);
        };
        self.b.error(
            name.span,
            feature.refusal(&self.b.name(name.symbol).replace('.', "::")),
        );
        *self.names.predeclared.slot(name.symbol) = Some(Meaning::Error);
        Some(Meaning::Error)
    }

    /// The meaning of an unqualified name, or an error.
    pub(super) fn find_name(&mut self, name: Name) -> Meaning {
        self.lookup(name.symbol)
            .or_else(|| self.used_predeclared(name))
            .unwrap_or_else(|| self.report_undeclared(name))
    }

    /// The overloads that an unqualified call can mean beside the nearest: those that
    /// `using namespace` brings in, and those in the namespaces of the arguments' types.
    pub(super) fn add_farther_overloads(
        &self,
        name: Symbol,
        arguments: &[ExprId],
        keys: &mut OverloadKeys,
    ) {
        let (names, contexts) = (&self.names, &self.names.contexts);
        let is_namespace = |context: &DeclContextId| contexts[*context].record.is_none();
        if contexts[self.here.context].record.is_some_and(|own| {
            names
                .member(self.facts.records[own].context, name)
                .is_some()
        }) {
            return;
        }
        let used = names
            .outwards(self.here.context)
            .filter(is_namespace)
            .flat_map(|context| contexts[context].inherited.iter().copied());
        let associated = arguments.iter().filter_map(|&argument| {
            names
                .outwards(self.space_of(self.b.ty(argument))?)
                .skip(1)
                .find(|context| is_namespace(context) && !contexts[*context].is_in_template)
        });
        for context in used.chain(associated) {
            if let Some(Meaning::Functions(key)) = names.member(context, name)
                && !keys.contains(&key)
            {
                keys.push(key);
            }
        }
    }

    /// Where the members of a struct or the enumerators of an enum are.
    pub(super) fn space_of(&self, ty: TypeId) -> Option<DeclContextId> {
        match ty.numeric() {
            Some(_) => ty.tag().map(DeclContextId::from_index),
            None => Some(self.facts.record(ty)?.context),
        }
    }

    #[cold]
    fn report_undeclared(&mut self, name: Name) -> Meaning {
        // As in C, a local is in sight in its own initialiser, where it has no value yet.
        if let Some((_, ty)) = self
            .names
            .being_initialised
            .filter(|local| local.0 == name.symbol)
        {
            return Meaning::Variable(self.b.temporary(ty, name.span));
        }
        let wanted = self.b.name(name.symbol);
        let declared = self
            .names
            .locals
            .names()
            .chain(self.names.names_in(self.names.outwards(self.here.context)));
        let candidates = declared.map(|name| self.b.name(name)).chain(
            predeclared::names(&self.dialect)
                .filter(|name| !name.contains('.'))
                .map(|name| -> &str { name }),
        );
        let (message, help) = (
            format!("`{wanted}` is not declared"),
            crate::check::in_hlsl(wanted).or_else(|| nearest(wanted, candidates)),
        );
        self.b.error(name.span, message).helps.extend(help);
        // Its other uses are the same mistake.
        *self.names.predeclared.slot(name.symbol) = Some(Meaning::Error);
        Meaning::Error
    }

    /// The meaning of `context::name`, or an error.
    pub(super) fn find_in(&mut self, context: DeclContextId, name: Name) -> Meaning {
        let found = self
            .names
            .member(context, name.symbol)
            .or_else(|| match context {
                _ if context == ROOT => self.used_predeclared(name),
                _ if context == VK => {
                    let symbol = self.intern(&format!("vk.{}", self.b.name(name.symbol)));
                    self.used_predeclared(Name { symbol, ..name })
                }
                _ => None,
            });
        found.unwrap_or_else(|| {
            let owner = if context == VK {
                "vk"
            } else {
                self.names.contexts[context].prefix.trim_end_matches(':')
            };
            let wanted = self.b.name(name.symbol);
            let in_vk = predeclared::names(&self.dialect).filter_map(|name| -> Option<&str> {
                name.strip_prefix("vk.").filter(|_| context == VK)
            });
            let declared = self.names.names_in([context].into_iter());
            let help = nearest(
                wanted,
                declared
                    .into_iter()
                    .map(|name| self.b.name(name))
                    .chain(in_vk),
            );
            let message = format!("`{owner}` has no member `{wanted}`");
            self.b.error(name.span, message).helps.extend(help);
            Meaning::Error
        })
    }

    /// The context before a `::`, or none after an error.
    pub(super) fn find_space(&mut self, path: Option<ast::ExprId>) -> Option<DeclContextId> {
        let Some(path) = path else { return Some(ROOT) };
        let found = self.find(path)?;
        let context = match found.meaning {
            Meaning::Error => return None,
            Meaning::Namespace(context) => Some(context),
            Meaning::Type(typed) if typed.ty == TypeId::ERROR => return None,
            Meaning::Type(typed) => self.space_of(typed.ty),
            _ => None,
        };
        if context.is_none() {
            self.b.error(
                found.name.span,
                format!(
                    "`{}` is not a namespace, a struct or an enum",
                    self.b.name(found.name.symbol)
                ),
            );
        }
        context
    }

    /// None if the expression is not a path.
    pub(super) fn find(&mut self, path: ast::ExprId) -> Option<Found> {
        let name = self.ast.last_name(path)?;
        Some(match self.ast[path].kind {
            ast::ExprKind::Type(ty) => self.find_written(ty, name),
            _ => Found::plain(self.find_name(name), name),
        })
    }

    /// The meaning of a path that ends in `name`, before its template arguments are applied.
    pub(super) fn find_bare(&mut self, path: ast::TypeId, name: Name) -> Meaning {
        match self.ast[path].kind {
            ast::TypeKind::Scoped(scope, _) => self
                .find_space(scope)
                .map_or(Meaning::Error, |context| self.find_in(context, name)),
            _ => self.find_name(name),
        }
    }

    pub(super) fn find_written(&mut self, path: ast::TypeId, name: Name) -> Found {
        let arguments = self.ast[path].arguments;
        let meaning = match (self.find_bare(path, name), arguments) {
            (Meaning::Generic(Generic::TypeOf), Some(operands))
                if let [operand] = self.ast[operands] =>
            {
                let value = self.unevaluated(|this| this.expression(operand));
                Meaning::Type(self.b.ty(value).into())
            }
            (Meaning::Generic(generic), Some(written)) => {
                Meaning::Type(self.generic_type(generic, written, name))
            }
            (Meaning::Template(template), Some(written)) => {
                self.instantiate_written(template, written, name)
            }
            // Inside a template's struct, its name is that of the instance and of the template.
            (Meaning::Type(typed), Some(written))
                if let Some(template) = self.facts.template_of(typed.ty) =>
            {
                self.instantiate_written(template, written, name)
            }
            (meaning @ (Meaning::Functions(_) | Meaning::Intrinsic(..) | Meaning::Error), _)
            | (meaning, None) => meaning,
            (_, Some(_)) => {
                self.b.error(
                    name.span,
                    format!("`{}` is not a template", self.b.name(name.symbol)),
                );
                Meaning::Error
            }
        };
        Found {
            meaning,
            name,
            arguments,
        }
    }

    /// Opens a namespace, or opens it again.
    pub(super) fn namespace(&mut self, name: Option<Name>) -> DeclContextId {
        let Some(name) = name else {
            return self.here.context;
        };
        match self.declared_here(name.symbol) {
            Some((Meaning::Namespace(context), _)) => context,
            _ if self.here.context == ROOT && self.b.name(name.symbol) == "vk" => VK,
            _ => {
                let context = self
                    .names
                    .add_context(self.here.context, self.b.name(name.symbol));
                self.bind(name, Meaning::Namespace(context));
                context
            }
        }
    }
}
