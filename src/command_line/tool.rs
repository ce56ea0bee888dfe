//! The tools that we stand in for.

use super::{
    dxc,
    flags::{self, Group},
    glslang, glslc,
    invocation::{self, Invocation},
    task::Task,
};

pub enum Plan {
    Run(Vec<Task>),
    /// Text for standard output, in place of any work.
    Reply(String),
    Help(Tool),
}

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
        // Windows finds a program by its name in any case.
        let name = name.to_ascii_lowercase();
        let name = name.strip_suffix("validator").unwrap_or(&name);
        Self::ALL.into_iter().find(|tool| tool.name() == name)
    }

    pub fn flags(self) -> impl Iterator<Item = &'static Group> {
        let own = match self {
            Self::Glslang => glslang::FLAGS,
            Self::Glslc => glslc::FLAGS,
            Self::Dxc => dxc::FLAGS,
        };
        own.iter().chain(invocation::FLAGS)
    }

    pub fn plan(self, arguments: Vec<String>) -> Result<Plan, String> {
        self.tasks(self.read(arguments)?)
    }

    /// For one source that is not read from its file. The last input names it, or else `name`.
    pub fn plan_in_memory(self, arguments: Vec<String>, name: &str) -> Result<Plan, String> {
        let mut invocation = self.read(arguments)?;
        let last = invocation.inputs.drain(..).next_back();
        invocation.add_input(last.map_or(name.to_owned(), |input| input.path));
        self.tasks(invocation)
    }

    fn read(self, arguments: Vec<String>) -> Result<Invocation, String> {
        let mut invocation = Invocation::new(self);
        if self == Self::Dxc {
            dxc::set_defaults(&mut invocation.task.options);
        }
        flags::apply(arguments, &mut invocation).map(|()| invocation)
    }

    fn tasks(self, invocation: Invocation) -> Result<Plan, String> {
        if let Some(reply) = invocation.reply {
            return Ok(reply);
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
