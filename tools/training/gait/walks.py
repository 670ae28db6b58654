"""Reads the captured walks and runs: +Y up, the left at +X, and a zero pose that faces +Z."""

import csv
import lzma
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

FPS = 60
# Walks that act a part, or carry or climb something, and runs that brake for a corner.
NOT_PLAIN = re.compile("funny|injured|drunk|bruised|extreme|cool|assured|toes|crouch|bent|box|"
                       "stair|duck|jump|limp|march|sneak|and up|runturn", re.IGNORECASE)
# The Daz figure's feet slide, so it only stands in where people's own bones are scarce.
SCARCE = re.compile("backward|sidew|sidestep", re.IGNORECASE)


@dataclass
class Walk:
    """Lengths are in leg lengths, apart from the leg's own."""

    person: str
    leg_metres: float
    rest: dict[str, Array]
    position: dict[str, Array]  # (frames, 3)
    turn: dict[str, Array]  # (frames, 3, 3), from the zero pose


def _about(axis: int, degrees: Array) -> Array:
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    first, second = (axis + 1) % 3, (axis + 2) % 3
    turn = np.tile(np.eye(3), (len(degrees), 1, 1))
    turn[:, first, first] = turn[:, second, second] = cosine
    turn[:, second, first], turn[:, first, second] = sine, -sine
    return turn


def _read(path: Path, person: str, metres_per_unit: float) -> Walk:
    header, motion = lzma.decompress(path.read_bytes()).decode().split("MOTION")
    numbers = motion.split()
    columns = iter(np.array(numbers[5:], float).reshape(int(numbers[1]), -1).T)
    rest: dict[str, Array] = {"": np.zeros(3)}
    position: dict[str, Array] = {"": np.stack([next(columns) for _ in range(3)], axis=1)}
    turn: dict[str, Array] = {"": np.eye(3)}
    stack, words = [""], iter(header.split())
    for word in words:
        if word in ("ROOT", "JOINT", "End"):
            stack.append(next(words))
        elif word == "}":
            stack.pop()
        elif word == "OFFSET":
            parent, joint = stack[-2:]
            offset = np.array([float(next(words)) for _ in range(3)])
            rest[joint] = rest[parent] + offset
            position[joint] = position[parent] + turn[parent] @ offset
            turn[joint] = turn[parent]
        elif word.endswith("rotation"):
            turn[stack[-1]] = turn[stack[-1]] @ _about("XYZ".index(word[0]), next(columns))
    leg = float(np.linalg.norm(rest["LeftFoot"] - rest["LeftUpLeg"]))
    return Walk(person, leg * metres_per_unit, {joint: at / leg for joint, at in rest.items()},
                {joint: at / leg for joint, at in position.items()}, turn)


def is_set_aside(person: str) -> bool:
    """These people are kept for checking the fit and for tuning the solver."""
    number = re.fullmatch(r"cmu(\d+)", person)
    return number is not None and int(number[1]) % 5 == 0


def read_walks(folder: Path) -> Iterator[Walk]:
    with open(folder / "index.tsv", newline="", encoding="utf-8") as index:
        for row in csv.DictReader(index, delimiter="\t", quoting=csv.QUOTE_NONE):
            words = row["file"] + " " + row["description"]
            if (row["category"] in ("walk_turn", "run") and not NOT_PLAIN.search(row["description"])
                    and (row["skeleton"] != "daz" or SCARCE.search(words))):
                yield _read(folder / row["file"], row["subject"], float(row["metres_per_unit"]))
