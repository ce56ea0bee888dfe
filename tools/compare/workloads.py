"""The shaders that are timed, each with the command line that its project gives it."""

from dataclasses import dataclass
from pathlib import Path

WILLEMS = "SaschaWillems+Vulkan/shaders"
DXVK = "doitsujin+dxvk/src/dxvk"
GGML = "ggml-org+ggml/src/ggml-vulkan/vulkan-shaders"
FSR2 = "GPUOpen-Effects+FidelityFX-FSR2/src/ffx-fsr2-api/shaders"

GGML_FLAGS = (
    "-fshader-stage=compute --target-env=vulkan1.2 -O -DB_TYPE=float -DB_TYPEV2=vec2 -DB_TYPEV4=vec4"
    " -DD_TYPE=float -DFLOAT_TYPE=float -DFLOAT_TYPEV2=vec2"
)
FSR2_FLAGS = "-e main --target-env vulkan1.1 -S comp -Os -DFFX_GPU=1 -DFFX_GLSL=1"
FSR2_OPTIONS = (
    "UPSAMPLE_SAMPLERS_USE_DATA_HALF=0 ACCUMULATE_SAMPLERS_USE_DATA_HALF=0 REPROJECT_SAMPLERS_USE_DATA_HALF=1"
    " POSTPROCESSLOCKSTATUS_SAMPLERS_USE_DATA_HALF=0 UPSAMPLE_USE_LANCZOS_TYPE=2 REPROJECT_USE_LANCZOS_TYPE=0"
    " HDR_COLOR_INPUT=1 LOW_RESOLUTION_MOTION_VECTORS=1 JITTERED_MOTION_VECTORS=0 INVERTED_DEPTH=1 APPLY_SHARPENING=0"
)

Arguments = list[str]


@dataclass(frozen=True)
class Workload:
    name: str
    peer: str
    shaders: list[Arguments]
    is_large: bool = False


def sample(folder: Path, flags: str, count: int, *patterns: str) -> list[Arguments]:
    """About `count` of the folder's shaders, at even steps."""
    paths = sorted(path for pattern in patterns or ("*.vert", "*.frag", "*.comp") for path in folder.rglob(pattern))
    return [[*flags.split(), str(path)] for path in paths[:: max(1, len(paths) // count)]]


def ggml(folder: Path) -> list[Arguments]:
    quantised = [
        [*GGML_FLAGS.split(), f"-DDATA_A_{path.stem.removeprefix('mul_mat_vec_').upper()}=1", str(path)]
        for path in sorted(folder.glob("mul_mat_vec_*q*.comp"))
    ]
    return quantised[::2] + sample(folder, f"{GGML_FLAGS} -DA_TYPE=float", 20)


def fsr2(folder: Path) -> list[Arguments]:
    flags = " ".join([FSR2_FLAGS, *(f"-DFFX_FSR2_OPTION_{option}" for option in FSR2_OPTIONS.split())])
    return [shader for half in "01" for shader in sample(folder, f"{flags} -DFFX_HALF={half}", 8, "*.glsl")]


def generated(folder: Path, count: int) -> list[Arguments]:
    """Two shaders far larger than any real one: of many functions, and of one long function."""
    step = "t = normalize(t * r + {0}.5); if (r > {0}.25) {{ r -= dot(t, v); }}\n"
    functions = "".join(f"float f{i}(float r, vec4 t) {{ {step.format(i)} return r * t.y; }}\n" for i in range(count))
    bodies = {
        "functions": (functions, "".join(f"r = f{i}(r, v);\n" for i in range(count))),
        "statements": ("", "".join(step.format(i) for i in range(count))),
    }
    for name, (before, body) in bodies.items():
        (folder / f"{name}.frag").write_text(
            "#version 450\nlayout(location = 0) in vec4 v;\nlayout(location = 0) out float result;\n"
            f"{before}void main() {{\nfloat r = v.x; vec4 t = v;\n{body}result = r;\n}}\n"
        )
    return [["-V", str(folder / f"{name}.frag")] for name in bodies]


def workloads(checkouts: Path, scratch: Path) -> list[Workload]:
    glsl, hlsl = checkouts / WILLEMS / "glsl", checkouts / WILLEMS / "hlsl"
    return [
        Workload("Everyday GLSL", "glslang", sample(glsl, "-V", 60)),
        Workload("Everyday GLSL, -O", "glslc", sample(glsl, "-O", 40)),
        Workload("Everyday GLSL, -gVS", "glslang", sample(glsl, "-V -gVS", 20)),
        Workload("Everyday HLSL", "glslang", sample(hlsl, "-V -D -e main", 40)),
        Workload("DXVK", "glslang", sample(checkouts / DXVK, "--target-env vulkan1.3", 20)),
        Workload("ggml, -O", "glslc", ggml(checkouts / GGML)),
        Workload("FSR 2, -Os", "glslang", fsr2(checkouts / FSR2)),
        Workload("Generated, 5,000 steps", "glslang", generated(scratch, 5000), is_large=True),
    ]
