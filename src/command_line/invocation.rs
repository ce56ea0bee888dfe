//! What the flags of one command line have said so far, and the flags that all three share.

use crate::{
    Limit, Style,
    options::{
        BindingShift, DebugInfo, Language, Lint, RegisterBinding, ResourceClass, SpirvVersion,
        Stage,
    },
};

use super::{
    flags::{Group, Values, flags},
    product::Product,
    task::{Destination, Input, Task, read_text},
    tool::{Plan, Tool},
};

#[derive(Default)]
pub struct Invocation {
    /// What all its tasks have in common.
    pub task: Task,
    pub inputs: Vec<Input>,
    /// What flags say of the inputs that follow them, under glslc; or of all, under the others.
    pub given: Input,
    pub reply: Option<Plan>,
    pub output: Option<String>,
    /// What goes to the output, if not the binary.
    pub product: Option<Product>,
    pub wants: Wants,
    /// The name of a C array.
    pub variable: Option<String>,
    pub depfile: Option<String>,
    /// The values of `-fspv-debug`.
    pub debug_kinds: Vec<DebugInfo>,
    /// The command line as it was written.
    pub arguments: Vec<String>,
    pub spirv_version: Option<SpirvVersion>,
}

/// Switches whose effect depends on other flags.
#[derive(Default)]
pub struct Wants {
    pub preprocessing: bool,
    pub linking: bool,
    pub spirv: bool,
    pub debug_info: bool,
    /// An output for each input.
    pub objects: bool,
    pub only_dependencies: bool,
    pub dependencies: bool,
}

pub const FLAGS: &[Group] = flags! { |it, values|
    "Added by shaderc-rs" {
        "--reflect <file>" "Write the module's interface as JSON; - is standard output"
            => it.task.outputs.push((Product::Reflection, Destination::named(values.text()?)));
        "--error-format <format>" "How diagnostics look: human, json, or tool for the replaced tool's lines"
            => it.task.log.style = Some(values.choice(&[
                ("human", Style::Human { colour: false }),
                ("json", Style::Json),
                ("tool", it.task.tool_style()),
            ])?);
        "-Wall, -Wextra, -Weverything" "Also give the warnings that the replaced tool lacks"
            => it.task.options.warnings.all = true;
        "-Werror[=<name>]" "Make all warnings errors, or one kind" => match values.joined() {
            Some(name) => it.task.options.warnings.fatal.extend(lint(&name).map(|lint| (lint, true))),
            None => it.task.options.warnings.as_errors = true,
        };
        "-Wno-error=<name>" "Keep one kind of warning from being an error"
            => it.task.options.warnings.fatal.extend(lint(&values.text()?).map(|lint| (lint, false)));
        "-Wno-<name>" "Turn one kind of warning off"
            => it.task.options.warnings.enabled.extend(lint(&values.text()?).map(|lint| (lint, false)));
        "-W<name>" "Turn one kind of warning on"
            => it.task.options.warnings.enabled.extend(lint(&values.text()?).map(|lint| (lint, true)));
        "-h, -help, --help" "Print this help" => it.reply = Some(Plan::Help(it.task.tool));
    }
};

/// None for a warning that we never give, as Clang has hundreds.
fn lint(name: &str) -> Option<Lint> {
    let name = match name {
        "ignored-attributes" | "unknown-attributes" | "effects-syntax" | "vk-emulated-features" => {
            Lint::Ignored.name()
        }
        "deprecated-declarations" => Lint::Deprecated.name(),
        name => name,
    };
    Lint::ALL
        .into_iter()
        .find(|&(_, known)| known == name)
        .map(|(lint, _)| lint)
}

impl Invocation {
    pub fn new(tool: Tool) -> Self {
        Self {
            task: Task {
                tool,
                ..Task::default()
            },
            ..Self::default()
        }
    }

    pub fn add_input(&mut self, path: String) {
        self.inputs.push(Input {
            path,
            ..self.given.clone()
        });
    }

    /// `NAME=BODY`, or `NAME`, which the tools give different bodies.
    pub fn define(&mut self, definition: &str, default: &str) {
        let (head, body) = definition.split_once('=').unwrap_or((definition, default));
        self.task
            .options
            .preprocess
            .macros
            .push((head.to_owned(), Some(body.to_owned())));
    }

    pub fn undefine(&mut self, name: String) {
        self.task.options.preprocess.macros.push((name, None));
    }

    pub fn set_language(&mut self, language: Language) {
        self.given.language = Some(language);
    }

    /// `[stage] number`, or `[stage] number set…`
    pub fn shift(&mut self, class: ResourceClass, values: &mut Values) -> Result<(), String> {
        let stage = values.optional(Stage::from_name);
        let number = |text: &str| text.parse().ok();
        let mut by = Some(values.number()?);
        while let Some(amount) = by {
            let set = values.optional(number);
            self.task.options.bindings.shifts.push(BindingShift {
                class,
                stage,
                set,
                by: amount,
            });
            by = values.optional(number);
        }
        Ok(())
    }

    /// `[stage] set`, or `[stage] register set binding…`
    pub fn bind_registers(&mut self, values: &mut Values) -> Result<(), String> {
        let stage = values.optional(Stage::from_name);
        let bindings = &mut self.task.options.bindings;
        let before = bindings.registers.len();
        while let Some((kind, number)) = values.optional(RegisterBinding::parse_register) {
            let (set, binding) = (values.number()?, values.number()?);
            bindings.registers.push(RegisterBinding {
                kind,
                number,
                space: None,
                stage,
                set,
                binding,
            });
        }
        match stage {
            _ if bindings.registers.len() > before => {}
            Some(stage) => bindings.stage_sets.push((stage, values.number()?)),
            None => bindings.default_set = Some(values.number()?),
        }
        Ok(())
    }

    /// Names of limits, each followed by its value.
    pub fn set_limits(&mut self, settings: &str) -> Result<(), String> {
        let mut words = settings.split_whitespace();
        while let Some(name) = words.next() {
            let value = words.next().and_then(|value| value.parse().ok());
            let value =
                value.ok_or_else(|| format!("the limit `{name}` needs a whole number after it"))?;
            match Limit::named(name) {
                Some(limit) => self.task.options.glsl.limits.push((limit, value)),
                // glslang's files also say which loops and indices ES 100 allows. All of them are.
                None if value == 1 && (name.starts_with("general") || name.ends_with("Loops")) => {}
                None => {
                    return Err(format!(
                        "`{name}` is not a limit that can be set to {value}"
                    ));
                }
            }
        }
        Ok(())
    }

    pub fn read_limits(&mut self, path: &str) -> Result<(), String> {
        self.set_limits(&read_text(path)?)
    }
}

/// The 3 of `vulkan1.3`, given `vulkan`.
pub fn minor_version(text: &str, prefix: &str, newest: u8) -> Option<u8> {
    text.strip_prefix(prefix)?
        .strip_prefix("1.")?
        .parse()
        .ok()
        .filter(|&minor| minor <= newest)
}

/// That of `spv1.3`, given `spv`.
pub fn spirv_version(text: &str, prefix: &str) -> Option<SpirvVersion> {
    SpirvVersion::from_minor(minor_version(text, prefix, u8::MAX)?)
}

/// The stage and the language that `a.frag`, `a.frag.glsl` and `a.frag.hlsl` state.
pub fn classify(path: &str) -> (Option<Stage>, Option<Language>) {
    let mut extensions = path.rsplit('.').take(path.matches('.').count());
    let last = extensions.next();
    let language = match last {
        Some("glsl") => Some(Language::Glsl),
        Some("hlsl") => Some(Language::Hlsl),
        _ => None,
    };
    let stage = if language.is_some() {
        extensions.next()
    } else {
        last
    };
    (stage.and_then(Stage::from_extension), language)
}
