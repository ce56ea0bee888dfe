//! Members, swizzles, elements and `.length()`.

use crate::{
    codes::BuiltIn,
    glsl::{
        Checker, Feature, Sema, expr::conversions, expr::references, precision,
        predeclared::VARIABLES, predeclared::redeclare, qualifiers::allocations::Usage, reject,
    },
    options::{Limit, Stage},
    source::Span,
    syntax::ast::{self, Name},
    tree::{ExprFlags, ExprId, ExprKind, Length, Scalar, Shape, Storage, Type, TypeId},
};

const SWIZZLE_SETS: [&str; 3] = ["xyzw", "rgba", "stpq"];

impl Checker<'_, '_> {
    pub fn member(&mut self, base: ast::ExprId, name: Name) -> ExprId {
        let base = self.base_expr(base);
        let base = self.sema.b.deref(base);
        if self.sema.b.is_indexing() {
            self.sema.b.note_access(base, name, None);
        }
        let ty = self.sema.b.ty(base);
        let part = match self.types().get(ty) {
            Type::Error => return base,
            Type::Struct(id) => {
                let member = self.sema.b.named_member(base, id, name);
                use_builtin_member(&mut self.sema, member, name)
            }
            Type::Numeric(_, Shape::Scalar | Shape::Vector(_)) => {
                swizzle(&mut self.sema, base, name)
            }
            Type::Parametric(_)
                if self.sema.b.unit.has_long_vectors() && self.types().part_count(ty).is_some() =>
            {
                swizzle(&mut self.sema, base, name)
            }
            _ if self.sema.b.name(name.symbol) == "length" => self
                .sema
                .b
                .fail(name.span, "`length` is a method: write `.length()`"),
            _ => self.sema.b.fail(
                name.span,
                format!("`{}` has no members", self.sema.b.type_name(ty)),
            ),
        };
        precision::with_precision(&mut self.sema, part)
    }

    pub fn index(&mut self, base: ast::ExprId, index: ast::ExprId, span: Span) -> ExprId {
        let (base, index) = (self.base_expr(base), self.operand(index));
        let index_type = self.sema.b.ty(index);
        if self.sema.b.is_error(base) || index_type == TypeId::ERROR {
            return self.sema.b.poison(span);
        }
        let Some(scalar) = index_type
            .scalar()
            .filter(|scalar| scalar.is_integer() && index_type.is_scalar())
        else {
            return self.sema.b.fail(
                self.sema.b.span(index),
                format!(
                    "an index must be an integer, not `{}`",
                    self.sema.b.type_name(index_type)
                ),
            );
        };
        if self.types().is_reference(self.sema.b.ty(base)) {
            return references::offset_reference(
                &mut self.sema,
                crate::tree::BinaryOp::Add,
                base,
                index,
                span,
            );
        }
        // A module takes every index as signed, so a narrow unsigned one must be widened.
        let index = match scalar {
            Scalar::U8 | Scalar::U16 => self.sema.b.convert_component(index, Scalar::U32),
            Scalar::U32
                if self.shader.widens_indices && self.sema.b.unit.constant(index).is_none() =>
            {
                self.sema.b.convert_component(index, Scalar::U64)
            }
            _ => index,
        };
        self.check_index(base, index, span);
        let element = self.sema.b.index(base, index, span);
        precision::with_precision(&mut self.sema, element)
    }

    fn check_index(&mut self, base: ExprId, index: ExprId, span: Span) {
        let (unit, ty) = (&self.sema.b.unit, self.sema.b.ty(base));
        let Some((element, length)) = unit.types.as_array(ty) else {
            if unit.constant(index).is_none() {
                conversions::require_arithmetic(&mut self.sema, ty, span);
            }
            return;
        };
        let (at, root) = (unit.integer(index), unit.root_variable(base));
        let qualifiers = unit.qualifiers(base).cloned().unwrap_or_default();
        let member = if let ExprKind::Member { index, .. } = unit[base].kind {
            Some(index)
        } else {
            None
        };
        let is_descriptor =
            matches!(qualifiers.storage, Storage::Uniform | Storage::Buffer) && member.is_none();
        let (is_block, is_opaque) = (
            unit.types
                .as_struct(element)
                .is_some_and(|it| it.block.is_some()),
            unit.types.contains_resource(element) && !unit.types.get(element).is_counter(),
        );
        if let (Length::Implicit, Some(root)) = (length, root) {
            let size = at.map(|at| u32::try_from(at.saturating_add(1)).unwrap_or(0));
            self.sema.b.note_side_effect(span);
            self.allocations
                .note_use(root, member, size.map_or(Usage::Any, Usage::Elements));
            match size {
                Some(size) => {
                    let sized = self.sema.b.unit.types.array(element, size);
                    redeclare::check_builtin_size(&mut self.sema, qualifiers.builtin, sized, span);
                }
                None if is_descriptor && (is_block || is_opaque) => {
                    _ = self.sema.require(Feature::RuntimeDescriptorArrays, span)
                }
                None if qualifiers.builtin == Some(BuiltIn::SampleMask)
                    || self.sema.is_arrayed(&qualifiers)
                        && self.sema.stage != Stage::Geometry
                        && self.sema.stage != Stage::Mesh => {}
                None => {
                    _ = self.sema.b.error(
                        span,
                        "an array must be given a size before it has a variable index",
                    )
                }
            }
        }
        if at.is_some() || self.sema.b.unit.is_specialised(index) {
            return;
        }
        let is_es = self.sema.features.is_es();
        if is_opaque && self.sema.features.version >= 130
            || is_block && is_es && qualifiers.storage == Storage::Uniform
        {
            self.sema.require(Feature::IndexedSamplers, span);
        }
        let is_colour = (self.sema.stage, qualifiers.storage) == (Stage::Fragment, Storage::Output)
            && qualifiers.builtin.is_none()
            && self.sema.features.version > 100;
        reject! { self.sema, span;
            is_es && is_colour => "in ES, an array of fragment outputs needs a constant index";
            is_es && is_block && qualifiers.storage == Storage::Buffer
                && !self.sema.features.has(Feature::RuntimeDescriptorArrays)
                => "in ES, an array of buffers needs a constant index";
        };
    }
}

/// A member that an extension brings needs it enabled, and is then no longer left out.
fn use_builtin_member(sema: &mut Sema, member: ExprId, name: Name) -> ExprId {
    let ExprKind::Member { base, index } = sema.b.unit[member].kind else {
        return member;
    };
    if let Type::Struct(id) = sema.types().get(sema.b.ty(base))
        && sema.b.unit.types[id].members[index as usize]
            .qualifiers
            .inferred
            .is_predeclared
    {
        sema.available(name, VARIABLES.get(sema.b.name(name.symbol)));
        sema.b.unit.types[id].members[index as usize]
            .qualifiers
            .inferred
            .is_omitted = false;
    }
    member
}

fn swizzle(sema: &mut Sema, base: ExprId, name: Name) -> ExprId {
    let is_scalar = sema.b.ty(base).is_scalar();
    if is_scalar {
        sema.require(Feature::ScalarSwizzles, name.span);
    }
    let swizzle = sema.b.named_swizzle(base, name, &SWIZZLE_SETS);
    match sema.b.ty(swizzle) {
        ty if ty.is_scalar() => {
            if is_scalar {
                base
            } else {
                swizzle
            }
        }
        ty => {
            conversions::require_arithmetic(sema, ty, name.span);
            swizzle
        }
    }
}

/// Only the descriptor of a buffer says how large that is.
fn has_run_time_length(sema: &Sema, array: ExprId) -> bool {
    let unit = &sema.b.unit;
    unit.access_path(array).all(|part| match unit[part].kind {
        ExprKind::Deref(handle) => !unit.types.is_reference(unit[handle].ty),
        ExprKind::Variable(variable) => !unit[variable].qualifiers.storage.is_heap(),
        _ => true,
    })
}

/// `base.length()`
pub fn length_method(sema: &mut Sema, base: ExprId, result: TypeId, span: Span) -> ExprId {
    let (ty, types) = (sema.b.ty(base), &sema.b.unit.types);
    let extent = match types.get(ty) {
        Type::Error => return base,
        Type::Array(..)
            if sema
                .b
                .unit
                .qualifiers(base)
                .is_some_and(|it| it.inferred.is_sized_by_use) =>
        {
            return sema.b.fail(
                span,
                "an array in a shader record has no length unless it states one",
            );
        }
        Type::Array(_, Length::Known(extent)) => {
            Some(extent).filter(|_| sema.require(Feature::ArrayValues, span))
        }
        Type::Array(_, Length::Runtime) if !has_run_time_length(sema, base) => {
            return sema.b.fail(
                span,
                "an array in a heap, or behind a buffer reference, has no length",
            );
        }
        Type::Array(_, Length::Runtime) => None,
        Type::Array(..)
            if sema
                .b
                .unit
                .qualifiers(base)
                .is_some_and(|it| it.builtin == Some(BuiltIn::SampleMask)) =>
        {
            Some(sema.limit(Limit::MaxSamples).div_ceil(32).into())
        }
        Type::Array(..) => return sema.b.fail(span, "this array has no size yet"),
        Type::Numeric(_, Shape::Vector(size) | Shape::Matrix { columns: size, .. }) => {
            Some(u32::from(size).into()).filter(|_| sema.require(Feature::VectorLength, span))
        }
        _ if let Some(definition) = types.parametric(ty).filter(|it| it.is_arithmetic()) => {
            definition.vector_length()
        }
        _ => {
            return sema
                .b
                .fail(span, format!("`{}` has no length", sema.b.type_name(ty)));
        }
    };
    match extent.map(|extent| (extent.value, extent.specialised)) {
        Some((_, Some(constant))) => {
            let length = sema.b.variable(constant, span);
            sema.b.convert(length, result)
        }
        Some((value, None)) => sema
            .b
            .constant(result, [crate::tree::Bits(value.into())], span),
        None => {
            let length = sema.b.node(ExprKind::Length(base), result, span);
            // A device decides how much of a cooperative matrix each invocation holds.
            let is_specialised = sema.types().parametric(ty).is_some();
            sema.b.unit[length]
                .flags
                .set(ExprFlags::SPECIALISED, is_specialised);
            length
        }
    }
}
