//! The built-in constants: limits, and the workgroup's size.

use crate::{
    codes::BuiltIn,
    glsl::{
        Binding, Checker,
        predeclared::{Kind, Predeclared, VARIABLES},
    },
    source::{Span, Symbol},
    tree::{
        ExprId, Flags, LayoutKey, Number, Precision, Qualifiers, Scalar, Shape, Storage, TypeId,
        VariableId,
    },
};

/// A limit by its name in a configuration file, where a vector is `…X`, `…Y_EXT` and so on.
pub fn default_limit(name: &str) -> Option<i32> {
    let value = |name: &str, axis: usize| {
        VARIABLES
            .get(&format!("gl_{name}"))
            .iter()
            .find(|row| row.1.kind == Kind::Limit)
            .map(|row| row.1.values[axis])
    };
    value(name, 0).or_else(|| {
        let (stem, vendor) = name.split_once('_').unwrap_or((name, ""));
        let axis = ['X', 'Y', 'Z']
            .iter()
            .position(|&axis| stem.ends_with(axis))?;
        value(&format!("{}{vendor}", &stem[..stem.len() - 1]), axis)
    })
}

impl Checker<'_, '_> {
    pub fn limit(&self, name: &str) -> u32 {
        let changed = self
            .options
            .glsl
            .limits
            .iter()
            .rfind(|limit| limit.0 == name)
            .map(|limit| limit.1);
        changed
            .or_else(|| default_limit(name))
            .unwrap_or(0)
            .cast_unsigned()
    }

    fn add_constant(&mut self, name: Symbol, value: ExprId, precision: Precision) -> VariableId {
        let mut qualifiers = Qualifiers::new(Storage::Constant);
        qualifiers.flags = Flags::PREDECLARED;
        qualifiers
            .flags
            .set(Flags::SPECIALISED, self.b.unit.is_specialised(value));
        qualifiers.precision = if self.precisions.apply {
            precision
        } else {
            Precision::None
        };
        let variable = self
            .b
            .add_variable(name, self.b.ty(value), qualifiers, Span::NONE);
        self.b.unit[variable].value = Some(value);
        variable
    }

    pub fn predeclared_constant(&mut self, name: Symbol, row: &Predeclared) -> VariableId {
        let (scalar, shape) = row.ty.numeric().unwrap_or((Scalar::I32, Shape::Scalar));
        let stem = &self.b.name(name)["gl_".len()..];
        let values: Vec<_> = (0..shape.components())
            .map(|axis| match (row.kind, shape) {
                (Kind::Const, _) => row.values[usize::from(axis)],
                (_, Shape::Scalar) => self.limit(stem).cast_signed(),
                _ => {
                    let split = stem.rfind(char::is_lowercase).map_or(0, |last| last + 1);
                    let (stem, vendor) = stem.split_at(split);
                    self.limit(
                        format!("{stem}{}_{vendor}", char::from(b'X' + axis)).trim_end_matches('_'),
                    )
                    .cast_signed()
                }
            })
            .collect();
        let value = self.b.constant(
            row.ty,
            values
                .into_iter()
                .map(|value| scalar.encode(Number::Int(value.into()))),
            Span::NONE,
        );
        self.add_constant(
            name,
            value,
            if self.features.is_es() && row.kind == Kind::Limit && shape == Shape::Scalar {
                Precision::Medium
            } else if row.kind == Kind::Const && !self.features.is_es() {
                Precision::None
            } else {
                Precision::High
            },
        )
    }

    /// `gl_WorkGroupSize`, as the layouts so far have it.
    pub fn workgroup_size(&mut self) -> VariableId {
        let axes = [0, 1, 2].map(|axis| {
            let size = self
                .b
                .uint(self.shader.local_size[axis].unwrap_or(1), Span::NONE);
            let Some(id) = self.shader.local_size_ids[axis] else {
                return size;
            };
            let empty = self.b.session.names.empty();
            let constant = self.predeclared.axes[axis]
                .unwrap_or_else(|| self.add_constant(empty, size, Precision::None));
            self.predeclared.axes[axis] = Some(constant);
            let variable = &mut self.b.unit[constant];
            (variable.value, variable.qualifiers.flags) = (Some(size), Flags::SPECIALISED);
            variable.qualifiers.set(LayoutKey::ConstantId, id);
            self.b.variable(constant, Span::NONE)
        });
        let value = self
            .b
            .construct(TypeId::vector(Scalar::U32, 3), &axes, Span::NONE);
        let name = self.b.session.names.intern("gl_WorkGroupSize");
        let Some(Binding::Variable(size)) = self.known_predeclared(name) else {
            let size = self.add_constant(name, value, Precision::High);
            self.b.unit[size].qualifiers.builtin = Some(BuiltIn::WorkgroupSize);
            self.b.unit.globals.push(size);
            self.bind_predeclared(name, Binding::Variable(size));
            return size;
        };
        let is_specialised = self.b.unit.is_specialised(value);
        self.b.unit[size]
            .qualifiers
            .flags
            .set(Flags::SPECIALISED, is_specialised);
        self.b.unit[size].value = Some(value);
        size
    }
}
