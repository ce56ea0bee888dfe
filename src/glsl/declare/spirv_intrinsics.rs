//! GL_EXT_spirv_intrinsics: instructions, types, modes and decorations that the source spells out.

use crate::{
    codes::{Capability, Decoration, ExecutionMode, Op, StorageClass},
    glsl::{Binding, Checker, Sema, qualifiers::DeclSpec},
    source::Symbol,
    syntax::ast::{self, ExprKind as Ast},
    tree::{
        Annotation, Body, ExprId, ExprKind, Mode, Operand, Parametric, Scalar, Storage,
        TypeArgument, TypeId,
    },
};

#[derive(Clone, Copy, PartialEq)]
pub enum IntrinsicQualifier {
    Instruction,
    Mode,
    ModeId,
    Decoration,
    DecorationId,
    DecorationString,
    StorageClass,
}

/// What stands in the parentheses, but for the extensions and capabilities.
#[derive(Default)]
struct Entries {
    id: Option<u32>,
    set: Option<Symbol>,
    plain: Vec<ast::ExprId>,
}

impl Checker<'_, '_> {
    fn entries(&mut self, qualifier: &ast::Qualifier) -> Entries {
        let mut entries = Entries::default();
        for &entry in &self.ast[qualifier.arguments] {
            let Some((name, Some(value))) = self.setting(entry) else {
                entries.plain.push(entry);
                continue;
            };
            let items = if let Ast::List(items) = self.ast[value].kind {
                &self.ast[items]
            } else {
                &[value][..]
            };
            self.sema.b.note_side_effect(name.span);
            for &item in items {
                let value = self.expr(item);
                let number = self
                    .sema
                    .b
                    .unit
                    .integer(value)
                    .and_then(|number| u32::try_from(number).ok());
                match (
                    self.sema.b.name(name.symbol),
                    self.sema.b.unit[value].kind,
                    number,
                ) {
                    ("extensions", ExprKind::String(extension), _) => {
                        self.sema.b.unit.spirv_extensions.push(extension)
                    }
                    ("capabilities", _, Some(capability)) => {
                        self.sema.b.unit.capabilities.push(Capability(capability))
                    }
                    ("set", ExprKind::String(set), _) if entries.set.is_none() => {
                        entries.set = Some(set)
                    }
                    ("id", _, Some(id @ ..=0xffff)) if entries.id.is_none() => {
                        entries.id = Some(id)
                    }
                    _ => {
                        _ = self.sema.b.error(
                            name.span,
                            "expected `extensions = [\"…\"]`, `capabilities \
                     = […]`, `set = \"…\"` or `id = …`, once each",
                        )
                    }
                }
            }
        }
        entries
    }

    pub fn intrinsic_qualifier(
        &mut self,
        specified: &mut DeclSpec,
        spelling: IntrinsicQualifier,
        qualifier: &ast::Qualifier,
    ) {
        let entries = self.entries(qualifier);
        let values: Vec<_> = entries
            .plain
            .iter()
            .map(|&entry| self.expr(entry))
            .collect();
        let number = entries
            .id
            .or_else(|| words(&self.sema, *values.first()?)?.next());
        let Some(number) = number else {
            self.sema.b.error(
                qualifier.name.span,
                "this needs the number of what it spells",
            );
            return;
        };
        let mut operands = Vec::new();
        for &value in values.iter().skip(1) {
            match (
                spelling,
                self.sema.b.unit[value].kind,
                words(&self.sema, value),
            ) {
                (IntrinsicQualifier::ModeId | IntrinsicQualifier::DecorationId, ..)
                    if self.sema.b.unit.is_constant(value)
                        || matches!(self.sema.b.unit[value].kind, ExprKind::Variable(_)) =>
                {
                    operands.push(Operand::Id(value))
                }
                (
                    IntrinsicQualifier::Mode | IntrinsicQualifier::DecorationString,
                    ExprKind::String(text),
                    _,
                ) => operands.push(Operand::String(text)),
                (IntrinsicQualifier::Mode | IntrinsicQualifier::Decoration, _, Some(words)) => {
                    operands.extend(words.map(Operand::Literal))
                }
                _ => {
                    _ = self.sema.b.error(
                        self.sema.b.span(value),
                        "this is not a constant of the kind that the qualifier takes",
                    )
                }
            }
        }
        match spelling {
            IntrinsicQualifier::Instruction => {
                specified.instruction = Some(Body::Instruction {
                    set: entries.set,
                    op: Op(number as u16),
                })
            }
            IntrinsicQualifier::Mode | IntrinsicQualifier::ModeId => {
                specified.is_spelled_mode = true;
                self.sema.b.note_side_effect(qualifier.name.span);
                self.sema.entry().modes.push(Mode {
                    mode: ExecutionMode(number),
                    operands: operands.into(),
                });
            }
            IntrinsicQualifier::StorageClass => {
                specified.qualifiers.storage = Storage::Class(StorageClass(number))
            }
            _ => specified.qualifiers.annotations.push(Annotation {
                decoration: Decoration(number),
                operands,
            }),
        }
    }

    pub fn intrinsic_type(&mut self, qualifier: &ast::Qualifier) -> TypeId {
        let (entries, span) = (self.entries(qualifier), qualifier.name.span);
        let mut arguments = Vec::new();
        for entry in entries.plain {
            match self.ast[entry].kind {
                Ast::Type(ty) => arguments.push(TypeArgument::Type(self.ty(ty))),
                Ast::Name(name) if let Some(Binding::Type(ty)) = self.scopes.get(name) => {
                    arguments.push(TypeArgument::Type(ty))
                }
                _ => {
                    let value = self.expr(entry);
                    match self.sema.b.extent(value) {
                        Some(extent) if extent.specialised.is_none() => {
                            arguments.push(TypeArgument::Literal(extent.value))
                        }
                        Some(extent) => arguments.push(TypeArgument::Constant(
                            self.sema.b.ty(value).scalar().unwrap_or(Scalar::U32),
                            extent,
                        )),
                        None => {
                            _ = self.sema.b.error(
                                self.ast[entry].span,
                                "expected a type or an integer constant",
                            )
                        }
                    }
                }
            }
        }
        let Some(id) = entries.id else {
            self.sema
                .b
                .error(span, "this needs the type's opcode, as `id = …`");
            return TypeId::ERROR;
        };
        // A module may have each of its scalar types only once.
        match (Op(id as u16), &arguments[..]) {
            (Op::TypeFloat, &[TypeArgument::Literal(bits @ (16 | 32 | 64))]) => {
                return TypeId::of([Scalar::F16, Scalar::F32, Scalar::F64][bits as usize / 32]);
            }
            (
                Op::TypeInt,
                &[
                    TypeArgument::Literal(bits @ (8 | 16 | 32 | 64)),
                    TypeArgument::Literal(signed),
                ],
            ) => return TypeId::of(Scalar::integer(bits, signed != 0)),
            _ => {}
        }
        self.sema.b.unit.types.add_parametric(Parametric {
            op: Op(id as u16),
            name: qualifier.name.symbol,
            arguments,
            footprint: None,
        })
    }
}

/// The words of a constant scalar.
fn words(sema: &Sema, value: ExprId) -> Option<impl Iterator<Item = u32> + use<>> {
    let (&[bits], scalar) = (sema.b.unit.constant(value)?, sema.b.ty(value).scalar()?) else {
        return None;
    };
    Some((0..scalar.bits().div_ceil(32)).map(move |word| (bits.0 >> (32 * word)) as u32))
}
