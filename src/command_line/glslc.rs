//! glslc's command line.

use std::path::Path;

use crate::{
    Goal, StageChoice,
    options::{DebugInfo, Language, Optimisation, ResourceClass::*, Stage, Target},
};

use super::{
    Plan,
    flags::{Group, flags},
    glslang,
    invocation::{Invocation, classify, minor_version, spirv_version},
    product::{Product, Words, make_words},
    replies,
    task::{Depfile, Destination, Input, Task},
};

pub const FLAGS: &[Group] = flags! { |it, values|
    "Input" {
        "-fshader-stage=<stage>" "The stage of the inputs that follow: vert, fragment, compute and so on"
            => it.given.stage = Some(values.parse("a stage such as frag", Stage::from_name)?.into());
        "-x<language>" "The language of the inputs that follow: glsl or hlsl"
            => it.set_language(values.choice(&[("glsl", Language::Glsl), ("hlsl", Language::Hlsl)])?);
        "-fentry-point=<name>" "The entry point of the HLSL inputs that follow" => it.given.entry_point = Some(values.text()?);
        "-std=<version>" "Override #version: 450core, 310es and so on"
            => it.task.options.glsl.forced_version = Some(glslang::version(values)?);
        "-flimit=<settings>" "Change limits: \"MaxDrawBuffers 4 MaxSamples 8\"" => it.set_limits(&values.text()?)?;
        "-flimit-file <file>" "The same, from a file" => it.read_limits(&values.text()?)?;
        "--show-limits" "Print the default limits" => it.reply = Some(Plan::Reply(replies::default_limits()));
    }
    "Preprocessor" {
        "-D<name[=body]>" "Define a macro" => it.define(&values.text()?, "");
        "-U<name>" "Undefine a macro" => it.undefine(values.text()?);
        "-I<folder>" "Look for includes here too" => it.task.include_folders.push(values.text()?);
        "-E" "Write the preprocessed text" => it.wants.preprocessing = true;
    }
    "Target" {
        "--target-env=<env>" "vulkan, vulkan1.0 to vulkan1.4, opengl or opengl4.5"
            => it.task.options.target = Some(values.parse("an environment such as vulkan1.3", environment)?);
        "--target-spv=<version>" "spv1.0 to spv1.6; by default the newest that the environment must accept"
            => it.spirv_version = Some(values.parse("a version such as spv1.4", |text| spirv_version(text, "spv"))?);
    }
    "Output" {
        "-o<file>" "Where the output goes; - is standard output" => it.output = Some(values.text()?);
        "-c" "Write <input>.spv for each input, on all cores" => it.wants.objects = true;
        "-S" "Write assembly, to <input>.spvasm" => (it.product, it.wants.objects) = (Some(Product::Assembly), true);
        "-mfmt=<format>" "bin; c, for a C initialiser; or num, for a list of words" => {
            let (c, list) = (Product::Words(Words::Initialiser), Product::Words(Words::List));
            it.product.get_or_insert(values.choice(&[("bin", Product::Binary), ("c", c), ("num", list)])?)
        };
        "-M, -MM" "Write only the dependencies, as a Make rule" => it.wants.only_dependencies = true;
        "-MD" "Also write the dependencies, to <output>.d" => it.wants.dependencies = true;
        "-MF <file>" "Where the dependencies go" => it.depfile = Some(values.text()?);
        "-MT <target>" "The target of the rule, in Make's syntax" => it.variable = Some(values.text()?);
    }
    "Code generation" {
        "-O" "Optimise for speed" => it.task.options.codegen.optimisation = Optimisation::Speed;
        "-Os" "Optimise for size" => it.task.options.codegen.optimisation = Optimisation::Size;
        "-O0" "Do not optimise; the default" => it.task.options.codegen.optimisation = Optimisation::None;
        "-g" "Record lines and the source, and keep names when optimising" => it.task.options.codegen.debug = DebugInfo::Lines;
        "-fpreserve-bindings" "Keep resources that nothing uses" => it.task.options.codegen.preserve_bindings = true;
        "-finvert-y" "Negate the position's y as it is written" => it.task.options.codegen.invert_y = true;
        "-fnan-clamp" "min, max and clamp prefer a number to a NaN" => it.task.options.codegen.nan_clamp = true;
    }
    "Bindings and locations" {
        "-fauto-bind-uniforms" "Bind GLSL's resources that state no binding; HLSL's always are"
            => it.task.options.bindings.auto_bind = true;
        "-fauto-map-locations" "Locate GLSL's variables that state no location" => it.task.options.bindings.auto_locate = true;
        "-fresource-set-binding [stage] <register> <set> <binding>..." "The place of each HLSL register"
            => it.bind_registers(values)?;
        "-fsampler-binding-base [stage] <base>" "Add to the bindings of samplers" => it.shift(Sampler, values)?;
        "-ftexture-binding-base [stage] <base>" "The same for textures" => it.shift(Texture, values)?;
        "-fimage-binding-base [stage] <base>" "The same for storage images" => it.shift(Image, values)?;
        "-fubo-binding-base [stage] <base>, -fcbuffer-binding-base" "The same for uniform buffers"
            => it.shift(UniformBuffer, values)?;
        "-fssbo-binding-base [stage] <base>" "The same for storage buffers" => it.shift(StorageBuffer, values)?;
        "-fuav-binding-base [stage] <base>" "The same for u registers, under -fhlsl-iomap" => it.shift(UnorderedAccess, values)?;
    }
    "HLSL" {
        "-fhlsl-iomap" "Shift bindings by their kind of register" => it.task.options.hlsl.shift_by_register = true;
        "-fhlsl-offsets" "Pack GLSL's blocks by HLSL's rules" => it.task.options.glsl.hlsl_offsets = true;
        "-fhlsl-16bit-types" "half and the min16 types have 16 bits" => it.task.options.hlsl.native_16bit_types = true;
        "-fhlsl-functionality1, -fhlsl_functionality1" "Record semantics and counters in decorations"
            => it.task.options.hlsl.reflection_decorations = true;
        "-fauto-combined-image-sampler" "Make textures combined image samplers, and drop the samplers"
            => it.task.options.hlsl.combine_samplers = true;
    }
    "Messages" {
        "-w" "Give no warnings" => it.task.options.warnings.suppress = true;
        "--version" "Print the version" => it.reply = Some(Plan::Reply(replies::glslc_version()));
    }
    "Accepted, with nothing to change" {
        "-fmax-id-bound=<bound>" "Optimising spends no ids" => values.number::<u32>()?;
    }
};

const FIRST_STAGES: [Stage; 6] = [
    Stage::Vertex,
    Stage::TessControl,
    Stage::TessEvaluation,
    Stage::Geometry,
    Stage::Fragment,
    Stage::Compute,
];

fn environment(text: &str) -> Option<Target> {
    match text {
        "vulkan" => Some(Target::default()),
        "opengl" | "opengl4.5" => Some(Target::OPENGL),
        _ => minor_version(text, "vulkan", 4).map(Target::vulkan),
    }
}

pub fn tasks(mut it: Invocation) -> Result<Vec<Task>, String> {
    let options = &mut it.task.options;
    let target = options.target.get_or_insert_default();
    target.spirv = it.spirv_version.unwrap_or(target.spirv);
    options.adopt_shaderc_defaults();
    let wants = &it.wants;
    let as_text = wants.preprocessing || wants.only_dependencies;
    options.warnings.suppress |= wants.only_dependencies;
    if it.inputs.len() > 1 && !as_text && !wants.objects {
        return Err("several inputs cannot be linked; `-c` compiles each alone".to_owned());
    } else if it.inputs.len() > 1
        && [&it.output, &it.depfile, &it.variable]
            .iter()
            .any(|name| name.is_some())
    {
        return Err("`-o`, `-MF` and `-MT` name one file, so they need one input".to_owned());
    } else if (it.depfile.is_some() || it.variable.is_some())
        && !wants.dependencies
        && !wants.only_dependencies
    {
        return Err("`-MF` and `-MT` need `-M`, `-MM` or `-MD`".to_owned());
    }
    Ok(it.inputs.iter().map(|input| task(input, &it)).collect())
}

fn task(input: &Input, it: &Invocation) -> Task {
    let (stage, language) = classify(&input.path);
    let stage = Some(input.stage.unwrap_or(StageChoice::Pragma(stage)));
    let language = input.language.or(language).or(Some(Language::Glsl));
    let mut task = Task {
        inputs: vec![Input {
            stage,
            language,
            ..input.clone()
        }],
        ..it.task.clone()
    };
    if language == Some(Language::Hlsl) {
        task.options.entry_point = input.entry_point.clone();
    }
    let product = it.product.clone().unwrap_or(Product::Binary);
    let object = it
        .output
        .clone()
        .unwrap_or_else(|| object_name(&input.path, &product));
    let named = |name: &Option<String>, default: &str| {
        Destination::named(name.clone().unwrap_or(default.to_owned()))
    };
    if it.wants.only_dependencies {
        let target = it
            .variable
            .clone()
            .unwrap_or_else(|| make_words([&*object_name(&input.path, &product)]));
        let to = named(&it.depfile.clone().or(it.output.clone()), "-");
        return Task {
            goal: Some(Goal::Includes),
            depfile: Some(Depfile {
                to,
                target: Some(target),
            }),
            ..task
        };
    }
    if it.wants.dependencies {
        let to = named(&it.depfile, &format!("{object}.d"));
        task.depfile = Some(Depfile {
            to,
            target: it.variable.clone().or(Some(make_words([&*object]))),
        });
    }
    if it.wants.preprocessing {
        task.outputs.push((Product::Text, named(&it.output, "-")));
        return Task {
            goal: Some(Goal::Preprocess),
            ..task
        };
    }
    task.outputs.push((
        product,
        named(&it.output, if it.wants.objects { &object } else { "a.spv" }),
    ));
    Task {
        goal: (!input.path.ends_with(".spvasm")).then_some(Goal::Spirv),
        ..task
    }
}

/// In the working folder. glslc keeps the extensions of the six stages that it first knew, and
/// replaces any other.
fn object_name(input: &str, product: &Product) -> String {
    let path = Path::new(if input == "-" { "a" } else { input });
    let keeps_extension = path
        .extension()
        .and_then(|it| Stage::from_extension(it.to_str()?))
        .is_some_and(|stage| FIRST_STAGES.contains(&stage));
    let stem = if keeps_extension {
        path.file_name()
    } else {
        path.file_stem()
    };
    let extension = if matches!(product, Product::Assembly) {
        "spvasm"
    } else {
        "spv"
    };
    format!("{}.{extension}", stem.unwrap_or_default().display())
}
