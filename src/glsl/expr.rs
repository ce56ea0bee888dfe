//! Expressions: names, literals, members and indexing.

use super::{Binding, Checker, Feature, predeclared::VARIABLES, slots::Usage};
use crate::{
    check::{Literal, nearest},
    codes::BuiltIn,
    options::Stage,
    source::{Span, Symbol},
    syntax::ast::{self, ExprKind as Ast, Name},
    tree::{
        ExprFlags, ExprId, ExprKind, Flags, Length, Number, Opaque, Scalar, Shape, Storage, Type,
        TypeId,
    },
};

const SWIZZLE_SETS: [&str; 3] = ["xyzw", "rgba", "stpq"];

/// Each suffix, in lower case, with its type and what that needs.
const INTEGER_SUFFIXES: [(&str, Scalar, Option<Feature>); 6] = [
    ("", Scalar::I32, None),
    ("u", Scalar::U32, Some(Feature::Unsigned)),
    ("l", Scalar::I64, Some(Feature::Int64)),
    ("ul", Scalar::U64, Some(Feature::Int64)),
    ("s", Scalar::I16, Some(Feature::Int16Arithmetic)),
    ("us", Scalar::U16, Some(Feature::Int16Arithmetic)),
];
const FLOAT_SUFFIXES: [(&str, Scalar, Option<Feature>); 9] = [
    ("", Scalar::F32, None),
    ("f", Scalar::F32, Some(Feature::FloatSuffix)),
    ("lf", Scalar::F64, Some(Feature::Double)),
    ("hf", Scalar::F16, Some(Feature::Float16Arithmetic)),
    ("fe2m1", Scalar::E2M1, Some(Feature::NarrowFloats)),
    ("fe2m3", Scalar::E2M3, Some(Feature::NarrowFloats)),
    ("fe3m2", Scalar::E3M2, Some(Feature::NarrowFloats)),
    ("fue8m0", Scalar::UE8M0, Some(Feature::NarrowFloats)),
    ("fmxint8", Scalar::MxInt8, Some(Feature::NarrowFloats)),
];

impl Checker<'_> {
    /// An expression that may be only a place, or have no value.
    pub(super) fn expr(&mut self, id: ast::ExprId) -> ExprId {
        let ast::Expr { kind, span, .. } = self.ast[id];
        match kind {
            Ast::Name(symbol) => self.name(Name { symbol, span }),
            Ast::Number(text) => self.number(text, span),
            Ast::Bool(value) => self.b.scalar(Scalar::Bool, value.into(), span),
            Ast::String(text) => self.string(text, span),
            Ast::Member(base, name) => self.member(base, name),
            Ast::Index(base, index) => self.index(base, index, span),
            Ast::Call(callee, arguments) => self.call(callee, &self.ast[arguments], span),
            Ast::Prefix(operator, operand) => self.unary(operator, true, operand, span),
            Ast::Postfix(operator, operand) => self.unary(operator, false, operand, span),
            Ast::Binary(..) => self.chain(id),
            Ast::Assign(operator, target, value) => self.assignment(operator, target, value, span),
            Ast::Conditional(condition, then, otherwise) => {
                self.conditional(condition, [then, otherwise], span)
            }
            Ast::Cast(ty, operand) => {
                self.require(Feature::Casts, span);
                let (ty, operand) = (self.ty(ty), self.operand(operand));
                let is_aggregate =
                    matches!(self.b.unit.types.get(ty), Type::Array(..) | Type::Struct(_));
                if is_aggregate {
                    self.b
                        .fail(span, "a value cannot be cast to an array or a struct")
                } else {
                    self.construct(ty, &[operand], span)
                }
            }
            Ast::Error => {
                self.reach_syntax_error();
                self.b.poison(span)
            }
            _ => self.b.fail(span, "expected a value"),
        }
    }

    /// An expression whose value is read.
    pub(super) fn operand(&mut self, id: ast::ExprId) -> ExprId {
        let value = self.expr(id);
        self.readable(value)
    }

    pub(super) fn readable(&mut self, value: ExprId) -> ExprId {
        let unit = &self.b.unit;
        let flags = unit
            .access_path(value)
            .filter_map(|part| unit.qualifiers(part))
            .fold(Flags::empty(), |all, it| all | it.flags);
        if flags.contains(Flags::WRITE_ONLY)
            && !unit.types.contains_resource(unit[value].ty)
            && !matches!(unit.types.get(unit[value].ty), Type::Reference(_))
        {
            return self.b.fail(
                self.b.span(value),
                "this is `writeonly`, so it cannot be read",
            );
        }
        if flags.contains(Flags::EXPLICIT_INTERPOLATION) {
            return self.b.fail(
                self.b.span(value),
                "this can only be read by `interpolateAtVertexAMD`",
            );
        }
        value
    }

    /// Reports a name that means nothing, once.
    pub(super) fn lookup(&mut self, name: Name) -> Binding {
        if let Some(binding) = self
            .scopes
            .get(name.symbol)
            .or_else(|| self.predeclared(name))
        {
            return binding;
        }
        let text = self.b.name(name.symbol);
        let builtins = VARIABLES
            .iter()
            .filter(|entry| self.features.first(entry.1).is_some())
            .map(|entry| entry.0);
        let help = nearest(
            text,
            self.scopes
                .names()
                .map(|name| self.b.name(name))
                .chain(builtins),
        );
        self.b
            .error(
                name.span,
                format!("`{}` is not declared", self.b.name(name.symbol)),
            )
            .helps
            .extend(help);
        self.scopes.bind(name.symbol, Binding::Unknown);
        Binding::Unknown
    }

    fn name(&mut self, name: Name) -> ExprId {
        let span = name.span;
        match self.lookup(name) {
            Binding::Variable(variable) => {
                let value = self.b.variable(variable, span);
                if self.b.unit[variable].qualifiers.builtin.is_some() {
                    self.reshaped(value, name)
                } else {
                    value
                }
            }
            binding @ Binding::Member(block, index) => {
                if let Some(qualifiers) = self.qualifiers_mut(binding) {
                    qualifiers.flags = (qualifiers.flags | Flags::USED) - Flags::OMITTED;
                }
                let block = self.b.variable(block, span);
                let member = self.b.member(block, index, span);
                self.with_precision(member)
            }
            Binding::Unknown => self.b.poison(span),
            Binding::Type(_) => self.b.fail(
                span,
                format!("`{}` is a type, not a value", self.b.name(name.symbol)),
            ),
            Binding::Function => match *self.overloads.named(name.symbol) {
                [] => self.b.fail(
                    span,
                    format!(
                        "the block was declared again without `{}`",
                        self.b.name(name.symbol)
                    ),
                ),
                [function] if self.current.takes_functions => {
                    self.b.note_call(self.current.function, function, span);
                    self.b
                        .leaf(ExprKind::Function(function), TypeId::VOID, span)
                }
                _ => self.b.fail(
                    span,
                    format!("`{}` is a function, not a value", self.b.name(name.symbol)),
                ),
            },
        }
    }

    fn number(&mut self, text: Symbol, span: Span) -> ExprId {
        let literal = match Literal::parse(self.b.name(text)) {
            Ok(literal) => literal,
            Err(message) => return self.b.fail(span, message),
        };
        let suffixes = if literal.is_float() {
            &FLOAT_SUFFIXES[..]
        } else {
            &INTEGER_SUFFIXES
        };
        let Some(&(_, scalar, feature)) = suffixes
            .iter()
            .find(|row| row.0.eq_ignore_ascii_case(literal.suffix))
        else {
            let help = literal
                .suffix
                .eq_ignore_ascii_case("f")
                .then(|| "a float needs a `.` or an exponent, as in `1.0f`".to_owned());
            self.b
                .error(span, format!("`{}` is not a number", self.b.name(text)))
                .helps
                .extend(help);
            return self.b.poison(span);
        };
        let (bits, is_too_large) = (
            literal.encode(scalar),
            matches!(literal.value, Number::Int(value) if value >> scalar.bits() != 0),
        );
        if is_too_large {
            self.b
                .error(span, format!("this does not fit in {} bits", scalar.bits()));
        }
        feature.map(|feature| self.require(feature, span));
        let value = self.b.constant(TypeId::of(scalar), [bits], span);
        self.b.unit[value].flags = ExprFlags::LITERAL;
        value
    }

    fn string(&mut self, text: Symbol, span: Span) -> ExprId {
        self.require(Feature::Strings, span);
        let mut escapes = self
            .b
            .name(text)
            .split("\\\\")
            .flat_map(|run| run.split('\\').skip(1));
        let is_escape = |rest: &str| match rest.strip_prefix('x') {
            Some(digits) => digits.starts_with(|digit: char| digit.is_ascii_hexdigit()),
            None => rest.starts_with(|letter| "abfnrtv01234567'\"?".contains(letter)),
        };
        let is_malformed = escapes.any(|rest| !is_escape(rest));
        self.forbid(
            span,
            [(is_malformed, "this string has a `\\` that starts no escape")],
        );
        let text = crate::check::unescape(self.b.name(text));
        let text = self.b.session.names.intern(&text);
        self.b.leaf(ExprKind::String(text), TypeId::STRING, span)
    }

    fn member(&mut self, base: ast::ExprId, name: Name) -> ExprId {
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

    fn index(&mut self, base: ast::ExprId, index: ast::ExprId, span: Span) -> ExprId {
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
        if matches!(self.b.unit.types.get(self.b.ty(base)), Type::Reference(_)) {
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
            unit.types.contains_resource(element)
                && unit.types.get(element) != Type::Opaque(Opaque::AtomicCounter),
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

    /// `base.length()`
    pub(super) fn length_method(&mut self, base: ExprId, result: TypeId, span: Span) -> ExprId {
        let (ty, types) = (self.b.ty(base), &self.b.unit.types);
        let extent = match types.get(ty) {
            Type::Error => return base,
            Type::Array(_, Length::Known(extent)) => {
                Some(extent).filter(|_| self.require(Feature::ArrayValues, span))
            }
            Type::Array(_, Length::Runtime) if self.b.unit.qualifiers(base).is_some_and(|it| it.storage.is_heap()) => return self.b.fail(span, "a heap has no length"),
Type::Array(_, Length::Runtime) if self.b.unit.access_path(base).any(|part| matches!(self.b.unit[part].kind, ExprKind::Deref(pointer) if matches!(types.get(self.b.ty(pointer)), Type::Reference(_)))) => return self.b.fail(span, "an array behind a buffer reference has no length"),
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
