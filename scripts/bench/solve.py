"""`solve` beside the tuned C++, the textbook program and `wc -l`."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from . import chart
from .harness import ROOT, Bench, Command, digest, require_same_output, table
from .workloads import BOUND_BY_READING, HEADLINE, Workload


def on_kernel(bench: Bench, kernel: str) -> Command:
    return ["env", f"CASEMILL_KERNEL={kernel}", bench.casemill, "solve"]


def kernels(bench: Bench) -> list[str]:
    """Those that this processor runs, the fastest first."""

    def runs(kernel: str) -> bool:
        command = [*on_kernel(bench, kernel), ROOT / "data" / "puzzle-sample.in"]
        return subprocess.run(command, capture_output=True, check=False).returncode == 0

    return [kernel for kernel in ("avx512", "avx2", "neon", "scalar") if runs(kernel)]


def megabytes(path: Path) -> str:
    return f"{path.stat().st_size / 1e6:.0f}"


def headline(bench: Bench) -> None:
    names, ratios = kernels(bench), {}

    def rows() -> Iterator[list[str]]:
        for name, load in HEADLINE.items():
            path = load.file(bench)
            solvers = [on_kernel(bench, kernel) for kernel in names]
            solvers.append([bench.peer(f"{load.problem}_tuned")])
            require_same_output(solvers, path)
            *ours, tuned, floor = bench.medians([*solvers, ["wc", "-l"]], path)
            ratios[name] = tuned / ours[0]
            # It takes so long that one run says enough.
            textbook = f"{textbook_seconds(bench, path):.1f}" if load.problem == "puzzle" else ""
            timings = [f"{mine:.3f} ({tuned / mine:.1f}×)" for mine in ours]
            yield [name, megabytes(path), *timings, f"{tuned:.2f}", textbook, f"{floor:.3f}"]

    table(["Workload", "MB", *(f"{name}, s" for name in names), "Tuned C++", "Textbook", "`wc -l`"], rows())
    bench.chart.write_text(chart.bars("Times faster than tuned C++", ratios))
    print(f"\nThe chart is in {bench.chart}")


def textbook_seconds(bench: Bench, path: Path) -> float:
    start = time.perf_counter()
    answers = digest([bench.peer("puzzle_textbook")], path)
    elapsed = time.perf_counter() - start
    if answers != digest([bench.casemill, "solve"], path):
        sys.exit(f"the textbook program's answers differ on {path}")
    return elapsed


def sorted_tiles(reverse: bool) -> Callable[[list[bytes]], bytes]:
    def rewrite(lines: list[bytes]) -> bytes:
        rows, cols = map(int, lines[0].split())
        tiles = [b"%d" % tile for tile in sorted(range(1, rows * cols), reverse=reverse)] + [b"0"]
        board = [b" ".join(tiles[row * cols : (row + 1) * cols]) for row in range(rows)]
        return b"\n".join([lines[0], *board, b""])

    return rewrite


def shapes(bench: Bench) -> None:
    large = Workload("puzzle", 40, 999, 999)
    inputs = [
        ("999 × 999, random", "puzzle", large.file(bench)),
        ("999 × 999, sorted", "puzzle", large.rewritten(bench, "sorted", sorted_tiles(False))),
        ("999 × 999, reversed", "puzzle", large.rewritten(bench, "reversed", sorted_tiles(True))),
        ("999 × 2", "puzzle", Workload("puzzle", 20_000, 999, 2).file(bench)),
        ("Sides of 2 to 6", "puzzle", Workload("puzzle", 4_000_000, "2..6", "2..6").file(bench)),
        ("Sides of 5 to 8", "puzzle", Workload("puzzle", 1_500_000, "5..8", "5..8").file(bench)),
        ("Sides of 2 to 20", "puzzle", Workload("puzzle", 500_000, "2..20", "2..20").file(bench)),
        ("Sides of 2 to 60", "puzzle", Workload("puzzle", 50_000, "2..60", "2..60").file(bench)),
        ("Knight, 3 to 20", "knight", Workload("knight", 300_000, "3..20", "3..20", "1..8").file(bench)),
        ("Knight, 15 enemies", "knight", Workload("knight", 1_000, 20, 20, 15).file(bench)),
        ("Knight, 3 rows", "knight", Workload("knight", 100_000, 3, 0).file(bench)),
        ("Knight, 4 rows", "knight", Workload("knight", 100_000, 4, 0).file(bench)),
    ]

    def row(name: str, problem: str, path: Path) -> list[str]:
        commands: list[Command] = [[bench.casemill, "solve"], [bench.peer(f"{problem}_tuned")]]
        require_same_output(commands, path)
        ours, tuned = bench.medians(commands, path)
        return [name, megabytes(path), f"{ours:.3f}", f"{tuned:.2f}", f"{tuned / ours:.1f}×"]

    table(["Boards", "MB", "casemill, s", "Tuned C++", "Ratio"], (row(*entry) for entry in inputs))


def aligned(lines: list[bytes]) -> bytes:
    rows = [line.split() for line in lines]
    width = 1 + max(len(word) for row in rows for word in row)
    return b"".join(b"".join(word.rjust(width) for word in row) + b"\n" for row in rows)


LAYOUTS: dict[str, Callable[[list[bytes]], bytes]] = {
    "plain": lambda lines: b"\n".join([*lines, b""]),
    "CRLF": lambda lines: b"\r\n".join([*lines, b""]),
    "trailing": lambda lines: b" \n".join([*lines, b""]),
    "aligned": aligned,
}


def layouts(bench: Bench) -> None:
    def row(name: str, load: Workload) -> list[str]:
        paths = [load.rewritten(bench, layout, rewrite) for layout, rewrite in LAYOUTS.items()]
        commands: list[Command] = [[bench.casemill, "solve", path] for path in paths]
        require_same_output(commands, paths[0])
        plain, *others = (
            t / path.stat().st_size for t, path in zip(bench.medians(commands), paths, strict=True)
        )
        return [name, *(f"{cost / plain:.2f}" for cost in others)]

    loads = {name: load._replace(cases=load.cases // 3) for name, load in BOUND_BY_READING.items()}
    table(
        ["Time a byte, against plain", "CRLF", "Trailing spaces", "Aligned columns"],
        (row(*e) for e in loads.items()),
    )
