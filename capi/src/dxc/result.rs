//! `IDxcResult` and `IDxcOperationResult`.

use super::blob::{BLOB_UTF8, BLOB_WIDE, Blob};
use crate::{
    com::{Bool, Class, Guid, Interface, Object, ObjectOut, Status, This, interface},
    ffi::Out,
};

/// `DXC_OUT_KIND`
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Kind(u32);

impl Kind {
    const NONE: Self = Self(0);
    pub const OBJECT: Self = Self(1);
    const ERRORS: Self = Self(2);
    pub const DISASSEMBLY: Self = Self(5);
    pub const HLSL: Self = Self(6);
    pub const TEXT: Self = Self(7);
}

pub struct Output {
    pub kind: Kind,
    pub blob: Object,
    /// The file that the arguments name for it.
    pub name: Option<String>,
}

pub struct Outcome {
    status: Status,
    /// The primary one, if there is one, and then the messages.
    outputs: Vec<Output>,
}

impl Outcome {
    pub fn new(
        status: Status,
        primary: Option<Output>,
        messages: &str,
        log_name: Option<String>,
    ) -> Self {
        let blob = Object::new(Blob::utf8(messages));
        let messages = Output {
            kind: Kind::ERRORS,
            blob,
            name: log_name,
        };
        Self {
            status,
            outputs: primary.into_iter().chain([messages]).collect(),
        }
    }

    /// For arguments that ask for nothing that can be done.
    pub fn refusal(message: &str) -> Self {
        Self::new(
            Status::INVALID_ARGUMENT,
            None,
            &format!("error: {message}\n"),
            None,
        )
    }

    pub fn text(kind: Kind, text: &str) -> Self {
        let blob = Object::new(Blob::utf8(text));
        Self::new(
            Status::OK,
            Some(Output {
                kind,
                blob,
                name: None,
            }),
            "",
            None,
        )
    }

    fn output(&self, kind: Kind) -> Option<&Output> {
        self.outputs.iter().find(|output| output.kind == kind)
    }

    fn primary(&self) -> Option<&Output> {
        self.outputs
            .iter()
            .find(|output| output.kind != Kind::ERRORS)
    }
}

impl Class for Outcome {
    const INTERFACES: &[Interface] = &[interface!(
        [Guid::new(0xcedb484a_d4e9_445a_b991_ca21ca157dc2), Guid::new(0x58346cda_dde7_4497_9461_6f87af5e0659)]:
        get_status, get_result, get_error_buffer,
        has_output, get_output, get_num_outputs, get_output_by_index, primary_output
    )];
}

extern "system" fn get_status(this: &This<Outcome>, out: Out<Status>) -> Status {
    Status::of_setting(out.set(this.status))
}

extern "system" fn get_result(this: &This<Outcome>, out: ObjectOut) -> Status {
    Status::of_setting(out.set(this.primary().map(|output| output.blob.clone())))
}

extern "system" fn get_error_buffer(this: &This<Outcome>, out: ObjectOut) -> Status {
    Status::of_setting(out.set(this.output(Kind::ERRORS).map(|output| output.blob.clone())))
}

extern "system" fn has_output(this: &This<Outcome>, kind: Kind) -> Bool {
    this.output(kind).is_some().into()
}

extern "system" fn get_output(
    this: &This<Outcome>,
    kind: Kind,
    id: &Guid,
    out: ObjectOut,
    name_out: ObjectOut,
) -> Status {
    let output = this.output(kind);
    let name = output.and_then(|output| output.name.as_deref());
    name_out.set(name.map(|name| Object::new(Blob::wide(name))));
    out.give(
        output
            .ok_or(Status::INVALID_ARGUMENT)
            .and_then(|Output { blob, .. }| match blob.query(BLOB_UTF8) {
                Ok(text) if *id == BLOB_WIDE => Ok(Object::new(Blob::wide(
                    &unsafe { Blob::of(&text) }.buffer.text(),
                ))),
                _ => blob.query(*id),
            }),
    )
}

extern "system" fn get_num_outputs(this: &This<Outcome>) -> u32 {
    this.outputs.len() as u32
}

extern "system" fn get_output_by_index(this: &This<Outcome>, index: u32) -> Kind {
    this.outputs
        .get(index as usize)
        .map_or(Kind::NONE, |output| output.kind)
}

extern "system" fn primary_output(this: &This<Outcome>) -> Kind {
    this.primary().map_or(Kind::NONE, |output| output.kind)
}
