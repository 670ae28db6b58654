"""What a headset, controllers and trackers would report of a body, flaws included."""

import torch
from torch import Tensor

import bodies
import features
import rotation as r
from chance import bias, chance, uniform
from clips import Channels

# The joint and the turn that each of features.DEVICES follows.
WORN_AT = [("eyes", "head"), ("wrist_l", "hand_l"), ("wrist_r", "hand_r"), ("hips", "pelvis"),
           ("chest", "chest"), ("ankle_l", "foot_l"), ("ankle_r", "foot_r")]
OTHER_BUILD_SHARE = 0.4  # Of wearers, whose avatar says nothing of their own build.


def _draw_weights(steps: int, count: int) -> Tensor:
    """Mostly a headset and two hands; sometimes trackers; and sometimes one that fades."""
    kit = torch.rand(count)
    odd = kit > 0.94
    usual = [kit > 0.68, kit > 1, kit > 0.87, kit > 0.87]
    worn = [~chance(0.03, count) for _ in range(2)]
    worn += [torch.where(odd, chance(0.5, count), tracker) for tracker in usual]
    fade = (torch.arange(steps)[:, None] - steps * torch.rand(len(worn), 1, count)) / 8
    fading = (torch.rand(len(worn), 1, count) < 0.015) * fade.clamp(0, 1)
    return torch.cat([torch.ones(1, steps, count),
                      (torch.stack(worn)[:, None].float() - fading).abs()])


def wear(motion: Channels, build: Channels, at: Channels) -> features.Devices:
    steps, count = motion["seconds"].shape
    t_pose = bodies.t_pose(build)
    other = chance(OTHER_BUILD_SHARE, count)
    avatar = bodies.vary({joint: offset.roll(7, 2) for joint, offset in build.items()},
                         uniform(0, 3.5, count))
    measures = torch.where(other, features.measure(bodies.t_pose(avatar)), features.measure(t_pose))

    # Whoever has fitted an avatar to their own build has measured with care.
    carelessness = torch.where(other, uniform(0, 1, count) ** 2, 0.08)
    eye_height = t_pose["eyes"][1] * torch.exp(0.04 * carelessness * torch.randn(count))
    floor = r.UP * (0.004 + 0.015 * carelessness) * torch.randn(count)
    jitter = uniform(-0.4, 1, count).relu()
    position, turn = [], []
    for joint, name in WORN_AT:
        slip = 0.015 * carelessness * torch.randn(3, 1, count) * (joint != "eyes")
        place = at[joint] + r.rotate(motion[name], slip) + floor
        position.append((place + 0.0007 * jitter * torch.randn_like(place)) / eye_height)
        tilt = bias(count, 4, 4, 4) * carelessness + 0.002 * jitter * torch.randn_like(place)
        turn.append(r.multiply(motion[name], r.from_rotation_vector(tilt)))
    weights = _draw_weights(steps, count)
    return features.Devices(motion["seconds"], position, turn, weights, measures)
