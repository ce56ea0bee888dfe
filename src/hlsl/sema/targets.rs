//! Writes to targets that the tree holds as values: bit-fields, and the corners of matrices.

use super::{Sema, Steps};
use crate::{
    hlsl::entry::Wiring,
    tree::{ExprId, ExprKind, Shape, Storage, TypeId},
};

impl Sema<'_> {
    /// The matrix that `value` is the upper left corner of, as in `(float3x3)world`.
    fn truncated_matrix(&self, value: ExprId) -> Option<ExprId> {
        let unit = &self.b.unit;
        let ExprKind::Construct(arguments) = unit[value].kind else {
            return None;
        };
        let &[whole] = &unit[arguments] else {
            return None;
        };
        let (scalar, shape) = unit[value].ty.numeric()?;
        let (own_scalar, own_shape) = unit[whole].ty.numeric()?;
        (scalar == own_scalar && shape.is_matrix() && own_shape.is_matrix()).then_some(whole)
    }

    /// The place that a write to `target` changes a part of, if `target` is not a place itself.
    pub fn container(&self, target: ExprId) -> Option<ExprId> {
        let word = self.bit_field(target).map(|(word, _)| word);
        word.or_else(|| self.truncated_matrix(target))
    }

    /// Assigns a target that has been pinned by [`Self::pin_target`].
    pub fn store(&mut self, target: ExprId, value: ExprId, steps: &mut Steps) {
        if let Some((word, bits)) = self.bit_field(target) {
            return self.store_bits(word, bits, value, steps);
        }
        let (Some(whole), Some(Shape::Matrix { columns, rows })) =
            (self.truncated_matrix(target), self.b.ty(target).shape())
        else {
            return steps.assign(&mut self.b, target, value);
        };
        let (value, span) = (steps.copy(&mut self.b, value), self.b.span(target));
        for index in 0..columns {
            let [to, from] = [whole, value].map(|matrix| self.b.part(matrix, index.into(), span));
            let to = self.reshape(to, Shape::Vector(rows));
            steps.assign(&mut self.b, to, from);
        }
    }

    pub fn pin_target(&mut self, target: ExprId, steps: &mut Steps) -> ExprId {
        let pinned = self.b.copy(target);
        let mut kind = self.b.unit[target].kind;
        match &mut kind {
            ExprKind::Builtin { arguments, .. } | ExprKind::Construct(arguments) => {
                let mut operands = self.b.unit[*arguments].to_vec();
                operands[0] = steps.pin(&mut self.b, operands[0]);
                *arguments = self.b.list(&operands);
            }
            ExprKind::Convert(bits) => *bits = self.pin_target(*bits, steps),
            _ => return steps.pin(&mut self.b, target),
        }
        self.b.unit[pinned].kind = kind;
        pinned
    }

    /// Reports a target that cannot be assigned.
    pub fn require_writable(&mut self, target: ExprId, wiring: &Wiring) -> bool {
        let place = self.container(target).unwrap_or(target);
        let is_input = |part| wiring.read_only_inputs.contains(&part);
        if self.b.unit.access_path(place).any(is_input) {
            self.b.error(
                self.b.span(target),
                "cannot assign to this: it is a shader input",
            );
            return false;
        }
        self.b.require_writable(place)
    }

    pub fn is_place(&self, value: ExprId) -> bool {
        let unit = &self.b.unit;
        unit.access_path(value).all(|part| match unit[part].kind {
            ExprKind::Variable(variable) => unit[variable].qualifiers.storage != Storage::Constant,
            ExprKind::Swizzle { .. } => false,
            kind => matches!(
                kind,
                ExprKind::Member { .. } | ExprKind::Index { .. } | ExprKind::Deref(_)
            ),
        })
    }

    /// Whether the tree's own copying of an `out` argument will do.
    pub fn is_copied_plainly(&self, argument: ExprId, parameter: TypeId) -> bool {
        let ty = self.b.ty(argument);
        (ty == parameter || ty.shape().is_some() && ty.shape() == parameter.shape())
            && self.container(argument).is_none()
    }

    /// A temporary to pass for `argument`, which gets its value after the call.
    pub fn stand_in(
        &mut self,
        argument: ExprId,
        ty: TypeId,
        is_read: bool,
        before: &mut Steps,
        copies_back: &mut Vec<[ExprId; 2]>,
    ) -> ExprId {
        let (target, temporary) = (
            self.pin_target(argument, before),
            self.unset(ty, self.b.span(argument)),
        );
        if is_read {
            let value = self.implicit(target, ty);
            before.assign(&mut self.b, temporary, value);
        }
        copies_back.push([target, temporary]);
        temporary
    }

    pub fn copying_back(
        &mut self,
        mut steps: Steps,
        call: ExprId,
        copies_back: Vec<[ExprId; 2]>,
    ) -> ExprId {
        if copies_back.is_empty() {
            return steps.then(&mut self.b, call);
        }
        let result = (self.b.ty(call) != TypeId::VOID).then(|| steps.copy(&mut self.b, call));
        if result.is_none() {
            steps.push(call);
        }
        for [target, temporary] in copies_back {
            let value = self.implicit(temporary, self.b.ty(target));
            self.store(target, value, &mut steps);
        }
        match result {
            Some(result) => steps.then(&mut self.b, result),
            None => steps.finish(&mut self.b),
        }
    }
}
