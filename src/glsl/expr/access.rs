//! Members, swizzles, elements and `.length()`.

use crate::{
    codes::BuiltIn,
    glsl::{Checker, Feature, predeclared::VARIABLES, qualifiers::slots::Usage},
    options::Stage,
    source::Span,
    syntax::ast::{self, Name},
    tree::{ExprFlags, ExprId, ExprKind, Flags, Length, Scalar, Shape, Storage, Type, TypeId},
};

const SWIZZLE_SETS: [&str; 3] = ["xyzw", "rgba", "stpq"];

impl Checker<'_, '_> {
    pub fn member(&mut self, base: ast::ExprId, name: Name) -> ExprId {
        let base = self.expr(base);
        let base = self.b.deref(base);
        let ty = self.b.ty(base);
        let part = match self.b.unit.types.get(ty) {
            Type::Error => return base,
            Type::Struct(id) => {
                let member = self.b.named_member(base, id, name);
                self.use_builtin_member(member, name)
            }
            Type::Numeric(_, Shape::Scalar | Shape::Vector(_)) => self.swizzle(base, name),
            Type::Parametric(_)
                if self.b.unit.has_long_vectors() && self.b.unit.types.part_count(ty).is_some() =>
            {
                self.swizzle(base, name)
            }
            _ if self.b.name(name.symbol) == "length" => self
                .b
                .fail(name.span, "`length` is a method: write `.length()`"),
            _ => self.b.fail(
                name.span,
                format!("`{}` has no members", self.b.type_name(ty)),
            ),
        };
        self.with_precision(part)
    }

    /// A member that an extension brings needs it enabled, and is then no longer left out.
    fn use_builtin_member(&mut self, member: ExprId, name: Name) -> ExprId {
        let ExprKind::Member { base, index } = self.b.unit[member].kind else {
            return member;
        };
        if let Type::Struct(id) = self.b.unit.types.get(self.b.ty(base))
            && self.b.unit.types[id].members[index as usize]
                .qualifiers
                .has(Flags::PREDECLARED)
        {
            self.available(name, VARIABLES.get(self.b.name(name.symbol)));
            self.b.unit.types[id].members[index as usize]
                .qualifiers
                .flags -= Flags::OMITTED;
        }
        member
    }

    fn swizzle(&mut self, base: ExprId, name: Name) -> ExprId {
        let is_scalar = self.b.ty(base).is_scalar();
        if is_scalar {
            self.require(Feature::ScalarSwizzles, name.span);
        }
        let swizzle = self.b.named_swizzle(base, name, &SWIZZLE_SETS);
        match self.b.ty(swizzle) {
            ty if ty.is_scalar() => {
                if is_scalar {
                    base
                } else {
                    swizzle
                }
            }
            ty => {
                self.require_arithmetic(ty, name.span);
                swizzle
            }
        }
    }

    pub fn index(&mut self, base: ast::ExprId, index: ast::ExprId, span: Span) -> ExprId {
        let (base, index) = (self.expr(base), self.operand(index));
        let index_type = self.b.ty(index);
        if self.b.is_error(base) || index_type == TypeId::ERROR {
            return self.b.poison(span);
        }
        let Some(scalar) = index_type
            .scalar()
            .filter(|scalar| scalar.is_integer() && index_type.is_scalar())
        else {
            return self.b.fail(
                self.b.span(index),
                format!(
                    "an index must be an integer, not `{}`",
                    self.b.type_name(index_type)
                ),
            );
        };
        if self.b.unit.types.is_reference(self.b.ty(base)) {
            return self.offset_reference(crate::tree::BinaryOp::Add, base, index, span);
        }
        // A module takes every index as signed, so a narrow unsigned one must be widened.
        let index = match scalar {
            Scalar::U8 | Scalar::U16 => self.b.convert_component(index, Scalar::U32),
            Scalar::U32 if self.shader.widens_indices && self.b.unit.constant(index).is_none() => {
                self.b.convert_component(index, Scalar::U64)
            }
            _ => index,
        };
        self.check_index(base, index, span);
        let element = self.b.index(base, index, span);
        self.with_precision(element)
    }

    fn check_index(&mut self, base: ExprId, index: ExprId, span: Span) {
        let (unit, ty) = (&self.b.unit, self.b.ty(base));
        let Some((element, length)) = unit.types.as_array(ty) else {
            if unit.constant(index).is_none() {
                self.require_arithmetic(ty, span);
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
            self.slots
                .note_use(root, member, size.map_or(Usage::Any, Usage::Elements));
            match size {
                Some(size) => {
                    let sized = self.b.unit.types.array(element, size);
                    self.check_builtin_size(qualifiers.builtin, sized, span);
                }
                None if is_descriptor && (is_block || is_opaque) => {
                    _ = self.require(Feature::RuntimeDescriptorArrays, span)
                }
                None if qualifiers.builtin == Some(BuiltIn::SampleMask)
                    || self.is_arrayed(&qualifiers)
                        && self.stage != Stage::Geometry
                        && self.stage != Stage::Mesh => {}
                None => {
                    _ = self.b.error(
                        span,
                        "an array must be given a size before it has a variable index",
                    )
                }
            }
        }
        if at.is_some() || self.b.unit.is_specialised(index) {
            return;
        }
        let is_es = self.features.is_es();
        if is_opaque && self.features.version >= 130
            || is_block && is_es && qualifiers.storage == Storage::Uniform
        {
            self.require(Feature::IndexedSamplers, span);
        }
        let is_colour = (self.stage, qualifiers.storage) == (Stage::Fragment, Storage::Output)
            && qualifiers.builtin.is_none()
            && self.features.version > 100;
        self.forbid(
            span,
            [
                (
                    is_es && is_colour,
                    "in ES, an array of fragment outputs needs a constant index",
                ),
                (
                    is_es
                        && is_block
                        && qualifiers.storage == Storage::Buffer
                        && !self.features.has(Feature::RuntimeDescriptorArrays),
                    "in ES, an array of buffers needs a constant index",
                ),
            ],
        );
    }

    /// Only the descriptor of a buffer says how large that is.
    fn has_run_time_length(&self, array: ExprId) -> bool {
        let unit = &self.b.unit;
        unit.access_path(array).all(|part| match unit[part].kind {
            ExprKind::Deref(handle) => !unit.types.is_reference(unit[handle].ty),
            ExprKind::Variable(variable) => !unit[variable].qualifiers.storage.is_heap(),
            _ => true,
        })
    }

    /// `base.length()`
    pub fn length_method(&mut self, base: ExprId, result: TypeId, span: Span) -> ExprId {
        let (ty, types) = (self.b.ty(base), &self.b.unit.types);
        let extent = match types.get(ty) {
            Type::Error => return base,
            Type::Array(..)
                if self
                    .b
                    .unit
                    .qualifiers(base)
                    .is_some_and(|it| it.has(Flags::SIZED_BY_USE)) =>
            {
                return self.b.fail(
                    span,
                    "an array in a shader record has no length unless it states one",
                );
            }
            Type::Array(_, Length::Known(extent)) => {
                Some(extent).filter(|_| self.require(Feature::ArrayValues, span))
            }
            Type::Array(_, Length::Runtime) if !self.has_run_time_length(base) => {
                return self.b.fail(
                    span,
                    "an array in a heap, or behind a buffer reference, has no length",
                );
            }
            Type::Array(_, Length::Runtime) => None,
            Type::Array(..)
                if self
                    .b
                    .unit
                    .qualifiers(base)
                    .is_some_and(|it| it.builtin == Some(BuiltIn::SampleMask)) =>
            {
                Some(self.limit("MaxSamples").div_ceil(32).into())
            }
            Type::Array(..) => return self.b.fail(span, "this array has no size yet"),
            Type::Numeric(_, Shape::Vector(size) | Shape::Matrix { columns: size, .. }) => {
                Some(u32::from(size).into()).filter(|_| self.require(Feature::VectorLength, span))
            }
            _ if let Some(definition) = types.parametric(ty).filter(|it| it.is_arithmetic()) => {
                definition.vector_length()
            }
            _ => {
                return self
                    .b
                    .fail(span, format!("`{}` has no length", self.b.type_name(ty)));
            }
        };
        match extent.map(|extent| (extent.value, extent.specialised)) {
            Some((_, Some(constant))) => {
                let length = self.b.variable(constant, span);
                self.b.convert(length, result)
            }
            Some((value, None)) => self
                .b
                .constant(result, [crate::tree::Bits(value.into())], span),
            None => {
                let length = self.b.node(ExprKind::Length(base), result, span);
                // A device decides how much of a cooperative matrix each invocation holds.
                let is_specialised = self.b.unit.types.parametric(ty).is_some();
                self.b.unit[length]
                    .flags
                    .set(ExprFlags::SPECIALISED, is_specialised);
                length
            }
        }
    }
}
