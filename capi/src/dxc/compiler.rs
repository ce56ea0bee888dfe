//! `IDxcCompiler`, `2` and `3`, and `IDxcVersionInfo`. Arguments are read by the table of the dxc
//! command line, but nothing is written to a file.

use std::{ffi::c_char, sync::Arc};

use shaderc_rs::{
    Goal, Source, StageChoice,
    command_line::{DXC_VERSION, Depfile, Plan, Product, Task, Tool, make_rule},
};

use super::{
    arguments::{Define, definitions, selection, words},
    blob::{Blob, Buffer, CodePage},
    includes::HandlerIncluder,
    result::{Kind, Outcome, Output},
};
use crate::{
    com::{
        Class, CoTaskMemAlloc, Guid, Interface, Lent, Object, ObjectOut, Status, This, interface,
    },
    ffi::{Out, WideChar, WideStr, allocate_string},
};

/// What DXC calls a source that has no name.
const UNNAMED: &str = "hlsl.hlsl";

#[derive(Default)]
pub struct Compiler(shaderc_rs::Compiler);

impl Compiler {
    fn compile(
        &self,
        source: &Buffer,
        name: Option<String>,
        arguments: Vec<String>,
        handler: &Lent,
    ) -> Object {
        let name = name.filter(|name| !name.is_empty());
        Object::new(
            match Tool::Dxc.plan_in_memory(arguments, name.as_deref().unwrap_or(UNNAMED)) {
                Ok(Plan::Run(tasks)) => self.run(&tasks[0], source.text(), handler.as_deref()),
                Ok(Plan::Reply(text)) => Outcome::text(Kind::TEXT, &text),
                Ok(Plan::Help(_)) => Outcome::refusal("`shaderc-rs dxc --help` lists the flags"),
                Err(message) => Outcome::refusal(&message),
            },
        )
    }

    /// For the older interfaces, whose source is a blob with a name, and whose arguments come in
    /// several lists.
    fn compile_named(
        &self,
        source: &Lent,
        name: &WideStr,
        lists: [Vec<String>; 3],
        handler: &Lent,
    ) -> Result<Object, Status> {
        let source = Blob::of_argument(source)?;
        Ok(self.compile(&source.buffer, name.text(), lists.concat(), handler))
    }

    fn run(&self, task: &Task, text: Arc<str>, handler: Option<&Object>) -> Outcome {
        let (input, goal) = (&task.inputs[0], task.goal.unwrap_or(Goal::Spirv));
        let mut source = Source::new(
            &*input.path,
            text,
            input.stage.unwrap_or(StageChoice::Library),
        );
        source.language = input.language;
        let name = source.name.clone();
        let mut includer = HandlerIncluder {
            search: task.includer(),
            handler,
        };
        let build = self.0.build(&[source], goal, &task.options, &mut includer);

        let (kind, blob) = match (goal, &task.depfile) {
            (Goal::Preprocess, _) => (Kind::HLSL, Blob::utf8(&build.preprocessed)),
            (
                Goal::Includes,
                Some(Depfile {
                    target: Some(target),
                    ..
                }),
            ) => {
                let inputs: Vec<_> = [&name].into_iter().chain(&build.included_files).collect();
                (Kind::TEXT, Blob::utf8(&make_rule(target, &inputs)))
            }
            _ => {
                let words = build.modules.iter().flat_map(|module| &module.words);
                let bytes = words.flat_map(|word| word.to_ne_bytes()).collect();
                (Kind::OBJECT, Blob::new(bytes, CodePage::UNKNOWN))
            }
        };
        let mut files = task
            .outputs
            .iter()
            .filter(|(product, _)| matches!(product, Product::Binary | Product::Text));
        let output = Output {
            kind,
            blob: Object::new(blob),
            name: files.find_map(|(_, to)| to.path(None)),
        };
        let style = task.log.style.unwrap_or(task.tool_style());
        Outcome::new(
            build.failure.map_or(Status::OK, |_| Status::FAILED),
            Some(output),
            &shaderc_rs::render(task.log.shown(&build.diagnostics), style),
            task.log.file.clone(),
        )
    }
}

impl Class for Compiler {
    const INTERFACES: &[Interface] = &[
        interface!([Guid::new(0x228b4687_5a6a_4730_900c_9702b2203f54)]: compile_buffer, disassemble_buffer),
        interface!(
            [Guid::new(0x8c210bf3_011f_4422_8d70_6f9acb8db617), Guid::new(0xa005a9d9_b8bb_4594_b5c9_0e633bec4d37)]:
            compile_blob, preprocess, disassemble_blob, compile_with_debug
        ),
        interface!(
            [Guid::new(0xb04f5b50_2059_4f12_a8ff_a1e0cde1cc7e), Guid::new(0xfb6904c4_42f0_4b62_9c46_983af7da7c83)]:
            get_version, get_flags, get_commit_info
        ),
    ];
}

unsafe extern "system" fn compile_buffer(
    this: &This<Compiler>,
    source: Option<&Buffer>,
    arguments: *const WideStr,
    count: u32,
    handler: Lent,
    id: &Guid,
    out: ObjectOut,
) -> Status {
    let arguments = unsafe { words(arguments, count) };
    let source = source.ok_or(Status::INVALID_ARGUMENT);
    out.give(source.and_then(|source| this.compile(source, None, arguments, &handler).query(*id)))
}

unsafe extern "system" fn compile_blob(
    this: &This<Compiler>,
    source: Lent,
    name: WideStr,
    entry_point: WideStr,
    profile: WideStr,
    arguments: *const WideStr,
    count: u32,
    defines: *const Define,
    define_count: u32,
    handler: Lent,
    out: ObjectOut,
) -> Status {
    let (flags, macros) = unsafe { (words(arguments, count), definitions(defines, define_count)) };
    let lists = [flags, macros, selection(&entry_point, &profile)];
    out.give(this.compile_named(&source, &name, lists, &handler))
}

unsafe extern "system" fn preprocess(
    this: &This<Compiler>,
    source: Lent,
    name: WideStr,
    arguments: *const WideStr,
    count: u32,
    defines: *const Define,
    define_count: u32,
    handler: Lent,
    out: ObjectOut,
) -> Status {
    let (flags, macros) = unsafe { (words(arguments, count), definitions(defines, define_count)) };
    let lists = [flags, macros, vec!["-P".to_owned()]];
    out.give(this.compile_named(&source, &name, lists, &handler))
}

/// A module holds its own debug information, so there is no blob of it.
unsafe extern "system" fn compile_with_debug(
    this: &This<Compiler>,
    source: Lent,
    name: WideStr,
    entry_point: WideStr,
    profile: WideStr,
    arguments: *const WideStr,
    count: u32,
    defines: *const Define,
    define_count: u32,
    handler: Lent,
    out: ObjectOut,
    debug_name: Out<*const WideChar>,
    debug_blob: ObjectOut,
) -> Status {
    debug_name.set(std::ptr::null());
    debug_blob.set(None);
    unsafe {
        compile_blob(
            this,
            source,
            name,
            entry_point,
            profile,
            arguments,
            count,
            defines,
            define_count,
            handler,
            out,
        )
    }
}

fn disassemble(module: &Buffer) -> shaderc_rs::Result<String> {
    shaderc_rs::disassemble(
        &shaderc_rs::words_from_bytes(module.bytes())?,
        Default::default(),
    )
}

extern "system" fn disassemble_buffer(
    _: &This<Compiler>,
    module: Option<&Buffer>,
    id: &Guid,
    out: ObjectOut,
) -> Status {
    let outcome = match module.map(disassemble) {
        Some(Ok(text)) => Outcome::text(Kind::DISASSEMBLY, &text),
        Some(Err(error)) => Outcome::refusal(&error.to_string()),
        None => return out.give(Err(Status::INVALID_ARGUMENT)),
    };
    out.give(Object::new(outcome).query(*id))
}

extern "system" fn disassemble_blob(_: &This<Compiler>, module: Lent, out: ObjectOut) -> Status {
    let text = Blob::of_argument(&module)
        .and_then(|module| disassemble(&module.buffer).or(Err(Status::INVALID_ARGUMENT)));
    out.give(text.map(|text| Object::new(Blob::utf8(&text))))
}

extern "system" fn get_version(_: &This<Compiler>, major: Out<u32>, minor: Out<u32>) -> Status {
    Status::of_setting(major.set(DXC_VERSION[0].into()) & minor.set(DXC_VERSION[1].into()))
}

extern "system" fn get_flags(_: &This<Compiler>, flags: Out<u32>) -> Status {
    Status::of_setting(flags.set(0))
}

/// Engines key their caches of shaders by this, so it names our own version.
extern "system" fn get_commit_info(
    _: &This<Compiler>,
    count: Out<u32>,
    hash: Out<*mut c_char>,
) -> Status {
    let name = concat!("shaderc-rs-", env!("CARGO_PKG_VERSION"));
    Status::of_setting(count.set(0) && hash.set(allocate_string(name, |size| CoTaskMemAlloc(size))))
}
