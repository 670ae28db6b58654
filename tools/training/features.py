"""What the network sees. solver/stages/prior/features.cc computes the same, one frame at a time."""

import zlib
from dataclasses import dataclass

import torch
from torch import Tensor

import rotation as r
from clips import Channels
from settings import SETTINGS, USUAL_BUILD, count

# Each device gives so many of the signals, from the first on.
SIGNALS = ("right", "back", "place", "speed", "surge", "up", "spin", "nod", "travel", "drift")
DEVICES = {"head": 10, "hand_l": 7, "hand_r": 7, "hips": 5, "chest": 2, "foot_l": 4, "foot_r": 4}
NAMES = ([f"{device}.{signal}.{axis}" for device, signals in DEVICES.items()
          for signal in SIGNALS[:signals] for axis in "xyz"]
         + [f"{device}.weight" for device in list(DEVICES)[1:]]
         + ["hand_l.reach", "hand_r.reach", "head.bob", *USUAL_BUILD])
HASH = zlib.crc32(" ".join(NAMES).encode())
assert len(NAMES) == count("features")


@dataclass
class Devices:
    """Positions are in standing eye heights over the floor, and turns are from the T-pose."""

    seconds: Tensor          # Since the step before: (time, sequence).
    position: list[Tensor]   # One for each of DEVICES. The head's is at the eyes.
    turn: list[Tensor]
    weight: Tensor           # 0 to 1: (devices, time, sequence).
    build: Tensor            # The avatar's, as measure() gives it.


def measure(t_pose: Channels) -> Tensor:
    """The measures of USUAL_BUILD, as (measures, 1, sequence)."""
    def place(joint: str) -> Tensor:
        middle = t_pose[joint] if joint in t_pose else (
            t_pose[f"{joint}_l"] * r.vector(-1, 1, 1) + t_pose[f"{joint}_r"]) / 2
        return middle - t_pose["eyes"] * r.vector(0, 1, 1)

    lengths = {"upper_arm": r.length(place("elbow") - place("shoulder")),
               "forearm": r.length(place("wrist") - place("elbow"))}
    measures = [lengths[name] if name in lengths else place(name[:-2])["xyz".index(name[-1])]
                for name in USUAL_BUILD]
    return torch.stack(measures) / t_pose["eyes"][1]


def _change(signal: Tensor, seconds: Tensor, pace: str, seen: Tensor) -> Tensor:
    """The signal less its low-passed self. Exact at any rate if it moves evenly between steps.

    It starts afresh after a step in which its device was not `seen`.
    """
    elapsed = (seconds[1:] / SETTINGS[f"{pace}_seconds"]).clamp(min=1e-9)
    keep = torch.exp(-elapsed) * seen[:-1]
    steps = signal.diff(dim=1) * (-torch.expm1(-elapsed) / elapsed * seen[:-1])
    result = [torch.zeros_like(steps[:, 0])]
    for step, kept in zip(steps.unbind(1), keep.unbind()):
        result.append(torch.addcmul(step, result[-1], kept))
    return torch.stack(result, 1)


def _signals(devices: Devices, index: int, weight: Tensor) -> list[Tensor]:
    name, wanted = list(DEVICES.items())[index]
    position, turn = devices.position[index], devices.turn[index]

    def change(signal: Tensor, pace: str) -> Tensor:
        return _change(signal, devices.seconds, pace, (weight > 0).float())

    right, back = r.axis_x(turn), r.axis_z(turn)
    signals = [right, back]
    if wanted > 2:
        below = SETTINGS["feet_below_eyes" if name.startswith("foot") else "others_below_eyes"]
        place = (position - devices.position[0] + r.UP * below if index > 0
                 else r.UP * (position[1] - SETTINGS["usual_height"]))
        speed = change(position, "quick")
        signals += [place * SETTINGS["place_gain"], speed * SETTINGS["speed_gain"]]
    if wanted > 4:
        # A steady speed cancels, which leaves the acceleration.
        steady = SETTINGS["quick_seconds"] / SETTINGS["middle_seconds"]
        signals += [(speed - change(position, "middle") * steady) * SETTINGS["surge_gain"]]
    if wanted > 5:
        signals += [r.cross(back, right), change(right, "quick") * SETTINGS["spin_gain"]]
    if wanted > 7:
        signals += [change(back, "quick") * SETTINGS["spin_gain"],
                    change(position, "slow") * SETTINGS["travel_gain"],
                    change(position, "slowest") * SETTINGS["drift_gain"]]
    return [v * (weight * (SETTINGS["largest_feature"] / r.length(v)).clamp(max=1))
            for v in signals]


def describe(devices: Devices) -> tuple[Tensor, Tensor]:
    """Returns features as (features, time, sequence), and the heading whose frame they are in."""
    eyes, facing = devices.position[0], r.facing(devices.turn[0])
    heading = r.yaw_toward(facing - _change(facing, devices.seconds, "slow", devices.weight[0]))
    reach = torch.stack([r.length(hand - eyes) for hand in devices.position[1:3]])
    weight = devices.weight.clone()
    weight[1:3] *= r.ramp(reach, SETTINGS["hand_out_of_reach"], SETTINGS["hand_in_reach"])

    x, y, z = torch.stack([signal for index in range(len(DEVICES))
                           for signal in _signals(devices, index, weight[index])], 1)
    x, z = r.seen_from(r.axis_x(heading)[::2], x, z)
    bob = (eyes[1:2] - SETTINGS["usual_height"]).clamp(-SETTINGS["bob_range"],
                                                       SETTINGS["bob_range"])
    build = (devices.build - r.vector(*USUAL_BUILD.values())) * SETTINGS["build_gain"]
    build = build.clamp(-SETTINGS["largest_build"], SETTINGS["largest_build"])
    features = torch.cat([
        torch.stack([x, y, z], 1).flatten(0, 1), weight[1:],
        (reach - SETTINGS["usual_reach"]) * SETTINGS["reach_gain"] * weight[1:3],
        bob * SETTINGS["bob_gain"], build.expand(-1, len(eyes[0]), -1)])
    return features, heading
