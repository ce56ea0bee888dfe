//! Warm compile times in one process: ours, libshaderc's and naga's, turn about on each shader.
//!
//! `tools/compare/measure.py` runs this on a folder of shaders, and takes the rows that it prints.
//!
//! A shader's time is the least of its rounds. A row's speed is the geometric mean of the peer's
//! time over ours, on the GLSL shaders under the folder that both compile.

use std::{
    error::Error,
    fs,
    hint::black_box,
    path::Path,
    time::{Duration, Instant},
};

use naga::valid::ValidationFlags;

const ROUNDS: usize = 4;

struct Shader {
    path: String,
    stage: String,
    text: String,
}

/// Gives the module's size in bytes, or none if the shader is refused.
type Compile = Box<dyn Fn(&Shader) -> Option<usize>>;

/// One program for both crates, which also shows that renaming the dependency is all that it takes.
macro_rules! through_shaderc_api {
    ($library:ident, $optimise:expr) => {{
        use $library::{
            CompileOptions, Compiler, EnvVersion, OptimizationLevel, ResolvedInclude,
            ShaderKind::*, TargetEnv,
        };
        let compiler = Compiler::new()?;
        let mut options = CompileOptions::new()?;
        options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_2 as u32);
        options.set_optimization_level(if $optimise {
            OptimizationLevel::Performance
        } else {
            OptimizationLevel::Zero
        });
        options.set_include_callback(|name, _, includer, _| {
            let path = Path::new(includer).with_file_name(name);
            let content = fs::read_to_string(&path).map_err(|error| error.to_string())?;
            Ok(ResolvedInclude {
                resolved_name: path.display().to_string(),
                content,
            })
        });
        let kinds = [
            Vertex,
            Fragment,
            Compute,
            Geometry,
            TessControl,
            TessEvaluation,
            Task,
            Mesh,
            RayGeneration,
            Intersection,
            AnyHit,
            ClosestHit,
            Miss,
            Callable,
        ];
        Box::new(move |shader: &Shader| {
            let kind = kinds[STAGES.iter().position(|stage| *stage == shader.stage)?];
            let module = compiler
                .compile_into_spirv(&shader.text, kind, &shader.path, "main", Some(&options))
                .ok()?;
            Some(module.as_binary_u8().len())
        }) as Compile
    }};
}

const STAGES: [&str; 14] = [
    "vert", "frag", "comp", "geom", "tesc", "tese", "task", "mesh", "rgen", "rint", "rahit",
    "rchit", "rmiss", "rcall",
];

/// Its front end leaves type errors to the validator, whose analysis the writer needs in any case.
fn naga(shader: &Shader, checks: ValidationFlags) -> Option<usize> {
    use naga::{ShaderStage, back::spv, front::glsl, valid};
    let stage = match shader.stage.as_str() {
        "vert" => ShaderStage::Vertex,
        "frag" => ShaderStage::Fragment,
        "comp" => ShaderStage::Compute,
        _ => return None,
    };
    let module = glsl::Frontend::default()
        .parse(&stage.into(), &shader.text)
        .ok()?;
    let info = valid::Validator::new(checks, valid::Capabilities::all())
        .validate(&module)
        .ok()?;
    // Names are kept, as we keep them.
    let mut options = spv::Options::default();
    options.flags |= spv::WriterFlags::DEBUG;
    let write = || spv::write_vec(&module, &info, &options, None).ok();
    Some(
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(write))
            .ok()??
            .len()
            * 4,
    )
}

fn shaders(folder: &str) -> Result<Vec<Shader>, Box<dyn Error>> {
    let mut shaders = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        let stage = path.extension().unwrap_or_default().display().to_string();
        if STAGES.contains(&stage.as_str()) {
            let text = shaderc_rs::decode(&fs::read(&path)?).to_string();
            shaders.push(Shader {
                path: path.display().to_string(),
                stage,
                text,
            });
        }
    }
    Ok(shaders)
}

/// The best time and the module's size, for each of the two.
fn race(shader: &Shader, compilers: [&Compile; 2]) -> Option<[(Duration, usize); 2]> {
    let time = |compile: &Compile| {
        let rounds = (0..ROUNDS).map(|_| {
            let start = Instant::now();
            black_box(compile(shader)).map(|size| (start.elapsed(), size))
        });
        rounds.min()?
    };
    Some([time(compilers[0])?, time(compilers[1])?])
}

fn report(name: &str, shaders: &[Shader], peer: &Compile, ours: &Compile) {
    let results: Vec<_> = shaders
        .iter()
        .filter_map(|shader| race(shader, [peer, ours]))
        .collect();
    let logarithms = results
        .iter()
        .map(|[peer, ours]| peer.0.div_duration_f64(ours.0).ln());
    let speed = (logarithms.sum::<f64>() / results.len() as f64).exp();
    let [peer, ours] = [0, 1].map(|side| {
        let mut times: Vec<_> = results.iter().map(|result| result[side].0).collect();
        times.sort();
        let bytes: usize = results.iter().map(|result| result[side].1).sum();
        (
            times.get(times.len() / 2).copied().unwrap_or_default(),
            bytes as f64,
        )
    });
    let (count, size) = (results.len(), ours.1 / peer.1);
    println!(
        "| {name} | {count} | {} µs | {} µs | **{speed:.1}×** | {size:.2} |",
        ours.0.as_micros(),
        peer.0.as_micros()
    );
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args()
        .skip(1)
        .find(|argument| argument != "--bench");
    let shaders = shaders(&folder.ok_or("name a folder of GLSL shaders, by its absolute path")?)?;
    let ours = through_shaderc_api!(shaderc_rs, false);
    report(
        "libshaderc",
        &shaders,
        &through_shaderc_api!(shaderc, false),
        &ours,
    );
    report(
        "libshaderc -O",
        &shaders,
        &through_shaderc_api!(shaderc, true),
        &through_shaderc_api!(shaderc_rs, true),
    );
    for (name, checks) in [
        ("naga", ValidationFlags::all()),
        ("naga without its checks", ValidationFlags::empty()),
    ] {
        let peer: Compile = Box::new(move |shader| naga(shader, checks));
        report(name, &shaders, &peer, &ours);
    }
    Ok(())
}
