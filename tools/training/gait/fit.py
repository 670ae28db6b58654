"""Fits the gait that legs have under a stick, and writes solver/stages/body/gait_rows.inc.

Every value is a straight line in the pace, one for walking and one for running. Other directions
have too few strides for a slope, so they are the forward lines plus their mean difference from
them. Nothing is drawn at random: the same clips give the same file.
"""

import argparse
import textwrap
from collections import Counter
from pathlib import Path

import numpy as np

from strides import Stride, cut
from walks import Array, is_set_aside, read_walks

# The paces of the rows: the ends of walking, then of running. People change over between them.
WALKING, RUNNING = (0.25, 0.66), (0.84, 1.75)
CHANGE_OVER = (WALKING[1] + RUNNING[0]) / 2
# Degrees of bearing.
DIRECTIONS = {"Forward": (0, 35), "Sideways": (50, 130), "Backward": (145, 180)}
USUAL_CADENCE_ERROR = 0.02  # A stride that is further off the line counts for less.
REWEIGHTINGS = 10

HEADER = """\
// Written by tools/training/gait/fit.py from {strides} strides of {people} people.
// docs/solver.md credits the motion capture.
// NOLINTBEGIN(modernize-use-std-numbers): any likeness to a constant is chance.
"""


def table(strides: list[Stride]) -> Array:
    return np.array([np.concatenate(list(stride.values.values())) for stride in strides])


def shares(strides: list[Stride]) -> Array:
    """A person with many strides counts for more than one with few, but not in proportion."""
    counts = Counter(stride.person for stride in strides)
    return np.array([counts[stride.person] ** -0.5 for stride in strides])


def terms(paces: list[float]) -> Array:
    return np.array([[1, pace] for pace in paces], float)


def fit_line(strides: list[Stride]) -> Array:
    """Each value at pace 0, and its slope, by Huber's reweighted least squares."""
    inputs, values = terms([stride.pace for stride in strides]), table(strides)
    trust = np.ones(len(strides))
    for _ in range(REWEIGHTINGS):
        weighted = inputs.T * shares(strides) * trust
        line = np.asarray(np.linalg.solve(weighted @ inputs, weighted @ values), float)
        trust = 1 / np.maximum(1, np.abs(inputs @ line - values)[:, 0] / USUAL_CADENCE_ERROR)
    return line


def misses(strides: list[Stride], line: Array) -> Array:
    return np.asarray(table(strides) - terms([stride.pace for stride in strides]) @ line)


def choose(strides: list[Stride], direction: str, paces: tuple[float, float]) -> list[Stride]:
    least, most = np.radians(DIRECTIONS[direction])
    return [stride for stride in strides if least <= stride.bearing <= most
            and (stride.pace > CHANGE_OVER) == (paces == RUNNING)]


def format_row(pace: float, row: Array, like: Stride) -> str:
    ends = np.cumsum([len(value) for value in like.values.values()])
    lines = [f".pace = {pace:.2f}F,"]
    for name, values in zip(like.values, np.split(row, ends)):
        text = ", ".join(f"{round(value, 3) + 0:.3f}F" for value in values)
        lines += textwrap.wrap(f".{name} = " + ("{%s}," if len(values) > 1 else "%s,") % text, 97,
                               subsequent_indent="    ")
    return "{" + "\n ".join(lines)[:-1] + "},\n"


def format_rows(strides: list[Stride], lines: dict[tuple[float, float], Array]) -> str:
    text = HEADER.format(strides=len(strides), people=len({stride.person for stride in strides}))
    for direction in DIRECTIONS:
        text += f"\n// {direction}.\n"
        difference = np.zeros(1)
        for paces, line in lines.items():
            # Nobody was captured running sideways, so that keeps the walk's difference.
            if direction != "Forward" and (own := choose(strides, direction, paces)):
                difference = np.average(misses(own, line), axis=0, weights=shares(own))
            for pace, row in zip(paces, terms(list(paces)) @ line + difference):
                text += format_row(pace, row, strides[0])
    return text + "// NOLINTEND(modernize-use-std-numbers)\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path, help="a folder of .bvh.xz clips with an index.tsv")
    parser.add_argument("output", type=Path)
    args = parser.parse_args()

    strides = [stride for walk in read_walks(args.clips) for stride in cut(walk)]
    unseen = [stride for stride in strides if is_set_aside(stride.person)]
    strides = [stride for stride in strides if not is_set_aside(stride.person)]
    lines = {paces: fit_line(choose(strides, "Forward", paces)) for paces in (WALKING, RUNNING)}
    args.output.write_text(format_rows(strides, lines), encoding="utf-8")
    for paces, line in lines.items():
        print(f"Paces {paces}:", {name: len(choose(strides, name, paces)) for name in DIRECTIONS})
        if own := choose(unseen, "Forward", paces):
            error = np.abs(misses(own, line) / table(own)[:, :1])[:, 0].mean()
            print(f"  cadence is {error:.1%} off on {len(own)} strides of people set aside")


if __name__ == "__main__":
    main()
