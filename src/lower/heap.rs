//! Views of the descriptor heaps, whose layouts wait for the sizes that a device gives its
//! descriptors.

use rustc_hash::FxHashMap;

use super::{
    Ids, Lowering, Operands,
    place::{Base, Place},
};
use crate::{
    codes::{BuiltIn, Decoration, Op, StorageClass},
    ir::{self, Id},
    tree::{
        Buffer, Flags, LayoutKey, Length, MatrixOrder, Packing, Qualifiers, Scalar, Storage,
        StructId, Type, TypeId, VariableId, layout::Layout,
    },
};

/// A type as a heap holds it. The size and the alignment are `uint`s, which may be specialised.
#[derive(Clone, Copy)]
struct Placed {
    ty: Id,
    size: Id,
    alignment: Id,
}

/// What a declaration says of how a type lies in a heap.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Placing {
    layout: Layout,
    descriptor_size: Option<u32>,
}

impl Placing {
    const PLAIN: Self = Self {
        layout: Layout {
            packing: Packing::Scalar,
            order: MatrixOrder::Column,
        },
        descriptor_size: None,
    };

    fn under(self, qualifiers: &Qualifiers) -> Self {
        Self {
            layout: self.layout.ordered(qualifiers.matrix_order),
            descriptor_size: qualifiers
                .get(LayoutKey::DescriptorSize)
                .or(self.descriptor_size),
        }
    }
}

#[derive(Default)]
pub struct Heaps {
    /// Of resources, and of samplers.
    variables: [Option<Id>; 2],
    placed: FxHashMap<(TypeId, Placing), Placed>,
}

impl Lowering<'_> {
    fn untyped_pointer(&mut self, class: StorageClass) -> Id {
        self.module
            .intern(Op::TypeUntypedPointerKHR, None, &[class.0.into()])
    }

    pub(super) fn heap_variable(&mut self, heap: Storage) -> Id {
        let index = usize::from(heap == Storage::SamplerHeap);
        self.heaps.variables[index].unwrap_or_else(|| {
            let (builtin, name) = [
                (BuiltIn::ResourceHeapEXT, "resource_heap"),
                (BuiltIn::SamplerHeapEXT, "sampler_heap"),
            ][index];
            let pointer = self.untyped_pointer(StorageClass::UniformConstant);
            let variable = self.module.add(
                Op::UntypedVariableKHR,
                Some(pointer),
                &[StorageClass::UniformConstant.0.into()],
                self.body.span,
            );
            self.module
                .decorate(variable, None, Decoration::BuiltIn, &[builtin.0.into()]);
            self.module.name(variable, None, name);
            *self.heaps.variables[index].insert(variable)
        })
    }

    pub(super) fn heap_place(&mut self, id: VariableId) -> Place {
        let view = &self.unit[id];
        let mut start = self.heap_variable(view.qualifiers.storage);
        if let Some(offset) = view.value {
            let (offset, byte) = (self.value(offset), self.ty(TypeId::of(Scalar::U8)));
            let bytes = self.array_type(byte, Length::Runtime, Some(1));
            start = self.heap_pointer(start, bytes, &[offset]);
        }
        let placing = Placing::PLAIN.under(&view.qualifiers);
        let base = Base::Heap {
            start,
            ty: self.placed(view.ty, placing).ty,
        };
        Place {
            layout: Some(placing.layout),
            flags: view.qualifiers.flags & Flags::MEMORY,
            ..Place::new(base, view.ty, StorageClass::UniformConstant)
        }
    }

    pub(super) fn heap_pointer(&mut self, start: Id, ty: Id, indices: &[Id]) -> Id {
        let operands: Operands = [ty, start]
            .iter()
            .chain(indices)
            .map(|&id| id.into())
            .collect();
        let pointer = self.untyped_pointer(StorageClass::UniformConstant);
        self.plain(Op::UntypedAccessChainKHR, Some(pointer), &operands)
    }

    /// What holds descriptors has no type outside the heap, so it is read a part at a time.
    pub(super) fn load_descriptors(&mut self, place: &Place) -> Id {
        let ty = self.ty(place.ty);
        let parts: Ids = match self.unit.types.get(place.ty) {
            Type::Buffer(buffer) => return self.buffer_pointer(place, buffer),
            Type::Array(..) | Type::Struct(_) => (0..self.listed_count(place.ty))
                .map(|index| {
                    let part = if self.unit.types.as_struct(place.ty).is_some() {
                        self.member_place(place.clone(), index)
                    } else {
                        let index = self.module.uint(index);
                        self.element_place(place.clone(), index)
                    };
                    self.load(&part)
                })
                .collect(),
            _ => {
                let pointer = self.pointer(place);
                return self.op(Op::Load, ty, &[pointer]);
            }
        };
        self.compose(ty, &parts)
    }

    /// The block that the descriptor at `place` describes.
    pub(super) fn buffer_pointer(&mut self, place: &Place, buffer: Buffer) -> Id {
        let (descriptor, ty) = (self.pointer(place), self.ty(place.ty));
        let pointer = self.plain(Op::BufferPointerEXT, Some(ty), &[descriptor.into()]);
        let flags = place.flags
            | self.unit.types[buffer.block]
                .block
                .as_ref()
                .map_or(Flags::empty(), |it| it.flags);
        for (flag, decoration) in [
            (Flags::READ_ONLY, Decoration::NonWritable),
            (Flags::WRITE_ONLY, Decoration::NonReadable),
        ] {
            if buffer.storage && flags.contains(flag) {
                self.module.decorate(pointer, None, decoration, &[]);
            }
        }
        pointer
    }

    /// `OpImageTexelPointer` of an image, a coordinate and a sample, wherever the image lies.
    pub(super) fn texel_pointer(&mut self, image_type: TypeId, texel: Id, operands: &[Id]) -> Id {
        let flags = self.module[operands[0]].flags & ir::Flags::NON_UNIFORM;
        let pointer = if self.module[operands[0]].op == Op::UntypedAccessChainKHR {
            let operands: Ids = [self.ty(image_type)]
                .iter()
                .chain(operands)
                .copied()
                .collect();
            let ty = self.untyped_pointer(StorageClass::Image);
            self.op(Op::UntypedImageTexelPointerEXT, ty, &operands)
        } else {
            let ty = self.module.pointer_type(StorageClass::Image, texel);
            self.op(Op::ImageTexelPointer, ty, operands)
        };
        self.module[pointer].flags = self.module[pointer].flags & ir::Flags::NON_UNIFORM | flags;
        pointer
    }

    fn placed(&mut self, ty: TypeId, placing: Placing) -> Placed {
        if let Some(&known) = self.heaps.placed.get(&(ty, placing)) {
            return known;
        }
        let placed = match self.unit.types.get(ty) {
            _ if !self.unit.types.contains_resource(ty) => {
                let footprint = self.types.measurer.footprint(ty, placing.layout);
                let [size, alignment] = [footprint.size, footprint.alignment].map(|bytes| {
                    let bytes = self.byte_count(bytes);
                    self.module.uint(bytes)
                });
                Placed {
                    ty: self.stored_type(ty, Some(placing.layout)),
                    size,
                    alignment,
                }
            }
            Type::Array(element, length) => self.placed_array(element, length, placing),
            Type::Struct(id) => self.placed_struct(id, placing),
            descriptor => {
                let ty = match descriptor {
                    Type::Buffer(buffer) => self.module.intern(
                        Op::TypeBufferEXT,
                        None,
                        &[self.class_of_buffer(buffer).0.into()],
                    ),
                    _ => self.ty(ty),
                };
                let uint = self.ty(TypeId::UINT);
                let size = match placing.descriptor_size {
                    Some(size) => self.module.uint(size),
                    None => self
                        .module
                        .intern(Op::ConstantSizeOfEXT, Some(uint), &[ty.into()]),
                };
                Placed {
                    ty,
                    size,
                    alignment: size,
                }
            }
        };
        self.heaps.placed.insert((ty, placing), placed);
        placed
    }

    fn placed_array(&mut self, element: TypeId, length: Length, placing: Placing) -> Placed {
        let Placed {
            ty: element,
            size: stride,
            alignment,
        } = self.placed(element, placing);
        let (op, count) = match length {
            Length::Known(extent) => (Op::TypeArray, Some(self.extent(Scalar::U32, extent))),
            _ => (Op::TypeRuntimeArray, None),
        };
        let operands: Operands = [element].into_iter().chain(count).map(Into::into).collect();
        let ty = self.module.add(op, None, &operands, self.body.span);
        self.module
            .decorate(ty, None, Decoration::ArrayStrideIdEXT, &[stride.into()]);
        Placed {
            ty,
            size: count.map_or(stride, |count| self.late(Op::IMul, &[stride, count])),
            alignment,
        }
    }

    fn placed_struct(&mut self, id: StructId, placing: Placing) -> Placed {
        let definition = &self.unit.types[id];
        let ty = self.module.add(Op::TypeStruct, None, &[], definition.span);
        self.name(ty, None, definition.name);
        let (mut end, mut alignment, mut parts) =
            (self.module.uint(0), self.module.uint(1), Operands::new());
        for (member, index) in definition.members.iter().zip(0..) {
            let placing = placing.under(&member.qualifiers);
            let part = self.placed(member.ty, placing);
            let offset = match member.qualifiers.get(LayoutKey::Offset) {
                Some(stated) => self.module.uint(stated),
                None => self.round_up(end, part.alignment),
            };
            self.name(ty, Some(index), member.name);
            self.module.annotate(
                Op::MemberDecorateIdEXT,
                &[
                    ty.into(),
                    index.into(),
                    Decoration::OffsetIdEXT.0.into(),
                    offset.into(),
                ],
            );
            self.orient_member(ty, index, member.ty, placing.layout);
            let is_larger = self.late(Op::UGreaterThan, &[part.alignment, alignment]);
            alignment = self.late(Op::Select, &[is_larger, part.alignment, alignment]);
            end = self.late(Op::IAdd, &[offset, part.size]);
            parts.push(part.ty.into());
        }
        self.module.set_operands(ty, &parts);
        if definition.block.is_some() {
            self.module.decorate(ty, None, Decoration::Block, &[]);
        }
        Placed {
            ty,
            size: self.round_up(end, alignment),
            alignment,
        }
    }

    fn round_up(&mut self, value: Id, alignment: Id) -> Id {
        if self.module.constant_word(value) == Some(0) {
            return value;
        }
        let one = self.module.uint(1);
        let slack = self.late(Op::ISub, &[alignment, one]);
        let past = self.late(Op::IAdd, &[value, slack]);
        let count = self.late(Op::UDiv, &[past, alignment]);
        self.late(Op::IMul, &[count, alignment])
    }

    /// An operation that is done when the pipeline is made.
    fn late(&mut self, op: Op, operands: &[Id]) -> Id {
        let ty = self.ty(if op == Op::UGreaterThan {
            TypeId::BOOL
        } else {
            TypeId::UINT
        });
        self.specialising(|this| this.op(op, ty, operands))
    }
}
