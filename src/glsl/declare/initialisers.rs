//! Initialisers, among them lists in braces, which also give arrays their sizes.

use smallvec::SmallVec;

use crate::{
    glsl::{Checker, Feature, Sema, declare::types, expr::conversions, expr::cooperative, reject},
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
            Storage::Uniform => self.sema.require(Feature::UniformInitialisers, span),
            _ => {
                reject! { self.sema, span;
                    true => "a variable with this storage cannot have an initialiser";
                }
            }
        };
        if !is_allowed {
            return None;
        }
        if !is_null {
            types::require_array_values(&mut self.sema, *ty, span);
        }

        if !reject! { self.sema, span;
            self.sema.holds(*ty, Type::is_ray_state)
                => "a ray query or a hit object cannot be copied";
        } {
            return None;
        }
        if is_null && matches!(qualifiers.storage, Storage::Private | Storage::Workgroup) {
            qualifiers
                .flags
                .set(Flags::ZEROED, may_be_null(&mut self.sema, *ty, span));
            return None;
        }
        let value = self.typed_initialiser(initialiser, *ty);
        if !self.sema.b.is_error(value) {
            *ty = self.sema.b.ty(value);
        }
        Some(value)
    }

    fn typed_initialiser(&mut self, initialiser: ast::ExprId, ty: TypeId) -> ExprId {
        let span = self.ast[initialiser].span;
        let ExprKind::List(items) = self.ast[initialiser].kind else {
            let value = self.operand(initialiser);
            let given = self.sema.b.ty(value);
            let ty = sized_like(&mut self.sema, ty, given);
            return conversions::implicit(&mut self.sema, value, ty, "initialise");
        };
        if items.is_empty() {
            let count = self
                .types()
                .scalar_count(ty, limits::FLATTENED_SCALARS)
                .unwrap_or(0);
            return match may_be_null(&mut self.sema, ty, span) {
                true => self
                    .sema
                    .b
                    .constant(ty, (0..count).map(|_| Default::default()), span),
                false => self.sema.b.poison(span),
            };
        }
        self.sema.require(Feature::InitialiserLists, span);
        self.list(&self.ast[items], ty, span)
    }

    fn list(&mut self, items: &[ast::ExprId], ty: TypeId, span: Span) -> ExprId {
        let array = self.types().as_array(ty);
        let due = if matches!(array, Some((_, Length::Implicit))) {
            Some(items.len() as u32)
        } else {
            self.types().part_count(ty)
        };
        match due {
            _ if ty == TypeId::ERROR => return self.sema.b.poison(span),
            None => {
                return self.sema.b.fail(
                    span,
                    format!(
                        "`{}` cannot be initialised from a list",
                        self.sema.b.type_name(ty)
                    ),
                );
            }
            Some(due) if due as usize != items.len() => {
                return self.sema.b.fail(
                    span,
                    format!(
                        "`{}` needs {due} values, and this list has {}",
                        self.sema.b.type_name(ty),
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
                .map(|&first| self.sema.b.ty(first))
                .filter(|_| array.is_some());
            parts.push(self.typed_initialiser(item, first.unwrap_or(self.types().part(ty, index))));
        }
        let ty = match array {
            Some((_, Length::Implicit)) => self
                .sema
                .b
                .unit
                .types
                .array(self.sema.b.unit[parts[0]].ty, parts.len() as u32),
            Some((_, length)) => self
                .sema
                .b
                .unit
                .types
                .array(self.sema.b.unit[parts[0]].ty, length),
            None => ty,
        };
        self.sema.b.construct(
            ty,
            &parts,
            Span {
                end: span.start + 1,
                ..span
            },
        )
    }
}

fn may_be_null(sema: &mut Sema, ty: TypeId, span: Span) -> bool {
    sema.require(Feature::NullInitialiser, span)
        && sema.require_sized(ty, span)
        && reject! { sema, span;
            sema.types().contains_resource(ty) => "an opaque type has no zero";
            sema.holds(ty, |ty| { matches!(ty, Type::Reference(_))
                || cooperative::is_tensor_addressing(sema, ty) })
                => "SPIR-V has no null buffer reference, tensor layout or tensor view";
        }
}

/// `ty`, with the sizes that it lacks taken from `model`.
pub fn sized_like(sema: &mut Sema, ty: TypeId, model: TypeId) -> TypeId {
    let types = &sema.b.unit.types;
    let Some(((element, length), (model_element, model_length))) =
        types.as_array(ty).zip(types.as_array(model))
    else {
        return ty;
    };
    let element = sized_like(sema, element, model_element);
    sema.b.unit.types.array(
        element,
        if length == Length::Implicit {
            model_length
        } else {
            length
        },
    )
}
