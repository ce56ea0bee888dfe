//! Runs the recipe of a built-in function.

use smallvec::SmallVec;

use super::{Ids, Lowering, Operands, call::CopiesBack, place::Place};
use crate::{
    builtins::{Count, InstructionSet, Mode, Pattern, Row, ShapePattern, Step},
    codes::{Glsl450, Op},
    ir::{Flags, Id, Operand},
    tree::{ExprId, Image, Instance, RowId, Scalar, Shape, TypeId},
};

/// An argument, computed once.
#[derive(Clone)]
pub enum Argument {
    Value(Id),
    Words(Operands),
    Place(Box<Place>),
}

/// One run of a recipe.
pub struct Call<'c> {
    pub row: &'static Row,
    pub instance: Instance,
    pub exprs: &'c [ExprId],
    pub arguments: SmallVec<[Argument; 4]>,
    pub image: Option<Image>,
    result: TypeId,
    copies: CopiesBack,
}

/// An operand on the stack, and the argument that it is, if it is one.
pub(super) type Held = (Operand, Option<u8>);

impl Lowering<'_> {
    pub(super) fn builtin(
        &mut self,
        expr: ExprId,
        row: RowId,
        instance: Instance,
        exprs: &[ExprId],
    ) -> Id {
        let (unit, row) = (self.unit, row.get());
        let arguments = exprs
            .iter()
            .zip(row.parameter_sequence())
            .map(|(&argument, parameter)| match parameter.mode {
                Mode::In | Mode::Const => Argument::Value(self.value(argument)),
                Mode::Literal => Argument::Words(self.literal_words(argument)),
                Mode::Out | Mode::Inout | Mode::Ref => {
                    Argument::Place(Box::new(self.place(argument)))
                }
            })
            .collect();
        let image = exprs
            .iter()
            .find_map(|&argument| unit.types.as_image(unit[argument].ty));
        let mut call = Call {
            row,
            instance,
            exprs,
            arguments,
            image,
            result: unit[expr].ty,
            copies: CopiesBack::new(),
        };
        self.at(expr);
        let is_by_column = matches!(
            row.result,
            Pattern::Numeric(_, ShapePattern::Any) | Pattern::Void
        );
        match instance.shape.shape().map(Shape::machine) {
            Some(Shape::Matrix { columns, .. }) if is_by_column => {
                let parts: Ids = (0..columns.into())
                    .map(|index| self.run_column(&call, index))
                    .collect();
                let ty = self.ty(unit[expr].ty);
                if row.result == Pattern::Void {
                    parts[0]
                } else {
                    self.compose(ty, &parts)
                }
            }
            // A swizzle has no address, so the instruction takes the whole vector and its result is
            // swizzled.
            _ if let Some((whole, swizzle)) = call.swizzled_reference() => {
                call.instance.shape = whole;
                let result = self.run(&mut call);
                self.swizzle(result, whole, swizzle)
            }
            _ => self.run(&mut call),
        }
    }

    fn run_column(&mut self, call: &Call, index: u32) -> Id {
        let arguments = call
            .arguments
            .iter()
            .zip(call.exprs)
            .map(|(argument, &expr)| match argument {
                &Argument::Value(matrix) if self.unit[expr].ty.is_matrix() => {
                    Argument::Value(self.extract(matrix, index))
                }
                Argument::Place(matrix) if matrix.ty.is_matrix() => {
                    let index = self.module.uint(index);
                    Argument::Place(Box::new(self.element_place((**matrix).clone(), index)))
                }
                other => other.clone(),
            })
            .collect();
        let instance = Instance {
            shape: self.unit.types.part(call.instance.shape, index),
            ..call.instance
        };
        self.run(&mut Call {
            instance,
            arguments,
            copies: CopiesBack::new(),
            ..*call
        })
    }

    fn run(&mut self, call: &mut Call) -> Id {
        let (mut stack, mut starts, mut named) = (
            SmallVec::<[Held; 8]>::new(),
            SmallVec::<[usize; 4]>::new(),
            SmallVec::<[Held; 4]>::new(),
        );
        for &step in call.row.steps() {
            let result = match step {
                Step::Begin => {
                    starts.push(stack.len());
                    None
                }
                Step::Argument(parameter) => {
                    let repeats =
                        call.row.parameters()[usize::from(parameter)].count == Count::Repeated;
                    for index in (parameter.into()..call.arguments.len()).take(if repeats {
                        usize::MAX
                    } else {
                        1
                    }) {
                        stack.extend(
                            self.operands_of(call, index)
                                .into_iter()
                                .map(|operand| (operand, Some(parameter))),
                        );
                    }
                    None
                }
                Step::Literal(word) => Some(word.into()),
                Step::Word(word) => Some(self.module.uint(word).into()),
                Step::Constant(pattern, value) => {
                    let ((scalar, _), ty) =
                        (self.bound(call, pattern), self.pattern_type(call, pattern));
                    Some(self.uniform_constant(scalar, value, ty).into())
                }
                Step::Name => {
                    named.extend(stack.pop());
                    None
                }
                Step::Named(index) => Some(named[usize::from(index)].0),
                Step::Assign(parameter) => {
                    if let Some((Operand::Id(value), _)) = stack.pop() {
                        self.assign_argument(call, parameter.into(), value);
                    }
                    None
                }
                Step::Emit {
                    set,
                    opcodes,
                    ty,
                    second,
                } => {
                    let operands: Operands = stack
                        .drain(starts.pop().unwrap_or(0)..)
                        .map(|held| held.0)
                        .collect();
                    Some(
                        self.emit_step(
                            call,
                            set,
                            call.instance.scalars[0].choose(opcodes),
                            [ty, second],
                            operands,
                        )
                        .into(),
                    )
                }
                Step::Special(special, ty) => {
                    let taken: SmallVec<[Held; 4]> =
                        stack.drain(starts.pop().unwrap_or(0)..).collect();
                    stack.extend(
                        self.special(call, special, ty, &taken)
                            .into_iter()
                            .map(|operand| (operand, None)),
                    );
                    None
                }
                Step::Image(op, ty) => Some(self.image_call(call, op, ty).into()),
            };
            stack.extend(result.map(|operand| (operand, None)));
        }
        self.copy_back(std::mem::take(&mut call.copies));
        stack
            .last()
            .and_then(|held| held.0.id())
            .unwrap_or_else(|| self.module.uint(0))
    }

    fn operands_of(&mut self, call: &mut Call, index: usize) -> Operands {
        let parameter = call.row.parameter_sequence().nth(index);
        let id = match (
            &call.arguments[index],
            parameter.map(|parameter| parameter.mode),
        ) {
            (Argument::Words(words), _) => return words.clone(),
            (&Argument::Value(value), _) => value,
            (Argument::Place(place), Some(Mode::Ref)) => self.pointer(place),
            (Argument::Place(place), mode) => {
                let ty = self.unit[call.exprs[index]].ty;
                let copy = self.copy_in((**place).clone(), ty, ty, mode == Some(Mode::Inout));
                call.copies.push((copy.clone(), (**place).clone(), ty));
                self.pointer(&copy)
            }
        };
        [id.into()][..].into()
    }

    /// Stores to an `out` argument, if it was given, whose scalar need not be the parameter's.
    pub(super) fn assign_argument(&mut self, call: &Call, index: usize, value: Id) {
        let Some(Argument::Place(place)) = call.arguments.get(index) else {
            return;
        };
        let (from, shape) = self.bound(call, call.row.parameters()[index].ty);
        let value = match (
            call.row.parameters()[index].ty,
            self.unit.types.component(place.ty),
        ) {
            (Pattern::Numeric(..), Some(to)) => self.convert_scalars(value, from, to, shape),
            _ => value,
        };
        self.store(place, value);
    }

    /// The scalar of a pattern, and a type of its shape.
    pub(super) fn bound(&self, call: &Call, pattern: Pattern) -> (Scalar, TypeId) {
        match pattern {
            Pattern::Numeric(scalar, shape) | Pattern::Array(scalar, shape, _) => {
                let scalar = scalar.bound(call.instance);
                (
                    scalar,
                    shape
                        .bound(call.instance, || call.image)
                        .map_or(call.instance.shape, |shape| TypeId::new(scalar, shape)),
                )
            }
            Pattern::SameAs(index) => {
                let ty = self.unit[call.exprs[usize::from(index)]].ty;
                (self.unit.types.component(ty).unwrap_or(Scalar::F32), ty)
            }
            _ => (call.instance.scalars[0], TypeId::FLOAT),
        }
    }

    pub(super) fn pattern_type(&mut self, call: &Call, pattern: Pattern) -> Id {
        let (scalar, shape) = self.bound(call, pattern);
        match pattern {
            Pattern::Numeric(..) => self.shaped_type(shape, scalar),
            Pattern::Array(.., length) => {
                let element = self.shaped_type(shape, scalar);
                self.array_type(element, u32::from(length).into(), None)
            }
            Pattern::SameAs(_) => self.ty(shape),
            Pattern::Any | Pattern::Long(..) => self.ty(call.result),
            Pattern::TexelPointer => self.ty(TypeId::of(scalar)),
            Pattern::Footprint => {
                let footprint = call
                    .exprs
                    .iter()
                    .find_map(|&argument| self.unit.types.as_struct(self.unit[argument].ty));
                let members = footprint
                    .into_iter()
                    .flat_map(|it| &it.members)
                    .map(|member| member.ty);
                let parts: Operands = [TypeId::BOOL]
                    .into_iter()
                    .chain(members)
                    .map(|ty| self.ty(ty).into())
                    .collect();
                self.module.intern(Op::TypeStruct, None, &parts)
            }
            _ => self.module.void_type(),
        }
    }

    fn emit_step(
        &mut self,
        call: &Call,
        set: InstructionSet,
        mut opcode: u16,
        [first, second]: [Pattern; 2],
        mut operands: Operands,
    ) -> Id {
        let mut ty = self.pattern_type(call, first);
        if first == Pattern::TexelPointer {
            let ids: Ids = operands.iter().filter_map(|operand| operand.id()).collect();
            return self.texel_pointer(self.unit[call.exprs[0]].ty, ty, &ids);
        }
        let flags = self.body.flags;
        if second != Pattern::Void {
            let second = self.pattern_type(call, second);
            ty = self
                .module
                .intern(Op::TypeStruct, None, &[ty.into(), second.into()]);
        }
        // Only the result has the call's precision.
        if first != call.row.result || second != Pattern::Void {
            self.body.flags -= Flags::RELAXED_PRECISION;
        }

        if set == InstructionSet::Glsl
            && self.options.nan_clamp
            && (Glsl450::FMin..=Glsl450::FClamp).contains(&Glsl450(opcode))
        {
            let twins = [
                (Glsl450::FMin, Glsl450::NMin),
                (Glsl450::FMax, Glsl450::NMax),
                (Glsl450::FClamp, Glsl450::NClamp),
            ];
            opcode = twins
                .iter()
                .find(|twin| twin.0.0 == opcode)
                .map_or(opcode, |twin| twin.1.0);
        }
        let result = match set.import_name() {
            Some(name) => {
                operands
                    .insert_from_slice(0, &[self.import(name).into(), u32::from(opcode).into()]);
                self.emit(Op::ExtInst, ty, &operands)
            }
            None => self.instruction(
                Op(opcode),
                (first != Pattern::Void).then_some(ty),
                &operands,
            ),
        };
        self.body.flags = flags;
        result
    }
}

impl Call<'_> {
    fn swizzled_reference(&self) -> Option<(TypeId, crate::tree::Swizzle)> {
        match (self.arguments.first()?, self.row.parameters()[0].mode) {
            (Argument::Place(place), Mode::Ref) => Some((place.ty, place.swizzle?)),
            _ => None,
        }
    }
}
