//! The rules about each entry point, over all that its call graph uses.

mod built_ins;
mod feedback;
mod interface;
mod locations;
mod modes;
mod restrictions;
mod views;

pub use restrictions::Restriction;

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::{
    context::Context,
    violation::{Rule::*, Violations, ensure},
    walk::{Reached, Use},
};
use crate::{
    codes::{ExecutionMode, ExecutionModel, Op},
    ir::{EntryPoint, Id, Operand},
    options::Stage,
    source::Span,
};

struct Entry<'a> {
    context: &'a Context<'a>,
    point: &'a EntryPoint,
    stage: Stage,
}

/// A global variable that an entry point lists or uses.
#[derive(Clone, Copy)]
struct Global {
    id: Id,
    /// The first instruction that names it.
    user: Option<Id>,
}

pub fn check(context: &Context, reached: &Reached, violations: &mut Violations) {
    let module = context.module;
    let mut names = FxHashSet::default();
    // By id, the latest entry point that has met it, counted from 1.
    let mut met_by = vec![0_u32; module.bound()];
    for (point, number) in module.entry_points.iter().zip(1..) {
        let Some(stage) = Stage::of_model(point.model) else {
            continue;
        };
        let entry = Entry {
            context,
            point,
            stage,
        };
        let mut is_new = |id: Id| std::mem::replace(&mut met_by[id.index()], number) != number;
        let mut globals = Vec::with_capacity(reached.globals.len().min(64));
        let mut functions: SmallVec<[Id; 8]> = smallvec![point.function];
        while let Some(function) = functions.pop() {
            for &(used, user) in reached.uses(function) {
                match used {
                    Use::Restricted(restriction) => {
                        violations.check(module[user].span, || restriction.check(&entry, user));
                    }
                    Use::Of(id) if !is_new(id) => {}
                    Use::Of(id) if module[id].op == Op::Function => functions.push(id),
                    Use::Of(id) => globals.push(Global {
                        id,
                        user: Some(user),
                    }),
                }
            }
        }
        let unused = point.interface.iter().filter(|&&id| is_new(id));
        globals.extend(unused.map(|&id| Global { id, user: None }));
        // A conflict is reported at the later declaration.
        globals.sort_unstable_by_key(|global| (module[global.id].span.start, global.id));

        violations.check(module[point.function].span, || {
            let name = module.text(point.name);
            ensure!(
                module.entry_points.len() == 1 || names.insert((point.model, name)),
                Spirv,
                "two entry points of one stage are called `{name}`"
            );
            modes::check(&entry)
        });
        interface::check(&entry, &globals, violations);
        if point.model == ExecutionModel::MeshEXT {
            views::check(&entry, &globals, violations);
        }
    }
}

impl Entry<'_> {
    /// Each execution mode, with its operands.
    fn modes(&self) -> impl Iterator<Item = (ExecutionMode, &[Operand])> + Clone {
        let module = self.context.module;
        self.point
            .modes
            .iter()
            .filter_map(|&id| match module.operands(id) {
                [_, Operand::Literal(mode), operands @ ..] => {
                    Some((ExecutionMode(*mode), operands))
                }
                _ => None,
            })
    }

    fn is_nv_mesh_stage(&self) -> bool {
        matches!(
            self.point.model,
            ExecutionModel::TaskNV | ExecutionModel::MeshNV
        )
    }

    fn has_any(&self, wanted: &[ExecutionMode]) -> bool {
        self.modes().any(|(mode, _)| wanted.contains(&mode))
    }

    /// The first operand of an execution mode.
    fn mode_value(&self, wanted: ExecutionMode) -> Option<u32> {
        let (_, operands) = self.modes().find(|&(mode, _)| mode == wanted)?;
        operands.first()?.literal()
    }

    /// Its declaration; for a built-in that has none, its first use.
    fn place_of(&self, global: Global) -> Span {
        let places = [Some(global.id), global.user, Some(self.point.function)];
        let mut spans = places
            .into_iter()
            .flatten()
            .map(|id| self.context.module[id].span);
        spans.find(|span| !span.is_none()).unwrap_or(Span::NONE)
    }
}
