//! Estimates register pressure, from live intervals over the code in the order of the source.

use crate::{
    codes::{Op, StorageClass},
    ir::{Id, Module, Node, Region},
    passes::{
        constants,
        table::{Replacements, Table},
    },
    scalar::Scalar,
};

/// The registers that an invocation can have on today's GPUs before fewer waves fit.
const FREE_REGISTERS: usize = 32;

#[derive(Default)]
pub struct Pressure {
    /// What the code needed before anything moved, once that has been asked.
    budget: Option<usize>,
    /// A cache: the registers of a value of each type.
    of_type: Table<Option<u8>>,
}

struct Interval {
    registers: u8,
    start: u32,
    last_use: u32,
    /// The latest loop that uses it, and so must keep it to the end.
    needed_by: Option<u32>,
}

struct Liveness<'a> {
    module: &'a Module,
    replaced: &'a Replacements,
    of_type: &'a mut Table<Option<u8>>,
    intervals: Vec<Interval>,
    /// Counted from 1, so that 0 is none.
    interval_of: Vec<u32>,
    now: u32,
    /// The start and the number of each loop around the walk, and by number, each loop's end.
    open_loops: Vec<(u32, u32)>,
    loop_ends: Vec<u32>,
}

impl Pressure {
    /// Whether `trial`, once `replaced` is applied to it, may stand for `original`.
    pub fn allows(
        &mut self,
        module: &Module,
        original: &mut [Region],
        trial: &mut [Region],
        replaced: &Replacements,
    ) -> bool {
        let needed = self.peak(module, trial, replaced);
        if needed > FREE_REGISTERS && self.budget.is_none() {
            self.budget = Some(self.peak(module, original, &Replacements::default()));
        }
        needed <= FREE_REGISTERS || Some(needed) <= self.budget
    }

    /// The most 32-bit registers that the values of one function take at one time.
    fn peak(&mut self, module: &Module, bodies: &mut [Region], replaced: &Replacements) -> usize {
        let mut liveness = Liveness {
            module,
            replaced,
            of_type: &mut self.of_type,
            intervals: Vec::new(),
            interval_of: vec![0; module.bound()],
            now: 0,
            open_loops: Vec::new(),
            loop_ends: Vec::new(),
        };
        bodies.iter_mut().for_each(|body| liveness.region(body));
        let mut changes = vec![0_isize; liveness.now as usize + 1];
        for it in &liveness.intervals {
            let loop_end = it.needed_by.map_or(0, |it| liveness.loop_ends[it as usize]);
            changes[it.start as usize] += isize::from(it.registers);
            changes[it.last_use.max(loop_end) as usize] -= isize::from(it.registers);
        }
        let live = changes.iter().scan(0, |live, change| {
            *live += change;
            Some(*live)
        });
        live.max().unwrap_or(0).cast_unsigned()
    }
}

/// Conditions are kept elsewhere.
fn registers(module: &Module, ty: Id) -> u8 {
    let scalar = constants::scalar_of(module, ty).filter(|&it| it != Scalar::Bool);
    let words = scalar.map_or(0, |it| {
        constants::scalar_count(module, ty) * it.bits().div_ceil(32) as usize
    });
    words.try_into().unwrap_or(u8::MAX)
}

/// A driver keeps such a value elsewhere, or reads it again.
fn is_uniform(module: &Module, value: Id) -> bool {
    module[value].op == Op::Load
        && matches!(
            module.class_of(module.operand(value, 0)),
            Some(StorageClass::Uniform | StorageClass::PushConstant)
        )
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
        let module = self.module;
        let Some(ty) = module[value].ty.filter(|_| !is_uniform(module, value)) else {
            return;
        };
        let registers = self
            .of_type
            .get(ty)
            .unwrap_or_else(|| registers(module, ty));
        self.of_type.set(ty, Some(registers));
        if registers > 0 {
            let (start, last_use, needed_by) = (self.now, self.now, None);
            self.intervals.push(Interval {
                registers,
                start,
                last_use,
                needed_by,
            });
            self.interval_of[value.index()] = self.intervals.len() as u32;
        }
    }

    #[inline]
    fn read(&mut self, value: Id) {
        let Some(index) = self.interval_of[self.replaced.resolve(value).index()].checked_sub(1)
        else {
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
