#!/usr/bin/env python3
"""Checks that random programs compute what glslang says, at every level of optimisation.

    tools/random-programs/run.py target/release/shaderc-rs --count 200

A seed gives one program in GLSL and the same in HLSL. We compile both without optimisation, with -O
and with -Os. Each module must be valid, and must leave the same words in its buffer as glslang's
module of the GLSL: glslang miscompiles some of the HLSL. glslang, spirv-val and spirv-run must be
on PATH.
"""

import argparse
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product
from pathlib import Path

from generate import generate

LANGUAGES = ("glsl", "hlsl")
LEVELS = ("-O0", "-O", "-Os")


def output(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout


def check(compiler: Path, seed: int) -> str | None:
    """What is wrong with the programs of this seed."""
    with tempfile.TemporaryDirectory() as folder:
        sources = {language: Path(folder, f"{language}.comp") for language in LANGUAGES}
        for language, source in sources.items():
            source.write_text(generate(seed, language == "hlsl"))
        module = Path(folder, "program.spv")
        try:
            output("glslang", "-V", sources["glsl"], "-o", module)
            due = output("spirv-run", "words", module)
            seen = set[bytes]()
            for language, level in product(LANGUAGES, LEVELS):
                output(compiler, "glslc", level, "-x", language, sources[language], "-o", module)
                if module.read_bytes() not in seen:
                    seen.add(module.read_bytes())
                    output("spirv-val", "--target-env", "vulkan1.0", module)
                    if output("spirv-run", "words", module) != due:
                        return f"{language} at {level} differs from glslang"
        except subprocess.CalledProcessError as error:
            return f"{' '.join(map(str, error.cmd[:5]))}: {(error.stderr or error.stdout).strip()[:300]}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("compiler", type=Path, nargs="?")
    parser.add_argument("--first", type=int, default=0, metavar="SEED")
    parser.add_argument("--count", type=int, default=20, help="of seeds")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--print", choices=LANGUAGES, help="only print the first seed's program")
    arguments = parser.parse_args()
    if arguments.print:
        print(generate(arguments.first, arguments.print == "hlsl"), end="")
        return 0
    if arguments.compiler is None:
        parser.error("name the compiler to check")
    seeds = range(arguments.first, arguments.first + arguments.count)
    failures = 0
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for seed, fault in zip(seeds, pool.map(partial(check, arguments.compiler.resolve()), seeds)):
            if fault:
                print(f"seed {seed}: {fault}", flush=True)
                failures += 1
    print(f"{len(seeds) - failures} of {len(seeds)} seeds agree, each in both languages")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
