"""Reads the network's outputs, as Decode() in solver/stages/prior/prior.cc does."""

import torch
from torch import Tensor

import rotation as r
from clips import Channels
from settings import SETTINGS, count

TRUNK = {"pelvis": 4, "chest": 4, "waist": 4, "neck": 4}
SIDE = {"elbow": 3, "toe": 3, "foot": 4, "swing": 1, "knee": 3, "clavicle": 3}
assert sum(TRUNK.values()) + 2 * sum(SIDE.values()) == count("outputs")


def decode(outputs: Tensor, head: Tensor) -> Channels:
    """In the heading's frame, as `head` is. Left and right come in turn along the last axis."""
    *trunk, left, right = outputs.split([*TRUNK.values(), *[sum(SIDE.values())] * 2])
    raw = dict(zip(TRUNK, trunk))
    raw |= zip(SIDE, torch.cat([left, right], 2).split(list(SIDE.values())))
    proposal = {name: r.unit(raw[name] + r.IDENTITY) for name in ("pelvis", "chest", "foot")}
    for name, halfway in (("waist", r.halfway(proposal["pelvis"], proposal["chest"])),
                          ("neck", r.halfway(proposal["chest"], head))):
        proposal[name] = r.unit(halfway + SETTINGS["in_between_gain"] * raw[name])
    level, dead_zone = SETTINGS["toe_range"], SETTINGS["swing_dead_zone"]
    odds = SETTINGS["swing_sharpness"] * raw["swing"]
    return proposal | {"elbow": raw["elbow"], "knee": raw["knee"], "swing_odds": odds,
                       "toe": raw["toe"] * r.vector(level, SETTINGS["toe_lift_range"], level),
                       "swing": ((1 + dead_zone) * odds.sigmoid() - dead_zone).relu(),
                       "clavicle": raw["clavicle"] * SETTINGS["clavicle_gain"]}
