"""The inputs. They come from the peers' own generator, not from casemill."""

import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO, NamedTuple

from .harness import Bench


class Workload(NamedTuple):
    problem: str
    cases: int
    rows: int | str  # 0 and A..B are drawn anew for each case; see make_input.cpp
    cols: int | str
    enemies: int | str = 0

    def command(self, bench: Bench) -> list[str]:
        numbers = [self.cases, self.rows, self.cols, bench.seed] + [self.enemies] * (self.problem == "knight")
        return [str(bench.peer("make_input")), self.problem, *map(str, numbers)]

    def file(self, bench: Bench) -> Path:
        command = self.command(bench)
        return bench.file("-".join(command[1:]), lambda out: subprocess.run(command, stdout=out, check=True))

    def rewritten(self, bench: Bench, name: str, rewrite: Callable[[list[bytes]], bytes]) -> Path:
        """A tenth of the cases, ten times over, with each board's lines put through `rewrite`."""
        tenth = self._replace(cases=self.cases // 10)

        def fill(out: BinaryIO) -> None:
            lines = iter(tenth.file(bench).read_bytes().splitlines()[self.problem == "knight" :])
            boards = []
            for _ in range(tenth.cases):
                header = next(lines)
                boards.append(rewrite([header] + [next(lines) for _ in range(int(header.split()[0]))]))
            out.write(b"%d\n" % (10 * tenth.cases) if self.problem == "knight" else b"")
            out.writelines([b"".join(boards)] * 10)
            out.write(b"0 0\n" if self.problem == "puzzle" else b"")

        return bench.file("-".join(map(str, [name, *self, bench.seed])), fill)


HEADLINE = {
    "puzzle-large": Workload("puzzle", 150, 999, 999),
    "puzzle-mixed": Workload("puzzle", 400, 0, 0),
    "puzzle-medium": Workload("puzzle", 15_000, "20..120", "20..120"),
    "puzzle-small": Workload("puzzle", 400_000, 15, 15),
    "puzzle-2-to-10": Workload("puzzle", 2_000_000, "2..10", "2..10"),
    "puzzle-4x4": Workload("puzzle", 5_000_000, 4, 4),
    "puzzle-2-to-4": Workload("puzzle", 8_000_000, "2..4", "2..4"),
    "puzzle-tiny": Workload("puzzle", 10_000_000, 3, 3),
    "knight-real": Workload("knight", 40_000, 0, 0),
    "knight-small": Workload("knight", 500_000, 10, 10, 5),
    "knight-3-to-8": Workload("knight", 2_000_000, "3..8", "3..8", "1..5"),
    "knight-13": Workload("knight", 5_000, 20, 20, 13),
    "knight-16": Workload("knight", 500, 30, 30, 16),
}

# The others are bound by the search for a tour, and their files are small.
BOUND_BY_READING = {name: load for name, load in HEADLINE.items() if name not in ("knight-13", "knight-16")}

GIGABYTES = {
    "999 × 999": HEADLINE["puzzle-large"],
    "3 × 3": Workload("puzzle", 46_000_000, 3, 3),
    "Knight": Workload("knight", 182_000, 0, 0),
}

ONE_HUGE_BOARD = Workload("puzzle", 1, 5001, 5001)
