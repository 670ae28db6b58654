"""Cuts a walk into strides, each from one lift of a toe to its next, as a right leg makes them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from walks import FPS, Array, Walk

GRAVITY = 9.81
SAMPLES = 16  # Of each curve.
LEVEL = np.array([1.0, 0.0, 1.0])
# A toe is planted while it is slower than this share of the body's speed plus this many legs a
# second, which allows for the noise of markers.
PLANTED_SHARE, PLANTED_SPEED = 0.3, 0.2
SHORTEST_STATE = 4  # Frames; a shorter contact or swing is noise.
# What a steady, upright stride stays within.
LONGEST_SECONDS = 1.8
MOST_TURN = np.radians(20)
MOST_SPEED_CHANGE = 0.2  # Between its halves, as a share of the speed.
MOST_CROUCH = 0.16  # Leg lengths.
MOST_LIMP = 0.3  # How far from halfway through it the other toe lifts, in strides.
SLOWEST_PACE = 0.05


@dataclass
class Stride:
    person: str
    pace: float  # The speed over sqrt(gravity * leg length), at which all sizes move alike.
    bearing: float  # Radians between the travel and the way that the pelvis faces.
    values: dict[str, Array]  # The fields of GaitRow in solver/stages/body/gait_table.h.


def _length(vectors: Array) -> Array:
    return np.asarray(np.linalg.norm(vectors, axis=-1))


def _swings(toe: Array, hips: Array) -> list[tuple[int, int]]:
    """The frames at which the toe leaves the floor and lands."""
    speed, body = (_length(np.gradient(at * LEVEL, axis=0)) * FPS for at in (toe, hips))
    moving = speed > PLANTED_SHARE * body + PLANTED_SPEED
    window = np.ones(2 * SHORTEST_STATE - 1)
    votes = np.convolve(np.pad(moving, SHORTEST_STATE - 1, "edge"), window, "valid")
    changes = np.diff((votes > window.size / 2).astype(int))
    lifts, landings = np.flatnonzero(changes > 0), np.flatnonzero(changes < 0) + 1
    return [(int(lift), int(min(landings[landings > lift], default=len(toe)))) for lift in lifts]


def _resample(curve: Array, cyclic: bool) -> Array:
    """A cyclic curve leaves out its end, and loses any drift between its ends."""
    known = np.linspace(0, 1, len(curve))
    if cyclic:
        curve = curve - (curve[-1] - curve[0]) * (known - 0.5)
    return np.asarray(np.interp(np.linspace(0, 1, SAMPLES, endpoint=not cyclic), known, curve))


def _swing_curves(toe: Array, crouch: Array) -> dict[str, Array]:
    travel = (toe - toe[0]) * LEVEL
    share = np.linspace(0, 1, len(toe))
    height = toe[:, 1] - toe[0, 1] * (1 - share) - toe[-1, 1] * share
    # Under a stick the hips stay at standing height, so the foot rises by what they would sink.
    lift = np.maximum(height + np.maximum(crouch, 0) * np.sin(np.pi * share), 0)
    return {"progress": _resample(travel @ travel[-1] / (travel[-1] @ travel[-1]), False),
            "lift": _resample(lift, False)}


def _measure(walk: Walk, side: str, lift: int, landing: int, end: int) -> Stride | None:
    cycle = slice(lift, end + 1)
    mirror = 1 if side == "Right" else -1
    hips = (walk.position["LeftUpLeg"] + walk.position["RightUpLeg"])[cycle] / 2
    toe, pelvis = walk.position[side + "ToeBase"][cycle], walk.turn["Hips"][cycle]
    seconds, swing, middle = (end - lift) / FPS, landing - lift, (end - lift) // 2
    travel = (hips[-1] - hips[0]) * LEVEL
    pace = float(_length(travel)) / seconds * np.sqrt(walk.leg_metres / GRAVITY)
    yaw = np.unwrap(np.arctan2(-pelvis[:, 2, 0], pelvis[:, 0, 0]))
    standing = walk.rest[side + "UpLeg"][1] - walk.rest[side + "ToeBase"][1]
    crouch = standing - (hips[:, 1] - toe[swing:, 1].min())
    uneven = _length((hips[middle] - hips[0] - (hips[-1] - hips[-1 - middle])) * LEVEL)
    if (seconds > LONGEST_SECONDS or pace < SLOWEST_PACE or abs(yaw[-1] - yaw[0]) > MOST_TURN
            or 2 * uneven > MOST_SPEED_CHANGE * _length(travel) or crouch.mean() > MOST_CROUCH):
        return None

    ahead = np.array([np.sin(yaw.mean()), 0, np.cos(yaw.mean())])
    trunk = walk.position["Neck"][cycle] - walk.position["Hips"][cycle]
    upright = walk.rest["Neck"] - walk.rest["Hips"]
    foot = walk.turn[side + "Foot"][cycle]
    along = np.cross(foot[:, :, 0], [0, 1, 0])
    values = {
        "cadence": np.array([2 / seconds * np.sqrt(walk.leg_metres / GRAVITY)]),
        "duty": np.array([1 - swing / (end - lift)]),
        "lean": np.array([np.arctan2(trunk @ ahead, trunk[:, 1]).mean()
                          - np.arctan2(upright[2], upright[1])]),
        **_swing_curves(toe[:swing + 1], crouch[:swing + 1]),
        "foot_pitch": _resample(np.arctan2(foot[:, 1, 2], (foot[:, :, 2] * along).sum(1)), True),
    }
    for name, angle in (("pelvis_yaw", yaw), ("pelvis_roll", -np.arcsin(pelvis[:, 1, 0]))):
        values[name] = _resample(mirror * (angle - angle.mean()), True)
    bearing = np.arccos(np.clip(travel @ ahead / _length(travel), -1, 1))
    return Stride(walk.person, pace, float(bearing), values)


def cut(walk: Walk) -> Iterator[Stride]:
    swings = {side: _swings(walk.position[side + "ToeBase"], walk.position["Hips"])
              for side in ("Left", "Right")}
    for side, other in (("Left", "Right"), ("Right", "Left")):
        for (lift, landing), (end, _) in zip(swings[side], swings[side][1:]):
            between = [(at - lift) / (end - lift) for at, _ in swings[other] if lift < at < end]
            if len(between) == 1 and abs(between[0] - 0.5) < MOST_LIMP:
                if stride := _measure(walk, side, lift, landing, end):
                    yield stride
