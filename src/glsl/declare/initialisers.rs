//! Initialisers, among them lists in braces, which also give arrays their sizes.

use smallvec::SmallVec;

use crate::{
    glsl::{Checker, Feature},
    source::{Span, limits},
    syntax::ast::{self, ExprKind},
    tree::{ExprId, Flags, Length, Qualifiers, Storage, Type, TypeId},
};

impl Checker<'_, '_> {
    /// The value, of type `ty`, which gets the sizes that it lacks. None if the variable just
    /// starts as zero.
    pub fn initial_value(
        &mut self,
        initialiser: ast::ExprId,
        ty: &mut TypeId,
        qualifiers: &mut Qualifiers,
    ) -> Option<ExprId> {
        let span = self.ast[initialiser].span;
        let is_null =
            matches!(self.ast[initialiser].kind, ExprKind::List(items) if items.is_empty());
        let is_allowed = match qualifiers.storage {
            Storage::Local | Storage::Private | Storage::Constant => true,
            Storage::Workgroup if is_null => true,
            Storage::Uniform => self.require(Feature::UniformInitialisers, span),
            _ => self.forbid(
                span,
                [(
                    true,
                    "a variable with this storage cannot have an initialiser",
                )],
            ),
        };
        if !is_allowed {
            return None;
        }
        if !is_null {
            self.require_array_values(*ty, span);
        }

        if !self.forbid(
            span,
            [(
                self.holds(*ty, Type::is_ray_state),
                "a ray query or a hit object cannot be copied",
            )],
        ) {
            return None;
        }
        if is_null && matches!(qualifiers.storage, Storage::Private | Storage::Workgroup) {
            qualifiers
                .flags
                .set(Flags::ZEROED, self.may_be_null(*ty, span));
            return None;
        }
        let value = self.typed_initialiser(initialiser, *ty);
        if !self.b.is_error(value) {
            *ty = self.b.ty(value);
        }
        Some(value)
    }

    fn may_be_null(&mut self, ty: TypeId, span: Span) -> bool {
        self.require(Feature::NullInitialiser, span)
            && self.require_sized(ty, span)
            && self.forbid(
                span,
                [
                    (
                        self.b.unit.types.contains_resource(ty),
                        "an opaque type has no zero",
                    ),
                    (
                        self.holds(ty, |ty| {
                            matches!(ty, Type::Reference(_)) || self.is_tensor_addressing(ty)
                        }),
                        "SPIR-V has no null buffer reference, tensor layout or tensor view",
                    ),
                ],
            )
    }

    fn typed_initialiser(&mut self, initialiser: ast::ExprId, ty: TypeId) -> ExprId {
        let span = self.ast[initialiser].span;
        let ExprKind::List(items) = self.ast[initialiser].kind else {
            let value = self.operand(initialiser);
            let ty = self.sized_like(ty, self.b.ty(value));
            return self.implicit(value, ty, "initialise");
        };
        if items.is_empty() {
            let count = self
                .b
                .unit
                .types
                .scalar_count(ty, limits::FLATTENED_SCALARS)
                .unwrap_or(0);
            return match self.may_be_null(ty, span) {
                true => self
                    .b
                    .constant(ty, (0..count).map(|_| Default::default()), span),
                false => self.b.poison(span),
            };
        }
        self.require(Feature::InitialiserLists, span);
        self.list(&self.ast[items], ty, span)
    }

    fn list(&mut self, items: &[ast::ExprId], ty: TypeId, span: Span) -> ExprId {
        let array = self.b.unit.types.as_array(ty);
        let due = if matches!(array, Some((_, Length::Implicit))) {
            Some(items.len() as u32)
        } else {
            self.b.unit.types.part_count(ty)
        };
        match due {
            _ if ty == TypeId::ERROR => return self.b.poison(span),
            None => {
                return self.b.fail(
                    span,
                    format!(
                        "`{}` cannot be initialised from a list",
                        self.b.type_name(ty)
                    ),
                );
            }
            Some(due) if due as usize != items.len() => {
                return self.b.fail(
                    span,
                    format!(
                        "`{}` needs {due} values, and this list has {}",
                        self.b.type_name(ty),
                        items.len()
                    ),
                );
            }
            Some(_) => {}
        }
        let mut parts = SmallVec::<[ExprId; 8]>::new();
        for (&item, index) in items.iter().zip(0..) {
            // The first element gives the others their sizes.
            let first = parts
                .first()
                .map(|&first| self.b.ty(first))
                .filter(|_| array.is_some());
            parts.push(
                self.typed_initialiser(item, first.unwrap_or(self.b.unit.types.part(ty, index))),
            );
        }
        let ty = match array {
            Some((_, Length::Implicit)) => self
                .b
                .unit
                .types
                .array(self.b.unit[parts[0]].ty, parts.len() as u32),
            Some((_, length)) => self.b.unit.types.array(self.b.unit[parts[0]].ty, length),
            None => ty,
        };
        self.b.construct(
            ty,
            &parts,
            Span {
                end: span.start + 1,
                ..span
            },
        )
    }

    /// `ty`, with the sizes that it lacks taken from `model`.
    pub fn sized_like(&mut self, ty: TypeId, model: TypeId) -> TypeId {
        let types = &self.b.unit.types;
        let Some(((element, length), (model_element, model_length))) =
            types.as_array(ty).zip(types.as_array(model))
        else {
            return ty;
        };
        let element = self.sized_like(element, model_element);
        self.b.unit.types.array(
            element,
            if length == Length::Implicit {
                model_length
            } else {
                length
            },
        )
    }
}
