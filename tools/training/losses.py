"""Scores the network by the body that the solver's geometric stages would make of its outputs."""

import torch
from torch import Tensor

import rotation as r
from bodies import sided
from clips import SIDES, TOE_HEIGHT, Channels
from network import follow

SWING_RATE = 22  # As in solver/stages/body/footing.cc.
SIZES = {"pelvis": 4, "chest": 4, "waist": 4, "neck": 4,
         "elbow_l": 3, "toe_l": 3, "foot_l": 4, "swing_l": 1, "knee_l": 3,
         "elbow_r": 3, "toe_r": 3, "foot_r": 4, "swing_r": 1, "knee_r": 3}


def decode(outputs: Tensor, heading: Tensor, head: Tensor) -> Channels:
    """As Decode() in solver/stages/prior/prior.cc."""
    raw = dict(zip(SIZES, outputs.split(list(SIZES.values()))))
    turns = {name: r.unit(raw[name] + r.IDENTITY)
             for name in ("pelvis", "chest", "foot_l", "foot_r")}
    seen_head = r.multiply(r.inverse(heading), head)
    turns["waist"] = r.unit(r.halfway(turns["pelvis"], turns["chest"]) + 0.5 * raw["waist"])
    turns["neck"] = r.unit(r.halfway(turns["chest"], seen_head) + 0.5 * raw["neck"])
    proposal = {name: r.multiply(heading, turn) for name, turn in turns.items()}
    for side, _ in SIDES:
        proposal[f"elbow_{side}"] = r.rotate(heading, raw[f"elbow_{side}"])
        proposal[f"knee_{side}"] = r.rotate(heading, raw[f"knee_{side}"])
        proposal[f"toe_{side}"] = r.rotate(heading, raw[f"toe_{side}"] * r.vector(0.5, 0.2, 0.5))
        proposal[f"lift_{side}"] = 3 * raw[f"swing_{side}"][0]
        proposal[f"swing_{side}"] = (1.25 * proposal[f"lift_{side}"].sigmoid() - 0.25).clamp(min=0)
    return proposal


def _middle_joint(root: Tensor, end: Tensor, pole: Tensor, upper: Tensor, lower: Tensor) -> Tensor:
    distance = r.length(end - root, 0.01)
    axis = (end - root) / distance
    distance = torch.minimum(distance, upper + lower + 0.02)
    along = (upper ** 2 - lower ** 2 + distance ** 2) / (2 * distance)
    radius = torch.nn.functional.softplus(upper ** 2 - along ** 2, beta=600).add(1e-4).sqrt()
    aside = pole - axis * r.dot(pole, axis)
    return root + axis * along + aside * (radius / r.length(aside, 0.1))


def _turn_error(a: Tensor, b: Tensor) -> Tensor:
    """About the angle between them."""
    return 2 * (1.0004 - r.dot(a, b) ** 2).sqrt()


def _solve_leg(side: str, out: float, proposal: Channels, build: Channels, seconds: Tensor,
               at: Channels) -> None:
    pelvis, foot = proposal["pelvis"], proposal[f"foot_{side}"]
    at[f"hip_{side}"] = at["hips"] + r.rotate(pelvis, sided(build["hip"], out))
    wish = at[f"hip_{side}"] * r.LEVEL + proposal[f"toe_{side}"] * build["leg"] + r.UP * TOE_HEIGHT
    pull = SWING_RATE * proposal[f"swing_{side}"] * seconds
    planted = follow(wish.permute(1, 0, 2), (pull / (1 + pull))[:, None]).permute(1, 0, 2)
    at[f"wish_{side}"] = wish
    at[f"toe_{side}"] = planted * r.LEVEL + wish * r.UP
    at[f"ankle_{side}"] = at[f"toe_{side}"] - r.rotate(foot, sided(build["toe"], out))
    axis = r.unit(at[f"ankle_{side}"] - at[f"hip_{side}"])
    natural = r.unit(r.cross(0.6 * r.axis_x(pelvis) + 0.45 * r.axis_x(foot), axis))
    at[f"knee_{side}"] = _middle_joint(at[f"hip_{side}"], at[f"ankle_{side}"],
                                       natural + proposal[f"knee_{side}"],
                                       build["thigh"], build["shin"])


def solve(proposal: Channels, motion: Channels, build: Channels, true: Channels,
          hips_tracked: Tensor) -> Channels:
    """A differentiable sketch of the solver: hangs the trunk from the head, and poses the limbs."""
    at = {"head": true["head"]}
    for joint, above, turn in (("neck", "head", "neck"), ("chest", "neck", "chest"),
                               ("spine", "chest", "waist"), ("hips", "spine", "pelvis")):
        at[joint] = at[above] - r.rotate(proposal[turn], build[above])
    at["hung_hips"] = at["hips"]
    at["hips"] = torch.lerp(at["hips"], true["hips"], hips_tracked)
    for side, out in SIDES:
        shoulder = at["neck"] + r.rotate(proposal["chest"], motion[f"reach_{side}"])
        at[f"shoulder_{side}"] = shoulder
        at[f"elbow_{side}"] = _middle_joint(shoulder.detach(), true[f"wrist_{side}"],
                                            proposal[f"elbow_{side}"],
                                            build["upper_arm"], build["forearm"])
        _solve_leg(side, out, proposal, build, motion["seconds"], at)
    return at


def score(proposal: Channels, motion: Channels, build: Channels, true: Channels,
          weight: Tensor) -> Channels:
    """Terms in metres of mean joint error, or weighted to compare with that."""
    at = solve(proposal, motion, build, true, weight[2])
    seconds, valid = motion["seconds"], motion["valid"]

    def mean(values: Tensor, mask: Tensor = valid) -> Tensor:
        return (values * mask[-len(values):]).sum() / valid.sum()

    def speed(position: Tensor) -> Tensor:
        return r.length(position.diff(dim=1), 1e-4) / seconds[1:]

    errors = {"hips": at["hung_hips"] - true["hips"]}
    errors |= {joint: at[joint] - true[joint] for joint in ("chest", "neck")}
    masks = dict.fromkeys(errors, valid)
    loose = [valid * (1 - 0.8 * weight[4 + i]) for i in range(2)]
    for i, (side, _) in enumerate(SIDES):
        for part, mask in (("shoulder", valid), ("elbow", valid * weight[i]), ("hip", valid),
                           ("knee", valid), ("ankle", loose[i]), ("toe", loose[i])):
            errors[f"{part}_{side}"] = at[f"{part}_{side}"] - true[f"{part}_{side}"]
            masks[f"{part}_{side}"] = mask
    error, mask = torch.stack(list(errors.values()), 1), torch.stack(list(masks.values()))
    drift = r.length(error.diff(dim=2), 1e-3) / seconds[1:]
    terms = {"joints": (r.length(error, 0.003) * mask).sum() / (18 * valid.sum()),
             "velocity": 0.05 * (drift * mask[:, 1:]).sum() / (18 * valid.sum()),
             "turns": 0.008 * sum(mean(_turn_error(proposal[name], motion[name])) for name in
                                  ("pelvis", "waist", "chest", "neck", "foot_l", "foot_r"))}

    speeds = [speed(at[f"toe_{side}"] * r.LEVEL) for side, _ in SIDES]
    grounded = (torch.minimum(true["toe_l"][1], true["toe_r"][1]) < 0.05) * valid
    terms["slide"] = 0.04 * mean(torch.minimum(*speeds), grounded)
    for i, (side, _) in enumerate(SIDES):
        moving = ((speed(true[f"toe_{side}"]) - 0.15) / 0.3).clamp(0, 1)
        contact = torch.nn.functional.binary_cross_entropy_with_logits(
            proposal[f"lift_{side}"][1:], moving, reduction="none")
        overreach = (r.length(at[f"ankle_{side}"] - at[f"hip_{side}"]) - build["leg"]).relu()
        elbow = r.length(proposal[f"elbow_{side}"])
        terms[f"foot_{side}"] = (
            0.03 * mean(r.length(at[f"wish_{side}"] - true[f"toe_{side}"], 0.003), loose[i])
            + 0.006 * mean(contact) + 0.01 * mean(speeds[i] * (1 - moving))
            + 0.15 * mean(overreach) + 0.002 * mean((elbow - 1) ** 2))
    return terms
