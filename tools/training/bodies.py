"""Puts motion on bodies of many builds, so that the prior learns no person in particular."""

import torch
from torch import Tensor

import rotation as r
from chance import chance, uniform
from clips import JOINTS, LIMBS, SIDES, TOE_HEIGHT, Channels, mirrored

# How high each joint is, in metres, when it bears the body.
RESTING = {"toe": TOE_HEIGHT, "knee": 0.06, "hip": 0.09, "ankle": 0.04, "chest": 0.1, "head": 0.09}


def vary(build: Channels, amount: Tensor) -> Channels:
    """Resizes the parts of a build. An `amount` of 1 is about how people differ."""
    count = len(amount)

    def factor(deviation: float) -> Tensor:
        return torch.exp(deviation * amount * torch.randn(count))

    trunk, arm = factor(0.05), factor(0.04)
    sizes = {"spine": trunk * factor(0.15), "chest": trunk * factor(0.1),
             "neck": trunk * factor(0.08), "head": factor(0.15), "eyes": factor(0.15),
             "shoulder": factor(0.12), "elbow": arm * factor(0.04), "wrist": arm * factor(0.04),
             "hip": factor(0.12), "knee": factor(0.015), "ankle": factor(0.015), "toe": factor(0.1)}
    sizes["collar"] = sizes["neck"] * factor(0.06)
    shifts = {part: torch.randn(3, 1, count) * r.vector(0, 0.006, 0.008) * amount
              for part in ("spine", "chest", "neck", "head", "eyes", "shoulder", "hip")}
    return {joint: offset * sizes[joint.split("_")[0]] + shifts.get(joint.split("_")[0], 0)
            for joint, offset in build.items()}


def draw_builds(builds: Channels, clip: Tensor, mirror: Tensor) -> Channels:
    """Each clip's own person, some way toward another's, and varied."""
    count = len(clip)
    other = clip.roll(1)
    share = uniform(0, 1, count) * chance(0.5, count)
    build = {joint: torch.lerp(offset[..., clip], offset[..., other], share)
             for joint, offset in builds.items() if joint != "hips"}
    build = {joint: torch.where(mirror, offset, build[joint])
             for joint, offset in mirrored(build).items()}
    build["eyes"] = r.vector(0, 0.07, -0.09).expand(3, 1, count)
    return vary(build, uniform(0.3, 1.3, count))


def t_pose(build: Channels) -> Channels:
    """Joint positions, standing on the floor."""
    at = {"hips": torch.zeros_like(build["spine"])}
    for joint, parent, _ in [*JOINTS[1:], ("eyes", "head", "")]:
        at[joint] = at[parent] + build[joint]
    lift = r.UP * (TOE_HEIGHT - torch.minimum(at["toe_l"][1], at["toe_r"][1]))
    return {joint: position + lift for joint, position in at.items()}


def _lift_as_captured(motion: Channels, at: Channels) -> Tensor:
    """How far to raise the body so that whatever bore the captured one is as low as it was."""
    joints = ["hips", "toe_l", "toe_r", "knee_l", "knee_r"]
    was = torch.stack([motion[f"at_{joint}"][1] for joint in joints])
    resting = r.vector(0.12, *(RESTING[joint[:-2]] for joint in joints[1:]))
    return r.dot(((resting - was) / 0.04).softmax(0),
                 was - torch.stack([at[joint][1] for joint in joints]))


def _lift_to_rest(at: Channels) -> Tensor:
    """How far to raise the body so that it touches the floor."""
    depths = [RESTING[part] - position[1] for joint, position in at.items()
              if (part := joint.split("_")[0]) in RESTING]
    return 0.004 * (torch.stack(depths) / 0.004).logsumexp(0)


def pose(motion: Channels, build: Channels) -> Channels:
    """Joint positions."""
    at = {"hips": motion["at_hips"]}
    carriers = {joint: name for joint, _, name in JOINTS}
    for joint, parent, _ in [*JOINTS[1:], ("eyes", "head", "")]:
        name = carriers[parent]
        at[joint] = at[parent] + (motion[name] * r.length(build[joint]) if name.startswith(LIMBS)
                                  else r.rotate(motion[name], build[joint]))
    # A body that sinks into a made-up posture leaves its feet where they were.
    feet = sum(motion[f"at_toe_{side}"] - at[f"toe_{side}"] for side, _ in SIDES) / 2
    lift = torch.lerp(_lift_as_captured(motion, at), _lift_to_rest(at), motion["resting"])
    shift = r.LEVEL * feet * motion["on_feet"] + r.UP * (lift + motion["bed"])
    return {joint: position + shift for joint, position in at.items()}
