"""`validate -p FILE.ctd` beside pyctd, and `gen FILE.ctd` beside that, in bytes a second."""

import random
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from .harness import ROOT, Bench, Command, table

# pyctd gets one block of cases, and casemill the same block many times over.
BLOCK_BYTES = 4_000_000
REPEATS = 250


def array(rng: random.Random) -> str:
    values = [rng.randint(-(10**9), 10**9) for _ in range(rng.randint(1, 50_000))]
    return f"{len(values)}\n{' '.join(map(str, values))}\n"


def graph(rng: random.Random) -> str:
    n = rng.randint(2, 100_000)
    edges = dict.fromkeys(tuple(sorted(rng.sample(range(1, n + 1), 2))) for _ in range(n))
    return f"{n} {len(edges)}\n" + "".join(f"{u} {v} {rng.randint(1, 10**6)}\n" for u, v in edges)


def grid(rng: random.Random) -> str:
    rows, cols = rng.randint(1, 100), rng.randint(1, 100)
    return f"{rows} {cols}\n" + "".join("".join(rng.choices(".#", k=cols)) + "\n" for _ in range(rows))


def inputs(bench: Bench, draw: Callable[[random.Random], str]) -> tuple[Path, Path]:
    """One block of the cases that `draw` gives, and a gigabyte of them."""
    rng, length = random.Random(bench.seed), 0
    cases: list[str] = []
    while length < BLOCK_BYTES:
        cases.append(draw(rng))
        length += len(cases[-1])
    block = "".join(cases).encode()

    def file(repeats: int) -> Path:
        def fill(out: BinaryIO) -> None:
            out.write(f"{len(cases) * repeats}\n".encode())
            out.writelines([block] * repeats)

        return bench.file(f"described-{draw.__name__}-{repeats}", fill)

    return file(1), file(REPEATS)


def speed(bench: Bench) -> None:
    if not shutil.which("pyctd"):
        sys.exit("this needs `pip install checktestdata`")

    def row(draw: Callable[[random.Random], str]) -> list[str]:
        description = ROOT / "benches" / "descriptions" / f"{draw.__name__}.ctd"
        small, large = inputs(bench, draw)
        # Both exit with 0 only for a valid file. That shows nothing unless casemill also refuses a spoiled one.
        validate: Command = [bench.casemill, "validate", "-p", description]
        spoiled = small.read_bytes()[:-1000] + b"x" + small.read_bytes()[-999:]
        if subprocess.run(validate, input=spoiled, capture_output=True, check=False).returncode != 1:
            sys.exit(f"a spoiled input passes {description}")

        times = bench.medians([[*validate, large], ["pyctd", description, small]])
        ours, theirs = (
            path.stat().st_size / 1e6 / time for path, time in zip([large, small], times, strict=True)
        )
        peak = bench.peak_megabytes('peak "$@"', *validate, large)
        return [
            f"`{description.name}`",
            f"{ours:,.0f}",
            f"{theirs:.1f}",
            f"{ours / theirs:.0f}×",
            f"{peak:.0f}",
        ]

    table(
        ["Description", "casemill, MB/s", "pyctd, MB/s", "Ratio", "Peak, MB"], map(row, [array, graph, grid])
    )


def generation(bench: Bench) -> None:
    def row(name: str, size: str) -> list[str]:
        description, file = ROOT / "benches" / "descriptions" / name, bench.folder / "generated.in"
        generate: Command = [bench.casemill, "gen", description, "--bytes", size]
        subprocess.run([*generate, "-o", file], check=True)
        validate: Command = [bench.casemill, "validate", "-p", description, file]
        times = bench.medians([generate, [*generate, "-o", file], validate])
        speeds = [file.stat().st_size / 1e6 / time for time in times]
        file.unlink()
        shares = [f"{speed:,.0f} ({speed / speeds[-1]:.2f}×)" for speed in speeds[:-1]]
        peak = bench.peak_megabytes('peak "$@"', *generate)
        return [f"`{name}`", size, *shares, f"{speeds[-1]:,.0f}", f"{peak:.0f}"]

    table(
        ["Description", "Size", "`gen`, MB/s", "`gen -o`, MB/s", "`validate`, MB/s", "Peak, MB"],
        [row("array.ctd", "1GB"), row("graph.ctd", "10MB"), row("grid.ctd", "20MB")],
    )
