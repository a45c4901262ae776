"""Prints the API of a workspace's published libraries as the rustdoc JSON of one crate.

    python3 scripts/workspace_api.py WORKSPACE > api.json

cargo-semver-checks reads one crate at a time, so it takes an item that has moved to another crate,
and is re-exported from its old place, for a removed one. Here each library is a module of a single
crate, and a re-export leads to the item itself, which is then checked like any other.
"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Hashable
from pathlib import Path
from typing import Any

Json = Any

# The fields of rustdoc's format in which a number, or each number of a list, is the id of an item.
ID_FIELDS = {"id", "parent", "items", "fields", "variants", "tuple", "impls", "implementations"}

# rustdoc's number for the crate that it documents. All other crates are given one number here.
LOCAL, FOREIGN = 0, 1

# These are the flags that cargo-semver-checks gives to rustdoc when it runs it by itself.
RUSTDOC_FLAGS = (
    "-Z unstable-options --output-format=json --document-private-items --document-hidden-items "
    "--cap-lints=allow"
)


def document(workspace: Path) -> dict[str, Json]:
    """Runs rustdoc on each published library, and returns the results by the crates' names."""
    listing = ["cargo", "metadata", "--no-deps", "--format-version=1"]
    metadata = json.loads(subprocess.check_output(listing, cwd=workspace))
    libraries = {
        package["name"]: target["name"]
        for package in metadata["packages"]
        for target in package["targets"]
        if package["publish"] != [] and "lib" in target["kind"]
    }
    if not libraries:
        sys.exit(f"{workspace} has no published library")

    files = {name: Path(metadata["target_directory"], "doc", f"{name}.json") for name in libraries.values()}
    # Another workspace may have left a file of the same name, which must not be read as this one's.
    for file in files.values():
        file.unlink(missing_ok=True)
    subprocess.run(
        ["cargo", "doc", "--quiet", "--locked", "--no-deps", "--lib", *(f"-p{name}" for name in libraries)],
        cwd=workspace,
        # A stable rustdoc writes JSON only under RUSTC_BOOTSTRAP.
        env=os.environ | {"RUSTC_BOOTSTRAP": "1", "RUSTDOCFLAGS": RUSTDOC_FLAGS},
        check=True,
    )
    return {name: json.loads(file.read_bytes()) for name, file in files.items()}


class Numbering:
    """Gives each item one id for the whole workspace, whichever crate mentions it."""

    def __init__(self, crates: dict[str, Json]) -> None:
        self.crates = crates
        self.ids: dict[Hashable, int] = {}
        self.definitions = {
            (summary["kind"], *summary["path"]): (name, int(old))
            for name, crate in crates.items()
            for old, summary in crate["paths"].items()
            if summary["crate_id"] == LOCAL
        }

    def new_id(self, crate: str, old: int) -> int:
        """The id of the item that has the id `old` in `crate`. They start at 1, after the root's."""
        key: Hashable = (crate, old)
        summary = self.crates[crate]["paths"].get(str(old))
        if summary and summary["crate_id"] != LOCAL:
            path = (summary["kind"], *summary["path"])
            key = self.definitions.get(path, path)
        return self.ids.setdefault(key, len(self.ids) + 1)

    def renumber(self, crate: str, value: Json, field: str = "") -> Json:
        """A copy of `value`, which is a part of `crate`, with the new ids."""
        if isinstance(value, dict):
            return {name: self.renumber(crate, inner, name) for name, inner in value.items()}
        if isinstance(value, list):
            return [self.renumber(crate, inner, field) for inner in value]
        if isinstance(value, int) and field in ID_FIELDS:
            return self.new_id(crate, value)
        return min(value, FOREIGN) if field == "crate_id" else value


def merge(crates: dict[str, Json]) -> Json:
    """One crate named `workspace`, which has each of `crates` as a module."""
    numbering = Numbering(crates)
    tables: dict[str, dict[int, Json]] = {"index": {}, "paths": {}}
    for name, crate in crates.items():
        for table, entries in tables.items():
            for old, entry in crate[table].items():
                new = numbering.new_id(name, int(old))
                # The crate that defines an item knows more of it than those that use it.
                if entry["crate_id"] == LOCAL or new not in entries:
                    entries[new] = numbering.renumber(name, entry)

    index = tables["index"]
    for item in index.values():
        # The links of doc comments still have the old ids, and no lint reads them.
        item["links"] = {}
    modules = [numbering.new_id(name, crate["root"]) for name, crate in crates.items()]
    for module in modules:
        index[module]["inner"]["module"]["is_crate"] = False
    root = {"module": {"is_crate": True, "is_stripped": False, "items": modules}}
    index[0] = index[modules[0]] | {"id": 0, "name": "workspace", "attrs": [], "inner": root}

    first = next(iter(crates.values()))
    others = {FOREIGN: next(iter(first["external_crates"].values())) | {"name": "others"}}
    return first | tables | {"root": 0, "external_crates": others}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("workspace", type=Path)
    json.dump(merge(document(parser.parse_args().workspace)), sys.stdout)


if __name__ == "__main__":
    main()
