//! The operands that only one extension's instructions take.

use super::{Ids, Lowering, Operands};
use crate::{
    codes::{Decoration, Op},
    ir::{Id, Operand},
    tree::{ExprId, ExprKind, MatrixOrder, Packing, Scalar, TypeId, layout::Layout},
};

impl Lowering<'_> {
    /// Decorates the variables that a combined image is loaded from: its texture's, then its
    /// sampler's.
    pub(super) fn mark_descriptors(&mut self, combined: Id, decorations: &[Decoration]) -> Id {
        for (&decoration, position) in decorations.iter().zip(0..) {
            let is_combination = self.module[combined].op == Op::SampledImage;
            let mut source = Some(combined)
                .filter(|_| !is_combination)
                .or_else(|| self.module.operands(combined)[position].id());
            // The validator looks at what is loaded from, and a driver at the variable.
            while let Some(step) =
                source.filter(|&step| matches!(self.module[step].op, Op::Load | Op::AccessChain))
            {
                let pointer = self.module.operand(step, 0);
                let marking = [pointer.into(), Operand::Literal(decoration.0)];
                if self
                    .module
                    .annotations
                    .iter()
                    .all(|&known| self.module.operands(known) != marking)
                {
                    self.module.annotate(Op::Decorate, &marking);
                }
                source = Some(pointer);
            }
        }
        combined
    }

    /// The operands of `OpAbortKHR`: a struct of the format's bytes and the values, and that type
    /// with offsets.
    pub(super) fn message(&mut self, arguments: &[ExprId], values: &[Id]) -> Operands {
        let format = match arguments.first().map(|&format| self.unit[format].kind) {
            Some(ExprKind::String(text)) => &self.session.names[text],
            _ => "",
        };
        let mut bytes = format.as_bytes().to_vec();
        bytes.resize((bytes.len() + 1).next_multiple_of(4), 0);
        let words: Vec<Operand> = bytes
            .as_chunks()
            .0
            .iter()
            .map(|&word| u32::from_le_bytes(word).into())
            .collect();
        let (byte, length) = (
            self.ty(TypeId::of(Scalar::I8)),
            self.module.uint(bytes.len() as u32),
        );
        let [text, stored_text] = [(); 2].map(|()| {
            let array = self.module.add(
                Op::TypeArray,
                None,
                &[byte.into(), length.into()],
                self.body.span,
            );
            self.module
                .decorate(array, None, Decoration::UTFEncodedKHR, &[]);
            array
        });
        self.module
            .decorate(stored_text, None, Decoration::ArrayStride, &[1.into()]);
        let rest: Operands = values
            .iter()
            .map(|&value| self.module.type_of(value).into())
            .collect();
        let [ty, stored] = [text, stored_text].map(|first| {
            let members: Operands = [first.into()].iter().chain(&rest).copied().collect();
            self.module
                .add(Op::TypeStruct, None, &members, self.body.span)
        });
        self.module
            .decorate(stored, Some(0), Decoration::Offset, &[0.into()]);
        let (layout, mut end) = (
            Layout {
                packing: Packing::Scalar,
                order: MatrixOrder::Column,
            },
            bytes.len() as u64,
        );
        for (&argument, member) in arguments.iter().skip(1).zip(1..) {
            let offset = self
                .types
                .measurer
                .next_offset(end, self.unit[argument].ty, layout);
            self.module.decorate(
                stored,
                Some(member),
                Decoration::Offset,
                &[(offset as u32).into()],
            );
            end = offset
                + self
                    .types
                    .measurer
                    .footprint(self.unit[argument].ty, layout)
                    .size;
        }
        let data = self.module.intern(Op::ConstantDataKHR, Some(text), &words);
        let parts: Ids = [data].iter().chain(values).copied().collect();
        [
            stored.into(),
            self.op(Op::CompositeConstruct, ty, &parts).into(),
        ][..]
            .into()
    }
}
