"""Compares the verdicts of `casemill validate -p X.ctd` with those of the other implementations.

    python3 scripts/compare_pyctd.py spoiled [--seed N] [--files N]
    python3 scripts/compare_pyctd.py generated
    python3 scripts/compare_pyctd.py public FOLDER

`spoiled` asks pyctd (`pip install checktestdata`) about valid and spoiled inputs of the descriptions below.
`generated` asks it about the inputs that `casemill gen` writes for them.
`public` runs the checks in the original's test folder, whose file names give the verdicts, and generates from
each description there.
"""

import argparse
import contextlib
import importlib
import io
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from random import Random
from unittest import mock

PUBLIC_CHECKS = 161
VALID_PUBLIC_CHECKS = 51
GENERATED_SEEDS = 10

# pyctd refuses the float -0.0 in these words. The original accepts it, and so does casemill.
NEGATIVE_ZERO = "should have no sign"

STRAY_TEXTS = [*"0011259 \n\r\t-+.eEaz#()\0é", "\r\n", "-0"]

Writer = Callable[[Random], str]

# Each description, with a function that writes an input which it is likely to accept.
PROBLEMS: list[tuple[str, Writer]] = []


def described_by(description: str) -> Callable[[Writer], Writer]:
    def register(writer: Writer) -> Writer:
        PROBLEMS.append((description, writer))
        return writer

    return register


def line(*items: object) -> str:
    return " ".join(map(str, items)) + "\n"


def counted(parts: Iterable[str]) -> str:
    listed = list(parts)
    return line(len(listed)) + "".join(listed)


def integer(random: Random, least: int, most: int) -> int:
    """It is often at a bound, where a slip of one digit changes the verdict."""
    return random.choice([least, most, random.randint(least, most), random.randint(least, most)])


def word(random: Random, letters: str, length: int) -> str:
    return "".join(random.choices(letters, k=length))


@described_by("""
    INT(1, 3, t) NEWLINE SET(sum = 0)
    REP(t) INT(1, 40, n) NEWLINE REP(n, SPACE) INT(-10^9, 10^9) END NEWLINE SET(sum = sum + n) END
    ASSERT(sum <= 90)""")
def arrays(random: Random) -> str:
    sizes = [integer(random, 1, 40) for _ in range(random.randint(1, 3))]
    return counted(line(n) + line(*(integer(random, -(10**9), 10**9) for _ in range(n))) for n in sizes)


@described_by("""
    INT(1, 9, t) NEWLINE
    REP(t)
      INT(2, 9, n) SPACE INT(1, 9, m) NEWLINE
      REPI(i, m)
        INT(1, n, a) SPACE INT(1, n, b) NEWLINE ASSERT(a != b)
        IF(a < b) SET(u[i] = a, v[i] = b) ELSE SET(u[i] = b, v[i] = a) END
      END
      ASSERT(UNIQUE(u, v)) UNSET(u, v)
    END""")
def graphs(random: Random) -> str:
    def graph(n: int, m: int) -> str:
        return line(n, m) + "".join(line(*random.sample(range(1, n + 1), 2)) for _ in range(m))

    return counted(graph(random.randint(5, 9), random.randint(1, 4)) for _ in range(random.randint(1, 2)))


@described_by("""
    INT(1, 5, rows) SPACE INT(1, 70, cols) NEWLINE
    REP(rows) REGEX("[.#]+", row) NEWLINE ASSERT(STRLEN(row) == cols) END""")
def grid(random: Random) -> str:
    rows, cols = integer(random, 1, 5), integer(random, 1, 70)
    return line(rows, cols) + "".join(line(word(random, ".#", cols)) for _ in range(rows))


@described_by("INT(1, 30, n) NEWLINE REPI(i, n, SPACE) INT(1, n, p[i]) END NEWLINE ASSERT(UNIQUE(p))")
def permutation(random: Random) -> str:
    n = integer(random, 1, 30)
    return line(n) + line(*random.sample(range(1, n + 1), n))


@described_by("""
    WHILE(!ISEOF)
      INT(-2^63, 2^63, a) SPACE INT(1 - 10^30, 10^30, b) SPACE INT(0, 1, c) NEWLINE
      ASSERT(c == 0 || a != 0 && b / a * a + b % a == b && (b % a) * b >= 0)
    END""")
def long_integers(random: Random) -> str:
    bounds = [(-(2**63), 2**63), (1 - 10**30, 10**30), (0, 1)]
    return "".join(line(*(integer(random, *it) for it in bounds)) for _ in range(random.randint(0, 3)))


@described_by("""
    FLOAT(-1.5, 1.5, x) SPACE FLOATP(0, 10, 1, 2, y, FIXED) NEWLINE ASSERT(x * x + y / 4 <= 4.7)
    FLOAT(0.1, 1e2, z, SCIENTIFIC) NEWLINE FLOATP(-99, 99, 0, 1) NEWLINE""")
def floats(random: Random) -> str:
    first = line(integer(random, -15, 15) / 10, integer(random, 0, 1000) / 100)
    scientific = random.choice(["1e-1", "1.0E+2", "25e0", "0.5e1"])
    return first + line(scientific) + line(random.choice(["0", "-99", "9.9e1", "1e1", "0.5"]))


@described_by(r"""
    WHILEI(i, !MATCH("#"))
      REGEX("[a-z]{1,3}(-[a-z]+)?", name[i]) STRING(": ") REGEX("(yes|no|[0-9]+\.[0-9]*)") NEWLINE
      IF(i > 0) ASSERT(name[i - 1] <= name[i]) END
    END
    STRING("\043") REGEX("[^\n]*") NEWLINE""")
def sorted_names(random: Random) -> str:
    names = sorted(word(random, "abz", random.randint(1, 3)) + random.choice(["", "-a"]) for _ in range(3))
    return "".join(line(f"{name}:", random.choice(["yes", "no", "1.", "20.5"])) for name in names) + "# a\n"


@described_by("""
    SET(seen[0] = 0) INT(0, 99, n) NEWLINE
    WHILEI(i, n != 0) ASSERT(!INARRAY(n, seen)) SET(seen[i % 3] = n) INT(0, 99, n) NEWLINE END""")
def terminated(random: Random) -> str:
    return "".join(line(random.randint(1, 15)) for _ in range(random.randint(0, 6))) + line(0)


@described_by("""
    INT(1, 4, n) NEWLINE
    REPI(i, n) REPI(j, n, SPACE) INT(0, 20, d[i, j]) END NEWLINE END
    REPI(i, n) REPI(j, n) ASSERT(d[i, j] == d[j, i] && (i != j || d[i, j] == 0)) END END""")
def symmetric_matrix(random: Random) -> str:
    points = [random.randint(0, 20) for _ in range(random.randint(1, 4))]
    return counted(line(*(abs(a - b) for b in points)) for a in points)


@described_by("""
    SET(depth = 0)
    WHILE(MATCH("()"))
      IF(MATCH("(")) STRING("(") SET(depth = depth + 1) ELSE STRING(")") SET(depth = depth - 1) END
      ASSERT(depth >= 0)
    END
    NEWLINE ASSERT(depth == 0)""")
def brackets(random: Random) -> str:
    return line("".join(random.choices(["()", "(())", "(()())"], k=random.randint(0, 4))))


def spoil(random: Random, text: str) -> str:
    """Inserts, replaces or removes a character, or repeats a line."""
    at = random.randint(0, len(text))
    if random.random() < 0.1:
        return text[:at] + text[text.rfind("\n", 0, max(at - 1, 0)) + 1 :]
    added, removed = random.choice([(1, 0), (1, 1), (0, 1)])
    return text[:at] + random.choice(STRAY_TEXTS) * added + text[at + removed :]


def pyctd_complaint(description: str, file: Path) -> str | None:
    """What pyctd finds wrong with `file`. It runs in this process, since starting Python takes far longer."""
    lib, parser, tokenizer = (
        importlib.import_module(f"checktestdata.{name}") for name in ["lib", "parser", "tokenizer"]
    )
    program = parser.parse(tokenizer.tokenize(description.encode()))
    try:
        with mock.patch("sys.argv", ["pyctd", str(file)]), contextlib.redirect_stdout(io.StringIO()):
            # pyctd runs a description by translating it to Python.
            exec(program.python_code(), program.python_globals())  # noqa: S102
    except lib.ValidationError as error:
        return str(error)
    return None


def validate(description: Path, files: Iterable[Path]) -> subprocess.CompletedProcess[bytes]:
    command = ["casemill", "validate", "--format", "json", "-p", str(description), *map(str, files)]
    return subprocess.run(command, capture_output=True, check=False)


def compare_problem(description: str, texts: list[str], folder: Path) -> int:
    """Exits at the first of `texts` on which the two differ, and else returns how many are valid."""
    (folder / "problem.ctd").write_text(description)
    files = [folder / f"{number}.in" for number in range(len(texts))]
    for file, text in zip(files, texts, strict=True):
        file.write_bytes(text.encode())
    run = validate(folder / "problem.ctd", files)
    if run.returncode not in (0, 1):
        sys.exit(f"casemill exits with {run.returncode} on {description}\n{run.stderr.decode()}")
    statuses = {Path(it["file"]).name: it["status"] for it in json.loads(run.stdout)["files"]}
    for file, text in zip(files, texts, strict=True):
        status, complaint = statuses[file.name], pyctd_complaint(description, file)
        if (status == "valid") != (complaint is None) and NEGATIVE_ZERO not in (complaint or ""):
            sys.exit(f"{description}\n{text!r}\ncasemill: {status}\npyctd: {complaint or 'valid'}")
    return list(statuses.values()).count("valid")


def compare_spoiled(seed: int, count: int, folder: Path) -> None:
    random = Random(seed)
    for description, write in PROBLEMS:
        texts = [write(random) for _ in range(count)]
        texts[count // 3 :] = [spoil(random, text) for text in texts[count // 3 :]]
        valid = compare_problem(description, texts, folder)
        print(f"{write.__name__}: {valid} valid and {count - valid} invalid, as pyctd says")
        if min(valid, count - valid) < count / 10:
            sys.exit("too few of one kind to show anything")


def check_generated(description: Path, folder: Path, accepts: Callable[[Path], bool]) -> None:
    """Exits unless `casemill gen` writes an input for each seed, and `accepts` holds for it."""
    file = folder / "generated.in"
    for seed in range(GENERATED_SEEDS):
        command = ["casemill", "gen", str(description), "--seed", str(seed), "-o", str(file)]
        if subprocess.run(command, check=False).returncode != 0 or not accepts(file):
            sys.exit(f"seed {seed} gives no valid input for\n{description.read_text()}")


def compare_generated(folder: Path) -> None:
    path = folder / "problem.ctd"
    for description, write in PROBLEMS:
        path.write_text(description)
        check_generated(path, folder, lambda file: pyctd_complaint(path.read_text(), file) is None)
        print(f"{write.__name__}: pyctd accepts {GENERATED_SEEDS} generated inputs")


def public_checks(public: Path) -> Iterable[tuple[Path, Path, list[int]]]:
    """Each description, an input, and the exit statuses that are right for them."""
    for description in sorted(public.glob("test_*_prog.in")):
        name = description.name.removesuffix("_prog.in")
        yield from ((description, it, [0]) for it in public.glob(f"{name}_data.in*"))
        yield from ((description, it, [1]) for it in public.glob(f"{name}_data.err*"))
        yield from ((it, public / f"{name}_data.in", [1, 2]) for it in public.glob(f"{name}_prog.err*"))


def run_public(public: Path, folder: Path) -> None:
    checks = list(public_checks(public))
    valid = sum(statuses == [0] for _, _, statuses in checks)
    if (len(checks), valid) != (PUBLIC_CHECKS, VALID_PUBLIC_CHECKS):
        sys.exit(f"{public} has {len(checks)} checks, and {valid} are valid")
    for description, data, statuses in checks:
        # casemill tells a description and an input by the ends of their names.
        (folder / "public.ctd").write_bytes(description.read_bytes())
        (folder / "public.in").write_bytes(data.read_bytes())
        run = validate(folder / "public.ctd", [folder / "public.in"])
        if run.returncode not in statuses:
            output = (run.stdout + run.stderr).decode()
            sys.exit(f"{description.name} on {data.name} exits with {run.returncode}\n{output}")
    print(f"all {len(checks)} public checks pass")

    descriptions, path = sorted(public.glob("test*_prog.in")), folder / "public.ctd"
    for description in descriptions:
        path.write_bytes(description.read_bytes())
        check_generated(path, folder, lambda file: validate(path, [file]).returncode == 0)
    print(f"all {len(descriptions)} public descriptions generate")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    spoiled = commands.add_parser("spoiled")
    spoiled.add_argument("--seed", type=int, default=0)
    spoiled.add_argument("--files", type=int, default=300, help="for each description")
    commands.add_parser("generated")
    commands.add_parser("public").add_argument("folder", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.command == "spoiled":
            compare_spoiled(arguments.seed, arguments.files, Path(scratch))
        elif arguments.command == "generated":
            compare_generated(Path(scratch))
        else:
            run_public(arguments.folder, Path(scratch))


if __name__ == "__main__":
    main()
