"""`stress FILE.ctd` beside the usual shell loop, and the time that it takes to shrink a large input."""

import json
import random
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

from .harness import Bench, seconds, shell, table

DESCRIPTION = "INT(1, 200000, n) NEWLINE REP(n, SPACE) INT(1, 10^9) END NEWLINE\n"
ROUNDS = 1000
LARGE = 100_000

LOOP = """for seed in $(seq "$1"); do
  "$2" "$seed" > "$4/loop.in"
  "$3" < "$4/loop.in" > "$4/loop.out"
  "$3" < "$4/loop.in" > "$4/loop.ans"
  diff "$4/loop.out" "$4/loop.ans" || exit
done"""


def stress(bench: Bench, status: int, *arguments: str | Path) -> Any:
    """The report of a search against the right sum, which must end with this exit status."""
    description = bench.folder / "sum.ctd"
    description.write_text(DESCRIPTION)
    flags = [f"--reference={bench.peer('array_sum')}", f"--save={bench.folder / 'findings'}", "--format=json"]
    done = subprocess.run(
        [bench.casemill, "stress", description, *flags, *arguments], stdout=subprocess.PIPE, check=False
    )
    if done.returncode != status:
        raise subprocess.CalledProcessError(done.returncode, done.args)
    return json.loads(done.stdout)


def small_inputs(bench: Bench) -> None:
    program = bench.peer("array_sum")
    loop = shell(LOOP, str(ROUNDS), bench.peer("make_array"), program, bench.folder)
    theirs = ROUNDS / statistics.median(seconds(loop) for _ in range(bench.runs))

    def row(name: str, *flags: str) -> list[str]:
        reports = [stress(bench, 0, "--set=n=1..10", "--time=2s", *flags, program) for _ in range(bench.runs)]
        ours = statistics.median(report["cases"] / report["seconds"] for report in reports)
        return [name, f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.1f}×"]

    header = ["Arrays of up to 10 numbers", "`stress`, inputs/s", "Shell loop", "Ratio"]
    table(header, [row("All cores"), row("One thread", "--jobs=1")])


def shrinking(bench: Bench) -> None:
    draw = random.Random(bench.seed)
    numbers = " ".join(str(draw.randint(1, 10**9)) for _ in range(LARGE))
    large = bench.folder / "failing-array.in"
    large.write_text(f"{LARGE}\n{numbers}\n")
    wrong = bench.peer("array_sum")

    times, left = [], ""
    for _ in range(bench.runs):
        start = time.perf_counter()
        report = stress(bench, 1, "--from", large, "--shrink-time=10m", "--", wrong, "in-32-bits")
        times.append(time.perf_counter() - start)
        left = Path(report["failure"]["files"]["input"]).read_text().split()[0]
    row = [f"A sum of {LARGE:,} numbers that overflows", f"{statistics.median(times):.2f}", left]
    table(["Shrinking", "Seconds", "Numbers left"], [row])


def speed(bench: Bench) -> None:
    small_inputs(bench)
    print()
    shrinking(bench)
