"""`explain`: the moves of a large puzzle, and the way to the last case of a gigabyte."""

import json
import subprocess
import sys
from pathlib import Path

from .harness import Bench, Command, table
from .workloads import GIGABYTES, Workload


def output(command: Command) -> bytes:
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout


def solves(path: Path, case: int, load: Workload, moves: str) -> bool:
    rows, cols = int(load.rows), int(load.cols)
    cells = rows * cols
    tiles = list(map(int, path.read_bytes().split()[(case - 1) * (cells + 2) + 2 :][:cells]))
    row, col = divmod(tiles.index(0), cols)
    sources = {"U": (1, 0), "D": (-1, 0), "L": (0, 1), "R": (0, -1)}
    for down, right in map(sources.__getitem__, moves):
        blank, row, col = row * cols + col, row + down, col + right
        if not (0 <= row < rows and 0 <= col < cols):
            return False
        tiles[blank], tiles[row * cols + col] = tiles[row * cols + col], 0
    return tiles == [*range(1, cells), 0]


def moves_and_reach(bench: Bench) -> None:
    def moves(load: Workload) -> list[str]:
        path = load.file(bench)
        case = output([bench.casemill, "solve", path]).split().index(b"YES") + 1
        flags = ["--case", str(case), "--format", "json", "--all-moves"]
        command: Command = [bench.casemill, "explain", path, *flags]
        letters = json.loads(output(command))["moves"]
        if not solves(path, case, load, letters):
            sys.exit(f"the moves do not solve case {case} of {path}")
        [seconds] = bench.medians([command])
        peak = bench.peak_megabytes('peak "$@"', *command)
        return [f"{load.rows} × {load.cols}", f"{len(letters):,}", f"{seconds:.3f}", f"{peak:.0f}"]

    def reach(name: str, load: Workload) -> list[str]:
        path = load.file(bench)
        last: Command = [bench.casemill, "explain", path, "--case", str(load.cases)]
        explain, solve = bench.medians([last, [bench.casemill, "solve", path]])
        return [name, f"{explain:.3f}", f"{solve:.3f}"]

    loads = [Workload("puzzle", 20, rows, cols) for rows, cols in [(100, 101), (2, 999), (200, 201)]]
    table(["Shuffled puzzle", "Moves", "Seconds", "Peak MB"], map(moves, loads))
    print()
    header = ["1 GB of", "`explain` the last case, s", "`solve` all"]
    table(header, (reach(*entry) for entry in GIGABYTES.items()))
