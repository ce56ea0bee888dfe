//! Expressions in the dump.

use super::{Line, Printer, Task, node, spelling};
use crate::{
    source::Span,
    tree::{
        BinaryOp, Bits, Body, ExprFlags, ExprId, ExprKind, Flags, Number, Precision, Qualifiers,
        Scalar, Shape, Storage, Type, TypeId, VariableId,
    },
};

impl Printer<'_> {
    /// A call has the line of its `)`, but a built-in with one argument has that argument's.
    pub(super) fn expr_line(&self, id: ExprId) -> Line {
        let span = self.unit[id].span;
        match self.unit[id].kind {
            ExprKind::Builtin { arguments, .. } | ExprKind::Construct(arguments)
                if arguments.len() == 1
                    && (self.is_glsl()
                        || !matches!(self.unit[id].kind, ExprKind::Construct(_))) =>
            {
                self.expr_line(self.unit[arguments][0])
            }
            ExprKind::Convert(operand) => self.expr_line(operand),
            ExprKind::Member { base, .. }
            | ExprKind::Swizzle { base, .. }
            | ExprKind::Index { base, .. }
                if span.is_none() =>
            {
                self.expr_line(base)
            }
            ExprKind::Call { .. }
            | ExprKind::Builtin { .. }
            | ExprKind::Construct(_)
            | ExprKind::Constant(_) => self.line(Span {
                start: span.end.saturating_sub(1),
                ..span
            }),
            _ => self.line(span),
        }
    }

    pub(super) fn expr(&self, id: ExprId) -> Vec<Task> {
        let (unit, expr, line) = (self.unit, self.unit[id], self.expr_line(id));
        let index = |index: u32, scalar: Scalar| {
            self.constant(line, TypeId::of(scalar), &[Bits(index.into())])
        };
        let mut operands: Vec<_> = unit
            .operands(expr.kind)
            .into_iter()
            .map(Task::Expr)
            .collect();
        let title = match expr.kind {
            ExprKind::Error => "error".into(),
            ExprKind::Constant(scalars) => return self.constant(line, expr.ty, &unit[scalars]),
            ExprKind::String(text) => {
                return node(
                    line,
                    "Constant:",
                    [Task::Text(
                        line,
                        format!("\"{}\"", &self.session.names[text]),
                    )],
                );
            }
            ExprKind::Variable(variable) => {
                return self.symbol(variable, line, Some(expr.precision));
            }
            ExprKind::Function(function) => {
                return vec![Task::Text(
                    line,
                    format!(
                        "'{}' ( temp function)",
                        &self.session.names[unit[function].name]
                    ),
                )];
            }
            ExprKind::Deref(_) => return operands,
            ExprKind::Convert(_) if expr.ty == TypeId::VOID => return operands,
            ExprKind::Member {
                base,
                index: member,
            } => {
                let is_nameless = matches!(unit[base].kind, ExprKind::Variable(block) if unit[block].name == self.session.names.empty());
                operands.extend(index(
                    member,
                    if is_nameless {
                        Scalar::U32
                    } else {
                        Scalar::I32
                    },
                ));
                let name = unit.types.as_struct(unit[base].ty).map_or("", |it| {
                    &self.session.names[it.members[member as usize].name]
                });
                format!("{name}: direct index for structure")
            }
            ExprKind::Swizzle { swizzle, .. } => {
                let components = swizzle
                    .components()
                    .iter()
                    .flat_map(|&component| index(component.into(), Scalar::I32));
                operands.extend(if expr.ty.is_scalar() {
                    components.collect()
                } else {
                    node(line, "Sequence", components)
                });
                if expr.ty.is_scalar() {
                    "direct index"
                } else {
                    "vector swizzle"
                }
                .into()
            }
            ExprKind::Index { index, .. } => if unit.constant(index).is_some() {
                "direct index"
            } else {
                "indirect index"
            }
            .into(),
            ExprKind::Counter(_) => "counter".into(),
            ExprKind::Texel { .. } => "imageLoad".into(),
            ExprKind::Length(_) => "array length".into(),
            ExprKind::Unary(op, _) => spelling::unary(op).into(),
            ExprKind::Binary(op, left, right) => {
                spelling::binary(op, self.shapes(left, right), unit[left].ty.scalar()).into()
            }
            ExprKind::Assign { op, target, value } => {
                spelling::assignment(op, self.shapes(target, value))
            }
            ExprKind::Select {
                condition,
                then,
                otherwise,
                ..
            } => {
                let parts = [
                    ("Condition", condition),
                    ("true case", then),
                    ("false case", otherwise),
                ];
                operands = parts
                    .into_iter()
                    .flat_map(|(label, part)| [Task::Text(line, label.into()), Task::Expr(part)])
                    .collect();
                "Test condition and select".into()
            }
            ExprKind::Convert(operand)
                if unit.constant(operand).is_some()
                    && matches!(unit.types.get(expr.ty), Type::Reference(_)) =>
            {
                return operands;
            }
            ExprKind::Convert(operand) => self.conversion(unit[operand].ty, expr.ty),
            ExprKind::Construct(_)
                if expr.flags.contains(ExprFlags::NON_UNIFORM) && expr.ty.numeric().is_some() =>
            {
                "copy object".into()
            }
            ExprKind::Construct(arguments)
                if unit.types.parametric(expr.ty).is_some()
                    && let [only] = unit[arguments]
                    && unit.constant(only).is_some() =>
            {
                return vec![Task::Expr(only)];
            }
            ExprKind::Construct(_) => format!("Construct {}", self.constructor(expr.ty)),
            ExprKind::Call { function, .. }
                if matches!(unit[function].body, Body::Instruction { .. }) =>
            {
                "spirv_instruction".into()
            }
            ExprKind::Call { function, .. } => format!("Function Call: {}", self.mangled(function)),
            ExprKind::Builtin { row, arguments, .. } => {
                // A tensor's mask of operands is shown even if it is left out.
                if arguments.len() == 3 && row.get().dump_name().ends_with(" tensor") {
                    operands.extend(self.constant(None, TypeId::INT, &[Bits(0)]));
                }
                row.get().dump_name().into()
            }
        };
        node(line, format!("{title} ({})", self.expr_type(id)), operands)
    }

    /// Beside a long vector, a scalar counts as one.
    fn shapes(&self, left: ExprId, right: ExprId) -> [Shape; 2] {
        let is_long = |side: ExprId| {
            self.unit.has_long_vectors()
                && self
                    .unit
                    .types
                    .parametric(self.unit[side].ty)
                    .is_some_and(|it| it.vector_length().is_some())
        };
        if is_long(left) || is_long(right) {
            [Shape::Vector(4); 2]
        } else {
            [left, right].map(|side| self.shape(side))
        }
    }

    /// A cooperative matrix counts as a matrix, and a long vector as a vector.
    fn shape(&self, expr: ExprId) -> Shape {
        let ty = self.unit[expr].ty;
        ty.shape()
            .unwrap_or(if self.unit.types.part_count(ty).is_some() {
                Shape::Vector(4)
            } else {
                Shape::Matrix {
                    columns: 4,
                    rows: 4,
                }
            })
    }

    fn conversion(&self, from: TypeId, to: TypeId) -> String {
        let types = &self.unit.types;
        match (
            types.get(from),
            types.get(to),
            types.component(from).zip(types.component(to)),
        ) {
            (.., Some((from, scalar))) if from == scalar && types.parametric(to).is_some() => {
                format!("Construct {}", self.constructor(to))
            }
            (.., Some((from, to))) => format!(
                "Convert {} to {}",
                spelling::scalar(from),
                spelling::scalar(to)
            ),
            (Type::Reference(_), Type::Reference(_), _) => "Construct reference type".into(),
            (Type::Reference(_), ..) if to.is_scalar() => "Convert pointer to uint64_t".into(),
            (_, Type::Reference(_), _) if from.is_scalar() => "Convert uint64_t to pointer".into(),
            (_, Type::Opaque(_), _) => if from.is_scalar() {
                "Convert uint64_t to acceleration structure"
            } else {
                "Convert uvec2 to acceleration strucuture "
            }
            .into(),
            _ => format!("Construct {}", self.constructor(to)),
        }
    }

    fn constructor(&self, ty: TypeId) -> String {
        let types = &self.unit.types;
        match types.get(types.innermost(ty)) {
            Type::Numeric(scalar, shape) => scalar.machine().glsl_name(shape),
            Type::Image(_) => "combined texture-sampler".into(),
            Type::Reference(_) => "reference".into(),
            ty if let Some(definition) = types.definition(ty) => {
                spelling::parametric_constructor(definition.op).into()
            }
            _ => "structure".into(),
        }
    }

    /// A variable, with its value if it is a constant. A use can have a precision that the variable lacks.
    pub(super) fn symbol(
        &self,
        id: VariableId,
        line: Line,
        precision: Option<Precision>,
    ) -> Vec<Task> {
        let (unit, variable) = (self.unit, &self.unit[id]);
        let name = match self.nameless.iter().position(|&other| other == id) {
            Some(number) => format!("anon@{number}"),
            // The language's own block keeps the number that it was declared with.
            None if variable.name == self.session.names.empty()
                && variable.qualifiers.has(Flags::PREDECLARED) =>
            {
                "anon@1".into()
            }
            None if variable.name == self.session.names.empty()
                && let Some(value) = variable.value =>
            {
                return vec![Task::Expr(value)];
            }
            None => self.session.names[variable.name].to_owned(),
        };
        let value = variable
            .value
            .filter(|_| !variable.qualifiers.storage.is_heap())
            .map_or(Vec::new(), |value| match unit.constant(value) {
                Some(scalars) => self.scalars(line, variable.ty, scalars),
                None if let (Some(_), ExprKind::Construct(axes)) =
                    (variable.qualifiers.builtin, unit[value].kind) =>
                {
                    let defaults = unit[axes].iter().filter_map(|&axis| {
                        unit.constant(
                            unit.root_variable(axis)
                                .and_then(|it| unit[it].value)
                                .unwrap_or(axis),
                        )
                    });
                    self.scalars(
                        line,
                        variable.ty,
                        &defaults.flatten().copied().collect::<Vec<_>>(),
                    )
                }
                None => vec![Task::Expr(value)],
            });

        node(
            line,
            format!("'{name}' ({})", self.variable_type(id, precision)),
            value,
        )
    }

    fn constant(&self, line: Line, ty: TypeId, scalars: &[Bits]) -> Vec<Task> {
        node(line, "Constant:", self.scalars(line, ty, scalars))
    }

    fn scalars(&self, line: Line, ty: TypeId, scalars: &[Bits]) -> Vec<Task> {
        let (types, mut pending, mut kinds) = (&self.unit.types, vec![ty], Vec::new());
        while let Some(next) = pending.pop() {
            match next.scalar().filter(|_| next.is_scalar()) {
                Some(scalar) => kinds.push(scalar),
                None => pending.extend(
                    (0..types.part_count(next).unwrap_or(0))
                        .rev()
                        .map(|index| types.part(next, index)),
                ),
            }
        }
        let text = |scalar: Scalar, bits| match scalar.decode(bits) {
            Number::Int(value) if scalar == Scalar::Bool => format!("{} (const bool)", value != 0),
            Number::Int(value) => format!("{value} (const {})", spelling::scalar(scalar)),
            Number::Float(value) => spelling::float(value, scalar),
        };
        kinds
            .into_iter()
            .zip(scalars)
            .map(|(scalar, &bits)| Task::Text(line, text(scalar, bits)))
            .collect()
    }

    /// What an expression's type is qualified by.
    fn expr_type(&self, id: ExprId) -> String {
        let (unit, expr) = (self.unit, self.unit[id]);
        let named = unit
            .access_path(id)
            .find(|&part| !matches!(unit[part].kind, ExprKind::Index { .. }));
        let mut qualifiers = match expr.kind {
            ExprKind::Call { .. } => return self.result_type(expr.ty, expr.precision),
            ExprKind::Builtin { row, arguments, .. } => {
                let operation = row.get().operation_precision(unit, &unit[arguments]);
                let differs = self.has_precision()
                    && operation != expr.precision
                    && operation != Precision::None;
                let note = if differs {
                    format!(", operation at{}", spelling::precision(operation))
                } else {
                    String::new()
                };
                let result = self.result_type(expr.ty, expr.precision) + &note;
                let is_generic =
                    unit.types.component(expr.ty).is_some() && expr.ty.numeric().is_none();
                return if is_generic {
                    result.replacen("global", "temp", 1)
                } else {
                    result
                };
            }
            ExprKind::Member { .. } | ExprKind::Index { .. } => {
                named.map(|named| self.placed(named)).unwrap_or_default()
            }
            ExprKind::Binary(BinaryOp::Comma, _, last) => unit
                .qualifiers(last)
                .cloned()
                .map(|mut it| {
                    it.storage = Storage::Local;
                    it
                })
                .unwrap_or_default(),
            _ => Default::default(),
        };
        let is_index = matches!(expr.kind, ExprKind::Index { .. });
        if is_index {
            if named.is_some_and(|named| matches!(unit[named].kind, ExprKind::Variable(_)))
                && expr.ty.numeric().is_some()
            {
                qualifiers.flags |= spelling::implied_flags(&qualifiers, self.stage(), false);
            }
            (qualifiers.storage, qualifiers.flags) =
                (Storage::Local, qualifiers.flags - Flags::IMMUTABLE);
        }
        if matches!(expr.kind, ExprKind::Member { .. } | ExprKind::Index { .. }) {
            let pointee_or_base = |&part: &ExprId| {
                unit.base(part)
                    .or(if let ExprKind::Deref(pointer) = unit[part].kind {
                        Some(pointer)
                    } else {
                        None
                    })
            };
            let outer = std::iter::successors(Some(id), pointee_or_base)
                .filter_map(|part| unit.qualifiers(part));
            qualifiers.flags |= outer.fold(Flags::empty(), |all, it| {
                all | it.flags
                    & (Flags::READ_ONLY
                        | Flags::WRITE_ONLY
                        | Flags::COHERENT
                        | Flags::VOLATILE
                        | Flags::RESTRICT)
            });
        }
        if unit.is_specialised(id) {
            (qualifiers.storage, qualifiers.flags) =
                (Storage::Constant, qualifiers.flags | Flags::SPECIALISED);
        }
        qualifiers.flags.set(
            Flags::NON_UNIFORM,
            expr.flags.contains(ExprFlags::NON_UNIFORM),
        );
        qualifiers.flags.set(
            Flags::SIZED_BY_USE,
            qualifiers.has(Flags::SIZED_BY_USE) && !is_index,
        );
        qualifiers.precision = match expr.kind {
            // An operator on a type without precision shows that of the operand that gives it its shape.
            ExprKind::Binary(_, left, right)
            | ExprKind::Assign {
                op: None,
                target: left,
                value: right,
            } if expr.ty.scalar().is_some_and(|scalar| scalar.bits() != 32)
                && expr.precision == Precision::None =>
            {
                unit[if unit[right].ty.is_scalar() {
                    left
                } else {
                    right
                }]
                .precision
            }
            _ => expr.precision,
        };
        let owner = match expr.kind {
            ExprKind::Member { base, .. }
                if let Type::Struct(block) = unit.types.get(unit[base].ty) =>
            {
                Some(block)
            }
            _ => None,
        };
        let outer = self.enclosing(if let ExprKind::Assign { target, .. } = expr.kind {
            target
        } else {
            id
        });
        self.qualified_within(self.final_type(id), &qualifiers, owner, &outer)
    }

    /// The matrix order and the stated packing that the blocks and members around `part` give it.
    fn enclosing(&self, part: ExprId) -> Qualifiers {
        let mut outer = Qualifiers::default();
        for stated in self
            .unit
            .access_path(part)
            .filter_map(|part| self.unit.qualifiers(part))
        {
            (outer.matrix_order, outer.packing) = (
                outer.matrix_order.or(stated.matrix_order),
                outer.packing.or(stated.packing),
            );
            outer.flags |= stated.flags & Flags::OWN_PACKING;
        }
        outer
    }

    /// The qualifiers of a variable or a member, with what the blocks around it add.
    fn placed(&self, named: ExprId) -> Qualifiers {
        let unit = self.unit;
        let ExprKind::Member { base, index } = unit[named].kind else {
            return unit.qualifiers(named).cloned().unwrap_or_default();
        };
        let outer = self.enclosing(base);
        match unit.types.get(unit[base].ty) {
            Type::Struct(owner) => self
                .member_qualifiers(owner, &outer)
                .swap_remove(index as usize),
            _ => Qualifiers::default(),
        }
    }

    /// An array can get its size after an expression has named it.
    fn final_type(&self, id: ExprId) -> TypeId {
        match self.unit[id].kind {
            ExprKind::Variable(variable) => self.unit[variable].ty,
            ExprKind::Member { base, index } => self.unit.types.part(self.unit[base].ty, index),
            ExprKind::Index { base, .. } => self.unit.types.part(self.final_type(base), 0),
            _ => self.unit[id].ty,
        }
    }
}
