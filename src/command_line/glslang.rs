//! glslang's command line.

use crate::{
    Goal, StageChoice,
    options::{
        BindingPoint, BlockStorage, DebugInfo, Language, Optimisation, Profile, ResourceClass::*,
        Stage, Target,
    },
    parse_version_profile,
};

use super::{
    Plan,
    flags::{Group, Values, flags},
    invocation::{Invocation, classify, minor_version, spirv_version},
    product::{Product, Words},
    replies,
    task::{Depfile, Destination, Input, Task},
};

pub const FLAGS: &[Group] = flags! { |it, values|
    "Input" {
        "-S <stage>" "The stage, whatever the file is called: vert, frag, comp and so on"
            => it.given.stage = Some(values.parse("a stage such as frag", Stage::from_extension)?.into());
        "-D" "The input is HLSL; so is a file that ends in .hlsl, or has no #version under -V"
            => it.set_language(Language::Hlsl);
        "--stdin" "Read standard input; needs -S" => it.add_input("-".to_owned());
        "-e <name>, --entry-point <name>" "The entry point; main by default"
            => it.task.options.entry_point = Some(values.text()?);
        "--source-entrypoint <name>, --sep <name>" "The function that becomes the entry point of -e"
            => it.task.options.source_entry_point = Some(values.text()?);
        "-d" "A source without #version is desktop GLSL 110, not ES 100"
            => it.task.options.glsl.default_version = Some((110, Profile::None));
        "--glsl-version <version>" "Override #version: 450, 310es and so on"
            => it.task.options.glsl.forced_version = Some(version(values)?);
        "-c" "Print the default limits, as a .conf file that can be edited and given as an input"
            => it.reply = Some(Plan::Reply(replies::default_limits()));
    }
    "Preprocessor" {
        "-D<name[=body]>, --D <name[=body]>, --define-macro <name[=body]>" "Define a macro"
            => it.define(&values.text()?, "");
        "-U<name>, --U <name>, --undef-macro <name>" "Undefine a macro" => it.undefine(values.text()?);
        "-I<folder>" "Look for includes here too" => it.task.include_folders.push(values.text()?);
        "-P<text>, --P <text>, --preamble-text <text>" "Read this text just after #version"
            => it.task.options.preprocess.preamble += &(values.text()? + "\n");
        "-E" "Print the preprocessed text" => it.wants.preprocessing = true;
    }
    "Target" {
        "-V[100]" "Make SPIR-V for Vulkan, in <stage>.spv unless -o is given" => client(it, values, Target::default())?;
        "-G[100]" "Make SPIR-V for OpenGL" => client(it, values, Target::OPENGL)?;
        "--client <client>" "vulkan100 is -V, and opengl100 is -G" => {
            let target = values.choice(&[("vulkan100", Target::default()), ("opengl100", Target::OPENGL)])?;
            client(it, values, target)?
        };
        "--target-env <env>" "vulkan1.0 to vulkan1.4, opengl, or spirv1.0 to spirv1.6; may be repeated"
            => values.parse("an environment such as vulkan1.3", |text| environment(it, text))?;
        "-l" "Link the inputs; -V and -G always do" => it.wants.linking = true;
        "--validate-io" "Refuse a used input that the stage before has no output for"
            => it.task.options.strict_stage_interfaces = true;
        "-R" "Relax Vulkan's rules: allow loose uniforms, atomic counters and gl_VertexID"
            => it.task.options.glsl.relaxed_rules = true;
        "--set-default-uniform-block <name> <set> <binding>, --sdub" "Under -R, the block of loose uniforms" => {
            let block = &mut it.task.options.glsl.default_uniform_block;
            block.name = Some(values.text()?);
            block.place = Some(BindingPoint { set: values.number()?, binding: values.number()? })
        };
        "--set-atomic-counter-block <name> <set>, --sacb" "Under -R, the blocks of atomic counters" => {
            let blocks = &mut it.task.options.glsl.atomic_counter_blocks;
            (blocks.name, blocks.set) = (Some(values.text()?), Some(values.number()?))
        };
        "--set-block-storage <name> <storage>, --set-block-backing, --sbs" "Under -R, make a block a uniform, buffer or push_constant block" => {
            let kinds = [("uniform", BlockStorage::Uniform), ("buffer", BlockStorage::Buffer), ("push_constant", BlockStorage::PushConstant)];
            it.task.options.glsl.block_storage.push((values.text()?, values.choice(&kinds)?))
        };
        "--relax-set-binding-limits" "Allow sets past 62 and bindings past 65534" => it.task.options.glsl.large_bindings = true;
    }
    "Output" {
        "-o <file>" "Where the module goes" => it.output = Some(values.text()?);
        "-x" "Write the module as hexadecimal words" => it.product = Some(Product::Words(Words::Glslang));
        "--variable-name <name>, --vn <name>" "Write the module as a C array of this name"
            => it.variable = Some(values.text()?);
        "--depfile <file>" "Write the output's dependencies as a Make rule" => it.depfile = Some(values.text()?);
        "-i" "Print the typed tree" => it.task.options.dump_tree = true;
        "-H" "Print a listing of the module; implies -V" => {
            it.task.outputs.push((Product::Listing, Destination::Stdout));
            it.wants.spirv = true
        };
        "-q" "Print the module's interface, as the JSON of --reflect" => it.task.outputs.push((Product::Reflection, Destination::Stdout));
        "--spirv-dis" "Print the module as assembly" => it.task.outputs.push((Product::Assembly, Destination::Stdout));
    }
    "Code generation" {
        "-O" "Optimise for speed" => it.task.options.codegen.optimisation = Optimisation::Speed;
        "-Os" "Optimise for size" => it.task.options.codegen.optimisation = Optimisation::Size;
        "-Od" "Do not optimise, even HLSL, which is still made legal" => {
            it.task.options.codegen.optimisation = Optimisation::None;
            it.task.options.hlsl.keeps_dead_code = true
        };
        "-g" "Record lines and the source" => it.task.options.codegen.debug = DebugInfo::Lines;
        "-g0" "Record no names" => it.task.options.codegen.debug = DebugInfo::Stripped;
        "-gV" "Record NonSemantic.Shader.DebugInfo.100" => it.task.options.codegen.debug = DebugInfo::Full { source: false };
        "-gVS" "The same, with the source" => it.task.options.codegen.debug = DebugInfo::Full { source: true };
        "--keep-uncalled, --ku" "Keep functions that nothing calls" => it.task.options.codegen.keep_uncalled = true;
        "--invert-y, --iy" "Negate the position's y as it is written" => it.task.options.codegen.invert_y = true;
        "--nan-clamp" "min, max and clamp prefer a number to a NaN" => it.task.options.codegen.nan_clamp = true;
        "--no-storage-format, --nsf" "Storage images have the Unknown format"
            => it.task.options.codegen.unknown_image_format = true;
        "--discard-is-terminate" "discard ends the invocation, and does not demote it"
            => it.task.options.codegen.discard_terminates = true;
    }
    "Bindings and locations" {
        "--auto-map-bindings, --auto-map-binding, --amb" "Bind GLSL's resources that state no binding; HLSL's always are"
            => it.task.options.bindings.auto_bind = true;
        "--auto-map-locations, --aml" "Locate GLSL's variables that state no location"
            => it.task.options.bindings.auto_locate = true;
        "--bindings-per-resource-type" "Each kind of resource counts its bindings from 0"
            => it.task.options.bindings.count_by_class = true;
        "--uniform-base <location>" "The first location that --aml gives a uniform"
            => it.task.options.bindings.uniform_base = values.number()?;
        "-u<name:location>" "The location that --aml gives this uniform" => {
            let read = |text: &str| text.split_once(':').and_then(|(name, at)| Some((name.to_owned(), at.parse().ok()?)));
            it.task.options.bindings.uniform_locations.push(values.parse("a name, a colon and a location", read)?)
        };
        "--resource-set-binding [stage] <set>, --resource-set-bindings, --rsb"
            "The set of resources that state none; or, with <register> <set> <binding>..., the place of each register"
            => it.bind_registers(values)?;
        "--shift-sampler-binding [stage] <base> [set]..., --shift-sampler-bindings, --ssb"
            "Add to the bindings of samplers, in all sets or in one" => it.shift(Sampler, values)?;
        "--shift-texture-binding [stage] <base> [set]..., --shift-texture-bindings, --stb"
            "The same for textures" => it.shift(Texture, values)?;
        "--shift-combined-sampler-binding [stage] <base> [set]..., --shift-combined-sampler-bindings, --scsb"
            "The same for combined image samplers" => it.shift(CombinedSampler, values)?;
        "--shift-image-binding [stage] <base> [set]..., --shift-image-bindings, --sib"
            "The same for storage images" => it.shift(Image, values)?;
        "--shift-ubo-binding [stage] <base> [set]..., --shift-ubo-bindings, --sub"
            "The same for uniform buffers" => it.shift(UniformBuffer, values)?;
        "--shift-cbuffer-binding [stage] <base> [set]..., --shift-cbuffer-bindings, --scb"
            "Another name for that" => it.shift(UniformBuffer, values)?;
        "--shift-ssbo-binding [stage] <base> [set]..., --shift-ssbo-bindings, --sbb"
            "The same for storage buffers" => it.shift(StorageBuffer, values)?;
        "--shift-uav-binding [stage] <base> [set]..., --shift-uav-bindings, --suavb"
            "The same for u registers, under --hlsl-iomap" => it.shift(UnorderedAccess, values)?;
        "--shift-as-binding [stage] <base> [set]..., --shift-as-bindings, --sab"
            "The same for acceleration structures" => it.shift(AccelerationStructure, values)?;
    }
    "HLSL" {
        "--hlsl-iomap, --hlsl-iomapper, --hlsl-iomapping" "Shift bindings by their kind of register"
            => it.task.options.hlsl.shift_by_register = true;
        "--hlsl-offsets" "Pack GLSL's blocks by HLSL's rules" => it.task.options.glsl.hlsl_offsets = true;
        "--hlsl-enable-16bit-types" "half and the min16 types have 16 bits" => it.task.options.hlsl.native_16bit_types = true;
        "--hlsl-dx9-compatible" "Accept Direct3D 9's samplers and semantics" => it.task.options.hlsl.dx9_compatible = true;
        "--hlsl-dx-position-w" "SV_Position.w in a pixel shader is w, not its reciprocal"
            => it.task.options.hlsl.dx_position_w = true;
        "-fhlsl_functionality1" "Record semantics and counters in decorations"
            => it.task.options.hlsl.reflection_decorations = true;
        "--auto-sampled-textures" "Make textures combined image samplers, and drop the samplers"
            => it.task.options.hlsl.combine_samplers = true;
        "--flatten-uniform-arrays, --flatten-uniform-array, --fua" "Make each element of an array of resources a variable"
            => it.task.options.hlsl.flatten_resource_arrays = true;
    }
    "Messages" {
        "-C" "Go on checking after a missing include" => it.task.options.cascading_errors = true;
        "-w, --suppress-warnings" "Give no warnings" => it.task.options.warnings.suppress = true;
        "-s" "Give no diagnostics" => it.task.log.silent = true;
        "--quiet" "Do not print the inputs' names" => it.task.log.quiet = true;
        "--error-column" "Give each diagnostic's column too" => it.task.log.columns = true;
        "--absolute-path" "Name files by their absolute paths" => it.task.log.absolute_paths = true;
        "-v, --version" "Print the version" => it.reply = Some(Plan::Reply(replies::glslang_version()));
        "-dumpversion, -dumpfullversion" "Print the version of glslang that this stands in for"
            => it.reply = Some(Plan::Reply(replies::glslang_number()));
    }
    "Accepted, with nothing to change" {
        "-t" "Several inputs are always checked in parallel" => {};
        "-r, --relaxed-errors" "A valid shader compiles the same, and an invalid one is still refused" => {};
        "--enhanced-msgs" "Messages always use the language's own type names" => {};
        "--spirv-val" "What cannot be valid is always an error" => {};
        "--reflect-all-block-variables, --reflect-basic-array-suffix, --reflect-intermediate-io, --reflect-separate-buffers, --reflect-strict-array-suffix, --reflect-unwrap-io-blocks"
            "The JSON of -q has one form" => {};
        "--lto" "Each stage is optimised alone, and keeps its outputs" => {};
        "-m" "It tests glslang's own allocator" => {};
    }
    "Refused" {
        "--no-link" "a module always has an entry point";
        "--dump-builtin-symbols" "there is no table of built-ins at run time";
    }
};

/// `-V` names the API, and leaves a version that `--target-env` has chosen.
fn client(it: &mut Invocation, values: &mut Values, target: Target) -> Result<(), String> {
    if let Some(version) = values.joined().filter(|version| version != "100") {
        return Err(format!(
            "`{}` knows only version 100, not `{version}`",
            values.name
        ));
    }
    it.wants.spirv = true;
    match it.task.options.target.get_or_insert(target).is_vulkan() == target.is_vulkan() {
        true => Ok(()),
        false => Err("a module is for Vulkan or for OpenGL, not both".to_owned()),
    }
}

fn environment(it: &mut Invocation, text: &str) -> Option<()> {
    if let Some(version) = spirv_version(text, "spirv") {
        it.spirv_version = Some(version);
    } else {
        let vulkan = minor_version(text, "vulkan", 4).map(Target::vulkan);
        it.task.options.target = Some(vulkan.or((text == "opengl").then_some(Target::OPENGL))?);
        it.wants.spirv = true;
    }
    Some(())
}

pub fn version(values: &mut Values) -> Result<(u16, Profile), String> {
    let (number, profile) = values.parse("a version of GLSL such as 450 or 310es", |text| {
        parse_version_profile(text).ok()
    })?;
    Ok((number as u16, profile.into()))
}

pub fn tasks(mut it: Invocation) -> Result<Vec<Task>, String> {
    let (limits, sources): (Vec<_>, Vec<_>) = it
        .inputs
        .drain(..)
        .partition(|input| input.path.ends_with(".conf"));
    limits
        .iter()
        .try_for_each(|file| it.read_limits(&file.path))?;
    if it.wants.spirv {
        let target = it.task.options.target.get_or_insert_default();
        target.spirv = it.spirv_version.unwrap_or(target.spirv);
    }
    let inputs = sources
        .into_iter()
        .map(|source| input(source.path, &it))
        .collect::<Result<Vec<_>, _>>()?;
    let mut task = it.task;
    task.goal = Some(match it.wants {
        _ if it.wants.preprocessing => Goal::Preprocess,
        _ if it.wants.spirv => Goal::Spirv,
        _ if it.output.is_some() || !task.outputs.is_empty() || it.spirv_version.is_some() => {
            return Err(
                "there is no module without `-V`, `-G` or an API in `--target-env`".to_owned(),
            );
        }
        _ if it.wants.linking => Goal::Link,
        _ => Goal::Check,
    });
    if task.goal == Some(Goal::Preprocess) || task.options.dump_tree {
        task.outputs.insert(0, (Product::Text, Destination::Stdout));
    }
    if task.goal < Some(Goal::Link) {
        return Ok(inputs
            .into_iter()
            .map(|input| Task {
                inputs: vec![input],
                ..task.clone()
            })
            .collect());
    }
    if task.goal == Some(Goal::Spirv) {
        let product = it
            .variable
            .map(|name| Product::Words(Words::GlslangArray(name)))
            .or(it.product);
        task.outputs.push((
            product.unwrap_or(Product::Binary),
            it.output.map_or(Destination::ByStage, Destination::File),
        ));
        task.depfile = it.depfile.map(|path| Depfile {
            to: Destination::File(path),
            target: None,
        });
    }
    Ok(vec![Task { inputs, ..task }])
}

fn input(path: String, it: &Invocation) -> Result<Input, String> {
    let (stage, language) = classify(&path);
    let options = &it.task.options;
    let versioned = options
        .glsl
        .default_version
        .or(options.glsl.forced_version)
        .is_some();
    let may_be_hlsl = options.target.is_some_and(Target::is_vulkan) && !versioned;
    let Some(stage) = it.given.stage.or(stage.map(StageChoice::Fixed)) else {
        return Err(format!(
            "the name `{path}` does not tell its stage; give one with `-S`, such as `-S frag`"
        ));
    };
    let language = it
        .given
        .language
        .or(language)
        .or((!may_be_hlsl).then_some(Language::Glsl));
    Ok(Input {
        path,
        stage: Some(stage),
        language,
        entry_point: None,
    })
}
