#!/usr/bin/env python3
"""Checks that random programs compute what a peer says, at every level of optimisation.

    tools/random-programs/run.py target/release/shaderc-rs --count 200

A seed gives one program in GLSL and the same in HLSL. We compile both without optimisation, with -O
and with -Os. Each module must be valid, and must leave the same words in its buffer as glslang's
module of the GLSL: glslang miscompiles some of the HLSL.

With `--peer dxc`, a seed gives a program that only HLSL can say, and DXC's module is the judge.
The peer, spirv-val and spirv-run must be on PATH.
"""

import argparse
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product
from pathlib import Path

import hlsl_only
from generate import generate

LANGUAGES = ("glsl", "hlsl")
LEVELS = ("-O0", "-O", "-Os")
ENVIRONMENTS = {"glslang": ["--target-env", "vulkan1.0"], "dxc": ["--target-env", "vulkan1.2", "--scalar-block-layout"]}
Command = list[str | Path]


def output(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout


def against_glslang(compiler: Path, seed: int, folder: Path) -> list[Command]:
    sources = {language: folder / f"{language}.comp" for language in LANGUAGES}
    for language, source in sources.items():
        source.write_text(generate(seed, language == "hlsl"))
    ours: list[Command] = [
        [compiler, "glslc", level, "-x", language, sources[language], "-o"] for language, level in product(LANGUAGES, LEVELS)
    ]
    return [["glslang", "-V", sources["glsl"], "-o"], *ours]


def against_dxc(compiler: Path, seed: int, folder: Path) -> list[Command]:
    source = folder / "program.hlsl"
    text, flags = hlsl_only.generate(seed)
    source.write_text(text)
    return [["dxc", *flags, source, "-Fo"], *([compiler, "dxc", level, *flags, source, "-Fo"] for level in ("-Od", "-O3"))]


# The peer's command and then ours, each of which ends in the flag that names the output.
PEERS = {"glslang": against_glslang, "dxc": against_dxc}


def check(compiler: Path, peer: str, seed: int) -> str | None:
    """What is wrong with the programs of this seed."""
    with tempfile.TemporaryDirectory() as folder:
        theirs, *ours = PEERS[peer](compiler, seed, Path(folder))
        module = Path(folder, "program.spv")
        try:
            output(*theirs, module)
            due = output("spirv-run", "words", module)
            seen = set[bytes]()
            for command in ours:
                output(*command, module)
                if module.read_bytes() not in seen:
                    seen.add(module.read_bytes())
                    output("spirv-val", *ENVIRONMENTS[peer], module)
                    if output("spirv-run", "words", module) != due:
                        return f"`{' '.join(map(str, command[1:5]))}` differs from {peer}"
        except subprocess.CalledProcessError as error:
            return f"{' '.join(map(str, error.cmd[:5]))}: {(error.stderr or error.stdout).strip()[:300]}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("compiler", type=Path, nargs="?")
    parser.add_argument("--peer", choices=PEERS, default="glslang")
    parser.add_argument("--first", type=int, default=0, metavar="SEED")
    parser.add_argument("--count", type=int, default=20, help="of seeds")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--print", choices=LANGUAGES, help="only print the first seed's program")
    arguments = parser.parse_args()
    if arguments.print:
        seed, is_hlsl = arguments.first, arguments.print == "hlsl"
        print(hlsl_only.generate(seed)[0] if arguments.peer == "dxc" else generate(seed, is_hlsl), end="")
        return 0
    if arguments.compiler is None:
        parser.error("name the compiler to check")
    seeds = range(arguments.first, arguments.first + arguments.count)
    failures = 0
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for seed, fault in zip(seeds, pool.map(partial(check, arguments.compiler.resolve(), arguments.peer), seeds)):
            if fault:
                print(f"seed {seed}: {fault}", flush=True)
                failures += 1
    print(f"{len(seeds) - failures} of {len(seeds)} seeds agree with {arguments.peer}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
