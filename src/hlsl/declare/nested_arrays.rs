//! Arrays of arrays of resources, which have one dimension in Vulkan.

use crate::{
    hlsl::Checker,
    tree::{BinaryOp, ExprId, ExprKind, Length, TypeId},
};

impl Checker<'_> {
    /// Gives each array of arrays of resources one dimension, and each `a[i][j]` one index.
    pub(super) fn flatten_nested_arrays(&mut self) {
        let nested = std::mem::take(&mut self.globals.nested_arrays);
        if nested.is_empty() {
            return;
        }
        let mut is_indexed = vec![false; self.b.unit.exprs.len()];
        for expr in self.b.unit.exprs.handles().rev() {
            let unit = &self.b.unit;
            let is_array = |expr: ExprId| unit.types.as_array(unit[expr].ty).is_some();
            let is_part = unit
                .root_variable(expr)
                .is_some_and(|root| nested.contains(&root))
                && unit.base(expr).is_none_or(is_array);
            if is_part && !is_array(expr) {
                unit.access_path(expr)
                    .filter(|part| part.index() < is_indexed.len())
                    .collect::<Vec<_>>()
                    .into_iter()
                    .for_each(|part| is_indexed[part.index()] = true);
                self.index_once(expr);
            } else if is_part && !is_indexed[expr.index()] {
                self.b.error(
                    self.b.span(expr),
                    "an array of arrays of resources must be indexed in every dimension",
                );
                return;
            }
        }
        for variable in nested
            .iter()
            .flat_map(|&variable| [Some(variable), self.b.unit[variable].counter])
            .flatten()
            .collect::<Vec<_>>()
        {
            self.b.unit[variable].ty = self.one_dimensional(self.b.unit[variable].ty);
        }
    }

    fn one_dimensional(&mut self, ty: TypeId) -> TypeId {
        let types = &mut self.b.unit.types;
        let mut dimensions =
            std::iter::successors(types.as_array(ty), |&(element, _)| types.as_array(element));
        let count = dimensions.try_fold(1, |count: u32, (_, length)| {
            if let Length::Known(extent) = length {
                count.checked_mul(extent.value)
            } else {
                None
            }
        });
        types.array(
            types.innermost(ty),
            count.map_or(Length::Runtime, Length::from),
        )
    }

    fn index_once(&mut self, element: ExprId) {
        let (path, span): (Vec<_>, _) = (
            self.b.unit.access_path(element).collect(),
            self.b.span(element),
        );
        let mut flat = self.b.uint(0, span);
        for &part in path.iter().rev() {
            if let ExprKind::Index { base, index } = self.b.unit[part].kind {
                let (size, index) = (
                    self.b.uint(
                        self.b.unit.types.part_count(self.b.ty(base)).unwrap_or(0),
                        span,
                    ),
                    self.b.convert(index, TypeId::UINT),
                );
                let before = self.b.binary(BinaryOp::Multiply, flat, size, span);
                flat = self.b.binary(BinaryOp::Add, before, index, span);
            }
        }
        let base = self.b.copy(path[path.len() - 1]);
        self.b.unit[base].ty = self.one_dimensional(self.b.ty(base));
        self.b.unit[element].kind = ExprKind::Index { base, index: flat };
    }
}
