"""Building, timing side by side, and printing tables."""

import hashlib
import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

ROOT = Path(__file__).resolve().parents[2]
PEERS = ROOT / "benches" / "peers"

Command = Sequence[str | Path]


def build_casemill() -> Path:
    subprocess.run(["cargo", "build", "--release", "--locked", "-p", "casemill"], cwd=ROOT, check=True)
    return ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release" / "casemill"


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{model[1] if model else os.uname().machine}, {len(os.sched_getaffinity(0))} cores"


def shell(line: str, *arguments: str | Path) -> Command:
    """A bash command line, with the arguments as $1, $2 and so on."""
    return ["bash", "-o", "pipefail", "-c", line, "bash", *arguments]


def seconds(command: Command, stdin: Path | None = None) -> float:
    with open(stdin or os.devnull, "rb") as source:
        start = time.perf_counter()
        subprocess.run(command, stdin=source, stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - start


def digest(command: Command, stdin: Path | None = None) -> bytes:
    with open(stdin or os.devnull, "rb") as source:
        done = subprocess.run(command, stdin=source, stdout=subprocess.PIPE, check=True)
    return hashlib.sha256(done.stdout).digest()


def require_same_output(commands: Iterable[Command], stdin: Path) -> None:
    if len({digest(command, stdin) for command in commands}) != 1:
        sys.exit(f"the answers differ on {stdin}")


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Markdown, a row as soon as it is measured."""
    print(f"| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


@dataclass(frozen=True)
class Bench:
    casemill: Path
    folder: Path
    runs: int
    seed: int
    chart: Path

    def peer(self, name: str) -> Path:
        source, binary = PEERS / f"{name}.cpp", self.folder / name
        if not binary.exists() or binary.stat().st_mtime < source.stat().st_mtime:
            subprocess.run(["g++", "-O3", "-march=native", "-o", binary, source], check=True)
        return binary

    def file(self, name: str, fill: Callable[[BinaryIO], object]) -> Path:
        """An input that is made once and kept."""
        path = self.folder / f"{name}.in"
        if not path.exists():
            partial = path.with_suffix(".partial")
            with partial.open("wb") as out:
                fill(out)
            partial.rename(path)
        return path

    def medians(self, commands: Sequence[Command], stdin: Path | None = None) -> list[float]:
        """The commands take turns, so that a drift of the machine's speed touches all alike."""
        rounds = [[seconds(command, stdin) for command in commands] for _ in range(self.runs)]
        return [statistics.median(column) for column in zip(*rounds, strict=True)]

    def peak_megabytes(self, line: str, *arguments: str | Path) -> float:
        """Of the command that follows the word `peak` in a bash command line."""
        report = self.folder / "peak"
        measured = f'peak() {{ command time -f %M -o "$report" "$@"; }}; {line}'
        environment = {**os.environ, "report": str(report)}
        subprocess.run(shell(measured, *arguments), env=environment, stdout=subprocess.DEVNULL, check=True)
        return int(report.read_text()) * 1024 / 1e6
