"""Records what a release promises, from its own binary, in data/released/COMMIT.

    python3 scripts/record_release.py COMMIT BINARY

crates/bin/tests/cli/released.rs holds every later build to the record, and data/released/README.md
describes its files.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

DATA = Path(__file__).resolve().parent.parent / "data"

# These bounds give a suite of few and small files.
SUITE = "casemill gen knight --max-side 3 --max-enemies 1"

# Each form in which a value may be written, by the name that the help gives to the value.
SAMPLES = {
    "N": ["1", "1000"],
    "RANGE": ["3", "3..9"],
    "LIST": ["7", "7,10..12"],
    "SIZE": ["100000000", "100MB", "2GiB"],
    "TIME": ["500ms", "30s", "2m", "1h"],
    "SEED": ["0", "18446744073709551615", "random"],
    "K/N": ["3/8"],
    "FILE": ["name", "-"],
    "DIR": ["name"],
    "NAME": ["name"],
}

# A program branches on the values of these JSON fields, so the values are recorded with the types.
KEYWORD_FIELDS = {"answer", "method", "problem", "rule", "severity", "signal", "status", "valid", "verdict"}

TYPES = {
    type(None): "null",
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "string",
    list: "array",
    dict: "object",
}

# The start of an entry in the help: an argument, or a flag with its short form and its value's name.
ENTRY = re.compile(r"^ {2,6}(?:[<\[][A-Z]+[>\]]|(?:(-\w), )?(--[\w-]+)(?: <(\S+)>)?)", re.MULTILINE)


def run(binary: Path, line: str) -> subprocess.CompletedProcess[bytes]:
    """Runs a command line as the tests do, with `binary` as `casemill`."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as programs:
        Path(folder, "data").symlink_to(DATA)
        Path(programs, "casemill").symlink_to(binary)
        return subprocess.run(
            ["bash", "-o", "pipefail", "-c", line],
            cwd=folder,
            env=os.environ | {"PATH": f"{programs}:{os.environ['PATH']}"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )


def output(binary: Path, line: str) -> str:
    """What a command line prints. It must succeed."""
    result = run(binary, line)
    if result.returncode != 0:
        sys.exit(f"{line}: exit status {result.returncode}\n{result.stderr.decode()}")
    return result.stdout.decode()


def flags(binary: Path, command: str) -> Iterator[str]:
    """A command line for each spelling of each flag and choice of `command` and of its subcommands."""
    page = output(binary, f"{command} -h").partition("\nExamples:")[0]
    entries = list(ENTRY.finditer(page))
    ends = [entry.start() for entry in entries[1:]] + [len(page)]
    for entry, end in zip(entries, ends, strict=True):
        short, long, value_name = entry.groups()
        listed = re.search(r"\[possible values: (.*?)\]", " ".join(page[entry.end() : end].split()))
        choices = listed[1].split(", ") if listed else []
        if not long:
            yield from (f"{command} {choice}" for choice in choices)
        elif not value_name:
            yield from (f"{command} {flag}" for flag in (long, short) if flag)
        else:
            values = choices or SAMPLES[value_name]
            yield from (f"{command} {long}={value}" for value in values)
            if short:
                yield f"{command} {short} {values[0]}"

    subcommands = page.partition("\nCommands:\n")[2].partition("\n\n")[0]
    for name in re.findall(r"^  (\S+)", subcommands, re.MULTILINE):
        if name != "help":
            yield from flags(binary, f"{command} {name}")


def members(value: object, path: str = "") -> Iterator[tuple[str, object]]:
    """Everything inside a JSON value, each with a path such as `.files[].status`."""
    inside: list[tuple[str, object]] = []
    if isinstance(value, dict):
        # What audit calls a mistake that is only too slow rests on an estimate, which may be corrected.
        unpromised = "status" if value.get("estimate") else None
        inside = [(f"{path}.{name}", inner) for name, inner in value.items() if name != unpromised]
    elif isinstance(value, list):
        inside = [(f"{path}[]", inner) for inner in value]
    for inner_path, inner in inside:
        yield inner_path, inner
        yield from members(inner, inner_path)


def fields(document: object) -> Iterator[str]:
    """A line for the types of each field of a JSON document, and one for each keyword in it."""
    found = defaultdict(list)
    for path, value in members(document):
        found[path].append(value)
    for path, values in sorted(found.items()):
        yield f"{path} is {' or '.join(sorted({TYPES[type(value)] for value in values}))}"
        if path.rpartition(".")[2] in KEYWORD_FIELDS:
            keywords = {json.dumps(value) for value in values if value is not None}
            yield from (f"{path} has {keyword}" for keyword in sorted(keywords))


def probe(binary: Path, line: str) -> str:
    """A paragraph with the command line, its exit status and any JSON fields."""
    result = run(binary, line)
    facts = fields(json.loads(result.stdout)) if "--format json" in line else []
    return "\n".join([f"$ {line}", f"exit {result.returncode}", *facts]) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("commit", help="the short hash of the released commit")
    parser.add_argument("binary", type=Path, help="casemill, built from that commit")
    arguments = parser.parse_args()
    binary, folder = arguments.binary.resolve(strict=True), DATA / "released" / arguments.commit

    spellings = list(flags(binary, "casemill"))
    for spelling in spellings:
        output(binary, f"{spelling} --help")
    lines = (DATA / "released" / "probes.txt").read_text().splitlines()
    runs = [probe(binary, line) for line in lines if line and not line.startswith("#")]

    folder.mkdir(exist_ok=True)
    (folder / "flags.txt").write_text("\n".join(spellings) + "\n")
    (folder / "runs.txt").write_text("\n".join(runs))
    (folder / "suite.txt").write_text(SUITE + "\n")
    output(binary, f"{SUITE} --suite data/released/{arguments.commit}/suite")


if __name__ == "__main__":
    main()
