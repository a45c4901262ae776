"""`gen` beside the peers' generator, and `extract` beside `solve`."""

from .harness import Bench, Command, table
from .workloads import GIGABYTES, Workload

LOADS = {
    "999 × 999": Workload("puzzle", 50, 999, 999),
    "3 × 3": Workload("puzzle", 5_000_000, 3, 3),
    "4 × 4": Workload("puzzle", 3_000_000, 4, 4),
    "15 × 15": Workload("puzzle", 200_000, 15, 15),
    "Knight, sides 5 to 100": Workload("knight", 40_000, 0, 0),
    "Knight, 10 × 10": Workload("knight", 1_000_000, 10, 10, 5),
}


def speed(bench: Bench) -> None:
    def row(name: str, load: Workload) -> list[str]:
        flags = [
            f"--cases={load.cases}",
            f"--rows={load.rows or '5..100'}",
            f"--cols={load.cols or '5..100'}",
        ]
        flags += [f"--enemies={load.enemies or '2..10'}"] * (load.problem == "knight")
        flags += ["--allow-even"] * (load.problem == "puzzle")
        command: Command = [bench.casemill, "gen", load.problem, *flags, f"--seed={bench.seed}"]
        ours, theirs = bench.medians([command, load.command(bench)])
        return [name, f"{load.cases:,}", f"{ours:.3f}", f"{theirs:.3f}", f"{theirs / ours:.1f}×"]

    table(["Boards", "Cases", "`gen`, s", "`make_input`, s", "Ratio"], (row(*load) for load in LOADS.items()))
    line = 'peak "$1" gen puzzle --bytes 10GB --rows 999 --cols 999 --answers /dev/null'
    print(f"\nPeak memory for 10 GB of 999 × 999: {bench.peak_megabytes(line, bench.casemill):.0f} MB")


def extract(bench: Bench) -> None:
    def row(name: str, load: Workload) -> list[str]:
        path = load.file(bench)
        last: Command = [bench.casemill, "extract", path, "--cases", str(load.cases)]
        times = bench.medians([last, [bench.casemill, "solve", path], ["wc", "-l", path]])
        return [name, *(f"{time:.3f}" for time in times)]

    header = ["1 GB of", "`extract` the last case, s", "`solve` all", "`wc -l`"]
    table(header, (row(*entry) for entry in GIGABYTES.items()))
