"""How `solve` scales: with threads, through a pipe, with the input, and down to nothing."""

import os
import statistics
import subprocess
from dataclasses import replace
from pathlib import Path

from .harness import ROOT, Bench, Command, shell, table
from .workloads import BOUND_BY_READING, GIGABYTES, HEADLINE, ONE_HUGE_BOARD, Workload


def serial_share(command: Command) -> float:
    """The main thread's part of all processor time. It starts up, cuts, collects and writes."""
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)
    main = int(Path(f"/proc/{child.pid}/schedstat").read_text().split()[0]) / 1e9
    _, child.returncode, usage = os.wait4(child.pid, 0)
    return main / (usage.ru_utime + usage.ru_stime)


def threads(bench: Bench) -> None:
    def row(name: str, load: Workload) -> list[str]:
        commands: list[Command] = [[bench.casemill, "solve", load.file(bench), "-j", jobs] for jobs in "12"]
        one, two = bench.medians(commands)
        serial = statistics.median(serial_share(commands[0]) for _ in range(bench.runs))
        allowed = [f"{1 / (serial + (1 - serial) / cores):.0f}×" for cores in (16, 64)]
        return [name, f"{one:.3f}", f"{two:.3f}", f"{one / two:.2f}×", f"{serial:.1%}", *allowed]

    loads = GIGABYTES | {"One 5001 × 5001": ONE_HUGE_BOARD}
    header = ["Boards", "1 thread, s", "2 threads", "Gain", "Serial", "Allows on 16", "On 64"]
    table(header, (row(*entry) for entry in loads.items()))


def pipes(bench: Bench) -> None:
    def row(name: str) -> list[str]:
        lines = ['cat "$2" | "$1" solve', '"$1" solve "$2"', 'cat "$2" | wc -l']
        piped, mapped, floor = bench.medians(
            [shell(line, bench.casemill, HEADLINE[name].file(bench)) for line in lines]
        )
        return [name, f"{piped:.3f}", f"{mapped:.3f}", f"{floor:.3f}", f"{max(mapped, floor) / piped:.2f}"]

    header = ["Workload", "Piped, s", "Mapped", "`cat \\| wc -l`", "Speed against the slower"]
    table(header, (row(name) for name in BOUND_BY_READING))


def growth(bench: Bench) -> None:
    def row(name: str, load: Workload) -> list[str]:
        tenth, whole = load._replace(cases=load.cases // 10).file(bench), load.file(bench)
        short, long = bench.medians([[bench.casemill, "solve", path] for path in (tenth, whole)])
        runs = [
            ('peak "$1" solve "$2"', tenth),
            ('peak "$1" solve "$2"', whole),
            ('cat "$2" | peak "$1" solve', whole),
            ('peak "$1" solve "$2" | (sleep 2; cat)', whole),
        ]
        peaks = [f"{bench.peak_megabytes(line, bench.casemill, path):.0f}" for line, path in runs]
        return [name, f"{short:.3f}", f"{long:.3f}", *peaks]

    header = ["Boards", "100 MB, s", "1 GB", "Peak MB, 100 MB", "1 GB", "Piped", "Slow reader"]
    table(header, (row(*entry) for entry in GIGABYTES.items()))


def start(bench: Bench) -> None:
    samples = [ROOT / "data" / f"{problem}-sample.in" for problem in ("puzzle", "knight")]
    commands: list[Command] = [[bench.casemill, "solve", sample] for sample in samples]
    commands.append(["true"])
    times = replace(bench, runs=40 * bench.runs).medians(commands)
    table(
        ["Start to exit", "Puzzle sample", "Knight sample", "`true`"],
        [["ms", *(f"{1000 * t:.2f}" for t in times)]],
    )
