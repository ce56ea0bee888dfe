//! Copies one unit's nodes into another, changing each handle to what it is there.

use rustc_hash::FxHashMap;

use crate::{
    source::{Handle, List},
    tree::{
        Body, Case, EntryPoint, Expr, ExprId, ExprKind, Extent, Function, FunctionId, Length,
        Local, Loop, Member, Operand, Qualifiers, Stmt, StmtId, StmtKind, Struct, StructId, Type,
        TypeArgument, TypeId, Unit, Variable, VariableId,
    },
};

pub struct Copier<'a> {
    pub into: &'a mut Unit,
    pub from: &'a Unit,
    /// What each of `from`'s is in `into`. Those that are new there are numbered in their order.
    pub functions: Vec<FunctionId>,
    variables: Vec<VariableId>,
    structs: Vec<StructId>,
    types: FxHashMap<TypeId, TypeId>,
    first_expr: usize,
    first_stmt: usize,
}

/// Gives each item that has no twin the next handle from `first` on.
fn number<T>(twins: &[Option<Handle<T>>], first: usize) -> Vec<Handle<T>> {
    let mut fresh = (first..).map(Handle::from_index);
    twins
        .iter()
        .filter_map(|twin| twin.or_else(|| fresh.next()))
        .collect()
}

impl<'a> Copier<'a> {
    /// `variables` and `structs` say which of `from`'s are in `into` already.
    pub fn new(
        into: &'a mut Unit,
        from: &'a Unit,
        variables: &[Option<VariableId>],
        structs: Vec<Option<StructId>>,
    ) -> Self {
        Self {
            functions: Vec::new(),
            variables: number(variables, into.variables.len()),
            structs: number(&structs, into.types.structs.len()),
            types: FxHashMap::default(),
            first_expr: into.exprs.len(),
            first_stmt: into.stmts.len(),
            into,
            from,
        }
    }

    pub fn copy_all(&mut self) {
        let from = self.from;
        for (id, definition) in from.types.structs.iter() {
            if self.structs[id.index()].index() == self.into.types.structs.len() {
                let copy = self.structure(definition);
                self.into.types.structs.push(copy);
            }
        }
        for (id, variable) in from.variables.iter() {
            if self.variable_id(id).index() == self.into.variables.len() {
                let copy = self.variable(variable);
                self.into.variables.push(copy);
            }
        }
        for (_, expr) in from.exprs.iter() {
            let copy = Expr {
                kind: self.expr(expr.kind),
                ty: self.ty(expr.ty),
                ..*expr
            };
            self.into.exprs.push(copy);
        }
        for (_, stmt) in from.stmts.iter() {
            let kind = self.stmt(&stmt.kind);
            self.into.stmts.push(Stmt {
                kind,
                span: stmt.span,
            });
        }
        for (id, function) in from.functions.iter() {
            let (id, copy) = (self.functions[id.index()], self.function(function));
            if id.index() == self.into.functions.len() {
                self.into.functions.push(copy);
            } else if !matches!(copy.body, Body::Missing) {
                self.into[id] = copy;
            }
        }
    }

    pub fn variable_id(&self, id: VariableId) -> VariableId {
        self.variables[id.index()]
    }

    fn expr_id(&self, id: ExprId) -> ExprId {
        ExprId::from_index(self.first_expr + id.index())
    }

    pub fn stmt_id(&self, id: StmtId) -> StmtId {
        StmtId::from_index(self.first_stmt + id.index())
    }

    pub fn ty(&mut self, id: TypeId) -> TypeId {
        if let Some(&known) = self.types.get(&id) {
            return known;
        }
        let copy = if let Some(mut parametric) = self.from.types.parametric(id).cloned() {
            for argument in &mut parametric.arguments {
                match argument {
                    TypeArgument::Type(ty) | TypeArgument::Stored(ty, _) => *ty = self.ty(*ty),
                    TypeArgument::Constant(_, extent) => *extent = self.extent(*extent),
                    TypeArgument::Literal(_) => {}
                }
            }
            self.into.types.add_parametric(parametric)
        } else {
            let ty = match self.from.types.get(id) {
                Type::Array(element, Length::Known(extent)) => {
                    Type::Array(self.ty(element), Length::Known(self.extent(extent)))
                }
                Type::Array(element, length) => Type::Array(self.ty(element), length),
                Type::Struct(id) => Type::Struct(self.structs[id.index()]),
                Type::Reference(id) => Type::Reference(self.structs[id.index()]),
                without_handles => without_handles,
            };
            self.into.types.intern(ty)
        };
        *self.types.entry(id).or_insert(copy)
    }

    fn extent(&self, extent: Extent) -> Extent {
        Extent {
            specialised: extent.specialised.map(|id| self.variable_id(id)),
            ..extent
        }
    }

    fn operands<'o>(&self, operands: impl IntoIterator<Item = &'o mut Operand>) {
        for operand in operands {
            if let Operand::Id(expr) = operand {
                *expr = self.expr_id(*expr);
            }
        }
    }

    fn qualifiers(&self, qualifiers: &Qualifiers) -> Qualifiers {
        let mut copy = qualifiers.clone();
        self.operands(
            copy.annotations
                .iter_mut()
                .flat_map(|annotation| &mut annotation.operands),
        );
        copy
    }

    fn structure(&mut self, definition: &Struct) -> Struct {
        let members = definition.members.iter().map(|member| Member {
            ty: self.ty(member.ty),
            qualifiers: self.qualifiers(&member.qualifiers),
            ..*member
        });
        Struct {
            members: members.collect(),
            block: definition
                .block
                .as_ref()
                .map(|block| self.qualifiers(block)),
            ..*definition
        }
    }

    pub fn variable(&mut self, variable: &Variable) -> Variable {
        Variable {
            ty: self.ty(variable.ty),
            qualifiers: self.qualifiers(&variable.qualifiers),
            value: variable.value.map(|value| self.expr_id(value)),
            ..variable.clone()
        }
    }

    fn function(&mut self, function: &Function) -> Function {
        Function {
            parameters: function
                .parameters
                .iter()
                .map(|&parameter| self.variable_id(parameter))
                .collect(),
            result: self.ty(function.result),
            body: match function.body {
                Body::Statements(body) => Body::Statements(self.stmts(body)),
                other => other,
            },
            calls: function
                .calls
                .iter()
                .map(|&(callee, span)| (self.functions[callee.index()], span))
                .collect(),
            ..function.clone()
        }
    }

    pub fn entry_point(&self, entry: &EntryPoint) -> EntryPoint {
        let mut copy = entry.clone();
        copy.function = entry
            .function
            .map(|function| self.functions[function.index()]);
        copy.interface
            .iter_mut()
            .for_each(|variable| *variable = self.variable_id(*variable));
        self.operands(copy.modes.iter_mut().flat_map(|mode| &mut mode.operands));
        copy
    }

    fn exprs(&mut self, list: List<ExprId>) -> List<ExprId> {
        let copies: Vec<_> = self.from[list]
            .iter()
            .map(|&expr| self.expr_id(expr))
            .collect();
        self.into.expr_lists.add(copies)
    }

    fn stmts(&mut self, list: List<StmtId>) -> List<StmtId> {
        let copies: Vec<_> = self.from[list]
            .iter()
            .map(|&stmt| self.stmt_id(stmt))
            .collect();
        self.into.stmt_lists.add(copies)
    }

    fn expr(&mut self, mut kind: ExprKind) -> ExprKind {
        use ExprKind::*;
        let first = self.first_expr;
        let shift = |expr: &mut ExprId| *expr = ExprId::from_index(first + expr.index());
        match &mut kind {
            Error | Unsupported(_) | String(_) => {}
            Constant(bits) => *bits = self.into.constants.add(self.from[*bits].iter().copied()),
            Variable(variable) => *variable = self.variable_id(*variable),
            Function(function) => *function = self.functions[function.index()],
            Member { base: only, .. }
            | Swizzle { base: only, .. }
            | Deref(only)
            | Counter(only)
            | Length(only)
            | Unary(_, only)
            | Convert(only) => shift(only),
            Index {
                base: left,
                index: right,
            }
            | Binary(_, left, right)
            | Assign {
                target: left,
                value: right,
                ..
            } => [left, right].into_iter().for_each(shift),
            Texel {
                image,
                coordinate,
                sample,
            } => [image, coordinate]
                .into_iter()
                .chain(sample)
                .for_each(shift),
            Select {
                condition,
                then,
                otherwise,
                ..
            } => [condition, then, otherwise].into_iter().for_each(shift),
            Construct(arguments) | Builtin { arguments, .. } => *arguments = self.exprs(*arguments),
            Call {
                function,
                arguments,
            } => {
                (*function, *arguments) = (self.functions[function.index()], self.exprs(*arguments))
            }
        }
        kind
    }

    fn stmt(&mut self, kind: &StmtKind) -> StmtKind {
        let expr = |expr: Option<ExprId>| expr.map(|expr| self.expr_id(expr));
        let stmt = |stmt: Option<StmtId>| stmt.map(|stmt| self.stmt_id(stmt));
        match *kind {
            StmtKind::Expr(only) => StmtKind::Expr(self.expr_id(only)),
            StmtKind::Return(value) => StmtKind::Return(expr(value)),
            StmtKind::Jump(jump) => StmtKind::Jump(jump),
            StmtKind::Block(body) => StmtKind::Block(self.stmts(body)),
            StmtKind::Declare(locals) => {
                let copy = |local: &Local| Local {
                    variable: self.variable_id(local.variable),
                    initialiser: expr(local.initialiser),
                };
                let copies: Vec<_> = self.from[locals].iter().map(copy).collect();
                StmtKind::Declare(self.into.locals.add(copies))
            }
            StmtKind::If {
                condition,
                then,
                otherwise,
                control,
            } => StmtKind::If {
                condition: self.expr_id(condition),
                then: stmt(then),
                otherwise: stmt(otherwise),
                control,
            },
            StmtKind::Loop(ref repeat) => StmtKind::Loop(Box::new(Loop {
                start: stmt(repeat.start),
                condition: expr(repeat.condition),
                step: expr(repeat.step),
                body: stmt(repeat.body),
                ..Loop::clone(repeat)
            })),
            StmtKind::Switch {
                selector,
                cases,
                control,
            } => {
                let from = self.from;
                let copy = |case: &Case| Case {
                    value: case.value.map(|value| self.expr_id(value)),
                    body: self.stmts(case.body),
                    ..*case
                };
                let copies: Vec<_> = from[cases].iter().map(copy).collect();
                StmtKind::Switch {
                    selector: self.expr_id(selector),
                    cases: self.into.cases.add(copies),
                    control,
                }
            }
        }
    }
}
