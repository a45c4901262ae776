"""Writing .gz and .zst beside pigz and pzstd, and solving a file of many zstd frames beside unpacking it."""

import subprocess
import sys
from pathlib import Path

from .harness import Bench, Command, digest, shell, table

SIZE = "300MB"

RECIPES = {
    "Puzzle, 999 × 999": "puzzle --rows=999 --cols=999",
    "Puzzle, sides 2 to 30": "puzzle --rows=2..30 --cols=2..30",
    "Puzzle, 3 × 3": "puzzle --rows=3 --cols=3",
    "Knight, sides 5 to 100": "knight --rows=5..100 --cols=5..100 --enemies=2..10",
}

# For each extension, the program that writes it on all cores, at the level that casemill uses.
PEERS = {"gz": "pigz", "zst": "pzstd -1"}


def generate(bench: Bench, recipe: str) -> Command:
    return [bench.casemill, "gen", *recipe.split(), f"--bytes={SIZE}", f"--seed={bench.seed}"]


def plain_file(bench: Bench, recipe: str) -> Path:
    name = f"{recipe.replace(' --', '-')}-{SIZE}-{bench.seed}"
    return bench.file(name, lambda out: subprocess.run(generate(bench, recipe), stdout=out, check=True))


def write(bench: Bench) -> None:
    """casemill makes the text as well, while its peer is given the text."""

    def row(name: str, recipe: str, extension: str) -> list[str]:
        plain, peer = plain_file(bench, recipe), PEERS[extension]
        ours, theirs = (bench.folder / f"{whose}.{extension}" for whose in ("ours", "theirs"))
        compress = shell(f'{peer} -qc "$1" > "$2"', plain, theirs)
        times = bench.medians([[*generate(bench, recipe), "-o", ours], compress])
        if digest([*peer.split(), "-qdc", ours]) != digest(["cat", plain]):
            sys.exit(f"{ours} does not unpack to {plain}")
        sizes = [path.stat().st_size / 1e6 for path in (ours, theirs)]
        return [name, f"`{peer}`", *(f"{size:.1f}" for size in sizes), *(f"{time:.2f}" for time in times)]

    header = [f"{SIZE} of", "Peer", "`gen -o`, MB", "Peer, MB", "`gen -o`, s", "Peer, s"]
    table(header, (row(*entry, extension) for extension in PEERS for entry in RECIPES.items()))


def read(bench: Bench) -> None:
    def row(name: str, recipe: str) -> list[str]:
        plain, packed = plain_file(bench, recipe), bench.folder / "frames.zst"
        subprocess.run(["pzstd", "-qf", plain, "-o", packed], check=True)
        solve: Command = [bench.casemill, "solve", packed]
        if digest(solve) != digest([bench.casemill, "solve", plain]):
            sys.exit(f"the answers differ on {packed}")
        ours, theirs = bench.medians([solve, ["pzstd", "-qdc", packed]])
        memory = bench.peak_megabytes('peak "$@"', *solve)
        return [name, f"{ours:.3f}", f"{theirs:.3f}", f"{ours / theirs:.2f}×", f"{memory:.0f}"]

    header = [f"{SIZE} of", "`solve`, s", "`pzstd -d`, s", "Ratio", "Memory, MB"]
    table(header, (row(*entry) for entry in RECIPES.items()))
