#!/usr/bin/env python3
"""Checks that optimisation keeps the results of random programs.

    tools/random-programs/run.py target/release/shaderc-rs --count 200

Each program is compiled by glslang, and by us without optimisation, with -O and with -Os. Our
modules must be valid, and all must leave the same words in their buffer. Even seeds are GLSL and
odd ones HLSL. glslang, spirv-val and spirv-run must be on PATH.
"""

import argparse
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from generate import generate

LEVELS = ("-O0", "-O", "-Os")
AGREE = "agree"
UNJUDGED = "agree, where glslang gives no valid module"


def output(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout


def peer_words(source: Path, module: Path, is_hlsl: bool) -> str | None:
    """glslang crashes on some valid HLSL, and writes invalid modules for some."""
    try:
        output("glslang", "-V", *["-D", "-e", "main"] * is_hlsl, source, "-o", module)
        output("spirv-val", "--target-env", "vulkan1.0", module)
    except subprocess.CalledProcessError:
        return None
    return output("spirv-run", "words", module)


def check(compiler: Path, seed: int) -> str:
    """AGREE, UNJUDGED, or what is wrong with the program of this seed."""
    is_hlsl = seed % 2 == 1
    with tempfile.TemporaryDirectory() as folder:
        source, module = Path(folder, "program.comp"), Path(folder, "program.spv")
        source.write_text(generate(seed, is_hlsl))
        try:
            due = peer_words(source, module, is_hlsl)
            judge = "glslang" if due else LEVELS[0]
            seen = set[bytes]()
            for level in LEVELS:
                output(compiler, "glslc", level, "-x", "hlsl" if is_hlsl else "glsl", source, "-o", module)
                if module.read_bytes() not in seen:
                    seen.add(module.read_bytes())
                    output("spirv-val", "--target-env", "vulkan1.0", module)
                    found = output("spirv-run", "words", module)
                    if found != (due := due or found):
                        return f"{level} differs from {judge}"
        except subprocess.CalledProcessError as error:
            return f"{' '.join(map(str, error.cmd[:3]))}: {(error.stderr or error.stdout).strip()[:300]}"
    return AGREE if judge == "glslang" else UNJUDGED


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("compiler", type=Path, nargs="?", help="without one, print the first program")
    parser.add_argument("--first", type=int, default=0, metavar="SEED")
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--step", type=int, default=1, help="2 keeps to one language")
    parser.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()
    if arguments.compiler is None:
        print(generate(arguments.first, arguments.first % 2 == 1), end="")
        return 0
    seeds = range(arguments.first, arguments.first + arguments.count * arguments.step, arguments.step)
    verdicts = Counter[str]()
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for seed, verdict in zip(seeds, pool.map(partial(check, arguments.compiler.resolve()), seeds)):
            if verdict not in (AGREE, UNJUDGED):
                print(f"seed {seed}: {verdict}", flush=True)
                verdict = "fail"
            verdicts[verdict] += 1
    print("; ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()))
    return 1 if verdicts["fail"] else 0


if __name__ == "__main__":
    sys.exit(main())
