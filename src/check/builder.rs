//! Makes the nodes of a unit, and folds each as it is made.

use rustc_hash::FxHashMap;

use crate::{
    source::{Diagnostic, List, Session, Span, Symbol, limits},
    tree::{
        Bits, Expr, ExprFlags, ExprId, ExprKind, Extent, Flags, Number, Precision, Qualifiers,
        Scalar, Stmt, StmtId, StmtKind, Storage, StructId, TypeId, Unit, Variable, VariableId,
    },
};

pub struct Builder<'a> {
    pub unit: Unit,
    pub session: &'a mut Session,
    /// What specialised expressions come to if nothing is specialised.
    pub(super) defaults: FxHashMap<ExprId, List<Bits>>,
    /// The members of the structs that are too large to search.
    pub(super) member_indices: FxHashMap<(StructId, Symbol), u32>,
    /// The nameless specialisation constants that size types.
    computed_extents: Vec<VariableId>,
    /// How deep each array and struct is nested.
    type_depths: FxHashMap<TypeId, u16>,
}

impl<'a> Builder<'a> {
    pub fn new(unit: Unit, session: &'a mut Session) -> Self {
        let (defaults, member_indices, computed_extents, type_depths) = Default::default();
        Self {
            unit,
            session,
            defaults,
            member_indices,
            computed_extents,
            type_depths,
        }
    }

    pub fn ty(&self, expr: ExprId) -> TypeId {
        self.unit[expr].ty
    }

    pub fn span(&self, expr: ExprId) -> Span {
        self.unit[expr].span
    }

    pub fn is_error(&self, expr: ExprId) -> bool {
        self.ty(expr) == TypeId::ERROR
    }

    pub fn name(&self, symbol: Symbol) -> &str {
        &self.session.names[symbol]
    }

    pub fn type_name(&self, ty: TypeId) -> String {
        self.unit.type_name(ty, &self.session.names)
    }

    /// `(vec3, float)`
    pub fn type_list(&self, types: impl IntoIterator<Item = TypeId>) -> String {
        let names: Vec<_> = types.into_iter().map(|ty| self.type_name(ty)).collect();
        format!("({})", names.join(", "))
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.session.diagnostics.error(span, message)
    }

    /// Keeps later compiles from pruning the declaration around `span`. It must be called whenever
    /// a rule changes what other functions share, even if it finds that change already made.
    pub fn note_side_effect(&mut self, span: Span) {
        self.session.side_effects.push(span);
    }

    /// Reports a new array or struct that is nested too deep to walk.
    pub fn admits_type(&mut self, ty: TypeId, span: Span) -> bool {
        let types = &self.unit.types;
        let members = types
            .as_struct(ty)
            .into_iter()
            .flat_map(|it| &it.members)
            .map(|member| member.ty);
        let parts = members.chain(types.element(ty));
        let depth = 1 + parts
            .filter_map(|part| self.type_depths.get(&part))
            .max()
            .unwrap_or(&0);
        self.type_depths.insert(ty, depth);
        if depth > limits::NESTING {
            self.error(
                span,
                format!("this type is nested more than {} deep", limits::NESTING),
            );
        }
        depth <= limits::NESTING
    }

    /// Reports an error, and gives the expression that stands for it.
    pub fn fail(&mut self, span: Span, message: impl Into<String>) -> ExprId {
        self.error(span, message);
        self.poison(span)
    }

    /// A value of what cannot be compiled, which is an error only if an entry point reaches it.
    pub fn unsupported(&mut self, span: Span, message: &str, ty: TypeId) -> ExprId {
        let message = self.session.names.intern(message);
        self.node(ExprKind::Unsupported(message), ty, span)
    }

    /// The expression that stands for an error that has been reported.
    pub fn poison(&mut self, span: Span) -> ExprId {
        self.leaf(ExprKind::Error, TypeId::ERROR, span)
    }

    /// Every node enters the unit here. One with the error type needs a reported error, which
    /// stops the pipeline, so lowering can never meet one.
    #[inline]
    fn add(&mut self, expr: Expr) -> ExprId {
        if expr.ty == TypeId::ERROR && !self.session.diagnostics.has_errors() {
            self.error(expr.span, "this expression depends on one that is invalid");
        }
        self.unit.exprs.push(expr)
    }

    /// A node as it is given.
    pub fn leaf(&mut self, kind: ExprKind, ty: TypeId, span: Span) -> ExprId {
        self.add(Expr {
            kind,
            ty,
            span,
            precision: Precision::None,
            flags: ExprFlags::empty(),
        })
    }

    /// A node, or the constant that it folds to, with the flags that follow from its operands.
    pub fn node(&mut self, kind: ExprKind, ty: TypeId, span: Span) -> ExprId {
        let (mut any, mut all) = (ExprFlags::empty(), ExprFlags::all());
        let (mut has_error, mut constant) = (false, None);
        self.unit.for_each_operand(kind, |operand| {
            let Expr { ty, flags, .. } = self.unit[operand];
            (any, all) = (any | flags, all & flags);
            has_error |= ty == TypeId::ERROR;
            constant = Some(constant != Some(false) && self.unit.is_constant(operand));
        });
        if has_error {
            return self.poison(span);
        }
        let constant = constant == Some(true);
        let value = if constant {
            self.evaluate(kind, ty)
        } else {
            None
        };
        let specialised = any.contains(ExprFlags::SPECIALISED);
        let (kind, mut flags) = match value {
            Some(scalars) if !specialised => {
                (ExprKind::Constant(scalars), all & ExprFlags::LITERAL)
            }
            _ if constant && specialised && self.can_specialise(kind, ty) => {
                (kind, ExprFlags::SPECIALISED)
            }
            _ => (kind, ExprFlags::empty()),
        };
        if !matches!(
            kind,
            ExprKind::Call { .. }
                | ExprKind::Builtin { .. }
                | ExprKind::Assign { .. }
                | ExprKind::Construct(_)
                | ExprKind::Select { .. }
        ) {
            flags |= any & ExprFlags::NON_UNIFORM;
        }
        let expr = self.add(Expr {
            kind,
            ty,
            span,
            precision: Precision::None,
            flags,
        });
        if let Some(scalars) = value.filter(|_| flags.contains(ExprFlags::SPECIALISED)) {
            self.defaults.insert(expr, scalars);
        }
        expr
    }

    /// A copy of a node, whose flags, precision and span can then differ from the original's.
    pub fn copy(&mut self, expr: ExprId) -> ExprId {
        let copy = self.add(self.unit[expr]);
        if let Some(&default) = self.defaults.get(&expr) {
            self.defaults.insert(copy, default);
        }
        copy
    }

    pub fn list(&mut self, exprs: &[ExprId]) -> List<ExprId> {
        self.unit.expr_lists.add(exprs.iter().copied())
    }

    pub fn stmt(&mut self, kind: StmtKind, span: Span) -> StmtId {
        self.unit.stmts.push(Stmt { kind, span })
    }

    pub fn constant(
        &mut self,
        ty: TypeId,
        scalars: impl IntoIterator<Item = Bits>,
        span: Span,
    ) -> ExprId {
        let scalars = self.unit.constants.add(scalars);
        self.leaf(ExprKind::Constant(scalars), ty, span)
    }

    pub fn scalar(&mut self, scalar: Scalar, value: Number, span: Span) -> ExprId {
        self.constant(TypeId::of(scalar), [scalar.encode(value)], span)
    }

    pub fn int(&mut self, value: i32, span: Span) -> ExprId {
        self.scalar(Scalar::I32, Number::Int(value.into()), span)
    }

    pub fn uint(&mut self, value: u32, span: Span) -> ExprId {
        self.scalar(Scalar::U32, Number::Int(value.into()), span)
    }

    pub fn add_variable(
        &mut self,
        name: Symbol,
        ty: TypeId,
        qualifiers: Qualifiers,
        span: Span,
    ) -> VariableId {
        self.unit.variables.push(Variable {
            name,
            ty,
            qualifiers,
            span,
            value: None,
            counter: None,
        })
    }

    /// A nameless local, which needs no declaration.
    pub fn temporary(&mut self, ty: TypeId, span: Span) -> VariableId {
        self.add_variable(
            self.session.names.empty(),
            ty,
            Qualifiers::new(Storage::Local),
            span,
        )
    }

    /// A use of a variable; of a constant, its value.
    pub fn variable(&mut self, id: VariableId, span: Span) -> ExprId {
        self.unit[id].qualifiers.inferred.is_used = true;
        let Variable {
            ty,
            value,
            ref qualifiers,
            ..
        } = self.unit[id];
        let (precision, mut flags) = (qualifiers.precision, ExprFlags::empty());
        flags.set(ExprFlags::SPECIALISED, qualifiers.has(Flags::SPECIALISED));
        flags.set(ExprFlags::NON_UNIFORM, qualifiers.has(Flags::NON_UNIFORM));
        let kind = match value.map(|value| self.unit[value].kind) {
            Some(constant @ ExprKind::Constant(_))
                if qualifiers.storage == Storage::Constant
                    && !qualifiers.has(Flags::SPECIALISED) =>
            {
                constant
            }
            _ => ExprKind::Variable(id),
        };
        let expr = self.add(Expr {
            kind,
            ty,
            span,
            precision,
            flags,
        });
        if flags.contains(ExprFlags::SPECIALISED)
            && let Some(default) = value.and_then(|value| self.value(value))
        {
            self.defaults.insert(expr, default);
        }
        expr
    }

    /// The scalars of a constant, or the default ones of a specialised expression.
    pub fn value(&self, expr: ExprId) -> Option<List<Bits>> {
        match self.unit[expr].kind {
            ExprKind::Constant(scalars) => Some(scalars),
            _ => self.defaults.get(&expr).copied(),
        }
    }

    /// The value of an integer constant, or the default of a specialised one.
    pub fn default_integer(&self, expr: ExprId) -> Option<i128> {
        let scalar = self
            .ty(expr)
            .scalar()
            .filter(|scalar| scalar.is_integer())?;
        match self.unit[self.value(expr)?] {
            [bits] => Some(scalar.decode(bits).to_int()),
            _ => None,
        }
    }

    /// An integer constant or specialisation constant as the size of a type. Equal expressions give
    /// equal extents.
    pub fn extent(&mut self, expr: ExprId) -> Option<Extent> {
        if !self.unit.is_specialised(expr) {
            return Some(u32::try_from(self.unit.integer(expr)?).ok()?.into());
        }
        self.ty(expr)
            .numeric()
            .filter(|(scalar, shape)| scalar.is_integer() && shape.components() == 1)?;
        let value = self
            .default_integer(expr)
            .and_then(|value| value.try_into().ok())
            .unwrap_or(1);
        let same = |&known: &VariableId| {
            self.unit[known]
                .value
                .is_some_and(|value| self.is_same(value, expr))
        };
        let constant = match (
            self.unit[expr].kind,
            self.computed_extents
                .iter()
                .rev()
                .take(64)
                .copied()
                .find(same),
        ) {
            (ExprKind::Variable(constant), _) | (_, Some(constant)) => constant,
            _ => {
                let constant = self.temporary(self.ty(expr), self.span(expr));
                let variable = &mut self.unit[constant];
                (variable.qualifiers.storage, variable.qualifiers.flags) =
                    (Storage::Constant, Flags::SPECIALISED);
                variable.value = Some(expr);
                self.computed_extents.push(constant);
                constant
            }
        };
        Some(Extent {
            value,
            specialised: Some(constant),
        })
    }

    /// Whether two specialised expressions are written alike.
    fn is_same(&self, first: ExprId, second: ExprId) -> bool {
        let mut pending = vec![(first, second)];
        while let Some((first, second)) = pending.pop() {
            let (first, second) = (self.unit[first], self.unit[second]);
            let alike = match (first.kind, second.kind) {
                (ExprKind::Constant(a), ExprKind::Constant(b)) => self.unit[a] == self.unit[b],
                (ExprKind::Variable(a), ExprKind::Variable(b)) => a == b,
                (ExprKind::Binary(a, ..), ExprKind::Binary(b, ..)) => a == b,
                (ExprKind::Unary(a, _), ExprKind::Unary(b, _)) => a == b,
                (ExprKind::Swizzle { swizzle: a, .. }, ExprKind::Swizzle { swizzle: b, .. }) => {
                    a == b
                }
                (ExprKind::Convert(_), ExprKind::Convert(_))
                | (ExprKind::Select { .. }, ExprKind::Select { .. }) => true,
                _ => false,
            };
            if !alike || first.ty != second.ty {
                return false;
            }
            pending.extend(
                self.unit
                    .operands(first.kind)
                    .into_iter()
                    .zip(self.unit.operands(second.kind)),
            );
        }
        true
    }
}
