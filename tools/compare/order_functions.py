#!/usr/bin/env python3
"""Rewrites build/function_order.txt: the functions that everyday compiles run, the most widely run first.

    tools/compare/order_functions.py target/release/shaderc-rs CHECKOUTS

The linker puts them side by side, so that a compile touches few pages of the program. Run this after
renaming or splitting such functions, and after a change of toolchain. It needs valgrind.
"""

import argparse
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from workloads import workloads

ORDER = Path(__file__).resolve().parents[2] / "build/function_order.txt"
# What fewer compiles run is left where it is.
LEAST_SHARE = 0.02
# It changes with the profile and the dependencies, so our own functions are listed without it. A library's generic
# function keeps it, since it alone tells the instances apart.
HASH = re.compile(r"17h[0-9a-f]{16}E.*")


def functions_run(command: list[str], scratch: Path) -> set[str]:
    profile = scratch / "profile"
    callgrind = ["valgrind", "--tool=callgrind", "--demangle=no", "--compress-strings=no", f"--callgrind-out-file={profile}"]
    run = subprocess.run([*callgrind, *command, "-o", str(scratch / "out.spv")], capture_output=True, check=False)
    names = re.findall(r"^fn=([A-Za-z_][\w$.]*)", profile.read_text(), re.MULTILINE) if run.returncode == 0 else []
    return {HASH.sub("17h*", name) if "shaderc_rs" in name else name for name in names}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("compiler", help="a release build")
    parser.add_argument("checkouts", type=Path, help="as for measure.py")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        everyday = [workload for workload in workloads(options.checkouts, Path(folder)) if not workload.is_large]
        commands = [[options.compiler, workload.peer, *shader] for workload in everyday for shader in workload.shaders[::3]]
        counts = Counter(name for command in commands for name in functions_run(command, Path(folder)))
    common = sorted((-count, name) for name, count in counts.items() if count >= LEAST_SHARE * len(commands))
    ORDER.write_text("".join(f"{name}\n" for _, name in common))


if __name__ == "__main__":
    main()
