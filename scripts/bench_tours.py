#!/usr/bin/env python3
"""Times casemill beside CP-SAT on seeded knight boards of each kind, both on one thread.

Compares the answers and prints a Markdown table. casemill's time is that of the whole command;
CP-SAT's is that of its solver alone. Needs `pip install ortools`.
"""

import argparse
import math
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from pathlib import Path

PEER = Path(__file__).resolve().parents[1] / "benches" / "peers" / "knight_cpsat.py"
MAX_SIDE = 105

Square = tuple[int, int]


@dataclass(frozen=True)
class Area:
    """A board's size, and the squares on which its enemies may stand."""

    rows: int
    cols: int
    allows: Callable[[int, int], bool] = lambda row, col: True


def uniform(rng: random.Random, enemies: int) -> Area:
    return Area(rng.randint(15, MAX_SIDE), rng.randint(15, MAX_SIDE))


def clustered(rng: random.Random, enemies: int) -> Area:
    side, reach = rng.randint(40, MAX_SIDE), rng.randint(2, 5)
    centres = [(rng.randrange(side), rng.randrange(side)) for _ in range(rng.randint(3, 12))]
    return Area(
        side, side, lambda row, col: any(max(abs(row - r), abs(col - c)) <= reach for r, c in centres)
    )


def full(rng: random.Random, enemies: int) -> Area:
    rows = rng.randint(3, math.isqrt(enemies))
    return Area(rows, enemies // rows + 1)


def narrow(rng: random.Random, enemies: int) -> Area:
    return Area(rng.randint(3, 4), rng.randint(20, MAX_SIDE))


def one_colour(rng: random.Random, enemies: int) -> Area:
    side = rng.randint(12, MAX_SIDE)
    return Area(side, side, lambda row, col: (row + col) % 2 == 0)


def lattice(rng: random.Random, enemies: int) -> Area:
    pitch, lines = rng.randint(2, 8), rng.randint(math.isqrt(enemies) // 2 + 1, math.isqrt(enemies))
    return Area(
        lines * pitch, math.ceil(enemies / lines) * pitch, lambda row, col: row % pitch == col % pitch == 0
    )


Kind = Callable[[random.Random, int], Area]
KINDS: list[Kind] = [uniform, clustered, full, narrow, one_colour, lattice]


def board(kind: Kind, rng: random.Random, enemies: int) -> str:
    while True:
        area = kind(rng, enemies)
        knight = (rng.randrange(area.rows), rng.randrange(area.cols))
        squares = product(range(area.rows), range(area.cols))
        allowed = [square for square in squares if square != knight and area.allows(*square)]
        if len(allowed) >= enemies and max(area.rows, area.cols) <= MAX_SIDE:
            break
    cells: dict[Square, str] = {knight: "3"} | dict.fromkeys(rng.sample(allowed, enemies), "1")
    lines = (" ".join(cells.get((row, col), "0") for col in range(area.cols)) for row in range(area.rows))
    return "\n".join([f"{area.rows} {area.cols}", *lines, ""])


def compare(casemill: Path, path: Path) -> tuple[float, float]:
    """The seconds that casemill and CP-SAT take on one file."""
    times = []
    for _ in range(5):
        start = time.perf_counter()
        ours = subprocess.run([casemill, "solve", "-j", "1", path], stdout=subprocess.PIPE, check=True)
        times.append(time.perf_counter() - start)
    peer = subprocess.run(
        [sys.executable, PEER, "--times"], input=path.read_bytes(), capture_output=True, check=False
    )
    if peer.returncode != 0:
        sys.exit(f"CP-SAT failed on {path.stem}: {peer.stderr.decode()}")
    if peer.stdout != ours.stdout:
        sys.exit(f"the answers differ on {path.stem}")
    return statistics.median(times), sum(map(float, re.findall(rb"([\d.]+) s", peer.stderr)))


def report(name: str, ours: float, peer: float) -> None:
    print(f"| {name} | {ours * 1000:.1f} ms | {peer:.1f} s | {peer / ours:.0f}× |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("casemill", type=Path, help="the binary to time")
    parser.add_argument("--boards", type=int, default=5, help="of each kind")
    parser.add_argument("--enemies", type=int, default=104, choices=range(20, 201), metavar="20..200")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    print("| Boards | casemill | CP-SAT | Ratio |\n|---|--:|--:|--:|")
    results = []
    with tempfile.TemporaryDirectory() as folder:
        for kind in KINDS:
            name = kind.__name__.replace("_", " ")
            rng, path = random.Random(f"{name} {args.seed}"), Path(folder) / f"{name}.in"
            path.write_text(
                f"{args.boards}\n" + "".join(board(kind, rng, args.enemies) for _ in range(args.boards))
            )
            results.append(compare(args.casemill.resolve(), path))
            report(name, *results[-1])
    report("all", *map(sum, zip(*results, strict=True)))


if __name__ == "__main__":
    main()
