//! The built-in constants: limits, and the workgroup's size.

use crate::{
    codes::BuiltIn,
    glsl::{
        Binding, Checker, Sema,
        predeclared::{Kind, Predeclared},
    },
    source::{Span, Symbol},
    tree::{
        ExprId, Flags, LayoutKey, Number, Precision, Qualifiers, Scalar, Shape, Storage, TypeId,
        VariableId,
    },
};

impl Checker<'_, '_> {
    /// `gl_WorkGroupSize`, as the layouts so far have it.
    pub fn workgroup_size(&mut self) -> VariableId {
        let axes = [0, 1, 2].map(|axis| {
            let size = self
                .sema
                .b
                .uint(self.shader.local_size[axis].unwrap_or(1), Span::NONE);
            let Some(id) = self.shader.local_size_ids[axis] else {
                return size;
            };
            let empty = self.sema.b.session.names.empty();
            let constant = self.predeclared.axes[axis]
                .unwrap_or_else(|| add_constant(&mut self.sema, empty, size, Precision::None));
            self.predeclared.axes[axis] = Some(constant);
            let variable = &mut self.sema.b.unit[constant];
            (variable.value, variable.qualifiers.flags) = (Some(size), Flags::SPECIALISED);
            variable.qualifiers.inferred.is_predeclared = false;
            variable.qualifiers.set(LayoutKey::ConstantId, id);
            self.sema.b.variable(constant, Span::NONE)
        });
        let value = self
            .sema
            .b
            .construct(TypeId::vector(Scalar::U32, 3), &axes, Span::NONE);
        let name = self.sema.b.session.names.intern("gl_WorkGroupSize");
        let Some(Binding::Variable(size)) = self.known_predeclared(name) else {
            let size = add_constant(&mut self.sema, name, value, Precision::High);
            self.sema.b.unit[size].qualifiers.builtin = Some(BuiltIn::WorkgroupSize);
            self.sema.b.unit.globals.push(size);
            self.bind_predeclared(name, Binding::Variable(size));
            return size;
        };
        let is_specialised = self.sema.b.unit.is_specialised(value);
        self.sema.b.unit[size]
            .qualifiers
            .flags
            .set(Flags::SPECIALISED, is_specialised);
        self.sema.b.unit[size].value = Some(value);
        size
    }
}

fn add_constant(sema: &mut Sema, name: Symbol, value: ExprId, precision: Precision) -> VariableId {
    let mut qualifiers = Qualifiers::new(Storage::Constant);
    qualifiers.inferred.is_predeclared = true;
    qualifiers
        .flags
        .set(Flags::SPECIALISED, sema.b.unit.is_specialised(value));
    qualifiers.precision = if sema.features.has_precisions() {
        precision
    } else {
        Precision::None
    };
    let variable = sema
        .b
        .add_variable(name, sema.b.ty(value), qualifiers, Span::NONE);
    sema.b.unit[variable].value = Some(value);
    variable
}

pub fn predeclared_constant(sema: &mut Sema, name: Symbol, row: &Predeclared) -> VariableId {
    let (scalar, shape) = row.ty.numeric().unwrap_or((Scalar::I32, Shape::Scalar));
    let values: Vec<_> = (0..shape.components())
        .map(|axis| match row.limit {
            Some(limit) => sema.limit(limit.along(axis)).cast_signed(),
            None => row.values[usize::from(axis)],
        })
        .collect();
    let value = sema.b.constant(
        row.ty,
        values
            .into_iter()
            .map(|value| scalar.encode(Number::Int(value.into()))),
        Span::NONE,
    );
    add_constant(
        sema,
        name,
        value,
        if sema.features.is_es() && row.kind == Kind::Limit && shape == Shape::Scalar {
            Precision::Medium
        } else if row.kind == Kind::Const && !sema.features.is_es() {
            Precision::None
        } else {
            Precision::High
        },
    )
}
