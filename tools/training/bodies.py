"""Puts motion on bodies of many builds, so that the prior learns none in particular."""

import math

import torch
from torch import Tensor

import rotation as r
from clips import LEG_LENGTH, SIDES, TOE_HEIGHT, Channels
from sampling import uniform

# From the parent's joint in the T-pose, on the right side: least and most metres along X, Y, Z.
OFFSETS = {
    "spine": ((0, 0), (0.08, 0.22), (-0.01, 0.025)),
    "chest": ((0, 0), (0.09, 0.17), (-0.01, 0.02)),
    "neck": ((0, 0), (0.17, 0.27), (-0.01, 0.035)),
    "head": ((0, 0), (0.06, 0.13), (-0.035, 0.01)),
    "eyes": ((0, 0), (0.05, 0.09), (-0.11, -0.07)),
    "collar": ((0.02, 0.05), (-0.06, -0.02), (-0.015, 0.03)),  # From the neck.
    "shoulder": ((0.085, 0.17), (-0.03, 0.005), (-0.02, 0.01)),
    "hip": ((0.07, 0.11), (-0.07, 0.03), (-0.01, 0.015)),
    "toe": ((-0.01, 0.01), (-0.08, -0.035), (-0.15, -0.11)),
}
LENGTHS = {"upper_arm": (0.2, 0.32), "forearm": (0.215, 0.275),
           "thigh": (0.36, 0.46), "shin": (0.38, 0.46)}


def draw_builds(count: int) -> Channels:
    build = {name: torch.stack([uniform(low, high, count) for low, high in ranges])[:, None]
             for name, ranges in OFFSETS.items()}
    build |= {name: uniform(low, high, count) for name, (low, high) in LENGTHS.items()}
    build["leg"] = build["thigh"] + build["shin"]
    trunk = torch.stack([build[name][1, 0] for name in ("spine", "chest", "neck", "head", "eyes")])
    hips_height = TOE_HEIGHT - build["toe"][1, 0] + build["leg"] - build["hip"][1, 0]
    build["eye_height"] = hips_height + trunk.sum(0)
    return build


def sided(offset: Tensor, out: float) -> Tensor:
    return offset * r.vector(out, 1, 1)


def _clavicle(motion: Channels, side: str, out: float) -> Tensor:
    """The clips' clavicles never move, but a real one rises and comes forward with its arm."""
    arm = r.rotate(r.inverse(motion["chest"]), motion[f"upper_arm_{side}"])
    lift = math.radians(16) * ((arm[1] + 0.4) / 1.4).clamp(0, 1)
    ahead = math.radians(10) * (-arm[2]).clamp(-0.5, 1)
    rhythm = torch.stack([torch.zeros_like(lift), ahead, lift]) * out + motion[f"shrug_{side}"]
    return r.from_rotation_vector(rhythm * uniform(0, 1.5, arm.shape[2]))


def _stand_on_floor(motion: Channels, at: Channels) -> Tensor:
    """How far to raise the body so that whatever bore the captured one is as low as it was."""
    supports = [(motion["hips_at"][1], at["hips"][1], 0.12)]
    for side, _ in SIDES:
        supports += [(motion[f"toe_at_{side}"][1], at[f"toe_{side}"][1], TOE_HEIGHT),
                     (motion[f"knee_at_{side}"][1], at[f"knee_{side}"][1], 0.06)]
    weights = torch.stack([(resting - was) / 0.04 for was, _, resting in supports]).softmax(0)
    lift = r.dot(weights, torch.stack([was - now for was, now, _ in supports]))
    return lift * (1 - motion["lying"])


def pose(motion: Channels, build: Channels) -> Channels:
    """Joint positions. Adds neck to shoulder, in the chest's frame, to the motion as `reach_*`."""
    stride = build["leg"] / LEG_LENGTH
    at = {"hips": motion["hips_at"] * (r.LEVEL * stride + r.UP)}
    for joint, parent, turn in (("spine", "hips", "pelvis"), ("chest", "spine", "waist"),
                                ("neck", "chest", "chest"), ("head", "neck", "neck"),
                                ("eyes", "head", "head")):
        at[joint] = at[parent] + r.rotate(motion[turn], build[joint])
    for side, out in SIDES:
        motion[f"reach_{side}"] = sided(build["collar"], out) + r.rotate(
            _clavicle(motion, side, out), sided(build["shoulder"], out))
        at[f"shoulder_{side}"] = at["neck"] + r.rotate(motion["chest"], motion[f"reach_{side}"])
        at[f"hip_{side}"] = at["hips"] + r.rotate(motion["pelvis"], sided(build["hip"], out))
        for joint, parent, bone in (("elbow", "shoulder", "upper_arm"),
                                    ("wrist", "elbow", "forearm"),
                                    ("knee", "hip", "thigh"), ("ankle", "knee", "shin")):
            at[f"{joint}_{side}"] = at[f"{parent}_{side}"] + motion[f"{bone}_{side}"] * build[bone]
        at[f"toe_{side}"] = at[f"ankle_{side}"] + r.rotate(motion[f"foot_{side}"],
                                                           sided(build["toe"], out))
    lift = r.UP * _stand_on_floor(motion, at)
    return {joint: position + lift for joint, position in at.items()}
