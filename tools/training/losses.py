"""Scores the network by the body that the solver's geometric stages would make of its outputs.

Everything is in the heading's frame, from the floor under the eyes. To halve the number of
operations, a limb's left and right sides come in turn along the last axis.
"""

import torch
from torch import Tensor

import rotation as r
from clips import TOE_HEIGHT, Channels
from network import follow

SWING_RATE = 22  # Per second: about how quickly the solver's free foot follows its aim.
TRUNK = ("hips", "chest", "neck")
LIMBS = ("shoulder", "elbow", "hip", "knee", "ankle", "toe")
JOINTS = 18  # Those above, with the head and wrists, which are always right.


def truth(motion: Channels, build: Channels, at: Channels, heading: Tensor) -> Channels:
    """What score() compares with: `at_` positions, `turn_` turns and `to_` offsets."""
    right, origin = r.axis_x(heading)[::2], at["eyes"] * r.LEVEL
    true = {"right": right, "origin": origin[::2], "seconds": motion["seconds"],
            "valid": motion["valid"]}
    for joint, position in at.items():
        x, y, z = position - origin
        x, z = r.seen_from(right, x, z)
        true[f"at_{joint}"] = torch.stack([x, y, z])
    for name in ("pelvis", "waist", "chest", "neck", "head", "foot_l", "foot_r"):
        true[f"turn_{name}"] = r.multiply(r.inverse(heading), motion[name])
    for side in "lr":
        step = r.length(at[f"toe_{side}"].diff(dim=1)) / motion["seconds"][1:]
        true[f"moving_{side}"] = ((torch.cat([step[:1], step]) - 0.15) / 0.3).clamp(0, 1)
    return true | {f"to_{joint}": offset for joint, offset in build.items()}


def pair_sides(true: Channels) -> Channels:
    paired = {name[:-2]: torch.cat([value, true[name[:-2] + "_r"]], -1)
              for name, value in true.items() if name.endswith("_l")}
    return paired | {name: value for name, value in true.items() if name[-2:] not in ("_l", "_r")}


def _twice(value: Tensor) -> Tensor:
    return torch.cat([value, value], -1)


def _middle_joint(root: Tensor, axis: Tensor, distance: Tensor, pole: Tensor, upper: Tensor,
                  lower: Tensor) -> Tensor:
    distance = torch.minimum(distance, upper + lower + 0.02)
    along = (upper ** 2 - lower ** 2) / (2 * distance) + distance / 2
    radius = torch.nn.functional.softplus(upper ** 2 - along ** 2, beta=600).add(1e-4).sqrt()
    aside = pole - axis * r.dot(pole, axis)
    return root + axis * along + aside * (radius / r.length(aside, 0.1))


def _solve_trunk(proposal: Channels, true: Channels, pelvis: Tensor) -> Channels:
    """Hangs the trunk from the head, and bends it to a hips tracker."""
    at = {"head": true["at_head"]}
    for joint, above, turn in (("neck", "head", proposal["neck"]),
                               ("chest", "neck", proposal["chest"]),
                               ("spine", "chest", proposal["waist"]), ("hips", "spine", pelvis)):
        at[joint] = at[above] - r.rotate(turn, true[f"to_{above}"])
    miss = (true["at_hips"] - at["hips"]) * true["weight_hips"]
    return {"hung_hips": at["hips"], "hips": at["hips"] + miss, "chest": at["chest"] + 0.6 * miss,
            "neck": at["neck"] + 0.15 * miss}


def _solve_arms(proposal: Channels, true: Channels, at: Channels) -> None:
    rest = true["to_shoulder"]
    clavicle = r.unit(rest + r.cross(proposal["clavicle"], rest)) * r.length(rest)
    at["shoulder"] = _twice(at["chest"]) + r.rotate(_twice(proposal["chest"]),
                                                    true["to_collar"] + clavicle)
    reach = true["at_wrist"] - at["shoulder"]
    distance = r.length(reach, 0.01)
    at["elbow"] = _middle_joint(at["shoulder"], reach / distance, distance, proposal["elbow"],
                                r.length(true["to_elbow"]), r.length(true["to_wrist"]))


def _solve_legs(proposal: Channels, true: Channels, pelvis: Tensor, at: Channels) -> None:
    thigh, shin = r.length(true["to_knee"]), r.length(true["to_ankle"])
    right, origin, foot = _twice(true["right"]), _twice(true["origin"]), proposal["foot"]
    at["hip"] = _twice(at["hips"]) + r.rotate(_twice(pelvis), true["to_hip"])
    at["aim"] = at["hip"] * r.LEVEL + proposal["toe"] * (thigh + shin) + r.UP * TOE_HEIGHT
    x, y, z = at["aim"]
    pull = SWING_RATE * proposal["swing"] * _twice(true["seconds"])
    aim = torch.stack(r.seen_from(right * r.vector(1, -1), x, z)) + origin
    at["planted"] = follow(aim.transpose(0, 1), (pull / (1 + pull)).transpose(0, 1)).transpose(0, 1)
    x, z = r.seen_from(right, *(at["planted"] - origin))
    at["toe"] = torch.lerp(torch.stack([x, y, z]), true["at_toe"], 0.8 * true["weight_foot"])
    at["ankle"] = torch.lerp(at["toe"] - r.rotate(foot, true["to_toe"]), true["at_ankle"],
                             0.8 * true["weight_foot"])
    reach = at["ankle"] - at["hip"]
    distance = r.length(reach, 0.01)
    axis = reach / distance
    with torch.no_grad():
        natural = r.unit(r.cross(0.6 * _twice(r.axis_x(pelvis)) + 0.45 * r.axis_x(foot), axis))
    at["knee"] = _middle_joint(at["hip"], axis, distance, natural + proposal["knee"], thigh, shin)
    at["overreach"] = (distance - thigh - shin).relu()


def _joint_terms(at: Channels, true: Channels) -> Channels:
    valid = true["valid"]
    both = _twice(valid)
    limbs = {joint: at[joint] - true[f"at_{joint}"] for joint in LIMBS}
    trunk = [at[joint] - true[f"at_{joint}"] for joint in TRUNK]
    error = torch.stack(trunk + [side for pair in limbs.values() for side in pair.chunk(2, -1)], 1)
    # An elbow is the nearest that its wearer sees of the body, so it counts for more.
    weights = {"elbow": 1.5 * both * true["weight_hand"]}
    mask = torch.stack([valid] * len(TRUNK) + [
        side for joint in LIMBS for side in weights.get(joint, both).chunk(2, -1)]) / JOINTS
    # The heading turns slowly, so an error's change in its frame is near enough that in the room.
    drift = r.length(error.diff(dim=2), 1e-3) * (mask / true["seconds"])[:, 1:]
    bones = r.length(limbs["knee"] - limbs["hip"], 0.003) + r.length(
        limbs["ankle"] - limbs["knee"], 0.003)
    return {"joints": (r.length(error, 0.003) * mask).sum(), "velocity": 0.05 * drift.sum(),
            "bones": 0.025 * (bones * both).sum()}


def _foot_terms(proposal: Channels, at: Channels, true: Channels) -> Channels:
    valid = true["valid"]
    both = _twice(valid)
    speed = r.length(at["planted"].diff(dim=1), 1e-4) / _twice(true["seconds"])[1:]
    grounded = (torch.minimum(*true["at_toe"][1].chunk(2, -1)) < 0.05) * valid
    contact = torch.nn.functional.binary_cross_entropy_with_logits(
        proposal["swing_odds"][0], true["moving"], reduction="none")
    floating = (torch.minimum(*at["aim"][1].chunk(2, -1)) - 0.035).relu()
    return {"slide": 0.03 * (torch.minimum(*speed.chunk(2, -1)) * grounded[1:]).sum()
            + 0.01 * (speed * ((1 - true["moving"]) * both)[1:]).sum(),
            "feet": ((0.03 * r.length(at["aim"] - true["at_toe"], 0.003) + 0.006 * contact
                      + 0.15 * at["overreach"]) * both).sum() + 0.1 * (floating * grounded).sum()}


def score(proposal: Channels, true: Channels) -> Channels:
    """Terms in metres of mean joint error, or weighted to compare with that."""
    pelvis = torch.where(true["weight_hips"] > 0.5, true["turn_pelvis"], proposal["pelvis"])
    at = _solve_trunk(proposal, true, pelvis)
    _solve_arms(proposal, true, at)
    _solve_legs(proposal, true, pelvis, at)

    valid = true["valid"]
    names = ("pelvis", "waist", "chest", "neck", "foot")
    alike = torch.cat([r.dot(proposal[name], true[f"turn_{name}"]) for name in names], -1)
    angles = 2 * (1.0004 - alike ** 2).sqrt()
    # These keep what the positions leave free within what the solver expects.
    tidy = (0.002 * (r.length(proposal["elbow"]) - 1) ** 2
            + 0.004 * r.dot(proposal["clavicle"], proposal["clavicle"]))
    terms = _joint_terms(at, true) | _foot_terms(proposal, at, true) | {
        "turns": 0.008 * (angles * valid.repeat(1, len(names) + 1)).sum(),
        "tidy": (tidy * _twice(valid)).sum()
        + 0.03 * (r.length(at["hung_hips"] - at["hips"], 1e-3) * valid).sum()}
    return {name: term / valid.sum() for name, term in terms.items()}
