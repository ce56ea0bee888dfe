//! libdxcompiler, for SPIR-V. DXC's `dxcapi.h` declares the interfaces.

mod arguments;
mod blob;
mod compiler;
mod includes;
mod result;
mod utils;

use crate::com::{Guid, Lent, Object, ObjectOut, Status};

const COMPILER: Guid = Guid::new(0x73e22d93_e6ce_47f3_b5bf_f0664f39c1b0);
const ARGUMENTS: Guid = Guid::new(0x3e56ae82_224d_470f_a1a1_fe3016ee9f9d);
const UTILS: Guid = Guid::new(0x6245d6af_66e0_48fd_80b4_4d271796748c);

/// The other classes, such as the validator and the linker, are for DXIL.
#[unsafe(no_mangle)]
pub extern "system" fn DxcCreateInstance(class: &Guid, id: &Guid, out: ObjectOut) -> Status {
    let object = match *class {
        COMPILER => Object::new(compiler::Compiler::default()),
        ARGUMENTS => Object::new(arguments::Arguments::default()),
        UTILS => Object::new(utils::Utils),
        _ => return out.give(Err(Status::NO_CLASS)),
    };
    out.give(object.query(*id))
}

/// Objects free their own memory, so the caller cannot tell which allocator they use.
#[unsafe(no_mangle)]
pub extern "system" fn DxcCreateInstance2(
    _allocator: Lent,
    class: &Guid,
    id: &Guid,
    out: ObjectOut,
) -> Status {
    DxcCreateInstance(class, id, out)
}
