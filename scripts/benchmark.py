#!/usr/bin/env python3
"""Times casemill beside its peers, and prints the tables that docs/performance.md takes its figures from.

Builds casemill and the peers, makes the inputs and compares answers before it times anything.
Needs Linux, cargo, g++, GNU time and about 8 GB under --dir, where all is kept between runs.
The section `tours` also needs `pip install ortools`, `test` needs `online-judge-tools`, and
`described` needs `checktestdata`. `compress` and `unpack` need pigz and pzstd.
"""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path

from bench import (
    compression,
    described,
    explain,
    generate,
    grade,
    judge,
    scaling,
    solve,
    split,
    stress,
    stress_described,
    tours,
)
from bench.harness import Bench, build_casemill, describe_machine

SECTIONS: dict[str, Callable[[Bench], None]] = {
    "solve": solve.headline,
    "shapes": solve.shapes,
    "layouts": solve.layouts,
    "threads": scaling.threads,
    "pipes": scaling.pipes,
    "growth": scaling.growth,
    "start": scaling.start,
    "judge": judge.judge,
    "described": described.speed,
    "gen-described": described.generation,
    "explain": explain.moves_and_reach,
    "tours": tours.kinds,
    "gen": generate.speed,
    "compress": compression.write,
    "unpack": compression.read,
    "extract": generate.extract,
    "stress": stress.speed,
    "stress-described": stress_described.speed,
    "test": grade.speed,
    "with": split.speed,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    parser.add_argument("--casemill", type=Path, help="a binary to time instead of building one")
    parser.add_argument("--dir", type=Path, default=Path(tempfile.gettempdir()) / "casemill-benchmark")
    parser.add_argument("--runs", type=int, default=5, help="timings to take the median of")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--chart", type=Path, help="where to draw the chart [DIR/speed.svg]")
    args = parser.parse_args()

    args.dir.mkdir(parents=True, exist_ok=True)
    casemill = args.casemill.resolve() if args.casemill else build_casemill()
    bench = Bench(casemill, args.dir.resolve(), args.runs, args.seed, args.chart or args.dir / "speed.svg")
    print(describe_machine())
    for name in args.only:
        print(f"\n## {name}\n", flush=True)
        SECTIONS[name](bench)


if __name__ == "__main__":
    main()
