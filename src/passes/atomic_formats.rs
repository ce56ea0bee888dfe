//! Gives a format back to each image that an atomic works on, when images are to have none.
//!
//! Vulkan allows an atomic only one format for each type of texel, so nothing is guessed. Runs
//! after legalisation, when every use of an image starts at its variable.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::place;
use crate::{
    codes::{ImageFormat, Op},
    ir::{Function, Id, Module, Operand},
};

/// Where `OpTypeImage` has its format.
const FORMAT: usize = 6;

pub fn is_needed(module: &Module) -> bool {
    module.ids().any(|id| missing_format(module, id).is_some())
}

pub fn run(module: &mut Module, functions: &[Function]) {
    let mut formats = FxHashMap::default();
    let mut handles = Vec::new();
    for function in functions {
        function.body.for_each_inst(&mut |id| match module[id].op {
            Op::AccessChain | Op::Load => {
                handles.push((id, place::root(module, module.operand(id, 0))));
            }
            _ => {
                if let Some(format) = missing_format(module, id) {
                    let variable = place::root(module, module.operand(id, 0));
                    formats.insert(variable, format);
                    handles.push((variable, variable));
                }
            }
        });
    }
    for (handle, variable) in handles {
        if let Some(&format) = formats.get(&variable) {
            module[handle].ty = Some(with_format(module, module.type_of(handle), format));
        }
    }
}

/// The format that a texel pointer needs, if its image has none.
fn missing_format(module: &Module, id: Id) -> Option<ImageFormat> {
    if module[id].op != Op::ImageTexelPointer {
        return None;
    }
    let (_, image) = module.pointer(module.type_of(module.operand(id, 0)))?;
    let image = module
        .image(image)
        .filter(|image| image.format == ImageFormat::Unknown)?;
    Some(match module.integer(image.texel) {
        Some((64, true)) => ImageFormat::R64i,
        Some((64, false)) => ImageFormat::R64ui,
        Some((_, true)) => ImageFormat::R32i,
        Some((_, false)) => ImageFormat::R32ui,
        None => ImageFormat::R32f,
    })
}

/// An image type, an array of them or a pointer to either, with another format.
fn with_format(module: &mut Module, ty: Id, format: ImageFormat) -> Id {
    let op = module[ty].op;
    let mut operands: SmallVec<[Operand; 8]> = module.operands(ty).into();
    if op == Op::TypeImage {
        operands[FORMAT] = u32::from(format).into();
    } else {
        let inner = usize::from(op == Op::TypePointer);
        operands[inner] = with_format(module, module.operand(ty, inner), format).into();
    }
    module.intern(op, None, &operands)
}
