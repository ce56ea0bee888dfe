//! The tools that we stand in for.

use crate::{
    arguments, dxc,
    flags::{self, Group},
    glslang, glslc,
    invocation::{Invocation, Plan},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Glslang,
    Glslc,
    Dxc,
}

impl Tool {
    pub const ALL: [Self; 3] = [Self::Glslang, Self::Glslc, Self::Dxc];

    pub fn name(self) -> &'static str {
        ["glslang", "glslc", "dxc"][self as usize]
    }

    /// The tool that a link to this program, or a first argument, selects.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.strip_suffix("Validator").unwrap_or(name);
        Self::ALL.into_iter().find(|tool| tool.name() == name)
    }

    pub fn flags(self) -> impl Iterator<Item = &'static Group> {
        let own = match self {
            Self::Glslang => glslang::FLAGS,
            Self::Glslc => glslc::FLAGS,
            Self::Dxc => dxc::FLAGS,
        };
        own.iter().chain(crate::invocation::FLAGS)
    }

    /// A command line that may start with a tool's name, and is otherwise glslang's.
    pub fn plan_line(mut arguments: Vec<String>) -> Result<Plan, String> {
        let named = arguments.first().and_then(|first| Self::named(first));
        arguments.drain(..usize::from(named.is_some()));
        named.unwrap_or_default().plan(arguments)
    }

    pub fn plan(self, arguments: Vec<String>) -> Result<Plan, String> {
        let mut invocation = Invocation::new(self);
        if self == Self::Dxc {
            dxc::set_defaults(&mut invocation.task.options);
        }
        flags::apply(arguments::with_response_files(arguments)?, &mut invocation)?;
        if let Some(text) = invocation.reply {
            return Ok(Plan::Reply(text));
        }
        if invocation.inputs.is_empty() {
            return Err("no input file; `--help` shows how to name one".to_owned());
        }
        match self {
            Self::Glslang => glslang::tasks(invocation),
            Self::Glslc => glslc::tasks(invocation),
            Self::Dxc => dxc::tasks(invocation),
        }
        .map(Plan::Run)
    }
}
