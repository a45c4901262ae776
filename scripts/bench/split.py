"""A processor-bound solution alone, and under `solve --with`."""

import random
import subprocess
from pathlib import Path

from .harness import PEERS, Bench, Command, require_same_output, table

DESCRIPTION = "INT(1, 10^6, t) NEWLINE\nREP(t)\n  INT(1, 10^10) NEWLINE\nEND\n"

# The steps of the solution over a whole input, which take it several seconds.
TOTAL_STEPS = 4 * 10**9


def relative_costs(seed: int) -> dict[str, list[float]]:
    numbers = random.Random(seed)
    return {
        "100 equal cases": [1.0] * 100,
        "100,000 equal cases": [1.0] * 100_000,
        "1,000 cases of 1 to 10,000 times the least cost": [10 ** numbers.uniform(0, 4) for _ in range(1000)],
        "40 costly cases in a row among 10,000": [0.0] * 5000 + [1.0] * 40 + [0.0] * 4960,
    }


def write_input(path: Path, costs: list[float]) -> None:
    scale = TOTAL_STEPS / sum(costs)
    path.write_text(f"{len(costs)}\n" + "".join(f"{max(1, round(cost * scale))}\n" for cost in costs))


def speed(bench: Bench) -> None:
    program, description, cases = (bench.folder / name for name in ["busy", "busy.ctd", "busy.in"])
    subprocess.run(["cc", "-O2", "-o", program, PEERS / "busy.c"], check=True)
    description.write_text(DESCRIPTION)
    commands: list[Command] = [[program], [bench.casemill, "solve", "-p", description, "--with", program]]

    def row(name: str, costs: list[float]) -> list[str]:
        write_input(cases, costs)
        require_same_output(commands, cases)
        alone, split = bench.medians(commands, cases)
        return [name, f"{alone:.2f}", f"{split:.2f}", f"{alone / split:.2f}×"]

    rows = (row(name, costs) for name, costs in relative_costs(bench.seed).items())
    table(["Input", "Alone, seconds", "`solve --with`, seconds", "Times faster"], rows)
