//! Describes types, and collects the structs that they name.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Dimension, Length, Member, ScalarKind, Struct, Type, TypeKind, index::Index};
use crate::{
    codes::{Decoration, Dim, FpEncoding, ImageFormat, Kind, Op},
    spirv::read::Instruction,
};

pub struct Types<'a> {
    index: &'a Index<'a>,
    /// The ids of the structs that have been named, in the order of their indices.
    structs: IndexSet<u32, FxBuildHasher>,
}

impl<'a> Types<'a> {
    pub fn new(index: &'a Index<'a>) -> Self {
        Self {
            index,
            structs: IndexSet::default(),
        }
    }

    /// A type, and the declaration under its array dimensions.
    pub fn describe(&mut self, id: u32) -> Option<(Type, Instruction<'a>)> {
        let mut inst = self.index.declaration(id)?;
        let mut dimensions = Vec::new();
        while matches!(inst.op, Op::TypeArray | Op::TypeRuntimeArray) {
            let length = inst
                .word(1)
                .map_or(Length::Runtime, |length| self.index.length(length));
            dimensions.push(Dimension {
                length,
                stride: self
                    .index
                    .decoration((inst.result?, None), Decoration::ArrayStride),
            });
            inst = self.index.part(inst, 0)?;
        }
        let (name, kind) = self.element(inst)?;
        Some((
            Type {
                name,
                kind,
                dimensions,
            },
            inst,
        ))
    }

    fn element(&mut self, inst: Instruction) -> Option<(String, TypeKind)> {
        let index = self.index;
        let opaque = |name: &str| Some((name.to_owned(), TypeKind::Opaque));
        match inst.op {
            Op::TypeBool | Op::TypeInt | Op::TypeFloat => numeric(inst, 1, 1),
            Op::TypeVector => numeric(index.part(inst, 0)?, inst.word(1)?, 1),
            Op::TypeMatrix => {
                let column = index.part(inst, 0)?;
                numeric(index.part(column, 0)?, column.word(1)?, inst.word(1)?)
            }
            Op::TypeStruct => Some((
                index.name((inst.result?, None)),
                TypeKind::Struct(self.structs.insert_full(inst.result?).0),
            )),
            Op::TypePointer => {
                let pointee = inst.word(1).filter(|&id| {
                    index
                        .declaration(id)
                        .is_some_and(|inst| inst.op == Op::TypeStruct)
                });
                Some((
                    index.name((inst.word(1)?, None)),
                    TypeKind::Address(pointee.map(|id| self.structs.insert_full(id).0)),
                ))
            }
            Op::TypeImage => self.image(inst, false),
            Op::TypeSampledImage => self.image(index.part(inst, 0)?, true),
            Op::TypeSampler => opaque("sampler"),
            Op::TypeAccelerationStructureKHR => opaque("accelerationStructureEXT"),
            _ => opaque(inst.name.trim_start_matches("Type")),
        }
    }

    fn image(&self, image: Instruction, has_sampler: bool) -> Option<(String, TypeKind)> {
        let (texel, _) = numeric(self.index.part(image, 0)?, 4, 1)?;
        let (dim, is) = (Dim(image.word(1)? as u16), |operand, value| {
            image.word(operand) == Some(value)
        });
        let (usage, shape) = match dim {
            Dim::DimSubpassData => ("subpassInput", ""),
            Dim::DimTileImageDataEXT => ("attachmentEXT", ""),
            _ => {
                let usage = if has_sampler {
                    "sampler"
                } else if is(5, 2) {
                    "image"
                } else {
                    "texture"
                };
                (
                    usage,
                    if dim == Dim::DimRect {
                        "2DRect"
                    } else {
                        Kind::Dim.entry(dim.into())?.name()
                    },
                )
            }
        };
        let mut name = [texel.trim_end_matches("vec4"), usage, shape].concat();
        let suffixes = [
            (is(4, 1), "MS"),
            (is(3, 1), "Array"),
            (is(2, 1) && has_sampler, "Shadow"),
        ];
        name.extend(
            suffixes
                .iter()
                .filter(|suffix| suffix.0)
                .map(|suffix| suffix.1),
        );
        let format = image
            .word(6)
            .filter(|&format| format != u32::from(ImageFormat::Unknown));
        Some((
            name,
            TypeKind::Image {
                format: format.and_then(|format| Some(Kind::ImageFormat.entry(format)?.name())),
            },
        ))
    }

    /// Every struct that has been named, with those that their members name.
    pub fn finish(mut self) -> Vec<Struct> {
        let mut structs = Vec::new();
        while let Some(&id) = self.structs.get_index(structs.len()) {
            let types = self
                .index
                .declaration(id)
                .into_iter()
                .flat_map(|inst| (0..).map_while(move |member| inst.word(member)));
            let members = types
                .zip(0..)
                .filter_map(|(ty, member)| self.member(id, member, ty))
                .collect();
            structs.push(Struct {
                name: self.index.name((id, None)),
                members,
                size: None,
            });
        }
        // A struct is declared after those that it holds.
        let mut sizes = FxHashMap::default();
        for position in self
            .index
            .head
            .iter()
            .filter_map(|inst| self.structs.get_index_of(&inst.result?))
        {
            let last = structs[position]
                .members
                .iter()
                .max_by_key(|member| member.offset);
            structs[position].size =
                last.and_then(|member| size(member, &sizes)?.checked_add(member.offset?.into()));
            sizes.extend(structs[position].size.map(|size| (position, size)));
        }
        structs
    }

    fn member(&mut self, id: u32, member: u32, ty: u32) -> Option<Member> {
        let (index, target) = (self.index, (id, Some(member)));
        Some(Member {
            name: index.name(target),
            ty: self.describe(ty)?.0,
            offset: index.decoration(target, Decoration::Offset),
            matrix_stride: index.decoration(target, Decoration::MatrixStride),
            row_major: index.decoration(target, Decoration::RowMajor).is_some(),
            location: index.decoration(target, Decoration::Location),
            built_in: index.built_in(target),
        })
    }
}

fn size(member: &Member, structs: &FxHashMap<usize, u64>) -> Option<u64> {
    let product = |a: u32, b: u32| Some(u64::from(a) * u64::from(b));
    match (member.ty.dimensions.first(), member.ty.kind) {
        (
            Some(Dimension {
                length: Length::Runtime,
                ..
            }),
            _,
        ) => Some(0),
        (Some(outer), _) => product(outer.length.default_value()?, outer.stride?),
        (
            _,
            TypeKind::Numeric {
                bits,
                rows,
                columns: 1,
                ..
            },
        ) => product(bits.div_ceil(8), rows),
        (_, TypeKind::Numeric { rows, columns, .. }) => product(
            member.matrix_stride?,
            if member.row_major { rows } else { columns },
        ),
        (_, TypeKind::Struct(position)) => structs.get(&position).copied(),
        (_, TypeKind::Address(_)) => Some(8),
        _ => None,
    }
}

fn numeric(component: Instruction, rows: u32, columns: u32) -> Option<(String, TypeKind)> {
    let bits = component.word(0).unwrap_or(32);
    let (scalar, word, letter) = match (component.op, component.word(1)) {
        (Op::TypeBool, _) => (ScalarKind::Bool, "bool", "b"),
        (Op::TypeInt, Some(0)) => (ScalarKind::Unsigned, "uint", "u"),
        (Op::TypeInt, _) => (ScalarKind::Signed, "int", "i"),
        (Op::TypeFloat, Some(encoding)) if encoding == FpEncoding::BFloat16KHR.0 => {
            (ScalarKind::Float, "bfloat", "bf")
        }
        (Op::TypeFloat, _) => (ScalarKind::Float, "float", "f"),
        _ => return None,
    };
    let (word, prefix) = match (scalar, bits) {
        (ScalarKind::Float, 32) => (word.into(), String::new()),
        (ScalarKind::Float, 64) => ("double".into(), "d".into()),
        (_, 32) => (word.into(), letter.into()),
        _ => (format!("{word}{bits}_t"), format!("{letter}{bits}")),
    };
    let name = match (columns, rows) {
        (1, 1) => word,
        (1, _) => format!("{prefix}vec{rows}"),
        _ if columns == rows => format!("{prefix}mat{rows}"),
        _ => format!("{prefix}mat{columns}x{rows}"),
    };
    Some((
        name,
        TypeKind::Numeric {
            scalar,
            bits,
            rows,
            columns,
        },
    ))
}
