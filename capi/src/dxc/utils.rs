//! `IDxcUtils`, and the older `IDxcLibrary`, which has many of its methods under other names.

use super::{
    arguments::{Arguments, Define, definitions, selection, words},
    blob::{Blob, CodePage},
    includes::DefaultHandler,
};
use crate::{
    com::{self, Class, Guid, Interface, Lent, Object, ObjectOut, Status, This, interface},
    ffi::{Out, WideStr, slice},
};

pub struct Utils;

impl Class for Utils {
    const INTERFACES: &[Interface] = &[
        interface!(
            [Guid::new(0x4605c4cb_2019_492a_ada4_65f20bb7d67f)]:
            blob_from_blob, blob_from_pinned, move_to_blob, copy_to_blob, load_file, stream_from_blob,
            default_include_handler, blob_as_utf8, blob_as_wide, container_part, reflection,
            build_arguments, pdb_contents
        ),
        interface!(
            [Guid::new(0xe5204dc7_d18c_4c3c_bdfb_851673980fe7)]:
            set_malloc, blob_from_blob, load_file, blob_from_pinned, copy_to_blob, move_to_blob,
            default_include_handler, stream_from_blob, blob_as_utf8, blob_as_wide
        ),
    ];
}

extern "system" fn blob_from_blob(
    _: &This<Utils>,
    blob: Lent,
    offset: u32,
    size: u32,
    out: ObjectOut,
) -> Status {
    let part = Blob::of_argument(&blob)
        .and_then(|blob| blob.part(offset, size).ok_or(Status::INVALID_ARGUMENT));
    out.give(part.map(Object::new))
}

unsafe extern "system" fn blob_from_pinned(
    _: &This<Utils>,
    start: *const u8,
    size: u32,
    code_page: CodePage,
    out: ObjectOut,
) -> Status {
    out.give(Ok(Object::new(unsafe {
        Blob::pinned(start, size, code_page)
    })))
}

unsafe extern "system" fn copy_to_blob(
    _: &This<Utils>,
    start: *const u8,
    size: u32,
    code_page: CodePage,
    out: ObjectOut,
) -> Status {
    let bytes = unsafe { slice(start, size as usize) };
    out.give(Ok(Object::new(Blob::new(bytes.to_vec(), code_page))))
}

unsafe extern "system" fn move_to_blob(
    this: &This<Utils>,
    start: *mut u8,
    allocator: Lent,
    size: u32,
    code_page: CodePage,
    out: ObjectOut,
) -> Status {
    let status = unsafe { copy_to_blob(this, start, size, code_page, out) };
    if !status.is_failure() {
        unsafe { com::free(&allocator, start.cast()) };
    }
    status
}

extern "system" fn load_file(
    _: &This<Utils>,
    name: WideStr,
    code_page: Option<&CodePage>,
    out: ObjectOut,
) -> Status {
    let code_page = code_page.copied().unwrap_or(CodePage::UNKNOWN);
    out.give(Blob::from_file(&name, code_page).map(Object::new))
}

extern "system" fn default_include_handler(_: &This<Utils>, out: ObjectOut) -> Status {
    out.give(Ok(Object::new(DefaultHandler)))
}

extern "system" fn blob_as_utf8(_: &This<Utils>, blob: Lent, out: ObjectOut) -> Status {
    out.give(Blob::of_argument(&blob).map(|blob| Object::new(Blob::utf8(&blob.buffer.text()))))
}

extern "system" fn blob_as_wide(_: &This<Utils>, blob: Lent, out: ObjectOut) -> Status {
    out.give(Blob::of_argument(&blob).map(|blob| Object::new(Blob::wide(&blob.buffer.text()))))
}

unsafe extern "system" fn build_arguments(
    _: &This<Utils>,
    name: WideStr,
    entry_point: WideStr,
    profile: WideStr,
    arguments: *const WideStr,
    count: u32,
    defines: *const Define,
    define_count: u32,
    out: ObjectOut,
) -> Status {
    let list = Arguments::default();
    list.extend(name.text());
    list.extend(unsafe { [words(arguments, count), definitions(defines, define_count)] }.concat());
    list.extend(selection(&entry_point, &profile));
    out.give(Ok(Object::new(list)))
}

// The rest are for DXIL's containers, or need more of COM.

extern "system" fn set_malloc(_: &This<Utils>, _allocator: Lent) -> Status {
    Status::NOT_IMPLEMENTED
}

extern "system" fn stream_from_blob(_: &This<Utils>, _blob: Lent, out: ObjectOut) -> Status {
    out.give(Err(Status::NOT_IMPLEMENTED))
}

extern "system" fn container_part(
    _: &This<Utils>,
    _shader: *const u8,
    _part: u32,
    start: Out<*const u8>,
    size: Out<u32>,
) -> Status {
    start.set(std::ptr::null());
    size.set(0);
    Status::NOT_IMPLEMENTED
}

extern "system" fn reflection(
    _: &This<Utils>,
    _shader: *const u8,
    _id: &Guid,
    out: ObjectOut,
) -> Status {
    out.give(Err(Status::NOT_IMPLEMENTED))
}

extern "system" fn pdb_contents(
    _: &This<Utils>,
    _pdb: Lent,
    hash: ObjectOut,
    container: ObjectOut,
) -> Status {
    hash.set(None);
    container.give(Err(Status::NOT_IMPLEMENTED))
}
