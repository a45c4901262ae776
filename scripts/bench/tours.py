"""`tours`: boards of each kind with many enemies, beside CP-SAT, both on one thread."""

import importlib.util
import math
import random
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product

from .harness import PEERS, Bench, Command, table

BOARDS = 3
ENEMIES = 104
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


def compare(bench: Bench, name: str, kind: Kind) -> tuple[float, float]:
    """The seconds that the whole of casemill and CP-SAT's solver alone take on one kind."""
    rng = random.Random(f"{name} {bench.seed}")
    text = "".join([f"{BOARDS}\n", *(board(kind, rng, ENEMIES) for _ in range(BOARDS))]).encode()
    path = bench.file(f"tours-{kind.__name__}-{bench.seed}", lambda out: out.write(text))
    ours: Command = [bench.casemill, "solve", "-j", "1", path]
    cpsat: Command = [sys.executable, PEERS / "knight_cpsat.py", "--times"]
    peer = subprocess.run(cpsat, input=text, capture_output=True, check=False)
    if peer.returncode != 0:
        sys.exit(f"CP-SAT failed on {path}: {peer.stderr.decode()}")
    if peer.stdout != subprocess.run(ours, stdout=subprocess.PIPE, check=True).stdout:
        sys.exit(f"the answers differ on {path}")
    return bench.medians([ours])[0], sum(map(float, re.findall(rb"([\d.]+) s", peer.stderr)))


def kinds(bench: Bench) -> None:
    def row(name: str, ours: float, peer: float) -> list[str]:
        return [name, f"{ours * 1000:.1f} ms", f"{peer:.1f} s", f"{peer / ours:.0f}×"]

    def rows() -> Iterator[list[str]]:
        times = []
        for kind in KINDS:
            name = kind.__name__.replace("_", " ")
            times.append(compare(bench, name, kind))
            yield row(name, *times[-1])
        yield row("all", *map(sum, zip(*times, strict=True)))

    if not importlib.util.find_spec("ortools"):
        sys.exit("the section `tours` needs CP-SAT: pip install ortools")
    table(["Boards", "casemill", "CP-SAT", "Ratio"], rows())
