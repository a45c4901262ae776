"""`stress` beside the usual shell loop, and its own share of the processor."""

import json
import resource
import subprocess

from .harness import Bench, Command, seconds, shell, table

ROUNDS = 500
SMALL = {"puzzle": (3, 3), "knight": (8, 8, 4)}
LARGE = {"puzzle": (999, 999), "knight": (105, 105, 10)}

# The reference is the quick program itself, which flatters the loop.
LOOP = """for seed in $(seq "$1"); do
  "$2" "$5" 1 "$6" "$7" "$seed" $8 > "$4/loop.in"
  "$3" < "$4/loop.in" > "$4/loop.out"
  "$3" < "$4/loop.in" > "$4/loop.ans"
  diff "$4/loop.out" "$4/loop.ans" || exit
done"""


def stress(bench: Bench, problem: str, size: tuple[int, ...], program: Command) -> float:
    """Cases per second."""
    flags = [f"--{name}={value}" for name, value in zip(["rows", "cols", "enemies"], size, strict=False)]
    command: Command = [
        bench.casemill,
        "stress",
        problem,
        *flags,
        "--time=3s",
        "--format=json",
        "--",
        *program,
    ]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    return float(report["cases"] / report["seconds"])


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def speed(bench: Bench) -> None:
    def rate(problem: str, size: tuple[int, ...]) -> list[str]:
        program = bench.peer(f"{problem}_tuned")
        loop = shell(
            LOOP, str(ROUNDS), bench.peer("make_input"), program, bench.folder, problem, *map(str, size)
        )
        ours, theirs = stress(bench, problem, size, [program]), ROUNDS / seconds(loop)
        return [
            f"{problem} {size[0]} × {size[1]}",
            f"{ours:,.0f}",
            f"{theirs:,.0f}",
            f"{ours / theirs:,.0f}×",
        ]

    def share(problem: str, size: tuple[int, ...]) -> list[str]:
        # The shell that logs the program's time is counted as casemill's.
        log = bench.folder / "times"
        log.unlink(missing_ok=True)
        program = shell('TIMEFORMAT="%U %S"; { time "$1"; } 2>> "$2"', bench.peer(f"{problem}_tuned"), log)
        before = processor_seconds()
        stress(bench, problem, size, program)
        total, theirs = processor_seconds() - before, sum(map(float, log.read_text().split()))
        return [
            f"{problem} {size[0]} × {size[1]}",
            f"{total:.2f}",
            f"{theirs:.2f}",
            f"{1 - theirs / total:.0%}",
        ]

    table(["Boards", "`stress`, cases/s", "Shell loop", "Ratio"], (rate(*entry) for entry in SMALL.items()))
    print()
    header = ["Boards", "All processor time, s", "The program's", "casemill's share"]
    table(header, (share(*entry) for entry in LARGE.items()))
