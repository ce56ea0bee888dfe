//! The offsets and strides of blocks ("Offset and Stride Assignment" in the Vulkan specification).

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{
    context::Context,
    decorations::Decorated,
    facts::{Class, Contents},
    violation::{Rule, Verdict, Violations, ensure, fail, prohibit},
    walk::Reached,
};
use crate::{
    codes::{Decoration, Op, StorageClass},
    ir::Id,
};

const RULE: Rule = Rule::Standalone("None-10684");

/// The loosest layout that the device is taken to have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum BlockRules {
    /// A vector is aligned to its component, but may not straddle 16 bytes: Vulkan 1.1's rules.
    Relaxed,
    /// Everything is aligned to its scalars: `VK_EXT_scalar_block_layout`.
    #[default]
    Scalar,
    /// The same, but a member may follow a matrix's last vector within its stride. No feature of
    /// Vulkan allows that, but Direct3D packs so, and applications rely on the offsets.
    Direct3D,
}

/// Sizes saturate.
#[derive(Clone, Copy)]
struct Footprint {
    size: u64,
    alignment: u64,
    /// Bit `n` is set if a vector in it would straddle 16 bytes, were it placed at `n` modulo 16.
    straddles: u16,
}

impl Footprint {
    /// Its `straddles`, as seen from something that holds it at `offset`.
    fn straddles_from(self, offset: u64) -> u16 {
        self.straddles.rotate_right((offset % 16) as u32)
    }
}

struct Layouts<'a> {
    context: &'a Context<'a>,
    rules: BlockRules,
    /// Aggregates are aligned to 16 bytes, as in a uniform buffer.
    is_extended: bool,
    structs: FxHashMap<(Id, bool), Footprint>,
}

pub fn check(context: &Context, reached: &Reached, rules: BlockRules, violations: &mut Violations) {
    let module = context.module;
    if !module.target.is_vulkan() {
        return;
    }
    let mut layouts = Layouts {
        context,
        rules,
        is_extended: false,
        structs: FxHashMap::default(),
    };
    let variables = reached.globals.iter().map(|&it| (it, module[it].span));
    for (pointer, span) in variables.chain(reached.physical_pointers.iter().copied()) {
        let facts = context.facts(pointer);
        let (class, Some(pointee)) = (facts.storage, facts.pointee()) else {
            continue;
        };
        if !context.facts(pointee).is(Class::STRUCT | Class::ARRAY) {
            continue;
        }
        let block = context.innermost_element(pointee);
        let decorated = context.decorations.of(block);
        let is_laid_out = match class {
            StorageClass::PhysicalStorageBuffer => module[block].op == Op::TypeStruct,
            StorageClass::Uniform
            | StorageClass::StorageBuffer
            | StorageClass::PushConstant
            | StorageClass::ShaderRecordBufferKHR
            | StorageClass::Workgroup => decorated.is_block(),
            _ => false,
        };
        if is_laid_out {
            layouts.is_extended = rules == BlockRules::Relaxed
                && class == StorageClass::Uniform
                && decorated.has(Decoration::Block);
            violations.check(span, || layouts.block(block));
        }
    }
}

impl Layouts<'_> {
    fn block(&mut self, ty: Id) -> Verdict {
        if self.structure(ty)?.straddles & 1 == 0 {
            return Ok(());
        }
        let context = self.context;
        for (index, member) in context.module.id_operands(ty).enumerate() {
            let (decorated, name) = (context.decorations.of_member(ty, index), || {
                context.name(ty, Some(index))
            });
            let offset = decorated.get(Decoration::Offset).unwrap_or(0).into();
            ensure!(
                self.footprint(member, decorated, &name)?
                    .straddles_from(offset)
                    & 1
                    == 0,
                RULE,
                "{} is or holds a vector that straddles a boundary of 16 bytes",
                name()
            );
        }
        Ok(())
    }

    fn structure(&mut self, ty: Id) -> Verdict<Footprint> {
        if let Some(&known) = self.structs.get(&(ty, self.is_extended)) {
            return Ok(known);
        }
        let (context, module) = (self.context, self.context.module);
        let mut whole = Footprint {
            size: 0,
            alignment: self.aggregate_alignment(1),
            straddles: 0,
        };
        // Each member's start, the first offset that is free after it, and its index.
        let mut ranges = SmallVec::<[(u64, u64, usize); 16]>::new();
        for (index, member) in module.id_operands(ty).enumerate() {
            let (decorated, name) = (context.decorations.of_member(ty, index), || {
                context.name(ty, Some(index))
            });
            let Some(offset) = decorated.get(Decoration::Offset).map(u64::from) else {
                // A member of a descriptor heap is placed by a constant that the device decides.
                ensure!(
                    decorated.has(Decoration::OffsetIdEXT),
                    RULE,
                    "{} has no offset",
                    name()
                );
                continue;
            };
            let footprint = self.footprint(member, decorated, &name)?;
            let end = self.place(member, offset, footprint, &name)?;
            ranges.push((offset, end, index));
            whole.straddles |= footprint.straddles_from(offset);
            whole.size = whole.size.max(offset.saturating_add(footprint.size));
            whole.alignment = whole.alignment.max(footprint.alignment);
        }
        ranges.sort_unstable();
        if let Some([earlier, later]) = ranges
            .array_windows()
            .find(|[earlier, later]| later.0 < earlier.1)
        {
            let [first, second] = [earlier, later].map(|it| context.name(ty, Some(it.2)));
            fail!(
                RULE,
                "{second} starts at offset {}, and {first} takes the bytes up to {}",
                later.0,
                earlier.1
            );
        }
        self.structs.insert((ty, self.is_extended), whole);
        Ok(whole)
    }

    /// Checks a member's offset, and gives the first that is free after it.
    fn place(
        &self,
        ty: Id,
        offset: u64,
        footprint: Footprint,
        name: &dyn Fn() -> String,
    ) -> Verdict<u64> {
        let Footprint {
            size,
            mut alignment,
            ..
        } = footprint;
        let facts = self.context.facts(ty);
        let mut end = offset.saturating_add(size);
        if self.rules == BlockRules::Relaxed && facts.is(Class::VECTOR) {
            alignment = self.scalar_size(ty);
        } else if self.rules == BlockRules::Relaxed {
            end = end.checked_next_multiple_of(alignment).unwrap_or(u64::MAX);
        }
        ensure!(
            offset.is_multiple_of(alignment),
            RULE,
            "{} is at offset {offset}, and must be aligned to {alignment} bytes",
            name()
        );
        Ok(end)
    }

    /// `member` has the decorations that any matrix in `ty` follows.
    fn footprint(
        &mut self,
        ty: Id,
        member: Decorated,
        name: &dyn Fn() -> String,
    ) -> Verdict<Footprint> {
        let (context, module) = (self.context, self.context.module);
        let facts = context.facts(ty);
        if facts.is(Class::STRUCT) {
            ensure!(
                !facts.holds(Contents::BLOCK),
                Rule::Spirv,
                "{} is a block inside a block",
                name()
            );
            return self.structure(ty);
        }
        ensure!(
            !facts.is(Class::BOOL),
            RULE,
            "{} is a boolean, which has no size",
            name()
        );
        let count = context.components(ty);
        prohibit! {
            count.is_none() && facts.is(Class::VECTOR) => "Function-12294",
                "{} is in a block, and cannot be a vector whose length is specialised", name();
        }
        let count = count.unwrap_or(1);
        if facts.is(Class::ARRAY) {
            let element = self.footprint(module.operand(ty, 0), member, name)?;
            let stride = context.decorations.of(ty).get(Decoration::ArrayStride);
            let mut whole = self.repeated(element, count, stride, name)?;
            if module[ty].op == Op::TypeRuntimeArray {
                whole.straddles = self.repeated(element, 16, stride, name)?.straddles;
            }
            return Ok(whole);
        }
        if facts.is(Class::MATRIX) {
            let rows = module.part_count(module.operand(ty, 0)).unwrap_or(1);
            let is_row_major = member.has(Decoration::RowMajor);
            ensure!(
                is_row_major != member.has(Decoration::ColMajor),
                RULE,
                "{} must be either row-major or column-major",
                name()
            );
            let (vectors, length) = if is_row_major {
                (rows, count)
            } else {
                (count, rows)
            };
            let stride = member.get(Decoration::MatrixStride);
            let mut whole = self.repeated(self.vector(ty, length), vectors, stride, name)?;
            if !is_row_major && self.rules != BlockRules::Direct3D {
                whole.size = u64::from(stride.unwrap_or(0)) * u64::from(vectors);
            }
            return Ok(whole);
        }
        Ok(self.vector(ty, count))
    }

    fn repeated(
        &self,
        element: Footprint,
        count: u32,
        stride: Option<u32>,
        name: &dyn Fn() -> String,
    ) -> Verdict<Footprint> {
        let (stride, alignment) = (
            u64::from(stride.unwrap_or(0)),
            self.aggregate_alignment(element.alignment),
        );
        ensure!(
            stride >= element.size.max(1) && stride.is_multiple_of(alignment),
            RULE,
            "{} has a stride of {stride}, for elements of {} bytes that are aligned to {alignment}",
            name(),
            element.size
        );
        Ok(Footprint {
            size: (stride * u64::from(count.saturating_sub(1))).saturating_add(element.size),
            alignment,
            straddles: (0..u64::from(count.clamp(1, 16)))
                .fold(0, |all, index| all | element.straddles_from(index * stride)),
        })
    }

    /// That of `length` of the scalars that `ty` is made of.
    fn vector(&self, ty: Id, length: u32) -> Footprint {
        let scalar = self.scalar_size(ty);
        let aligned_as = match self.rules {
            BlockRules::Relaxed => length.min(4).next_power_of_two(),
            _ => 1,
        };
        let size = scalar * u64::from(length);
        Footprint {
            size,
            straddles: match self.rules {
                BlockRules::Relaxed => u16::MAX.unbounded_shl(17 - size.min(16) as u32),
                _ => 0,
            },
            alignment: scalar * u64::from(aligned_as),
        }
    }

    fn scalar_size(&self, ty: Id) -> u64 {
        match self.context.facts(ty).class & (Class::WIDTHS | Class::POINTER) {
            Class::BITS16 => 2,
            Class::BITS32 => 4,
            Class::BITS64 | Class::POINTER => 8,
            _ => 1,
        }
    }

    fn aggregate_alignment(&self, of_parts: u64) -> u64 {
        of_parts.max(if self.is_extended { 16 } else { 1 })
    }
}
