//! Expressions in the dump.

use super::{Line, Printer, Task, node, spelling};
use crate::tree::{
    Bits, Body, ExprFlags, ExprId, ExprKind, Number, Precision, Scalar, Shape, Type, TypeId,
    VariableId,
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
            | ExprKind::Constant(_) => self.last_line(span),
            _ => self.line(span),
        }
    }

    pub(super) fn expr(&self, id: ExprId) -> Vec<Task> {
        let (unit, expr, line) = (self.unit, self.unit[id], self.expr_line(id));
        let text = |text| Task::Text(line, text);
        match expr.kind {
            ExprKind::Constant(scalars) => self.constant(line, expr.ty, &unit[scalars]),
            ExprKind::String(string) => {
                let quoted = format!("\"{}\"", &self.session.names[string]);
                node(line, "Constant:", [text(quoted)])
            }
            ExprKind::Variable(variable) => self.symbol(variable, line, Some(expr.precision)),
            ExprKind::Function(function) => {
                let name = &self.session.names[unit[function].name];
                vec![text(format!("'{name}' ( temp function)"))]
            }
            _ if let Some(operand) = self.shown_instead(id) => vec![Task::Expr(operand)],
            _ => self.operation(id),
        }
    }

    /// The operand of a node that glslang's tree does not have.
    fn shown_instead(&self, id: ExprId) -> Option<ExprId> {
        let (unit, ty) = (self.unit, self.unit[id].ty);
        let is_constant = |operand| unit.constant(operand).is_some();
        match unit[id].kind {
            ExprKind::Deref(operand) => Some(operand),
            ExprKind::Convert(operand) => {
                let is_address = is_constant(operand) && unit.types.is_reference(ty);
                (ty == TypeId::VOID || is_address).then_some(operand)
            }
            ExprKind::Construct(arguments) if let [only] = unit[arguments] => {
                (unit.types.parametric(ty).is_some() && is_constant(only)).then_some(only)
            }
            _ => None,
        }
    }

    /// A title and a type, and the operands below them.
    fn operation(&self, id: ExprId) -> Vec<Task> {
        let (unit, expr, line) = (self.unit, self.unit[id], self.expr_line(id));
        let mut operands: Vec<_> = unit
            .operands(expr.kind)
            .into_iter()
            .map(Task::Expr)
            .collect();
        let title = match expr.kind {
            ExprKind::Member { .. } | ExprKind::Swizzle { .. } => self.selection(id, &mut operands),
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
            ExprKind::Convert(operand) => self.conversion(unit[operand].ty, expr.ty),
            ExprKind::Construct(_)
                if expr.flags.contains(ExprFlags::NON_UNIFORM) && expr.ty.numeric().is_some() =>
            {
                "copy object".into()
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
            _ => "error".into(),
        };
        node(line, format!("{title} ({})", self.expr_type(id)), operands)
    }

    /// The title of a member or a swizzle, which adds its indices to `operands`.
    fn selection(&self, id: ExprId, operands: &mut Vec<Task>) -> String {
        let (unit, expr, line) = (self.unit, self.unit[id], self.expr_line(id));
        let index = |index: u32, scalar: Scalar| {
            self.constant(line, TypeId::of(scalar), &[Bits(index.into())])
        };
        match expr.kind {
            ExprKind::Member {
                base,
                index: member,
            } => {
                let is_nameless = match unit[base].kind {
                    ExprKind::Variable(block) => unit[block].name == self.session.names.empty(),
                    _ => false,
                };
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
            _ => String::new(),
        }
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

    /// A variable, with its value if it is a constant. A use can have a precision that the variable
    /// lacks.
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
                && variable.qualifiers.inferred.is_predeclared =>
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
}
