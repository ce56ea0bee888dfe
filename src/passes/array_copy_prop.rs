//! Forwards loads from a local copy of a constant or read-only array to the array itself.
//!
//! An array that is indexed by a value cannot be promoted, and a driver keeps it in scratch memory.
//! But if it is written only once, with something that never changes, it needs no copy.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{
    effects::{Effects, Memory},
    place::{self, Place},
    table::Table,
};
use crate::{
    codes::{Op, StorageClass},
    ir::{Function, Id, Module, Node, Operand, Region},
};

/// What the accesses so far have done to a variable.
#[derive(Clone, Copy, Default)]
enum Written {
    #[default]
    Never,
    /// It was read, as it may be on a later trip of a loop than the store's.
    NeverButRead,
    Once {
        store: Id,
        /// The store's region, as long as the store dominates every read.
        dominating: Option<usize>,
    },
    Otherwise,
}

struct Survey<'a> {
    module: &'a Module,
    written: &'a mut Table<Written>,
    /// The variable that each pointer to a local points into.
    roots: &'a mut Table<Option<Id>>,
    /// By the number of a region, whether the walk is inside it.
    is_open: Vec<bool>,
}

/// Returns whether any variable was replaced. Its store is left to DCE, and the types of the
/// pointers into it to the simplifier.
pub fn run(module: &mut Module, functions: &mut [Function], effects: &Effects) -> bool {
    let (mut written, mut tables) = (Table::default(), FxHashMap::default());
    let (mut originals, mut roots) = (FxHashMap::default(), Table::default());
    for function in functions.iter_mut().filter(|it| !it.variables.is_empty()) {
        for &variable in &function.variables {
            roots.set(variable, Some(variable));
        }
        let mut survey = Survey {
            module,
            written: &mut written,
            roots: &mut roots,
            is_open: Vec::new(),
        };
        survey.region(&function.body);
        let known = originals.len();
        let (mut at_entry, mut at_store) = (Vec::new(), FxHashMap::default());
        for &variable in &function.variables {
            let Written::Once { store, dominating } = written.get(variable) else {
                continue;
            };
            let value = module.operand(store, 1);
            if module.is_constant(value) {
                let table = tables.entry(value).or_insert_with(|| table(module, value));
                originals.insert(variable, *table);
            } else if let Some(place) = read_only_source(module, effects, value) {
                let is_fixed = module.global_class(place.root).is_some()
                    && place.indices.iter().all(|&index| module.is_constant(index));
                if !is_fixed && dominating.is_none() {
                    continue;
                }
                let pointer = pointer_to(module, &place, store);
                originals.insert(variable, pointer);
                match is_fixed {
                    true => at_entry.push(Node::Inst(pointer)),
                    false => _ = at_store.insert(store, pointer),
                }
            }
        }
        if originals.len() == known {
            continue;
        }
        function.body.insert_before(|id| {
            if module[id].op != Op::Store {
                module.map_operands(id, |operand| {
                    originals.get(&operand).copied().unwrap_or(operand)
                });
            }
            at_store.get(&id).copied()
        });
        function.body.nodes.splice(..0, at_entry);
    }
    !originals.is_empty()
}

impl Survey<'_> {
    fn region(&mut self, region: &Region) {
        let number = self.is_open.len();
        self.is_open.push(true);
        for node in &region.nodes {
            match *node {
                Node::Inst(id) => self.inst(id, number),
                _ => node.regions().for_each(|inner| self.region(inner)),
            }
        }
        self.is_open[number] = false;
    }

    fn inst(&mut self, id: Id, region: usize) {
        let (module, op) = (self.module, self.module[id].op);
        for (operand, position) in module.id_operands(id).zip(0..) {
            let Some(root) = self.roots.get(operand) else {
                continue;
            };
            let derives_pointer = place::derives_pointer(module, id);
            if derives_pointer {
                self.roots.set(id, Some(root));
            }
            let only_reads = op == Op::Load || derives_pointer;
            let overwrites = (op, position, operand) == (Op::Store, 0, root);
            let written = match self.written.get(root) {
                Written::Never | Written::NeverButRead if only_reads => Written::NeverButRead,
                Written::Never if overwrites => Written::Once {
                    store: id,
                    dominating: Some(region),
                },
                Written::NeverButRead if overwrites => Written::Once {
                    store: id,
                    dominating: None,
                },
                Written::Once { store, dominating } if only_reads => Written::Once {
                    store,
                    dominating: dominating.filter(|&region| self.is_open[region]),
                },
                _ => Written::Otherwise,
            };
            self.written.set(root, written);
        }
    }
}

fn table(module: &mut Module, constant: Id) -> Id {
    let class = StorageClass::Private;
    let variable = module.variable(class, module.type_of(constant), Default::default());
    module.set_operands(variable, &[class.0.into(), constant.into()]);
    variable
}

fn pointer_to(module: &mut Module, place: &Place, like: Id) -> Id {
    let op = if place.indices.is_empty() {
        Op::CopyObject
    } else {
        Op::AccessChain
    };
    let operands: Vec<_> = [place.root]
        .iter()
        .chain(&place.indices)
        .map(|&id| Operand::Id(id))
        .collect();
    module.add(op, module[place.root].ty, &operands, module[like].span)
}

/// The read-only memory that `value` was loaded from.
fn read_only_source(module: &mut Module, effects: &Effects, value: Id) -> Option<Place> {
    let Part { load, path } = loaded_part(module, value)?;
    if effects.accessed(module, load) != Memory::ReadOnly {
        return None;
    }
    let mut place = Place::of(module, module.operand(load, 0));
    place
        .indices
        .extend(path.into_iter().map(|index| module.uint(index)));
    Some(place)
}

#[derive(PartialEq)]
struct Part {
    load: Id,
    path: SmallVec<[u32; 4]>,
}

/// The part of a load that `value` is, but for its layout. The simplifier converts that again.
fn loaded_part(module: &Module, value: Id) -> Option<Part> {
    let mut operands = module.id_operands(value);
    match module[value].op {
        Op::Load => Some(Part {
            load: value,
            path: SmallVec::new(),
        }),
        Op::CopyLogical => loaded_part(module, operands.next()?),
        Op::CompositeExtract => {
            let whole = operands
                .next()
                .filter(|&it| module[it].op != Op::CompositeConstruct)?;
            let mut part = loaded_part(module, whole)?;
            part.path.extend(
                module
                    .operands(value)
                    .iter()
                    .filter_map(|index| index.literal()),
            );
            Some(part)
        }
        // Before SPIR-V 1.4, a layout is changed part by part.
        Op::CompositeConstruct if module.is_aggregate(module.type_of(value)) => {
            let mut whole = loaded_part(module, operands.next()?)?;
            whole.path.pop().filter(|&index| index == 0)?;
            let source = whole
                .path
                .iter()
                .try_fold(module.type_of(whole.load), |ty, &index| {
                    module.part_type(ty, index as usize)
                })?;
            let ty = module.type_of(value);
            let is_in_place = |(operand, index)| {
                loaded_part(module, operand)
                    .is_some_and(|mut part| part.path.pop() == Some(index) && part == whole)
            };
            (module[source].op == module[ty].op
                && module.part_count(source) == module.part_count(ty)
                && operands.zip(1..).all(is_in_place))
            .then_some(whole)
        }
        _ => None,
    }
}
