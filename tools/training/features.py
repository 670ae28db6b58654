"""What the network sees. solver/stages/prior/features.cc computes the same, one frame at a time."""

from dataclasses import dataclass

import torch
from torch import Tensor

import rotation as r

# The devices after the head, in order: hands, hips, chest, feet.
DEVICES = 6
COUNT = 112
QUICK, MIDDLE, SLOW, SLOWEST = 0.04, 0.15, 0.5, 1.5


@dataclass
class Devices:
    """Positions are in standing eye heights over the floor, and turns are from the T-pose."""

    seconds: Tensor          # Since the step before: (time, sequence).
    position: list[Tensor]   # The eyes, then the other devices.
    turn: list[Tensor]
    weight: Tensor           # 0 to 1, for each other device: (DEVICES, time, sequence).


def change(signal: Tensor, seconds: Tensor, time_constant: float) -> Tensor:
    """The signal less its low-passed self. Exact at any rate if it moves evenly between steps."""
    elapsed = seconds[1:] / time_constant
    keep = torch.exp(-elapsed)
    steps = (signal.diff(dim=1) * ((1 - keep) / elapsed)).unbind(1)
    result = [torch.zeros_like(steps[0])]
    for step, kept in zip(steps, keep.unbind()):
        result.append(torch.addcmul(step, result[-1], kept))
    return torch.stack(result, 1)


def describe(devices: Devices) -> tuple[Tensor, Tensor]:
    """Returns features as (time, sequence, COUNT), and the heading whose frame they are in."""
    eyes, head = devices.position[0], devices.turn[0]
    hands = devices.position[1:3]
    axes = [(r.axis_x(turn), r.axis_z(turn)) for turn in devices.turn]

    def changes(signals: list[Tensor], time_constant: float, gain: float) -> list[Tensor]:
        return list((change(torch.cat(signals), devices.seconds, time_constant) * gain).split(3))

    head_facing = r.facing(head)
    slow_eyes, turning = changes([eyes, head_facing], SLOW, 1)
    heading = r.yaw_toward(head_facing - turning)
    speeds = changes(devices.position, QUICK, 50)
    spins = changes([*axes[0], axes[1][0], axes[2][0]], QUICK, 10)
    swings = changes([eyes, *hands], MIDDLE, 15)

    vectors = [*axes[0], speeds[0], spins[0], spins[1], swings[0], slow_eyes * 5,
               changes([eyes], SLOWEST, 2)[0]]
    for i, weight in enumerate(devices.weight, start=1):
        own = list(axes[i])
        if i != 4:  # A chest tracker's place says little that its turn does not.
            own += [(devices.position[i] - eyes + r.UP * (0.9 if i > 4 else 0.35)) * 5, speeds[i]]
        if i < 3:
            own += [spins[1 + i], swings[i]]
        vectors += [v * weight for v in own]

    x, y, z = torch.stack(vectors, 1).unbind()
    right = r.axis_x(heading)
    seen = torch.stack([right[0] * x + right[2] * z, y, right[0] * z - right[2] * x], 1)
    height = torch.stack([(eyes[1] - 0.95) * 5, (eyes[1] - 0.97).clamp(-0.06, 0.06) * 30])
    features = torch.cat([seen.flatten(0, 1), devices.weight, height])
    padding = torch.zeros(COUNT - len(features), *features.shape[1:])
    return torch.cat([features, padding]).permute(1, 2, 0).contiguous(), heading
