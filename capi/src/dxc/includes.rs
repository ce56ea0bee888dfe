//! `IDxcIncludeHandler`: the default one, and how a compile asks any.

use std::{
    path::{MAIN_SEPARATOR_STR, Path},
    sync::Arc,
};

use shaderc_rs::{FileIncluder, IncludeRequest, Included, Includer};

use super::blob::{Blob, CodePage};
use crate::{
    com::{Class, Guid, Interface, Object, ObjectOut, Status, This, interface},
    ffi::{WideStr, wide_string},
};

pub struct DefaultHandler;

impl Class for DefaultHandler {
    const INTERFACES: &[Interface] =
        &[interface!([Guid::new(0x7f61fc7d_950d_467f_b3e3_3c02fb49187c)]: load_source)];
}

extern "system" fn load_source(_: &This<DefaultHandler>, name: WideStr, out: ObjectOut) -> Status {
    out.give(Blob::from_file(&name, CodePage::UNKNOWN).map(Object::new))
}

/// Searches as the command line does, but asks the handler for each path.
pub struct HandlerIncluder<'a> {
    pub search: FileIncluder,
    pub handler: Option<&'a Object>,
}

impl Includer for HandlerIncluder<'_> {
    fn include(&mut self, request: &IncludeRequest) -> Result<Included, String> {
        let handler = self
            .handler
            .ok_or("the compile was given no include handler")?;
        self.search
            .include_from(request, |path| Ok(load(handler, path)))
    }
}

fn load(handler: &Object, path: &Path) -> Option<Arc<str>> {
    // Handlers match names as text. DXC starts each relative one with `./`, and writes every
    // separator as the system does.
    let name = Path::new(".").join(path.strip_prefix(".").unwrap_or(path));
    let name = wide_string(&name.to_string_lossy().replace('/', MAIN_SEPARATOR_STR));
    let blob = unsafe { Blob::of(&handler.ask(3, name.as_ptr()).ok()?) };
    Some(blob.buffer.text())
}
