#!/usr/bin/env python3
"""Times shaderc-rs against its peers, and rewrites the figures and the chart of docs/performance.md.

    tools/compare/measure.py target/release/shaderc-rs CHECKOUTS

glslang, glslc and dxc must be on PATH, and libshaderc in the `lib` folder beside glslc's. That page says
what CHECKOUTS holds, and how each figure is taken. It needs Linux and a quiet machine.
"""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median

from chart import bars
from workloads import WILLEMS, Arguments, Workload, workloads

ROOT = Path(__file__).resolve().parents[2]
SHARED = Path(os.environ.get("SHARED", ROOT.parent / "shared"))
ENGINES = {"nrd": "NRD", "wicked": "Wicked Engine", "spartan": "Spartan", "rtxpt": "RTXPT"}
PROJECTS = ENGINES | {"fsr2": "FSR 2", "ggml": "ggml"}
QUIET = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
ENVIRONMENT = dict(os.environb)
ROUNDS = 2
# A short run is noisier, so it is repeated.
SHORT_SECONDS, SHORT_RUNS = 0.02, 5


@dataclass(frozen=True, order=True)
class Run:
    seconds: float
    kilobytes: int
    output_bytes: int


def located(program: str) -> str:
    return shutil.which(program) or sys.exit(f"{program} is not on PATH")


def timed(command: Arguments, output: Path) -> Run:
    """The best of a few runs. The output is empty if the command fails."""
    runs: list[Run] = []
    while len(runs) < SHORT_RUNS and all(run.seconds < SHORT_SECONDS for run in runs):
        output.unlink(missing_ok=True)
        start = time.perf_counter()
        _, _, usage = os.wait4(os.posix_spawn(command[0], command, ENVIRONMENT, file_actions=QUIET), 0)
        runs.append(Run(time.perf_counter() - start, usage.ru_maxrss, output.stat().st_size if output.exists() else 0))
    return min(runs)


def race(workload: Workload, compiler: str, output: Path) -> tuple[str, float]:
    """A row of the table, and its speed."""
    results = []
    for shader in workload.shaders:
        flags = [*shader, "-o", str(output)]
        commands = [located(workload.peer), *flags], [compiler, workload.peer, *flags], [located("true")]
        rounds = [[timed(command, output) for command in commands] for _ in range(ROUNDS)]
        peer, ours, nothing = map(min, zip(*rounds))
        if peer.output_bytes and not ours.output_bytes:
            sys.exit(f"shaderc-rs refuses {shlex.join(shader)}")
        if peer.output_bytes:
            results.append((peer, ours, nothing))
    speeds = [peer.seconds / ours.seconds for peer, ours, _ in results]
    share = geometric_mean(nothing.seconds / ours.seconds for _, ours, nothing in results)
    size = sum(ours.output_bytes for _, ours, _ in results) / sum(peer.output_bytes for peer, _, _ in results)
    memory = max(ours.kilobytes / peer.kilobytes for peer, ours, _ in results)
    times = [f"{median(result[side].seconds for result in results) * 1000:.{digits}f} ms" for side, digits in ((1, 2), (0, 0))]
    cells = [workload.name, str(len(results)), f"`{workload.peer}`", *times, f"**{geometric_mean(speeds):.0f}×**"]
    cells += [f"{min(speeds):.0f}×", f"{share:.2f}", f"{size:.2f}", f"{memory:.2f}" if workload.is_large else ""]
    return f"| {' | '.join(cells)} |", geometric_mean(speeds)


def two_cores(workload: Workload, compiler: str, scratch: Path) -> str:
    """The workload, forty times over, in one process."""
    manifest = scratch / "manifest"
    manifest.write_text("".join(f"{workload.peer} {shlex.join(shader)} -o /dev/null\n" for shader in workload.shaders) * 40)
    allowed, best = os.sched_getaffinity(0), [float("inf")] * 2
    for cores in (1, 2) * 5:
        os.sched_setaffinity(0, sorted(allowed)[:cores])
        best[cores - 1] = min(best[cores - 1], timed([compiler, "build", str(manifest)], scratch / "none").seconds)
    os.sched_setaffinity(0, allowed)
    count = len(workload.shaders) * 40
    return f"| {workload.name} | {count} | {best[0] * 1000:.0f} ms | {best[1] * 1000:.0f} ms | **{best[0] / best[1]:.2f}×** |"


def judged(judge: str, compiler: str, checkouts: Path, project: str, *flags: str) -> str:
    """What one of the shared judges prints about a project's list."""
    cases = SHARED / "projects" / f"{project}.jsonl"
    command = [str(SHARED / "tools" / judge), compiler, str(cases), "--repos", str(checkouts), *flags]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def against_dxc(project: str, compiler: str, checkouts: Path) -> str:
    report = judged("race", compiler, checkouts, project, "--every", "5")
    pattern = r"speed (\S+)x.* size (\S+), median (\S+) ms against (\S+) ms, (\d+)/"
    speed, size, ours, theirs, count = re.findall(pattern, report)[0]
    least = re.findall(r"worst: (\S+)x", report)[0]
    return f"| {PROJECTS[project]} | {count} | {float(ours):.1f} ms | {float(theirs):.0f} ms | **{speed}×** | {least}× | {size} |"


def whole_project(project: str, compiler: str, checkouts: Path) -> str:
    report = judged("race-build", compiler, checkouts, project)
    speed, ours, theirs, count = re.findall(r"speed (\S+)x, (\d+) ms against (\S+) s, (\d+) cases", report)[0]
    return f"| {PROJECTS[project]} | {count} | {ours} ms | {theirs} s | **{float(speed):.0f}×** |"


def in_process(shaders: Path) -> list[str]:
    """The rows that `tools/benchmark` prints."""
    folder = Path(located("glslc")).resolve().parents[1] / "lib"
    # The `shaderc` crate looks for the library under this name.
    link = ROOT / "target/libshaderc/libshaderc_shared.so"
    link.parent.mkdir(parents=True, exist_ok=True)
    link.unlink(missing_ok=True)
    link.symlink_to(folder / "libshaderc.so")
    environment = os.environ | {"SHADERC_LIB_DIR": str(link.parent), "LD_LIBRARY_PATH": str(folder)}
    command = ["cargo", "bench", "-q", "--manifest-path", str(ROOT / "tools/benchmark/Cargo.toml"), "--", str(shaders)]
    return subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()


def table(columns: str, rows: list[str]) -> str:
    return "\n".join([f"| {columns} |", "|---" * (columns.count("|") + 1) + "|", *rows])


def publish(sections: dict[str, str]) -> None:
    page = ROOT / "docs/performance.md"
    text = page.read_text()
    for name, figures in sections.items():
        before, _, rest = text.partition(f"<!-- {name} -->\n")
        text = f"{before}<!-- {name} -->\n{figures}\n{rest[rest.index('<!-- end -->') :]}"
        print(figures, end="\n\n")
    page.write_text(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("compiler", type=Path, help="a release build")
    parser.add_argument("checkouts", type=Path, help="the folder that holds the projects")
    options = parser.parse_args()
    checkouts = options.checkouts.resolve()
    # A fresh copy, as an installer makes, is in the page cache in the same way for each run.
    compiler = str(shutil.copy(options.compiler, ROOT / "target/measured-shaderc-rs"))
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        work = workloads(checkouts, scratch)
        raced = [race(workload, compiler, scratch / "out.spv") for workload in work]
        batches = [two_cores(workload, compiler, scratch) for workload in work if workload.name.endswith(("GLSL", "Os"))]
        warm = in_process(checkouts / WILLEMS / "glsl")
    engines = [against_dxc(project, compiler, checkouts) for project in ENGINES]
    projects = [whole_project(project, compiler, checkouts) for project in PROJECTS]
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[:1]
    publish({
        "machine": f"On {os.cpu_count()} cores of {''.join(processor)}. The program is {os.path.getsize(compiler) / 1e6:.1f} MB.",
        "processes": table("Shaders | Count | Peer | Ours | Peer's | Speed | Least | Share | Size | Memory", [row for row, _ in raced]),
        "engines": table("Project | Count | Ours | DXC's | Speed | Least | Size", engines),
        "projects": table("Project | Count | Ours | Peer's | Speed", projects),
        "library": table("Peer | Count | Ours | Peer's | Speed | Size", warm),
        "cores": table("Shaders | Count | One core | Two cores | Gain", batches),
    })
    speeds = [(f"{workload.name} ({workload.peer})", speed) for workload, (_, speed) in zip(work, raced)]
    for label, rows in (("{} (DXC)", engines), ("All of {}, one build", projects), ("In process ({})", warm)):
        speeds += [(label.format(row.split("|")[1].strip()), float(row.split("**")[1][:-1])) for row in rows]
    (ROOT / "docs/performance.svg").write_text(bars("Times as fast as the peer", speeds))


if __name__ == "__main__":
    main()
