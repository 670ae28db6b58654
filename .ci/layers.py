"""Checks that includes go one way through the folders, and that tests/ mirrors the sources."""

import functools
import graphlib
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

# A top-level folder includes only those of earlier rows.
ROWS = [["base"], ["solver"], ["proto"], ["formats"], ["server"], ["client"], ["xr_bridge"],
        ["apps"], ["tools"], ["deploy", "bench", "tests"]]
# The same inside solver/. Its public headers come first, and "." is the files directly in it.
SOLVER_ROWS = [["include"], ["math"], ["rig"], ["frame"], ["stages"], ["."], ["c"]]
# Earlier rows that are still out of bounds, since games link these two.
KEPT_APART = {("solver", "base"), ("client", "server")}

C_SUFFIXES = {".c", ".cc", ".h"}
INCLUDE = re.compile(rb'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)
PROTOBUF = re.compile(r"^(google/protobuf|grpc\w*)/|\.pb\.h$")


class Fault(NamedTuple):
    file: Path
    message: str


class Include(NamedTuple):
    file: Path
    header: Path


@functools.cache
def included_names(file: Path) -> list[str]:
    return [name.decode() for name in INCLUDE.findall(file.read_bytes())]


def headers_by_name(files: list[Path]) -> dict[str, Path]:
    """By path from the root or from an include/ folder. A schema stands for its C++ header."""
    headers = {str(file): file for file in files}
    for file in files:
        if "/include/" in str(file):
            headers[str(file).partition("/include/")[2]] = file
        if file.suffix == ".proto" and file.is_relative_to("proto"):
            headers[str(file.relative_to("proto").with_suffix(".pb.h"))] = file
    return headers


def part_below(folder: Path, file: Path) -> str:
    """The subfolder of `folder` that holds the file, or "." if `folder` itself does."""
    return (*file.parent.relative_to(folder).parts, ".")[0]


def order_faults(folder: Path, rows: list[list[str]], sources: list[Path],
                 includes: list[Include]) -> Iterator[Fault]:
    row_of = {name: number for number, row in enumerate(rows) for name in row}
    for file in sources:
        if file.is_relative_to(folder) and part_below(folder, file) not in row_of:
            yield Fault(file, "its folder has no row in .ci/layers.py")
    for file, header in includes:
        if not (file.is_relative_to(folder) and header.is_relative_to(folder)):
            continue
        user, used = part_below(folder, file), part_below(folder, header)
        if user == used or user not in row_of or used not in row_of:
            continue
        if row_of[used] >= row_of[user] or (user, used) in KEPT_APART:
            rule = f"{folder / user}/ may not use {folder / used}/"
            yield Fault(file, f"includes {header}, but {rule}")


def cycle_faults(includes: list[Include]) -> Iterator[Fault]:
    """Compares neighbouring folders, each with all below it, and their parent's own files."""
    uses: dict[str, dict[str, Include]] = {}
    for include in includes:
        parent = Path(os.path.commonpath([include.file.parent, include.header.parent]))
        user, used = (f"{parent}/{part_below(parent, file)}".removeprefix("./") for file in include)
        if user != used:
            uses.setdefault(user, {}).setdefault(used, include)
    while True:
        try:
            graphlib.TopologicalSorter(uses).prepare()
            return
        except graphlib.CycleError as error:
            cycle = error.args[1][::-1]
        for user, used in zip(cycle, cycle[1:]):
            file, header = uses[user].pop(used)
            yield Fault(file, f"includes {header}, in the cycle {' -> '.join(cycle)}")


def mirror_faults(files: list[Path]) -> Iterator[Fault]:
    folders = {folder for file in files if file.parts[0] != "tests" for folder in file.parents[:-1]}
    for file in files:
        if file.parts[0] == "tests" and file.stem.endswith("_test"):
            mirrored = file.parent.relative_to("tests")
            if mirrored not in folders:
                yield Fault(file, f"{file.parent}/ mirrors no source folder")


def find_faults(root: Path, files: list[Path]) -> list[Fault]:
    """`files` are all the project's files, relative to `root`."""
    headers = headers_by_name(files)
    sources = [file for file in files if file.suffix in C_SUFFIXES]
    includes, faults = [], []
    for file in sources:
        for name in included_names(root / file):
            if header := headers.get(os.path.normpath(file.parent / name)) or headers.get(name):
                includes.append(Include(file, header))
            if file.parts[0] == "solver" and PROTOBUF.search(name):
                faults.append(Fault(file, f"includes {name}, but solver/ may not use protobuf"))
    return sorted([*faults, *order_faults(Path(), ROWS, sources, includes),
                   *order_faults(Path("solver"), SOLVER_ROWS, sources, includes),
                   *cycle_faults(includes), *mirror_faults(files)])
