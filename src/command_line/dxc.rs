//! DXC's command line, for SPIR-V.

use std::num::NonZeroUsize;

use crate::{
    Goal, StageChoice, Style,
    options::{
        BindingPoint, BindingShift, BufferLayout, CodegenOptions, DebugInfo, HlslDialect, Language,
        Optimisation, Options, RegisterBinding, ResourceClass, SpirvVersion, Stage, Target,
    },
};

use super::{
    Plan,
    flags::{Group, Values, flags},
    invocation::{Invocation, minor_version},
    product::{Product, Words, make_words},
    replies,
    task::{Depfile, Destination, Input, Task},
};

pub const FLAGS: &[Group] = flags! { |it, values|
    "Input" {
        "-T<profile>" "The stage and shader model: vs_6_0, ps_6_6, lib_6_3 and so on" => {
            let (stage, model) = values.parse("a profile such as ps_6_0", profile)?;
            (it.given.stage, it.task.options.hlsl.shader_model) = (Some(stage), Some(model))
        };
        "-E<name>" "The entry point; main by default" => it.given.entry_point = Some(values.text()?);
        "-HV<year>" "The language's version: 2016, 2017, 2018, 2021 (the default) or 202x" => {
            let years = [("2016", 2016), ("2017", 2017), ("2018", 2018), ("2021", 2021), ("202x", 2029)];
            it.task.options.hlsl.version = Some(values.choice(&years)?)
        };
        "-enable-16bit-types" "half and the min16 types have 16 bits" => it.task.options.hlsl.native_16bit_types = true;
        "-Zpr" "Matrices are row_major by default" => it.task.options.hlsl.row_major = true;
        "-Zpc" "Matrices are column_major by default" => it.task.options.hlsl.row_major = false;
    }
    "Preprocessor" {
        "-D<name[=body]>" "Define a macro; as 1, if it has no body" => it.define(&values.text()?, "1");
        "-I<folder>" "Look for includes here too" => it.task.include_folders.push(values.text()?);
        "-P, -Po" "Write the preprocessed text: to <input>.i, or to a file that is named next" => it.wants.preprocessing = true;
        "-Fi<file>" "Where the preprocessed text goes" => it.output = Some(values.text()?);
        "-flegacy-macro-expansion" "Expand the operands of ## first, as FXC does"
            => it.task.options.preprocess.expand_before_pasting = true;
        "-ignore-line-directives" "Give the places that the text really has, whatever #line says"
            => it.task.options.preprocess.ignore_line_directives = true;
        "-H, -Vi" "List the included files" => it.task.log.lists_includes = true;
    }
    "Target" {
        "-spirv" "Make SPIR-V; required, as there is no DXIL" => it.wants.spirv = true;
        "-fspv-target-env=<env>" "vulkan1.0 to vulkan1.4, vulkan1.1spirv1.4 or universal1.5"
            => values.parse("an environment such as vulkan1.3", |text| environment(&mut it.task.options, text))?;
        "-fspv-extension=<name>" "Allow only the extensions that are named so; KHR stands for all of those" => {
            let read = |name: &str| CodegenOptions::can_allow(name).then(|| name.to_owned());
            it.task.options.codegen.allowed_extensions.push(values.parse("the name of a SPIR-V extension", read)?)
        };
        "-fspv-use-vulkan-memory-model" "Use Vulkan's memory model" => it.task.options.codegen.vulkan_memory_model = true;
        "-fspv-entrypoint-name=<name>" "The entry point's name in the module" => it.task.options.entry_point = Some(values.text()?);
    }
    "Output" {
        "-Fo<file>" "Write the module; with no output named, its assembly is printed" => output(it, Product::Binary, values)?;
        "-Fc<file>" "Write the module as assembly" => output(it, Product::Assembly, values)?;
        "-Fh<file>" "Write the module as a C array" => output(it, Product::Words(Words::Bytes(String::new())), values)?;
        "-Vn<name>" "The name of that array; g_<entry point> by default" => it.variable = Some(values.text()?);
        "-Fe<file>" "Write the diagnostics here" => it.task.log.file = Some(values.text()?);
        "-M" "Write only the dependencies, as a Make rule" => it.wants.only_dependencies = true;
        "-MD" "Also write the dependencies, to <input>.d" => it.wants.dependencies = true;
        "-MF<file>" "Where the dependencies go" => it.depfile = Some(values.text()?);
    }
    "Code generation" {
        "-O0, -Od, -fcgl" "Do not optimise; the module is still made legal" => it.task.options.codegen.optimisation = Optimisation::None;
        "-O, -O1, -O2, -O3" "Optimise; the default" => it.task.options.codegen.optimisation = Optimisation::Speed;
        "-Oconfig=<passes>" "Optimise, if each of these passes of spirv-opt does no more than that" => {
            values.parse("passes that only optimise", |list| list.split(',').all(only_optimises).then_some(()))?;
            it.task.options.codegen.optimisation = Optimisation::Speed
        };
        "-Zi" "Record lines and the source" => it.wants.debug_info = true;
        "-fspv-debug=<kind>" "Record only the names of the files (file), their text too (source), lines too (line), or the command line (tool); vulkan and vulkan-with-source record NonSemantic.Shader.DebugInfo.100, as do rich and rich-with-source"
            => it.debug_kinds.push(values.choice(DEBUG_KINDS)?);
        "-fspv-reflect" "Record semantics, counters and types in decorations" => it.task.options.hlsl.reflection_decorations = true;
        "-fspv-preserve-bindings" "Keep resources that nothing uses" => it.task.options.codegen.preserve_bindings = true;
        "-fspv-preserve-interface" "Keep inputs and outputs that nothing uses" => it.task.options.codegen.preserve_interface = true;
        "-fspv-use-unknown-image-format" "Storage images have the Unknown format" => it.task.options.codegen.unknown_image_format = true;
        "-fspv-enable-maximal-reconvergence" "Ask for SPV_KHR_maximal_reconvergence"
            => it.task.options.codegen.maximal_reconvergence = true;
        "-Gis" "Every floating-point operation is precise" => it.task.options.hlsl.ieee_strict = true;
        "-ffinite-math-only" "Take no value to be a NaN or an infinity" => it.task.options.codegen.finite_math = true;
        "-fno-finite-math-only" "Undo that" => it.task.options.codegen.finite_math = false;
        "-denorm <mode>" "What becomes of 32-bit denormals: any, preserve or ftz"
            => it.task.options.hlsl.flush_denormals = values.choice(&[("any", None), ("preserve", Some(false)), ("ftz", Some(true))])?;
        "-fvk-invert-y" "Negate the position's y as it is written" => it.task.options.codegen.invert_y = true;
        "-fvk-use-dx-position-w" "SV_Position.w in a pixel shader is w, not its reciprocal" => it.task.options.hlsl.dx_position_w = true;
        "-fvk-support-nonzero-base-instance" "SV_InstanceID counts from 0" => it.task.options.hlsl.zero_based_instance = true;
        "-fvk-support-nonzero-base-vertex" "SV_VertexID counts from 0" => it.task.options.hlsl.zero_based_vertex = true;
    }
    "Layout" {
        "-fvk-use-dx-layout" "Lay buffers out as Direct3D does" => it.task.options.hlsl.layout = BufferLayout::DirectX;
        "-fvk-use-gl-layout" "Lay buffers out by std140 and std430" => it.task.options.hlsl.layout = BufferLayout::OpenGl;
        "-fvk-use-scalar-layout" "Align each member to its scalar" => it.task.options.hlsl.layout = BufferLayout::Scalar;
        "-fspv-use-legacy-buffer-matrix-order" "Matrices in byte-address buffers go by rows"
            => it.task.options.hlsl.legacy_buffer_matrix_order = true;
        "-fvk-stage-io-order=<order>" "Give locations in the order of declarations (decl) or of semantics (alpha)"
            => it.task.options.hlsl.alphabetical_locations = values.choice(&[("decl", false), ("alpha", true)])?;
        "-pack-optimized, -pack_optimized" "Let inputs and outputs share locations" => it.task.options.bindings.pack_locations = true;
    }
    "Bindings" {
        "-fvk-b-shift <base> <space>" "Add to the numbers of b registers in one space, or in all" => shift(it, ResourceClass::UniformBuffer, values)?;
        "-fvk-t-shift <base> <space>" "The same for t registers" => shift(it, ResourceClass::Texture, values)?;
        "-fvk-s-shift <base> <space>" "The same for s registers" => shift(it, ResourceClass::Sampler, values)?;
        "-fvk-u-shift <base> <space>" "The same for u registers" => shift(it, ResourceClass::UnorderedAccess, values)?;
        "-fvk-auto-shift-bindings" "Shift resources without a register too" => it.task.options.bindings.shift_unregistered = true;
        "-auto-binding-space <set>" "The set of resources that name no space" => it.task.options.bindings.default_set = Some(values.number()?);
        "-fvk-bind-register <register> <space> <binding> <set>, -vkbr" "Place one register; then all must be" => {
            let (kind, number) = values.parse("a register such as t3", RegisterBinding::parse_register)?;
            let (space, binding, set) = (Some(values.number()?), values.number()?, values.number()?);
            it.task.options.bindings.registers.push(RegisterBinding { kind, number, space, stage: None, set, binding })
        };
        "-fvk-bind-globals <binding> <set>" "Place $Globals" => it.task.options.hlsl.globals_binding = place(values)?;
        "-fspv-use-descriptor-heap" "The heaps are those of SPV_EXT_descriptor_heap" => it.task.options.hlsl.native_descriptor_heaps = true;
        "-fspv-use-emulated-heap" "The heaps are arrays of descriptors, as by default" => it.task.options.hlsl.native_descriptor_heaps = false;
        "-fvk-bind-resource-heap <binding> <set>" "Place ResourceDescriptorHeap" => it.task.options.hlsl.resource_heap_binding = place(values)?;
        "-fvk-bind-sampler-heap <binding> <set>" "Place SamplerDescriptorHeap" => it.task.options.hlsl.sampler_heap_binding = place(values)?;
        "-fvk-bind-counter-heap <binding> <set>" "Place the heap's counters" => it.task.options.hlsl.counter_heap_binding = place(values)?;
        "-fspv-flatten-resource-arrays" "Give each element of an array of resources a binding"
            => it.task.options.hlsl.flatten_resource_arrays = true;
    }
    "Messages" {
        "-WX" "Make warnings errors" => it.task.options.warnings.as_errors = true;
        "-no-warnings, -w" "Give no warnings" => it.task.options.warnings.suppress = true;
        "-fdiagnostics-format=<format>" "How places are written: clang, msvc or vi" => {
            let formats = [("clang", Style::Dxc), ("msvc", Style::Msvc), ("msvc-fallback", Style::Msvc), ("vi", Style::Vi)];
            it.task.log.style = Some(values.choice(&formats)?)
        };
        "-ferror-limit=<count>" "Show no more errors than this; 0 is all" => it.task.log.error_limit = NonZeroUsize::new(values.number()?);
        "--version, -version" "Print the version" => it.reply = Some(Plan::Reply(replies::dxc_version()));
        "-?, -help-hidden, --help-hidden" "Print this help" => it.reply = Some(Plan::Help(it.task.tool));
    }
    "Accepted, with nothing to change" {
        "-nologo, -Qunused-arguments, -Cc, -Ni, -No, -Lx, -v, -verbose, -all-warnings, --all-warnings, -fdiagnostics-show-option, -fno-diagnostics-show-option, -fdiagnostics-color[=<when>], -fdiagnostics-show-category=<how>, -ftime-report, -ftime-trace[=<file>], -ftime-trace-granularity=<time>"
            "Only DXC's own printing heeds these" => {};
        "-encoding <encoding>" "Text is always written as UTF-8"
            => values.choice(&[("utf8", ()), ("utf16", ()), ("utf32", ()), ("wide", ())])?;
        "-Vd" "What cannot be valid is always an error" => {};
        "-all-resources-bound, -all_resources_bound, -res-may-alias, -res_may_alias, -flegacy-resource-reservation, -no-legacy-cbuf-layout, -not_use_legacy_cbuf_load, -export-shaders-only, -Ges, -Gfa, -Gfp, -pack-prefix-stable, -pack_prefix_stable, -enable-payload-qualifiers, -disable-payload-qualifiers, -ignore-opt-semdefs"
            "Only DXIL heeds these" => {};
        "-exports <names>, -default-linkage, -precise-output, -validator-version, -rootsig-define, -force-rootsig-ver<version>, -force_rootsig_ver<version>, -import-binding-table<file>, -binding-table-define, -ignore-semdef, -override-semdef"
            "The same, each with a value" => values.text()?;
        "-Zs, -Zsb, -Zss, -Qembed_debug, -Qsource_in_debug_module, -Qpdb_in_private, -Qstrip_debug, -Qstrip_reflect, -Qstrip_priv, -Qstrip_rootsignature, -Qkeep_reflect_in_dxil, -Qstrip_reflect_from_dxil"
            "A module is in no container" => {};
        "-Frs <file>, -Fsh" "It has no root signature and no hash, so nothing is written" => values.text()?;
        "-enable-lifetime-markers, -disable-lifetime-markers, -force-zero-store-lifetimes, -fnew-inlining-behavior, -fdisable-loc-tracking, -preserve-intermediate-values, -disable-exception-handling, -print-before-all, -print-after-all"
            "There is no LLVM to tune" => {};
        "-opt-enable <pass>, -opt-disable, -memdep-block-scan-limit, -print-before, -print-after, -flimited-precision"
            "The same, each with a value" => values.text()?;
        "-opt-select <pass> <variant>" "The same, with two" => (values.text()?, values.text()?);
        "-funsafe-math-optimizations, -fno-unsafe-math-optimizations, -fassociative-math, -fno-associative-math, -fno-reciprocal-math, -fsigned-zeros, -fhonor-nans, -fno-honor-nans, -fhonor-infinities, -fno-honor-infinities"
            "-Gis and -ffinite-math-only decide that" => {};
        "-fconstexpr-depth=<count>, -fconstexpr-steps, -fconstexpr-backtrace-limit" "Folding has its own limits" => values.number::<u32>()?;
        "-fspv-fix-func-call-arguments, -fspv-reduce-load-size" "Legalisation and -O do what these ask for" => {};
        "-fspv-max-id <bound>" "Optimising spends no ids" => values.text()?;
    }
    "Refused" {
        "-Fd<file>, -Fre<file>, -dumpbin, -link, -recompile, -setrootsignature, -extractrootsignature, -verifyrootsignature, -setprivate, -getprivate, -metal"
            "it is for DXIL containers";
        "-ast-dump, -Odump, -fspv-print-all, -verify" "it is for testing DXC itself";
        "-Gec" "globals cannot be written; make them `static`";
    }
};

/// Whether a pass of spirv-opt leaves what a module computes, and what an application sees of it.
fn only_optimises(pass: &str) -> bool {
    const FAMILIES: &str = "-O --legalize-hlsl --ccp --cfg-cleanup --code-sink --combine-access-chains \
        --compact-ids --convert-local-access-chains --copy-propagate-arrays --eliminate-dead-branches \
        --eliminate-dead-code-aggressive --eliminate-dead-const --eliminate-dead-functions \
        --eliminate-dead-inserts --eliminate-insert-extract --eliminate-local- --fix-storage-class \
        --if-conversion --inline-entry-points- --local-redundancy-elimination --loop- --merge- \
        --private-to-local --reduce-load-size --redundancy-elimination --remove-duplicates \
        --scalar-replacement --simplify-instructions --ssa-rewrite --strength-reduction \
        --unify-const --vector-dce --wrap-opkill";
    FAMILIES.split(' ').any(|family| pass.starts_with(family))
}

/// It says nothing of the source.
const TOOL: DebugInfo = DebugInfo::Names;

const DEBUG_KINDS: &[(&str, DebugInfo)] = &[
    ("file", DebugInfo::Files),
    ("source", DebugInfo::Source),
    ("line", DebugInfo::Lines),
    ("tool", TOOL),
    ("vulkan", DebugInfo::Full { source: false }),
    ("vulkan-with-source", DebugInfo::Full { source: true }),
    ("rich", DebugInfo::Full { source: false }),
    ("rich-with-source", DebugInfo::Full { source: true }),
];

pub fn set_defaults(options: &mut Options) {
    options.target = Some(Target::default());
    options.hlsl.dialect = HlslDialect::Dxc;
    options.codegen.optimisation = Optimisation::Speed;
}

fn profile(text: &str) -> Option<(StageChoice, (u8, u8))> {
    let (kind, model) = text.split_once('_')?;
    let stage = match kind {
        "vs" => Stage::Vertex.into(),
        "hs" => Stage::TessControl.into(),
        "ds" => Stage::TessEvaluation.into(),
        "gs" => Stage::Geometry.into(),
        "ps" => Stage::Fragment.into(),
        "cs" => Stage::Compute.into(),
        "as" => Stage::Task.into(),
        "ms" => Stage::Mesh.into(),
        "lib" => StageChoice::Library,
        _ => return None,
    };
    // DXC raises older models to 6.0.
    let model = match model.split_once('_')? {
        ("4" | "5", "0" | "1") => (6, 0),
        ("6", "x") => (6, 9),
        ("6", minor) => (6, minor.parse().ok().filter(|&minor| minor <= 10)?),
        _ => return None,
    };
    Some((stage, model))
}

fn environment(options: &mut Options, text: &str) -> Option<()> {
    options.codegen.linkage = text == "universal1.5";
    options.target = Some(match text {
        "vulkan1.1spirv1.4" => Target {
            spirv: SpirvVersion::V1_4,
            ..Target::vulkan(1)
        },
        "universal1.5" => Target::vulkan(2),
        _ => Target::vulkan(minor_version(text, "vulkan", 4)?),
    });
    Some(())
}

fn output(it: &mut Invocation, product: Product, values: &mut Values) -> Result<(), String> {
    it.task.outputs.retain(|(earlier, _)| *earlier != product);
    it.task
        .outputs
        .push((product, Destination::named(values.text()?)));
    Ok(())
}

/// The kinds add up, and any of them overrules `-Zi`.
fn set_debug_info(it: &mut Invocation) {
    let codegen = &mut it.task.options.codegen;
    let implied = it.wants.debug_info.then_some(DebugInfo::Lines);
    codegen.debug = it
        .debug_kinds
        .iter()
        .copied()
        .max()
        .or(implied)
        .unwrap_or(codegen.debug);
    if it.debug_kinds.contains(&TOOL) {
        codegen.provenance = vec![
            format!("shaderc-rs {}", env!("CARGO_PKG_VERSION")),
            format!("dxc-cl-option: {}", it.arguments.join(" ")),
        ];
    }
}

fn shift(it: &mut Invocation, class: ResourceClass, values: &mut Values) -> Result<(), String> {
    let by = values.number()?;
    let set = values.parse("a space's number or `all`", |text| {
        if text == "all" {
            Some(None)
        } else {
            text.parse().ok().map(Some)
        }
    })?;
    it.task.options.bindings.shifts.push(BindingShift {
        class,
        stage: None,
        set,
        by,
    });
    Ok(())
}

fn place(values: &mut Values) -> Result<Option<BindingPoint>, String> {
    Ok(Some(BindingPoint {
        binding: values.number()?,
        set: values.number()?,
    }))
}

/// In the older form `-P out.i in.hlsl`, what looks like one of two inputs is the output.
fn take_preprocessor_output(it: &mut Invocation) {
    let is_flag = |argument: &str| matches!(argument, "-P" | "/P" | "-Po" | "/Po");
    let named = it.arguments.windows(2).find(|pair| is_flag(&pair[0]));
    let index = named.and_then(|pair| it.inputs.iter().position(|input| input.path == pair[1]));
    if let Some(index) = index.filter(|_| it.inputs.len() == 2 && it.output.is_none()) {
        it.output = Some(it.inputs.remove(index).path);
    }
}

pub fn tasks(mut it: Invocation) -> Result<Vec<Task>, String> {
    set_debug_info(&mut it);
    take_preprocessor_output(&mut it);
    let Invocation {
        mut task,
        inputs,
        given,
        wants,
        ..
    } = it;
    let [Input { path, .. }] = &inputs[..] else {
        return Err("dxc takes one input; `shaderc-rs build` compiles many".to_owned());
    };
    let as_text = wants.preprocessing || wants.only_dependencies;
    if !as_text && !wants.spirv {
        return Err("DXIL is not supported: add `-spirv`".to_owned());
    } else if !as_text && given.stage.is_none() {
        return Err("the profile is missing: give one with `-T`, such as `-T ps_6_0`".to_owned());
    } else if !task.options.bindings.registers.is_empty()
        && !task.options.bindings.shifts.is_empty()
    {
        return Err("`-fvk-bind-register` cannot be used with a `-fvk-*-shift`".to_owned());
    }
    let entry_point = given.entry_point.unwrap_or_else(|| "main".to_owned());
    for (product, _) in &mut task.outputs {
        if let Product::Words(Words::Bytes(name)) = product {
            *name = it
                .variable
                .clone()
                .unwrap_or_else(|| format!("g_{entry_point}"));
        }
    }
    match task.options.entry_point {
        Some(_) => task.options.source_entry_point = Some(entry_point),
        None => task.options.entry_point = Some(entry_point),
    }
    let sibling = |extension| {
        std::path::Path::new(path)
            .with_extension(extension)
            .display()
            .to_string()
    };
    if wants.dependencies || wants.only_dependencies || it.depfile.is_some() {
        let first_file = task.outputs.iter().find_map(|(_, to)| to.path(None));
        let to = it.depfile.unwrap_or(if wants.only_dependencies {
            "-".to_owned()
        } else {
            sibling("d")
        });
        task.depfile = Some(Depfile {
            to: Destination::named(to),
            target: Some(make_words([first_file.as_deref().unwrap_or(path)])),
        });
    }
    if as_text {
        let text = (
            Product::Text,
            Destination::named(it.output.unwrap_or_else(|| sibling("i"))),
        );
        task.outputs = Vec::from_iter(wants.preprocessing.then_some(text));
    } else if task.outputs.is_empty() {
        task.outputs.push((Product::Assembly, Destination::Stdout));
    }
    let stage = given.stage.or(Some(StageChoice::Library));
    task.inputs = vec![Input {
        path: path.clone(),
        stage,
        language: Some(Language::Hlsl),
        entry_point: None,
    }];
    task.goal = Some(match wants {
        _ if wants.preprocessing => Goal::Preprocess,
        _ if wants.only_dependencies => Goal::Includes,
        _ => Goal::Spirv,
    });
    Ok(vec![task])
}
