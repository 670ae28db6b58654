"""The CMU clips as turns and limb directions from a T-pose facing -Z, with no bone lengths."""

import lzma
import math
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

import rotation as r

FPS = 60
TOE_HEIGHT = 0.02
LEG_LENGTH = 0.822  # Of the one figure that every clip is on.
SIDES = (("l", -1.0), ("r", 1.0))
TRUNK = {"pelvis": "hip", "waist": "abdomen", "chest": "chest", "neck": "neck", "head": "head"}
LIMBS = {"upper_arm": ("Shldr", "ForeArm"), "forearm": ("ForeArm", "Hand"),
         "thigh": ("Thigh", "Shin"), "shin": ("Shin", "Foot")}
ARM_DROOP = math.radians(8)  # In the files' zero pose.

Channels = dict[str, Tensor]


@dataclass
class Library:
    """Every clip, end to end. Each channel is (components, frames, 1)."""

    channels: Channels
    starts: Tensor
    lengths: Tensor


def _pose_bvh(path: Path) -> tuple[Channels, Channels]:
    """Each joint's world position in metres and its turn, with the figure turned to face -Z."""
    header, motion = lzma.decompress(path.read_bytes()).decode().split("MOTION")
    numbers = motion.split()
    table = torch.tensor(list(map(float, numbers[5:]))).reshape(int(numbers[1]), -1)
    columns = iter(table.T[:, :, None])
    half_turn = r.vector(-1, 1, -1)
    position: Channels = {"": r.vector(0, 0, 0)}
    turn: Channels = {"": r.IDENTITY}
    stack, words = [""], iter(header.split())
    for word in words:
        if word in ("ROOT", "JOINT", "End"):
            name = next(words)
            stack.append(stack[-1] + ".end" if word == "End" else name)
        elif word == "}":
            stack.pop()
        elif word == "OFFSET":
            offset = r.vector(*(float(next(words)) / 100 for _ in range(3))) * half_turn
            position[stack[-1]] = position[stack[-2]] + r.rotate(turn[stack[-2]], offset)
            turn[stack[-1]] = turn[stack[-2]]
        elif word == "CHANNELS":
            for channel in [next(words) for _ in range(int(next(words)))]:
                along = r.vector(*(float(channel[0] == axis) for axis in "XYZ")) * half_turn
                if channel.endswith("position"):
                    position[stack[-1]] = position[stack[-1]] + along * next(columns) / 100
                else:
                    step = r.from_rotation_vector(along * torch.deg2rad(next(columns)))
                    turn[stack[-1]] = r.multiply(turn[stack[-1]], step)
    return position, turn


def _read_clip(path: Path) -> Channels:
    position, turn = _pose_bvh(path)
    lowest_toe = torch.minimum(position["lFoot.end"][1], position["rFoot.end"][1])
    lift = r.UP * (TOE_HEIGHT - lowest_toe.quantile(0.25)).clamp(-0.06, 0.06)
    clip = {name: turn[joint] for name, joint in TRUNK.items()}
    clip["hips_at"] = position["hip"] + lift
    clip["head_at"] = position["head"] + lift
    for side, out in SIDES:
        for name, (start, end) in LIMBS.items():
            clip[f"{name}_{side}"] = r.unit(position[side + end] - position[side + start])
        droop = r.from_rotation_vector(r.vector(0, 0, -out * ARM_DROOP))
        clip[f"hand_{side}"] = r.multiply(turn[side + "Hand"], droop)
        clip[f"foot_{side}"] = turn[side + "Foot"]
        clip[f"toe_at_{side}"] = position[side + "Foot.end"] + lift
        clip[f"knee_at_{side}"] = position[side + "Shin"] + lift
    return clip


def _mirrored(clip: Channels) -> Channels:
    twins = {"_l": "_r", "_r": "_l"}
    flips = {3: r.vector(-1, 1, 1), 4: r.vector(1, -1, -1, 1)}
    return {name[:-2] + twins.get(name[-2:], name[-2:]): value * flips[len(value)]
            for name, value in clip.items()}


def load(folder: Path, cache: Path) -> Library:
    """Reads the folder's clips and their mirror images, by way of a cache file."""
    if not cache.exists():
        paths = sorted(folder.glob("*.bvh.xz"))
        if not paths:
            raise SystemExit(f"{folder} holds no .bvh.xz clips")
        torch.save([_read_clip(path) for path in paths], cache)
    clips = torch.load(cache)
    clips += [_mirrored(clip) for clip in clips]
    lengths = torch.tensor([clip["pelvis"].shape[1] for clip in clips])
    channels = {name: torch.cat([clip[name] for clip in clips], 1) for name in clips[0]}
    return Library(channels, lengths.cumsum(0) - lengths, lengths)
