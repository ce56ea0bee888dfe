//! Estimates register pressure, from live intervals over the code in the order of the source.

use crate::{
    codes::{Op, StorageClass},
    ir::{Id, Module, Node, Region},
    passes::{
        constants, speculation,
        table::{Replacements, Table},
    },
    scalar::Scalar,
};

struct Interval {
    value: Id,
    start: u32,
    last_use: u32,
    /// The latest loop that uses it, and so must keep it to the end.
    needed_by: Option<u32>,
}

struct Liveness<'a> {
    module: &'a Module,
    replaced: &'a Replacements,
    intervals: Vec<Interval>,
    interval_of: Table<Option<u32>>,
    now: u32,
    /// The start and the number of each loop around the walk, and by number, each loop's end.
    open_loops: Vec<(u32, u32)>,
    loop_ends: Vec<u32>,
}

/// The most 32-bit registers that values take at one time, once `replaced` is applied.
pub fn peak(module: &Module, body: &mut Region, replaced: &Replacements) -> usize {
    let mut liveness = Liveness {
        module,
        replaced,
        intervals: Vec::new(),
        interval_of: Table::default(),
        now: 0,
        open_loops: Vec::new(),
        loop_ends: Vec::new(),
    };
    liveness.region(body);
    let mut changes = vec![0_isize; liveness.now as usize + 1];
    for it in &liveness.intervals {
        let loop_end = it.needed_by.map_or(0, |it| liveness.loop_ends[it as usize]);
        let registers = registers(module, it.value).cast_signed();
        changes[it.start as usize] += registers;
        changes[it.last_use.max(loop_end) as usize] -= registers;
    }
    let live = changes.iter().scan(0, |live, change| {
        *live += change;
        Some(*live)
    });
    live.max().unwrap_or(0).cast_unsigned()
}

/// Conditions and what is read from uniform memory are kept elsewhere, or read again.
fn registers(module: &Module, value: Id) -> usize {
    let is_uniform = module[value].op == Op::Load
        && matches!(
            module.class_of(module.operand(value, 0)),
            Some(StorageClass::Uniform | StorageClass::PushConstant)
        );
    let scalar = module[value]
        .ty
        .and_then(|ty| constants::scalar_of(module, ty));
    match scalar {
        Some(scalar) if !is_uniform && scalar != Scalar::Bool => {
            speculation::components(module, value) * scalar.bits().div_ceil(32) as usize
        }
        _ => 0,
    }
}

impl Liveness<'_> {
    fn region(&mut self, region: &mut Region) {
        region.params.iter().for_each(|&phi| self.define(phi));
        for node in &mut region.nodes {
            self.now += 1;
            if let Node::Inst(id) = *node {
                self.module.id_operands(id).for_each(|it| self.read(it));
                self.define(id);
                continue;
            }
            node.inputs_mut().for_each(|it| self.read(*it));
            let is_loop = matches!(node, Node::Loop(_));
            if is_loop {
                self.open_loops
                    .push((self.now, self.loop_ends.len() as u32));
                self.loop_ends.push(0);
            }
            for inner in node.regions_mut() {
                self.region(inner);
            }
            if let Some((_, number)) = self.open_loops.pop_if(|_| is_loop) {
                self.loop_ends[number as usize] = self.now;
            }
            node.results().iter().for_each(|&phi| self.define(phi));
        }
        self.now += 1;
        region.exit.inputs_mut().for_each(|it| self.read(*it));
    }

    fn define(&mut self, value: Id) {
        self.interval_of
            .set(value, Some(self.intervals.len() as u32));
        self.intervals.push(Interval {
            value,
            start: self.now,
            last_use: self.now,
            needed_by: None,
        });
    }

    fn read(&mut self, value: Id) {
        let Some(index) = self.interval_of.get(self.replaced.resolve(value)) else {
            return;
        };
        let interval = &mut self.intervals[index as usize];
        interval.last_use = self.now;
        let outside = self.open_loops.partition_point(|it| it.0 <= interval.start);
        if let Some(&(_, number)) = self.open_loops.get(outside) {
            interval.needed_by = Some(number);
        }
    }
}
