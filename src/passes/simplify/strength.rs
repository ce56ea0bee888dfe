//! Straight-line strength reduction: once `i * stride` is known, `(i + 1) * stride` is an addition.
//! A GPU takes up to four times as long to multiply integers as to add them.

use rustc_hash::FxHashMap;

use super::Simplifier;
use crate::{codes::Op, ir::Id};

/// `(base + offset) * stride`, of some type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Product {
    ty: Id,
    base: Id,
    offset: i64,
    stride: Id,
}

/// The latest instruction that computes each, visible or not.
#[derive(Default)]
pub struct Products(FxHashMap<Product, Id>);

impl Simplifier<'_> {
    pub(super) fn reduce_strength(&mut self, id: Id) -> Option<Id> {
        let [left, right] = self.made_by(id, Op::IMul)?;
        // A driver makes shifts of a constant stride, or folds it into an address.
        if self.module.is_constant(right) || !self.module[id].flags.is_empty() {
            return None;
        }
        let readings = [(left, right), (right, left)].map(|(a, b)| self.product(id, a, b));
        if let Some(equal) = readings.iter().find_map(|it| self.computed(it)) {
            return Some(equal);
        }
        let from_neighbour = readings.iter().find_map(|&product| {
            [(-1, Op::IAdd), (1, Op::ISub)]
                .into_iter()
                .find_map(|(step, op)| {
                    let offset = product.offset.checked_add(step)?;
                    let basis = self.computed(&Product { offset, ..product })?;
                    Some((op, [basis.into(), product.stride.into()]))
                })
        });
        self.products.0.extend(readings.map(|it| (it, id)));
        let (op, operands) = from_neighbour?;
        self.rewrite(id, op, &operands)
    }

    fn computed(&self, product: &Product) -> Option<Id> {
        let id = *self.products.0.get(product)?;
        self.scopes.is_visible(id).then_some(id)
    }

    fn product(&self, id: Id, factor: Id, stride: Id) -> Product {
        let factor = self.without_sign(factor);
        let with_offset = |op, sign: i64| {
            let [base, constant] = self.made_by(factor, op)?;
            let spare = 64 - self.module.integer(self.module.type_of(constant))?.0;
            let offset = (self.module.constant_bits(constant)? << spare).cast_signed() >> spare;
            Some((base, offset.wrapping_mul(sign)))
        };
        let (base, offset) = with_offset(Op::IAdd, 1)
            .or_else(|| with_offset(Op::ISub, -1))
            .unwrap_or((factor, 0));
        Product {
            ty: self.module.type_of(id),
            base: self.without_sign(base),
            offset,
            stride: self.without_sign(stride),
        }
    }

    /// Looks through a change of signedness, which wrapping arithmetic does not notice.
    fn without_sign(&self, value: Id) -> Id {
        let is_integer = |it| self.module.integer(self.module.type_of(it)).is_some();
        match self.made_by(value, Op::Bitcast) {
            Some([source]) if is_integer(source) && is_integer(value) => source,
            _ => value,
        }
    }
}
