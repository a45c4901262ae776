"""`validate` and `audit` beside `solve`, on a gigabyte of each kind of board."""

import subprocess
from pathlib import Path

from .harness import Bench, Command, shell, table
from .workloads import HEADLINE, Workload

GIGABYTES = {
    "999 × 999": HEADLINE["puzzle-large"],
    "15 × 15": Workload("puzzle", 1_250_000, 15, 15),
    "Sides of 2 to 10": Workload("puzzle", 10_000_000, "2..10", "2..10"),
    "Sides of 2 to 4": Workload("puzzle", 44_000_000, "2..4", "2..4"),
    "3 × 3": Workload("puzzle", 46_000_000, 3, 3),
    "Knight, as the real data": Workload("knight", 182_000, 0, 0),
    "Knight, 10 × 10": Workload("knight", 4_900_000, 10, 10, 5),
}


def answers(bench: Bench, path: Path) -> Path:
    """Checked by `validate` itself, whose failure would end the benchmark."""
    if not (file := path.with_suffix(".ans")).exists():
        subprocess.run([bench.casemill, "solve", path, "-o", file], check=True)
    return file


def judge(bench: Bench) -> None:
    def row(name: str, load: Workload) -> list[str]:
        path = load.file(bench)
        lines = [
            '"$1" solve "$2"',
            '"$1" validate "$2"',
            '"$1" validate "$2" "$3"',
            '"$1" audit "$2" || test $? = 1',
            'cat "$2" | "$1" solve',
            'cat "$2" | "$1" validate',
        ]
        commands: list[Command] = [shell(line, bench.casemill, path, answers(bench, path)) for line in lines]
        solve, *others, piped_solve, piped = bench.medians(commands)
        ratios = [*(time / solve for time in others), piped / piped_solve]
        runs = ['peak "$1" validate "$2"', 'cat "$2" | peak "$1" validate']
        peak = max(bench.peak_megabytes(line, bench.casemill, path) for line in runs)
        return [name, f"{solve:.3f}", *(f"{ratio:.2f}×" for ratio in ratios), f"{peak:.0f}"]

    header = [
        "Boards",
        "`solve`, s",
        "`validate`",
        "With answers",
        "`audit`",
        "`validate`, piped",
        "Its peak MB",
    ]
    table(header, (row(*entry) for entry in GIGABYTES.items()))
