//! Arrays of arrays of resources, which have one dimension in Vulkan.

use crate::{
    check::Builder,
    tree::{BinaryOp, ExprId, ExprKind, Extent, Length, TypeId, VariableId},
};

impl Builder<'_> {
    /// Gives each array of arrays of resources one dimension, and each `a[i][j]` one index.
    pub fn flatten_nested_arrays(&mut self, nested: &[VariableId]) {
        if nested.is_empty() {
            return;
        }
        let mut is_indexed = vec![false; self.unit.exprs.len()];
        for expr in self.unit.exprs.handles().rev() {
            let unit = &self.unit;
            let is_array = |expr: ExprId| unit.types.as_array(unit[expr].ty).is_some();
            let is_part = unit
                .root_variable(expr)
                .is_some_and(|root| nested.contains(&root))
                && unit.access_path(expr).skip(1).all(is_array);
            if is_part && !is_array(expr) {
                unit.access_path(expr)
                    .filter(|part| part.index() < is_indexed.len())
                    .collect::<Vec<_>>()
                    .into_iter()
                    .for_each(|part| is_indexed[part.index()] = true);
                self.index_once(expr);
            } else if is_part && !is_indexed[expr.index()] {
                self.error(
                    self.span(expr),
                    "an array of arrays of resources must be indexed in every dimension",
                );
                return;
            }
        }
        for variable in nested
            .iter()
            .flat_map(|&variable| [Some(variable), self.unit[variable].counter])
            .flatten()
            .collect::<Vec<_>>()
        {
            let (ty, span) = (self.unit[variable].ty, self.unit[variable].span);
            if self.unit.types.lengths(ty).any(|length| {
                matches!(
                    length,
                    Length::Known(Extent {
                        specialised: Some(_),
                        ..
                    })
                )
            }) {
                self.error(
                    span,
                    "an array of arrays of resources cannot be sized by a specialisation constant",
                );
            }
            self.unit[variable].ty = self.one_dimensional(ty);
        }
    }

    fn one_dimensional(&mut self, ty: TypeId) -> TypeId {
        let count = self
            .unit
            .types
            .lengths(ty)
            .try_fold(1, |count: u32, length| match length {
                Length::Known(extent) => count.checked_mul(extent.value),
                _ => None,
            });
        let types = &mut self.unit.types;
        types.array(
            types.innermost(ty),
            count.map_or(Length::Runtime, Length::from),
        )
    }

    fn index_once(&mut self, element: ExprId) {
        let (path, span): (Vec<_>, _) =
            (self.unit.access_path(element).collect(), self.span(element));
        let mut flat = self.uint(0, span);
        for &part in path.iter().rev() {
            if let ExprKind::Index { base, index } = self.unit[part].kind {
                let (size, index) = (
                    self.uint(self.unit.types.part_count(self.ty(base)).unwrap_or(0), span),
                    self.convert(index, TypeId::UINT),
                );
                let before = self.binary(BinaryOp::Multiply, flat, size, span);
                flat = self.binary(BinaryOp::Add, before, index, span);
            }
        }
        let base = self.copy(path[path.len() - 1]);
        self.unit[base].ty = self.one_dimensional(self.ty(base));
        self.unit[element].kind = ExprKind::Index { base, index: flat };
    }
}
