//! Dead code elimination by component: finds the values that only feed unread components.
//!
//! Their uses become undefined, which leaves them to DCE. A texture that only they read then
//! leaves the interface.

use smallvec::SmallVec;

use super::{
    effects::{Effect, Effects},
    table::Table,
};
use crate::{
    codes::{Glsl450, Op},
    ir::{Function, Id, Joins, Module},
};

/// A bit for each component of a vector that is read. Any other value is read if any bit is set.
type Demand = u16;
const ALL: Demand = Demand::MAX;

/// Ranges of opcodes that work on each component alone, and are defined for every value of it.
const COMPONENT_WISE: [(Op, Op); 8] = [
    (Op::CopyObject, Op::CopyObject),
    (Op::ConvertSToF, Op::QuantizeToF16),
    (Op::Bitcast, Op::Bitcast),
    (Op::SNegate, Op::FMul),
    (Op::FDiv, Op::FDiv),
    (Op::FRem, Op::VectorTimesScalar),
    (Op::IsNan, Op::Not),
    (Op::DPdx, Op::FwidthCoarse),
];
const COMPONENT_WISE_EXTENDED: [(Glsl450, Glsl450); 3] = [
    (Glsl450::Round, Glsl450::InverseSqrt),
    (Glsl450::FMin, Glsl450::Fma),
    (Glsl450::NMin, Glsl450::NClamp),
];

struct Demands<'a> {
    module: &'a Module,
    demands: Table<Demand>,
    /// The values whose demand has grown since it was passed on.
    pending: Vec<Id>,
}

/// Returns whether anything changed.
pub fn run(module: &mut Module, functions: &mut [Function], effects: &Effects) -> bool {
    let demands = find_demands(module, functions, effects);
    let mut changed = false;
    for function in functions {
        function.body.for_each_inst(&mut |id| {
            if demands.get(id) == 0 || !assembles_vector(module, id) {
                return;
            }
            for position in 0..module.operands(id).len() {
                if let Some(part) = module.operands(id)[position].id()
                    && demands.get(part) == 0
                    && module[part].op != Op::Undef
                    && !module[part].op.makes_constant()
                {
                    module.operands_mut(id)[position] = module.undef(module.type_of(part)).into();
                    changed = true;
                }
            }
        });
    }
    changed
}

fn find_demands(module: &Module, functions: &mut [Function], effects: &Effects) -> Table<Demand> {
    let mut all = Demands {
        module,
        demands: Table::default(),
        pending: Vec::new(),
    };
    let mut edges = Vec::new();
    for Function { body, .. } in functions {
        body.for_each_inst(&mut |id| {
            if effects.of(module, id) == Effect::HasSideEffects {
                all.add(id, ALL);
            }
        });
        body.for_each_region(&mut |region| region.control_inputs().for_each(|id| all.add(id, ALL)));
        body.for_each_edge(Joins::default(), &mut |phis, values| {
            edges.extend(phis.iter().copied().zip(values.iter().copied()))
        });
    }
    edges.sort_unstable();
    while let Some(id) = all.pending.pop() {
        let demand = all.demands.get(id);
        if module[id].op == Op::Phi {
            let from_first = &edges[edges.partition_point(|edge| edge.0 < id)..];
            for &(_, value) in from_first.iter().take_while(|edge| edge.0 == id) {
                all.add(value, demand);
            }
        } else {
            all.pass_to_operands(id, demand);
        }
    }
    all.demands
}

/// The components of a vector that a [`Demand`] can tell apart.
fn size(module: &Module, value: Id) -> Option<u32> {
    let ty = module[value]
        .ty
        .filter(|&ty| module[ty].op == Op::TypeVector)?;
    module.part_count(ty).filter(|&size| size <= Demand::BITS)
}

fn assembles_vector(module: &Module, id: Id) -> bool {
    matches!(
        module[id].op,
        Op::CompositeConstruct | Op::CompositeInsert | Op::VectorShuffle
    ) && size(module, id).is_some()
}

fn is_component_wise(module: &Module, id: Id) -> bool {
    match module.glsl450(id) {
        Some(op) => COMPONENT_WISE_EXTENDED
            .iter()
            .any(|row| (row.0..=row.1).contains(&op)),
        None => COMPONENT_WISE
            .iter()
            .any(|row| (row.0..=row.1).contains(&module[id].op)),
    }
}

impl Demands<'_> {
    fn add(&mut self, value: Id, demand: Demand) {
        let known = self.demands.get(value);
        if demand & !known != 0 {
            self.demands.set(value, known | demand);
            self.pending.push(value);
        }
    }

    /// Reads one component of some values that are laid end to end.
    fn add_component(&mut self, parts: &[Id], mut index: u32) {
        for &part in parts {
            let ty = self.module.type_of(part);
            match index.checked_sub(self.module.part_count(ty).unwrap_or(1)) {
                Some(rest) => index = rest,
                None => return self.add(part, size(self.module, part).map_or(ALL, |_| 1 << index)),
            }
        }
    }

    fn pass_to_operands(&mut self, id: Id, demand: Demand) {
        let module = self.module;
        let (operands, own_size) = (module.operands(id), size(module, id));
        let parts: SmallVec<[Id; 4]> = module.id_operands(id).collect();
        let literal = |position: usize| operands[position].literal().unwrap_or(0);
        let read = (0..own_size.unwrap_or(0)).filter(|index| demand >> index & 1 != 0);
        match module[id].op {
            Op::CompositeExtract if size(module, parts[0]).is_some() => {
                self.add_component(&parts, literal(1))
            }
            op if assembles_vector(module, id) => read.for_each(|index| match op {
                Op::VectorShuffle => self.add_component(&parts, literal(2 + index as usize)),
                Op::CompositeInsert if index == literal(2) => self.add(parts[0], ALL),
                Op::CompositeInsert => self.add_component(&parts[1..], index),
                _ => self.add_component(&parts, index),
            }),
            _ => {
                let is_parallel = own_size.is_some() && is_component_wise(module, id);
                for part in parts {
                    let is_alike = is_parallel && size(module, part) == own_size;
                    self.add(part, if is_alike { demand } else { ALL });
                }
            }
        }
    }
}
