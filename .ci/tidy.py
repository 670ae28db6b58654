"""Runs clang-tidy, skipping each source that has passed before with the same inputs.

The record of passes lives in the user's cache folder and names no clone, so all clones share it.
"""

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from layers import INCLUDE, included_names

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build-lint"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "sinew" / "clang-tidy"
PROGRAM = "clang-tidy-22"
# The compilation database is GCC's, with warning and tuning flags that Clang does not know.
ARGUMENTS = ["--quiet", "--extra-arg=-Wno-unknown-warning-option", "--extra-arg=-Qunused-arguments",
             "--extra-arg=-Wno-error"]
# Parsing these for every source would take a third of the time.
PRECOMPILED_HEADERS = """
    algorithm array chrono filesystem functional iostream map mutex random set span thread variant
    absl/status/statusor.h absl/strings/str_cat.h absl/strings/str_format.h absl/strings/str_split.h
    glm/glm.hpp glm/gtc/quaternion.hpp gtest/gtest.h google/protobuf/message.h
    google/protobuf/map_field_inl.h google/protobuf/generated_message_reflection.h""".split()
PRECOMPILED = BUILD / "libraries.pch"
BATCH_SIZE = 16


@dataclass
class Unit:
    """A source file as it is compiled."""

    source: Path
    command: str
    inputs: set[Path]

    @property
    def flags(self) -> str:
        return self.command.rpartition(" -o ")[0]


@functools.cache
def digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def include_folders(command: str) -> list[Path]:
    words = shlex.split(command)
    joined = [word[2:] for word in words if word.startswith("-I")]
    apart = [folder for flag, folder in zip(words, words[1:]) if flag == "-isystem"]
    return [Path(folder) for folder in [*joined, *apart, "/usr/include"]]


def find_inputs(source: Path, folders: list[Path]) -> set[Path]:
    """The source, every project header that it reaches, and the library headers that those name."""
    found = {source}
    pending = [source]
    while pending:
        file = pending.pop()
        for name in included_names(file):
            candidates = (folder / name for folder in [file.parent, *folders])
            header = next((Path(os.path.normpath(c)) for c in candidates if c.is_file()), None)
            if header and header not in found:
                found.add(header)
                if header.is_relative_to(ROOT):
                    pending.append(header)
    return found


def prepare_build() -> None:
    """Brings the compilation database and the generated headers up to date."""
    def run(*command: str) -> str:
        result = subprocess.run(command, cwd=ROOT, text=True, stdout=subprocess.PIPE)
        if result.returncode != 0:
            raise SystemExit(result.stdout)
        return result.stdout

    if not (BUILD / "build.ninja").exists():
        run("cmake", "--preset", "lint")
    run("ninja", "-C", str(BUILD), "build.ninja")
    outputs = run("ninja", "-C", str(BUILD), "-t", "targets", "rule", "CUSTOM_COMMAND").splitlines()
    headers = [output for output in outputs if output.endswith((".h", ".inc"))]
    if headers:
        run("ninja", "-C", str(BUILD), *headers)


def precompile_headers() -> None:
    header = PRECOMPILED.with_suffix(".h")
    header.write_text("".join(f"#include <{name}>\n" for name in PRECOMPILED_HEADERS))
    subprocess.run(["clang++-22", "-std=c++20", "-DNDEBUG", "-DGTEST_HAS_PTHREAD=1", "-w",
                    "-fpch-instantiate-templates", "-x", "c++-header", header, "-o", PRECOMPILED],
                   check=True)


def choose_units(files: list[Path]) -> list[Unit]:
    """The units of the given sources, and one more for each header that none of them includes."""
    units = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        source, command = Path(entry["file"]), entry["command"]
        if not source.is_relative_to(BUILD):
            units[source] = Unit(source, command, find_inputs(source, include_folders(command)))
    chosen = [units[file] for file in files if file in units]
    for file in files:
        if not any(file in unit.inputs for unit in chosen):
            users = [unit for unit in units.values() if file in unit.inputs]
            chosen += sorted(users, key=lambda unit: len(unit.inputs))[:1]
            if not users:
                print(f"clang-tidy: {file.relative_to(ROOT)} is not part of the build")
    return chosen


def pass_record(unit: Unit, version: str) -> Path:
    settings = [folder / ".clang-tidy" for folder in unit.source.parents
                if folder.is_relative_to(ROOT) and (folder / ".clang-tidy").exists()]
    contents = [f"{file} {digest(file)}" for file in [*unit.inputs, *settings]]
    facts = [version, *ARGUMENTS, unit.command, *contents]
    portable = sorted(fact.replace(str(BUILD), "/build").replace(str(ROOT), "") for fact in facts)
    return CACHE / hashlib.sha256("\n".join(portable).encode()).hexdigest()


def form_batches(units: list[Unit]) -> list[list[Unit]]:
    """Groups sources that compile alike, largest group first. Most of a check's cost is headers."""
    groups: dict[object, list[Unit]] = {}
    for unit in units:
        includes_itself = "hwy/foreach_target.h" in included_names(unit.source)
        target = re.findall(r"CMakeFiles/(\S+?)\.dir/", unit.command)[0]
        groups.setdefault(unit.source if includes_itself else (target, unit.flags), []).append(unit)
    batches = [group[start:start + BATCH_SIZE] for group in groups.values()
               for start in range(0, len(group), BATCH_SIZE)]
    return sorted(batches, key=len, reverse=True)


def join_sources(batch: list[Unit]) -> bytes:
    """The sources' text, not #includes of them, since some checks read only the main file."""
    joined = b""
    for unit in batch:
        earlier = set(INCLUDE.findall(joined))
        joined += INCLUDE.sub(lambda line: b"" if line[1] in earlier else line[0],
                              unit.source.read_bytes())
    return joined


def tidy(source: Path, flags: str) -> subprocess.CompletedProcess[str]:
    # Targets differ in flags, such as -O and -fPIC, that do not change what the headers declare.
    reuse = ["-include-pch", str(PRECOMPILED), "-Xclang", "-fno-validate-pch"]
    extra = reuse if source.suffix == ".cc" else []
    return subprocess.run([PROGRAM, *ARGUMENTS, source, "--", *shlex.split(flags)[1:], *extra],
                          text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def passes_as_one(batch: list[Unit]) -> bool:
    with tempfile.NamedTemporaryFile(dir=BUILD, suffix=batch[0].source.suffix) as file:
        file.write(join_sources(batch))
        file.flush()
        return tidy(Path(file.name), batch[0].flags).returncode == 0


def passes_alone(unit: Unit) -> bool:
    result = tidy(unit.source, unit.flags)
    if result.returncode != 0:
        print(result.stdout.replace(f"{ROOT}/", ""), end="", flush=True)
    return result.returncode == 0


def check_batch(batch: list[Unit], version: str) -> bool:
    """A batch that fails is checked again file by file, so that each fault has its true place."""
    records = [pass_record(unit, version) for unit in batch]
    all_pass = len(batch) > 1 and passes_as_one(batch)
    passed = [record for unit, record in zip(batch, records) if all_pass or passes_alone(unit)]
    for record in passed:
        record.touch()
    return len(passed) == len(batch)


def run_clang_tidy(files: list[Path]) -> bool:
    if not files:
        return True
    prepare_build()
    CACHE.mkdir(parents=True, exist_ok=True)
    version = subprocess.check_output([PROGRAM, "--version"], text=True).splitlines()[0]
    units = choose_units(files)
    changed = [unit for unit in units if not pass_record(unit, version).exists()]
    print(f"clang-tidy: {len(changed)} to check, {len(units) - len(changed)} unchanged", flush=True)
    if changed:
        precompile_headers()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return all(list(pool.map(lambda batch: check_batch(batch, version), form_batches(changed))))
