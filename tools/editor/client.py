"""A small client of `shaderc-rs lsp`, and a project's shaders as its workspace."""

import json
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse

Json = Any


@dataclass(frozen=True)
class Case:
    folder: Path
    command: list[str]

    @property
    def path(self) -> Path:
        """The last argument that names a file."""
        return next(self.folder / word for word in reversed(self.command) if (self.folder / word).is_file()).resolve()


def read_cases(listed: Path, repos: Path) -> list[Case]:
    """The first permutation of each shader in a project's case list."""
    rows = [json.loads(line) for line in listed.read_text().splitlines()]
    cases = [Case(repos / row["repo"].replace("/", "+") / row["dir"], [row["cli"], *row["args"]]) for row in rows]
    return list({case.path: case for case in reversed(cases)}.values())[::-1]


def path_of(uri: str) -> Path:
    return Path(unquote(urlparse(uri).path))


def read_text(path: Path) -> str:
    """With one byte for each character, so that a column is an index."""
    return path.read_text(encoding="utf-8-sig", errors="replace").encode("ascii", "replace").decode()


class Server:
    def __init__(self, program: Path, cases: list[Case], root: Path) -> None:
        database = [{"directory": str(case.folder), "arguments": case.command} for case in cases]
        (root / "compile_commands.json").write_text(json.dumps(database))
        self.process = subprocess.Popen([program, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.count = 0
        answer = self.request("initialize", {"rootUri": root.as_uri(), "capabilities": {}})
        self.legend = answer["capabilities"]["semanticTokensProvider"]["legend"]
        self.notify("initialized", {})

    def close(self) -> None:
        self.request("shutdown", None)
        self.notify("exit", None)
        assert self.process.wait() == 0

    def send(self, message: Json) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self) -> Json:
        assert self.process.stdout
        length = int(self.process.stdout.readline().split(b":")[1])
        self.process.stdout.readline()
        message = json.loads(self.process.stdout.read(length))
        assert "error" not in message, message
        found = message.get("params", {}).get("diagnostics", [])
        assert not any("internal compiler error" in it["message"] for it in found), found
        return message

    def wait_for(self, is_wanted: Callable[[Json], bool]) -> Json:
        return next(filter(is_wanted, iter(self.receive, None)))

    def notify(self, method: str, parameters: Json) -> None:
        self.send({"method": method, "params": parameters})

    def post(self, method: str, parameters: Json) -> int:
        self.count += 1
        self.send({"id": self.count, "method": method, "params": parameters})
        return self.count

    def request(self, method: str, parameters: Json) -> Json:
        number = self.post(method, parameters)
        return self.wait_for(lambda it: it.get("id") == number)["result"]

    def ask(self, method: str, path: Path, line: int = 0, column: int = 0) -> Json:
        return self.request(f"textDocument/{method}", place(path, line, column))

    def open(self, path: Path, text: str) -> Json:
        """Gives its diagnostics."""
        self.count += 1
        item = {"uri": path.as_uri(), "languageId": "", "version": self.count, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": item})
        return self.wait_for(is_published(self.count))["params"]["diagnostics"]

    def forget(self, path: Path) -> None:
        self.notify("textDocument/didClose", place(path, 0, 0))

    def edit(self, path: Path, line: int, columns: tuple[int, int], text: str) -> int:
        """Gives the new version."""
        self.count += 1
        start, end = ({"line": line, "character": column} for column in columns)
        change = {"range": {"start": start, "end": end}, "text": text}
        document = {"uri": path.as_uri(), "version": self.count}
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})
        return self.count

    def tokens(self, path: Path) -> Iterator[tuple[int, int, str, bool]]:
        """Each semantic token's line, column and type, and whether it is built in."""
        data, line, column = self.ask("semanticTokens/full", path)["data"], 0, 0
        built_in = 1 << self.legend["tokenModifiers"].index("defaultLibrary")
        for at in range(0, len(data), 5):
            line, column = line + data[at], data[at + 1] + (0 if data[at] else column)
            yield line, column, self.legend["tokenTypes"][data[at + 3]], bool(data[at + 4] & built_in)

    def headers(self, path: Path, text: str) -> list[Path]:
        """Those that an open file includes."""
        lines = [(number, line.find("include")) for number, line in enumerate(text.split("\n")) if "#include" in line]
        found = [it for line, column in lines for it in self.ask("definition", path, line, column) or []]
        return [path_of(it["uri"]) for it in found]

    def cpu_seconds(self) -> float:
        """Unlike a wall time, it holds on a busy machine. The clock is that of `clock_getcpuclockid`."""
        return time.clock_gettime(~self.process.pid << 3 | 2)

    def resident_megabytes(self) -> float:
        return int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]) * 4096 / 1e6


def place(path: Path, line: int, column: int) -> Json:
    return {"textDocument": {"uri": path.as_uri()}, "position": {"line": line, "character": column}}


def is_published(version: int) -> Callable[[Json], bool]:
    return lambda it: it.get("params", {}).get("version") == version
