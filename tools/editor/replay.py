#!/usr/bin/env python3
"""Measures `shaderc-rs lsp` on a project, through the protocol. See docs/editors.md. Linux only."""

import argparse
import functools
import os
import random
import re
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from client import Case, Server, is_published, path_of, place, read_cases, read_text

FUNCTION = 12
# Comments, strings, registers (also as `t, 0` for a macro to paste) and the words of directives.
NO_NAMES = re.compile(
    r"""//[^\n]*|/\*.*?\*/|"[^"\n]*"|'.'|\bregister\([\w, ]*\)|\b[bstu](?=, \d+ *\))|#\s*(?:include|pragma|error)[^\n]*|#\s*\w+""",
    re.DOTALL,
)
DECLARED = re.compile(r"\b(?!return\b|else\b|case\b)\w+(?:<[^<>;]*>)?[ \t]+([A-Za-z_]\w*)(?=\s*[;=,(:\[){])")
SWIZZLE = re.compile(r"[xyzw]{1,4}|[rgba]{1,4}")


def evenly(cases: list[Case], count: int) -> list[Case]:
    return [cases[at * len(cases) // count] for at in range(count)] if count < len(cases) else cases


def percentile(times: list[float], share: float) -> float:
    return 1000 * sorted(times)[int(share * (len(times) - 1))]


def statements(server: Server, path: Path) -> tuple[Path, list[tuple[int, str]]]:
    """Opens a file, or the last of its headers that has code. Gives the one-line statements that are compiled."""
    pending = [path]
    while pending:
        path = pending.pop()
        text = read_text(path)
        server.open(path, text)
        bodies = [it["range"] for it in server.ask("documentSymbol", path) if it["kind"] == FUNCTION]
        named = {line for line, _, kind, _ in server.tokens(path) if kind != "comment"}
        inside = {line for it in bodies for line in range(it["start"]["line"], it["end"]["line"])}
        lines = [it for it in enumerate(text.split("\n")) if it[0] in named & inside and it[1].endswith(";")]
        if lines:
            return path, lines
        pending += server.headers(path, text)
        server.forget(path)
    raise SystemExit(f"{path} has no statement")


def keystrokes(server: Server, path: Path, lines: list[tuple[int, str]]) -> Iterator[tuple[float, float, float]]:
    """Deletes each line and types it again, with no bracket closed early, asking for completions at each key.

    Gives the seconds from the key to the diagnostics and to the completions, and the server's own.
    """
    for number, line in lines:
        indent = len(line) - len(line.lstrip())
        server.wait_for(is_published(server.edit(path, number, (indent, len(line)), "")))
        for column in range(indent, len(line)):
            cpu, start, times = server.cpu_seconds(), time.perf_counter(), dict[bool, float]()
            is_diagnostics = is_published(server.edit(path, number, (column, column), line[column]))
            asked = server.post("textDocument/completion", place(path, number, column + 1))
            while len(times) < 2:
                message = server.receive()
                if is_diagnostics(message) or message.get("id") == asked:
                    times["id" in message] = time.perf_counter() - start
            yield times[False], times[True], server.cpu_seconds() - cpu


def warm_dxc(case: Case) -> float:
    """In milliseconds."""
    command = [*case.command, "-Fo", os.devnull]
    done = subprocess.run(command, cwd=case.folder, env={**os.environ, "DXC_REPEAT": "2"}, capture_output=True, check=True)
    return float(done.stdout.split()[-1]) / 1000


def typing(server: Server, cases: list[Case], options: argparse.Namespace) -> None:
    chance, every = random.Random(options.seed), []
    print("95th percentiles in ms: diagnostics, completions, the server's CPU time")
    for case in evenly(cases, options.shaders or 10):
        path, lines = statements(server, case.path)
        times = list(keystrokes(server, path, chance.choices(lines, k=3)))
        server.forget(path)
        every += times
        figures = " ".join(f"{percentile(list(column), 0.95):6.1f}" for column in zip(*times))
        print(figures, f"DXC {warm_dxc(case):6.0f}" if options.dxc else "", path.name)
    for name, column in zip(["diagnostics", "completions", "CPU time"], map(list, zip(*every))):
        print(f"{name}: median {percentile(column, 0.5):.1f} ms, 95% {percentile(column, 0.95):.1f} ms, of {len(column)} keys")


def memory(server: Server, cases: list[Case], options: argparse.Namespace) -> None:
    path, lines = statements(server, cases[len(cases) // 2].path)
    typed = keystrokes(server, path, random.Random(options.seed).choices(lines, k=10_000))
    for count, _ in zip(range(1, 10_001), typed):
        if count in (100, 1000, 5000, 10_000):
            print(f"{server.resident_megabytes():.1f} MB after {count} edits of {path.name}")


def prefixes(server: Server, cases: list[Case], options: argparse.Namespace) -> None:
    """Types whole files, so many characters at a time. `Server.receive` fails at a panic."""
    small = [case for case in cases if case.path.stat().st_size <= options.largest]
    chosen, count = evenly(small, options.shaders or 25), 0
    for case in chosen:
        text, line, column = read_text(case.path), 0, 0
        server.open(case.path, text)
        server.forget(case.path)
        server.open(case.path, "")
        for end in range(options.every, len(text) + options.every, options.every):
            server.wait_for(is_published(server.edit(case.path, line, (column, column), text[end - options.every : end])))
            line, column = text.count("\n", 0, end), len(text[:end].rpartition("\n")[2])
            server.ask(["completion", "signatureHelp", "documentSymbol"][count % 3], case.path, line, column)
            count += 1
        server.forget(case.path)
    print(f"{count} prefixes of {len(chosen)} shaders were answered")


def code_of(text: str) -> list[str]:
    return NO_NAMES.sub(lambda it: re.sub(r"[^\n]", " ", it[0]), text).split("\n")


def definitions(server: Server, cases: list[Case], options: argparse.Namespace) -> None:
    """A name is the user's if some line of the project reads as its declaration, whatever the server thinks."""
    paths, declared = [case.path for case in cases], set()
    for path in paths:
        text = read_text(path)
        server.open(path, text)
        paths += [it for it in dict.fromkeys(server.headers(path, text)) if it not in paths]
        server.forget(path)
        declared |= {*DECLARED.findall("\n".join(code_of(text))), *re.findall(r"#\s*define\s+(\w+)", text)}
    chance, found, missed = random.Random(options.seed), 0, Counter[str]()
    for path in paths:
        text = read_text(path)
        server.open(path, text)
        tokens = list(server.tokens(path))
        skipped = {line for line, _, kind, _ in tokens if kind == "comment"}
        built_in = {(line, column) for line, column, _, is_built_in in tokens if is_built_in}
        for number, line in enumerate(code_of(text)):
            for name in re.finditer(r"(?<![\w.])[A-Za-z_]\w*|(?<=\.)(?<!\d\.)[A-Za-z_]\w*", line):
                is_wanted = name[0] in declared and number not in skipped and (number, name.start()) not in built_in
                if not is_wanted or chance.randrange(options.every):
                    continue
                targets = server.ask("definition", path, number, name.start())
                if any(declares(it["uri"], it["range"], name[0]) for it in targets):
                    found += 1
                elif not (line[: name.start()].rstrip().endswith(".") and SWIZZLE.fullmatch(name[0])):
                    missed[f"{name[0]} in {path.name}"] += 1
        server.forget(path)
    print(f"{found} of {found + missed.total()} names in {len(paths)} files: {found / (found + missed.total()):.2%}")
    print("missed most:", ", ".join(f"{name} ({count})" for name, count in missed.most_common(30)))


@functools.cache
def lines_of(uri: str) -> list[str]:
    return read_text(path_of(uri)).split("\n")


def declares(uri: str, target: dict[str, dict[str, int]], name: str) -> bool:
    """Whether the text at a target is the name, or the use of a macro that may have pasted it together."""
    line, start, end = lines_of(uri)[target["start"]["line"]], target["start"]["character"], target["end"]["character"]
    return line[start:end] == name or line[start:end].isupper() and line[end:].lstrip().startswith("(")


def main() -> None:
    checks = {check.__name__: check for check in (typing, memory, prefixes, definitions)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=checks)
    parser.add_argument("program", type=Path)
    parser.add_argument("cases", type=Path, help="a project's case list")
    parser.add_argument("--repos", type=Path, required=True, help="the folder with the project's checkout")
    parser.add_argument("--shaders", type=int, help="how many to type in")
    parser.add_argument("--every", type=int, default=1, help="take one name, or one prefix, in so many")
    parser.add_argument("--largest", type=int, default=1 << 30, help="the most bytes of a shader whose prefixes are tried")
    parser.add_argument("--dxc", action="store_true", help="also time DXC's warm compile of each shader")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    cases = read_cases(options.cases, options.repos.resolve())
    with tempfile.TemporaryDirectory() as root:
        server = Server(options.program.resolve(), cases, Path(root))
        checks[options.check](server, cases, options)
        server.close()


if __name__ == "__main__":
    main()
