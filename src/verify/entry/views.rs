//! A mesh has one topology for all views, so that may not depend on `ViewIndex`.
//!
//! Only what plainly does is found: the flow of values is not followed through phis or calls.

use rustc_hash::FxHashSet;

use super::{Entry, Global};
use crate::{
    codes::{BuiltIn, Op},
    ir::Id,
    verify::{
        context::Context,
        violation::{Verdict, Violations, prohibit},
    },
};

pub(super) fn check(entry: &Entry, globals: &[Global], violations: &mut Violations) {
    let (context, module) = (entry.context, entry.context.module);
    let is_view = |&id: &Id| context.decorations.of(id).built_in() == Some(BuiltIn::ViewIndex);
    let Some(view) = globals.iter().map(|it| it.id).find(is_view) else {
        return;
    };
    for function in &module.functions {
        let mut dependent = FxHashSet::from_iter([view]);
        function.body.for_each_inst(&mut |id| {
            violations.check(module[id].span, || follow(context, id, &mut dependent));
        });
    }
}

fn follow(context: &Context, id: Id, dependent: &mut FxHashSet<Id>) -> Verdict {
    let module = context.module;
    let depends = module.id_operands(id).any(|it| dependent.contains(&it));
    match module[id].op {
        Op::SetMeshOutputsEXT => {
            prohibit! {
                depends => "MeshEXT-07108", "the size of a mesh cannot depend on the view";
            }
        }
        Op::Store => {
            let [pointer, value] = [0, 1].map(|index| module.operand(id, index));
            let indices = BuiltIn::PrimitivePointIndicesEXT..=BuiltIn::PrimitiveTriangleIndicesEXT;
            let target = context.decorations.of(context.root(pointer)).built_in();
            let is_index = target.is_some_and(|it| indices.contains(&it));
            prohibit! {
                is_index && dependent.contains(&pointer) => "MeshEXT-07109",
                    "which primitive this sets cannot depend on the view";
                is_index && dependent.contains(&value) => "MeshEXT-07110",
                    "the vertices of a primitive cannot depend on the view";
            }
            match module[pointer].op == Op::Variable && dependent.contains(&value) {
                true => dependent.insert(pointer),
                false => dependent.remove(&context.root(pointer)),
            };
        }
        // These may give, or lead to, a part that does not depend on it.
        Op::FunctionCall | Op::CompositeExtract | Op::VectorShuffle => {}
        Op::AccessChain => {
            let mut indices = module.id_operands(id).skip(1);
            dependent.extend(indices.any(|it| dependent.contains(&it)).then_some(id));
        }
        _ => dependent.extend(depends.then_some(id)),
    }
    Ok(())
}
