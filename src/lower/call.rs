//! Functions and their calls.

use smallvec::SmallVec;

use super::{
    Lowering, Operands,
    body::is_relaxed,
    expr::Typed,
    place::{Base, Place},
    variables::Definition,
};
use crate::{
    codes::{Decoration, Op, StorageClass},
    ir::{self, Exit, Id, Operand},
    link::Initialisers,
    options::DebugInfo,
    tree::{
        Body, EntryPoint, ExprId, ExprKind, Flags, FunctionId, Opaque, Setter, Storage, Type,
        TypeArgument, TypeId, VariableId,
    },
};

#[derive(Clone, Copy, PartialEq)]
enum Passing {
    Value,
    /// A pointer to a copy, which is copied back.
    Copy,
    /// A pointer to the argument itself.
    Pointer(StorageClass),
}

/// The copies that `out` arguments are passed as, each with the place and the type that it goes
/// back to.
pub type CopiesBack = SmallVec<[(Place, Place, TypeId); 1]>;

impl Lowering<'_> {
    fn passing(&self, parameter: VariableId) -> Passing {
        let (variable, types) = (&self.unit[parameter], &self.unit.types);
        match (
            variable.qualifiers.storage,
            types.get(types.innermost(variable.ty)),
        ) {
            (_, ty) if ty.is_ray_state() => Passing::Pointer(StorageClass::Private),
            (_, Type::Opaque(Opaque::AtomicCounter)) => {
                Passing::Pointer(StorageClass::AtomicCounter)
            }
            (Storage::ParameterReference, _) => Passing::Pointer(StorageClass::Function),
            (Storage::ParameterOut | Storage::ParameterInOut, _) => Passing::Copy,
            (_, Type::Buffer(_)) => Passing::Value,
            (_, ty) if types.is_resource(ty) && !self.usage.is_written(parameter) => {
                Passing::Pointer(StorageClass::UniformConstant)
            }
            _ => Passing::Value,
        }
    }

    fn parameter_type(&mut self, parameter: VariableId) -> Id {
        let ty = self.ty(self.unit[parameter].ty);
        match self.passing(parameter) {
            Passing::Value => ty,
            Passing::Copy => self.module.pointer_type(StorageClass::Function, ty),
            Passing::Pointer(class) => self.module.pointer_type(class, ty),
        }
    }

    pub(super) fn function_id(&mut self, id: FunctionId) -> Id {
        self.functions[id.index()].unwrap_or_else(|| {
            let function = &self.unit[id];
            let result = self.ty(function.result);
            let mut signature = Operands::from_slice(&[result.into()]);
            signature.extend(
                function
                    .parameters
                    .iter()
                    .map(|&parameter| self.parameter_type(parameter).into()),
            );
            let signature = self.module.intern(Op::TypeFunction, None, &signature);
            let made = self.module.add(
                Op::Function,
                Some(result),
                &[function.control.into(), signature.into()],
                function.span,
            );
            self.module[made].flags.set(
                ir::Flags::RELAXED_PRECISION,
                is_relaxed(function.result, function.precision),
            );
            self.functions[id.index()] = Some(made);
            made
        })
    }

    pub(super) fn define_function(
        &mut self,
        id: FunctionId,
        entry: Option<&EntryPoint>,
        initialisers: &Initialisers,
    ) {
        let function = &self.unit[id];
        let Body::Statements(statements) = function.body else {
            return;
        };
        let made = self.function_id(id);
        self.name(made, None, entry.map_or(function.name, |entry| entry.name));
        (self.body.span, self.body.result_flags) = (function.span, function.result_flags);
        let outer = self.body.open();
        let parameters = function
            .parameters
            .iter()
            .map(|&parameter| self.bind_parameter(parameter))
            .collect();
        let initialisers: Vec<_> = entry.iter().flat_map(|_| initialisers.run_by(id)).collect();
        for initialiser in &initialisers {
            self.statement(initialiser.stmt);
        }
        self.statements(statements);
        let missing =
            (function.result != TypeId::VOID).then(|| self.module.undef(self.module.type_of(made)));
        self.body.leave(Exit::Return(missing));
        let (body, variables) = (
            self.body.close(outer),
            std::mem::take(&mut self.body.variables),
        );
        // The initialisers are lowered again for each entry point, with temporaries of its own.
        for variable in initialisers.iter().flat_map(|it| &it.uses.variables) {
            self.variables[variable.index()]
                .take_if(|it| variables.binary_search(&it.id()).is_ok());
        }
        self.module.functions.push(ir::Function {
            id: made,
            parameters,
            variables,
            body,
        });
    }

    fn bind_parameter(&mut self, parameter: VariableId) -> Id {
        let (variable, passing) = (&self.unit[parameter], self.passing(parameter));
        let ty = self.parameter_type(parameter);
        let id = self
            .module
            .add(Op::FunctionParameter, Some(ty), &[], variable.span);
        self.module[id].flags.set(
            ir::Flags::RELAXED_PRECISION,
            is_relaxed(variable.ty, variable.qualifiers.precision),
        );
        if self
            .unit
            .types
            .is_reference(self.unit.types.innermost(variable.ty))
        {
            let choices = if passing == Passing::Value {
                [Decoration::Aliased, Decoration::Restrict]
            } else {
                [Decoration::AliasedPointer, Decoration::RestrictPointer]
            };
            self.module.decorate(
                id,
                None,
                choices[usize::from(variable.qualifiers.has(Flags::RESTRICT))],
                &[],
            );
        }
        // A debugger wants a variable to show, and an aggregate may be indexed.
        let needs_variable = self.usage.is_written(parameter)
            || variable.ty.numeric().is_none()
            || matches!(self.options.debug, DebugInfo::Full { .. });
        if passing == Passing::Value && needs_variable {
            let place = self.variable_place(parameter);
            self.store(&place, id);
        } else {
            self.name(id, None, variable.name);
            self.variables[parameter.index()] = Some(if passing == Passing::Value {
                Definition::Value(self.qualified(id, variable.ty, variable.qualifiers.flags))
            } else {
                Definition::Pointer(id)
            });
        }
        id
    }

    pub(super) fn call(&mut self, expr: ExprId, id: FunctionId, arguments: &[ExprId]) -> Id {
        let (function, mut copies) = (&self.unit[id], CopiesBack::new());
        let (op, mut operands) = match function.body {
            Body::Instruction { set: None, op } => (op, Operands::new()),
            Body::Instruction { set: Some(set), op } => (
                Op::ExtInst,
                [
                    self.text(Op::ExtInstImport, set).into(),
                    u32::from(op).into(),
                ][..]
                    .into(),
            ),
            _ => (Op::FunctionCall, [self.function_id(id).into()][..].into()),
        };
        for (&argument, &parameter) in arguments.iter().zip(&function.parameters) {
            if self.unit[parameter].qualifiers.has(Flags::LITERAL) {
                operands.extend(self.literal_words(argument));
            } else if op == Op::FunctionCall {
                operands.push(
                    self.argument(argument, parameter, arguments, &mut copies)
                        .into(),
                );
            } else if self.unit[parameter].qualifiers.storage == Storage::ParameterIn {
                operands.push(self.value(argument).into());
            } else {
                let place = self.place(argument);
                operands.push(self.pointer(&place).into());
            }
        }
        self.at(expr);
        let ty = self.unit[expr].ty;
        if let Some(result) = self.spelled_access(op, arguments, &mut operands) {
            return result;
        }
        let ty = (ty != TypeId::VOID || matches!(op, Op::FunctionCall | Op::ExtInst))
            .then(|| self.ty(ty));
        let result = self.instruction(op, ty, &operands);
        self.copy_back(copies);
        result
    }

    /// An `OpLoad` or an `OpStore` that the source spells out, through a pointer into a buffer. The
    /// value has a layout there, and none in the source.
    fn spelled_access(
        &mut self,
        op: Op,
        arguments: &[ExprId],
        operands: &mut [Operand],
    ) -> Option<Id> {
        let pointer = self
            .unit
            .types
            .parametric(self.unit[*arguments.first()?].ty)?;
        let &TypeArgument::Stored(pointee, layout) = pointer.arguments.last()? else {
            return None;
        };
        match (op, operands.get(1)) {
            (Op::Load, _) => {
                let stored = self.stored_type(pointee, Some(layout));
                let value = self.instruction(op, Some(stored), operands);
                Some(self.change_layout(value, pointee, Some(layout), None))
            }
            (Op::Store, Some(&Operand::Id(value))) => {
                operands[1] = self
                    .change_layout(value, pointee, None, Some(layout))
                    .into();
                Some(self.instruction(op, None, operands))
            }
            _ => None,
        }
    }

    /// Any instruction, even one that has no result or ends the invocation.
    pub(super) fn instruction(&mut self, op: Op, ty: Option<Id>, operands: &[Operand]) -> Id {
        if matches!(
            op,
            Op::EmitMeshTasksEXT
                | Op::Kill
                | Op::TerminateInvocation
                | Op::TerminateRayKHR
                | Op::IgnoreIntersectionKHR
                | Op::AbortKHR
        ) {
            let id = self.module.add(op, None, operands, self.body.span);
            self.body.leave(Exit::Terminate(id));
            return id;
        }
        match ty {
            Some(ty) => self.emit(op, ty, operands),
            None => self.plain(op, None, operands),
        }
    }

    pub(super) fn literal_words(&mut self, constant: ExprId) -> Operands {
        if let ExprKind::String(text) = self.unit[constant].kind {
            return [Operand::Text(
                self.module.add_text(&self.session.names[text]),
            )][..]
                .into();
        }
        let width = self.unit[constant]
            .ty
            .scalar()
            .map_or(1, |scalar| scalar.bits().div_ceil(32));
        let scalars = self.unit.constant(constant).unwrap_or_default().iter();
        scalars
            .flat_map(|bits| (0..width).map(move |word| ((bits.0 >> (32 * word)) as u32).into()))
            .collect()
    }

    fn argument(
        &mut self,
        argument: ExprId,
        parameter: VariableId,
        all: &[ExprId],
        copies: &mut CopiesBack,
    ) -> Id {
        let (unit, variable, passing) = (self.unit, &self.unit[parameter], self.passing(parameter));
        if passing == Passing::Value {
            return self.value(argument);
        }
        // A resource keeps its own format, so the conversion is left to legalisation.
        let argument = if let ExprKind::Convert(resource) = unit[argument].kind
            && unit.types.contains_resource(variable.ty)
        {
            resource
        } else {
            argument
        };
        let place = self.place(argument);
        let is_direct = match passing {
            _ if !self.is_addressable(&place) => false,
            // An object of inline SPIR-V may have no copy.
            _ if place.ty == variable.ty
                && (self.usage.may_be_shared(unit, argument)
                    || unit.passes_shared_memory_in_place
                        && unit.types.parametric(place.ty).is_some()) =>
            {
                true
            }
            _ if place.ty == variable.ty && self.may_have_setters(argument) => true,
            Passing::Pointer(_) => place.layout.is_none() || self.usage.is_written(parameter),
            _ => {
                place.class == StorageClass::Function
                    && place.ty == variable.ty
                    && self.is_unaliased(argument, all)
            }
        };
        if is_direct {
            return self.pointer(&place);
        }
        let copy = self.copy_in(
            place.clone(),
            unit[argument].ty,
            variable.ty,
            variable.qualifiers.storage != Storage::ParameterOut,
        );
        let pointer = self.pointer(&copy);
        if passing == Passing::Copy || self.usage.is_written(parameter) {
            copies.push((copy, place, unit[argument].ty));
        }
        pointer
    }

    /// Whether an argument may be all of a mesh's vertices or primitives. A copy back would write
    /// those of the other threads.
    fn may_have_setters(&self, argument: ExprId) -> bool {
        let unit = self.unit;
        let ExprKind::Variable(variable) = unit[argument].kind else {
            return false;
        };
        let is_like = |setter: &Setter| unit[setter.variable].ty == unit[variable].ty;
        unit[variable].qualifiers.storage.writes_to_caller() && unit.setters.iter().any(is_like)
    }

    /// Whether a callee could use a pointer to a place as it would one to a local.
    fn is_addressable(&self, place: &Place) -> bool {
        // In the Vulkan memory model each access states its qualifiers, and the callee's would not.
        let needs_operands = self.module.vulkan_memory_model
            && place.layout.is_some()
            && place.flags.intersects(Flags::MEMORY - Flags::READ_ONLY);
        let is_rearranged = place
            .layout
            .is_some_and(|layout| layout.rearranges(&self.unit.types, place.ty));
        matches!(place.base, Base::Pointer(_))
            && place.swizzle.is_none()
            && place.strided_column.is_none()
            && !needs_operands
            && !is_rearranged
    }

    /// Whether an argument is a whole variable that the callee can see by no other way.
    fn is_unaliased(&self, argument: ExprId, all: &[ExprId]) -> bool {
        let unit = self.unit;
        let ExprKind::Variable(variable) = unit[argument].kind else {
            return false;
        };
        let uses = all
            .iter()
            .filter(|&&other| unit.root_variable(other) == Some(variable));
        uses.count() == 1 && unit[variable].qualifiers.storage != Storage::ParameterReference
    }

    /// A temporary of type `ty` that stands for a place whose value has type `held`.
    pub(super) fn copy_in(
        &mut self,
        place: Place,
        held: TypeId,
        ty: TypeId,
        is_read: bool,
    ) -> Place {
        let copy = self.temporary(ty);
        if is_read {
            let value = Typed(self.load(&place), held);
            let value = self.convert(value, ty);
            self.store(&copy, value);
        }
        copy
    }

    pub(super) fn copy_back(&mut self, copies: CopiesBack) {
        for (copy, place, ty) in copies {
            self.body.flags = ir::Flags::empty();
            let value = Typed(self.load(&copy), copy.ty);
            let value = self.convert(value, ty);
            self.store(&place, value);
        }
    }
}
