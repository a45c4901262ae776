"""`test` beside `oj test`, and its memory on a gigabyte."""

import random
import shutil
import subprocess
import sys
from pathlib import Path

from .harness import ROOT, Bench, Command, shell, table

SMALL_TESTS = 1000


def small_tests(bench: Bench) -> Path:
    """Sums of two numbers, named as `oj` wants them."""
    folder = bench.folder / "small-tests"
    folder.mkdir(exist_ok=True)
    numbers = random.Random(bench.seed)
    for test in range(SMALL_TESTS):
        a, b = numbers.randrange(10**9), numbers.randrange(10**9)
        (folder / f"{test}.in").write_text(f"{a} {b}\n")
        (folder / f"{test}.out").write_text(f"{a + b}\n")
    return folder


def speed(bench: Bench) -> None:
    if not shutil.which("oj"):
        sys.exit("this needs `pip install online-judge-tools setuptools`")
    tests, program = small_tests(bench), bench.folder / "sum"
    subprocess.run(["cc", "-O2", "-o", program, ROOT / "data/sum/solutions/ada.c"], check=True)
    # Each command exits with 0 only if all tests pass.
    commands: dict[str, Command] = {
        "`oj test`": shell('oj test --directory "$1" --command "$2" 2>&1', tests, program),
        "`casemill test`": [bench.casemill, "test", tests, program],
        "`casemill test -j 1`": [bench.casemill, "test", "-j", "1", tests, program],
    }
    times = bench.medians(list(commands.values()))
    rows = (
        [name, f"{time:.2f}", f"{times[0] / time:.1f}×"] for name, time in zip(commands, times, strict=True)
    )
    table([f"{SMALL_TESTS:,} small tests", "Seconds", "Times faster"], rows)

    make: Command = [bench.casemill, "gen", "puzzle", "--bytes=1GB", "--rows=999", "--cols=999"]
    large = bench.file("echo", lambda out: subprocess.run(make, stdout=out, check=True))
    if not large.with_suffix(".ans").exists():
        large.with_suffix(".ans").symlink_to(large.name)
    peak = bench.peak_megabytes('peak "$1" test "$2" -- cat', bench.casemill, large)
    print(f"\nWith a gigabyte each of input, output and answer: {peak:.0f} MB")
