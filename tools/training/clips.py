"""Reads the clips, as turns and limb directions from a T-pose facing -Z, and their builds."""

import csv
import lzma
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy
import torch
from torch import Tensor

import rotation as r

FPS = 60
TOE_HEIGHT = 0.02
LEG_LENGTH = 0.85  # Every person is resized to it.
SIDES = (("l", -1.0), ("r", 1.0))

# Each source's share of the windows. Any other source is refused, as its licence may not allow it.
SOURCES = {"cmu": 0.25, "daz": 0.28, "accad": 0.24, "mhad": 0.13, "rocketbox": 0.1}
# A person or activity with n times the minutes of another is drawn n^0.6 times as often.
BALANCE = 0.4

# In the files' order: each joint, its parent, and the name of the turn or direction that it has.
JOINTS = [("hips", "", "pelvis"), ("spine", "hips", "waist"), ("chest", "spine", "chest"),
          ("neck", "chest", "neck"), ("head", "neck", "head")]
for _s in "lr":
    JOINTS += [(f"collar_{_s}", "chest", f"clavicle_{_s}"),
               (f"shoulder_{_s}", f"collar_{_s}", f"upper_arm_{_s}"),
               (f"elbow_{_s}", f"shoulder_{_s}", f"forearm_{_s}"),
               (f"wrist_{_s}", f"elbow_{_s}", f"hand_{_s}")]
for _s in "lr":
    JOINTS += [(f"hip_{_s}", "hips", f"thigh_{_s}"), (f"knee_{_s}", f"hip_{_s}", f"shin_{_s}"),
               (f"ankle_{_s}", f"knee_{_s}", f"foot_{_s}"), (f"toe_{_s}", f"ankle_{_s}", "")]
FILE_JOINTS = ["Hips", "Spine", "Spine1", "Neck", "Head"] + [
    side + name for names in ("Shoulder Arm ForeArm Hand", "UpLeg Leg Foot ToeBase")
    for side in ("Left", "Right") for name in names.split()]
LIMBS = ("upper_arm", "forearm", "thigh", "shin")  # These have directions; the rest have turns.

Channels = dict[str, Tensor]
Row = dict[str, str]


@dataclass
class Library:
    rows: list[Row]         # Of the index, one a clip.
    sizes: dict[str, int]   # Each channel's number of components.
    frames: Tensor          # Every clip, end to end: (frames, all components).
    lengths: Tensor
    builds: Channels        # Each joint's offset from its parent: (3, 1, clips).


def is_held_out(row: Row) -> bool:
    """These people are never trained on, so that choices can be made on them."""
    if row["skeleton"] == "cmu":
        return int(row["subject"].removeprefix("cmu")) % 5 == 0
    return row["subject"] in ("mhad-s10", "mhad-s12")


def shares(rows: list[Row]) -> Tensor:
    """How often to draw each clip, balanced by source, person and activity."""
    weight = torch.tensor([float(row["seconds"]) for row in rows])
    for column in ("subject", "category"):
        totals: Counter[tuple[str, str]] = Counter()
        for row, seconds in zip(rows, weight.tolist()):
            totals[row["skeleton"], row[column]] += seconds
        weight *= torch.tensor([totals[row["skeleton"], row[column]] for row in rows]) ** -BALANCE
    for source, share in SOURCES.items():
        own = torch.tensor([row["skeleton"] == source for row in rows])
        weight[own] *= share / weight[own].sum()
    return weight


def mirrored(channels: Channels) -> Channels:
    twins = {"_l": "_r", "_r": "_l"}
    flips = {3: r.vector(-1, 1, 1), 4: r.vector(1, -1, -1, 1)}
    return {name[:-2] + twins.get(name[-2:], name[-2:]): value * flips[len(value)]
            for name, value in channels.items()}


def _read_bvh(path: Path) -> tuple[Tensor, Tensor]:
    """Offsets as (joints, 3) and channels as (frames, columns), for a person of LEG_LENGTH."""
    header, motion = lzma.decompress(path.read_bytes()).decode().split("MOTION")
    found = re.findall(r"(?:ROOT|JOINT) (\w+)\s*{\s*OFFSET (\S+) (\S+) (\S+)", header)
    if ([name for name, *_ in found] != FILE_JOINTS
            or header.count("Zrotation Xrotation Yrotation") != len(JOINTS)):
        raise SystemExit(f"{path} is not in the layout that docs/prior.md gives")
    offsets = torch.tensor([[float(word) for word in words] for _, *words in found])
    table = torch.from_numpy(numpy.loadtxt(motion.strip().splitlines()[2:], "float32", ndmin=2))
    legs = [i for i, (joint, _, _) in enumerate(JOINTS) if joint.startswith(("knee", "ankle"))]
    scale = torch.tensor([-1, 1, -1]) * (2 * LEG_LENGTH / offsets[legs].norm(dim=1).sum())
    table[:, :3] *= scale
    return offsets * scale, table


def _pose(offsets: Tensor, table: Tensor) -> Channels:
    """`offsets` is (joints, 3, frames, 1)."""
    columns = iter(table.T.contiguous()[3:, :, None])
    at, turns = {"": table.T[:3, :, None]}, {"": r.IDENTITY}
    motion: Channels = {}
    for (joint, parent, name), offset in zip(JOINTS, offsets):
        at[joint], turn = at[parent] + r.rotate(turns[parent], offset), turns[parent]
        for axis in (r.vector(0, 0, -1), r.vector(-1, 0, 0), r.UP):
            turn = r.multiply(turn, r.from_rotation_vector(axis * torch.deg2rad(next(columns))))
        turns[joint] = turn
        if name and not name.startswith(LIMBS):
            # Neighbouring frames are interpolated, so they get the same sign.
            flips = torch.where(r.dot(turn, turn.roll(1, 1)) < 0, -1.0, 1.0)
            motion[name] = turn * flips.cumprod(0)
    for (joint, _, name), (child, _, _) in zip(JOINTS, JOINTS[1:]):
        if name.startswith(LIMBS):
            motion[name] = r.unit(at[child] - at[joint])
    return motion | {f"at_{joint}": at[joint]
                     for joint in ("hips", "head", "toe_l", "toe_r", "knee_l", "knee_r")}


def _read_clips(paths: list[Path]) -> tuple[Channels, Tensor, Tensor]:
    """Returns the motion, the clips' lengths, and offsets as (clips, joints, 3)."""
    each, tables = zip(*map(_read_bvh, paths))
    offsets, lengths = torch.stack(each), torch.tensor([len(table) for table in tables])
    by_frame = offsets.permute(1, 2, 0).repeat_interleave(lengths, 2)[..., None]
    motion = _pose(by_frame, torch.cat(tables))
    lowest = torch.minimum(motion["at_toe_l"][1], motion["at_toe_r"][1]).split(lengths.tolist())
    lift = torch.stack([TOE_HEIGHT - toes.quantile(0.25) for toes in lowest]).clamp(-0.06, 0.06)
    lift = r.UP * lift.repeat_interleave(lengths)[:, None]
    return ({name: value + lift if name.startswith("at_") else value
             for name, value in motion.items()}, lengths, offsets)


def load(folder: Path, cache: Path) -> Library:
    """Reads the clips that the folder's index lists, by way of a cache file."""
    if not (folder / "index.tsv").exists():
        raise SystemExit(f"{folder} has no index.tsv")
    with open(folder / "index.tsv", newline="", encoding="utf-8") as index:
        rows = list(csv.DictReader(index, delimiter="\t", quoting=csv.QUOTE_NONE))
    if unknown := {row["skeleton"] for row in rows} - set(SOURCES):
        raise SystemExit(f"{folder} has clips from unknown sources: {', '.join(sorted(unknown))}")
    if cache.exists() and (library := Library(**torch.load(cache))).rows == rows:
        return library
    paths = [folder / row["file"] for row in rows]
    motions, lengths, offsets = zip(*(_read_clips(paths[first:first + 25])
                                      for first in range(0, len(paths), 25)))
    frames = torch.cat([torch.cat(list(motion.values()))[..., 0].T for motion in motions])
    builds = dict(zip((joint for joint, _, _ in JOINTS),
                      torch.cat(offsets).permute(1, 2, 0)[:, :, None]))
    library = Library(rows, {name: len(value) for name, value in motions[0].items()},
                      frames.contiguous(), torch.cat(lengths), builds)
    torch.save(vars(library), cache)
    return library
