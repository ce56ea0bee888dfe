//! Uniform structs that hold samplers, which Vulkan does not have.
//!
//! Each resource becomes a variable named by its path. The data goes to the default block, in a
//! twin of the struct that has an `int` for each resource, which is glslang's layout. A use
//! of the whole is a value built from both, which legalisation takes apart like any aggregate.

use rustc_hash::FxHashMap;

use crate::{
    glsl::{Binding, Checker, Sema, qualifiers::DeclSpec, qualifiers::interface},
    source::limits,
    syntax::ast::Name,
    tree::{Expr, ExprId, ExprKind, LayoutKey, Storage, Type, TypeId, VariableId},
};

#[derive(Default)]
pub struct Split {
    /// For each struct, the block and the member that are its twin.
    twins: FxHashMap<VariableId, Option<(VariableId, u32)>>,
    resources: FxHashMap<String, VariableId>,
}

impl Checker<'_, '_> {
    /// Gives whether the variable is such a struct. Its name then stands for a variable that is not
    /// in the module, and that only [`Self::resolve_split`] sees.
    pub fn split_uniform(&mut self, name: Name, ty: TypeId, specified: &DeclSpec) -> bool {
        let (types, is_relaxed) = (&self.sema.b.unit.types, self.sema.features.is_relaxed);
        let is_split = specified.qualifiers.storage == Storage::Uniform
            && self.sema.features.is_vulkan()
            && types.as_struct(types.innermost(ty)).is_some()
            && types.contains_resource(ty)
            && !self.sema.holds(ty, |ty| match ty {
                Type::Numeric(..) | Type::Reference(_) => !is_relaxed,
                _ => ty.is_counter(),
            });
        if !is_split {
            return false;
        }
        self.sema.require_sized(ty, name.span);
        self.declare_resources(name, ty, specified.clone());
        let twin = is_relaxed.then(|| {
            let twin = twin_type(&mut self.sema, ty, &mut FxHashMap::default());
            self.gather(name, twin, None, specified.qualifiers.precision)
        });
        let whole =
            self.sema
                .b
                .add_variable(name.symbol, ty, specified.qualifiers.clone(), name.span);
        self.split.twins.insert(whole, twin);
        self.declare(name, Binding::Variable(whole));
        true
    }

    /// A stated binding is the first resource's, and the others follow it.
    fn declare_resources(&mut self, name: Name, ty: TypeId, mut specified: DeclSpec) {
        let path = self.sema.b.name(name.symbol).to_owned();
        let mut pending = vec![(path, ty, specified.qualifiers.precision)];
        let mut parts = 0;
        while let Some((path, ty, precision)) = pending.pop() {
            let types = &self.sema.b.unit.types;
            let count = types.part_count(ty).filter(|_| types.contains_resource(ty));
            parts += count.unwrap_or(0) as usize;
            if parts > limits::SPLIT_PARTS {
                let message = format!("a uniform can be split into {} parts", limits::SPLIT_PARTS);
                self.sema.b.error(name.span, message);
                return;
            }
            pending.extend((0..count.unwrap_or(0)).rev().map(|index| {
                let member = types.as_struct(ty).map(|it| &it.members[index as usize]);
                let precision = member.map_or(precision, |it| it.qualifiers.precision);
                (
                    self.sema.b.part_name(&path, ty, index),
                    types.part(ty, index),
                    precision,
                )
            }));
            if types.is_resource(types.get(ty)) {
                specified.qualifiers.precision = precision;
                interface::check_object(&mut self.sema, ty, &specified, name.span);
                let symbol = self.sema.b.session.names.intern(&path);
                let resource =
                    self.sema
                        .b
                        .add_variable(symbol, ty, specified.qualifiers.clone(), name.span);
                self.add_global(resource);
                self.split.resources.insert(path, resource);
                if let Some(binding) = specified.qualifiers.get(LayoutKey::Binding) {
                    specified.qualifiers.set(LayoutKey::Binding, binding + 1);
                }
            }
        }
    }

    /// What a whole path of members and elements means, if it starts at a split struct.
    pub fn resolve_split(&mut self, path: ExprId) -> ExprId {
        let b = &self.sema.b;
        let is_split = !self.split.twins.is_empty()
            && (b.unit.root_variable(path)).is_some_and(|it| self.split.twins.contains_key(&it));
        if !is_split || b.session.diagnostics.has_errors() {
            return path;
        }
        let assembled = self.assembled(path);
        // The path has the precision that the source gives it.
        let value = Expr {
            kind: self.sema.b.unit[assembled].kind,
            ..self.sema.b.unit[path]
        };
        self.sema.b.unit.exprs.push(value)
    }

    /// The value of a place in a split struct.
    fn assembled(&mut self, place: ExprId) -> ExprId {
        let (ty, span) = (self.sema.b.ty(place), self.sema.b.span(place));
        if !self.types().contains_resource(ty) {
            return self.in_twin(place);
        }
        let Some(path) = path_of(&self.sema, place) else {
            // An index is computed, and legalisation finds which resource it means.
            return self.rebased(place, Self::assembled);
        };
        if let Some(&resource) = self.split.resources.get(&path) {
            return self.sema.b.variable(resource, span);
        }
        let parts: Vec<_> = (0..self.types().part_count(ty).unwrap_or(0))
            .map(|index| {
                let part = self.sema.b.part(place, index, span);
                self.assembled(part)
            })
            .collect();
        self.sema.b.construct(ty, &parts, span)
    }

    fn in_twin(&mut self, place: ExprId) -> ExprId {
        let ExprKind::Variable(whole) = self.sema.b.unit[place].kind else {
            return self.rebased(place, Self::in_twin);
        };
        let (block, index) = self.split.twins[&whole].expect("a struct with data has a twin");
        let block = self.sema.b.variable(block, self.sema.b.span(place));
        self.sema.b.member(block, index, self.sema.b.span(place))
    }

    /// The last step of a path, taken from what `replace` makes of the steps before it.
    fn rebased(&mut self, place: ExprId, replace: fn(&mut Self, ExprId) -> ExprId) -> ExprId {
        let span = self.sema.b.span(place);
        let Some(base) = self.sema.b.unit.base(place).map(|base| replace(self, base)) else {
            return place;
        };
        match self.sema.b.unit[place].kind {
            ExprKind::Member { index, .. } => self.sema.b.member(base, index, span),
            ExprKind::Index { index, .. } => self.sema.b.index(base, index, span),
            ExprKind::Swizzle { swizzle, .. } => self.sema.b.swizzle(base, swizzle, span),
            _ => place,
        }
    }
}

fn twin_type(sema: &mut Sema, ty: TypeId, known: &mut FxHashMap<TypeId, TypeId>) -> TypeId {
    let types = &sema.b.unit.types;
    let element = types.innermost(ty);
    let twin = match (known.get(&element), types.as_struct(element)) {
        (Some(&twin), _) => twin,
        _ if !types.contains_resource(element) => return ty,
        (None, None) => TypeId::INT,
        (None, Some(definition)) => {
            let mut definition = definition.clone();
            for member in &mut definition.members {
                let types = &sema.b.unit.types;
                if types.is_resource(types.get(types.innermost(member.ty))) {
                    // So that reflection does not offer it as a uniform to set.
                    let name = format!("/*{}*/", sema.b.name(member.name));
                    member.name = sema.b.session.names.intern(&name);
                }
                member.ty = twin_type(sema, member.ty, known);
            }
            sema.b.unit.types.add_struct(definition).1
        }
    };
    known.insert(element, twin);
    sema.b.unit.types.with_innermost(ty, twin)
}

/// None if an index is not a constant.
fn path_of(sema: &Sema, place: ExprId) -> Option<String> {
    let unit = &sema.b.unit;
    let (base, index) = match unit[place].kind {
        ExprKind::Variable(whole) => return Some(sema.b.name(unit[whole].name).to_owned()),
        ExprKind::Member { base, index } => (base, index),
        ExprKind::Index { base, index } => (base, unit.integer(index)?.try_into().ok()?),
        _ => return None,
    };
    Some(
        sema.b
            .part_name(&path_of(sema, base)?, unit[base].ty, index),
    )
}
