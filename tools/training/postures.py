"""Makes what the clips lack: arms that hold controllers, and sitting, kneeling and lying."""

import math

import torch
from torch import Tensor

import rotation as r
from chance import chance, uniform, wander
from clips import SIDES, Channels

ARMS = [f"{part}_{side}" for part in ("clavicle", "upper_arm", "forearm", "hand") for side in "lr"]
X, Z = r.vector(1, 0, 0), r.vector(0, 0, 1)

# Least and most degrees. Pelvis, chest and head tip back; thigh, shin and foot swing forward from
# standing; thigh and shin splay outward.
Ranges = tuple[tuple[float, float], ...]
CHAIR_LEG = ((60, 100), (-25, 25), (0, 0), (0, 22), (0, 22))
STRAIGHT_LEG = ((88, 96), (84, 88), (40, 75), (0, 20), (0, 20))
RAISED_KNEE = ((120, 142), (30, 48), (0, 10), (0, 20), (0, 12))
CROSSED_LEG = ((98, 112), (72, 82), (0, 20), (35, 55), (-100, -80))
KNEELING_LEG = ((-3, 18), (-100, -92), (-140, -85), (0, 15), (-5, 5))
FOLDED_LEG = ((58, 68), (-94, -90), (-150, -120), (0, 18), (-8, 2))
FORWARD_LEG = ((82, 95), (-20, 5), (0, 0), (0, 15), (0, 15))
DRAWN_UP_LEG = ((100, 150), (45, 90), (20, 60), (-6, 0), (-6, 0))
UPRIGHT = ((-5, 8), (-12, 4), (-6, 2))
SLOUCHED = ((20, 42), (-25, 12), (-10, 4))
LEVEL = ((86, 92), (72, 90), (55, 90))
# Each posture's share, its trunk and its two legs.
POSTURES: dict[str, tuple[float, Ranges]] = {
    "chair": (0.32, ((0, 25), (-28, 12), (-12, 4)) + CHAIR_LEG + CHAIR_LEG),
    "legs out": (0.04, SLOUCHED + STRAIGHT_LEG + STRAIGHT_LEG),
    "knees up": (0.04, SLOUCHED + RAISED_KNEE + RAISED_KNEE),
    "cross-legged": (0.1, SLOUCHED + CROSSED_LEG + CROSSED_LEG),
    "kneeling": (0.07, UPRIGHT + KNEELING_LEG + KNEELING_LEG),
    "on the heels": (0.08, UPRIGHT + FOLDED_LEG + FOLDED_LEG),
    "on the left knee": (0.025, UPRIGHT + KNEELING_LEG + FORWARD_LEG),
    "on the right knee": (0.025, UPRIGHT + FORWARD_LEG + KNEELING_LEG),
    "on the back": (0.15, LEVEL + STRAIGHT_LEG + STRAIGHT_LEG),
    "on the back, knees up": (0.04, LEVEL + RAISED_KNEE + RAISED_KNEE),
    "on a side": (0.07, ((86, 92), (72, 90), (70, 90)) + DRAWN_UP_LEG + DRAWN_UP_LEG),
    "on the front": (0.04, ((88, 92), (90, 115), (100, 150))
                     + ((86, 90), (80, 88), (10, 30), (0, 12), (0, 12)) * 2),
}
# The upper arm swings forward and outward from hanging, and turns inward; the elbow bends; and the
# thumb rolls outward.
READY_ARM = ((-15, 30), (5, 28), (-5, 45), (45, 115), (-55, 10))
AIMING_ARM = ((25, 85), (0, 25), (0, 45), (15, 90), (-55, 10))
BACK_ARM = ((-50, -12), (0, 32), (45, 110), (12, 90), (-70, 100))
HOLDS: dict[str, tuple[float, Ranges]] = {
    "ready": (0.48, READY_ARM + READY_ARM),
    "aiming": (0.1, AIMING_ARM + AIMING_ARM),
    "aiming the left": (0.04, AIMING_ARM + READY_ARM),
    "aiming the right": (0.04, READY_ARM + AIMING_ARM),
    "behind the back": (0.28, BACK_ARM + BACK_ARM),
    "left behind the back": (0.03, BACK_ARM + READY_ARM),
    "right behind the back": (0.03, READY_ARM + BACK_ARM),
}
RESTING_SHARE = 0.16  # Of the windows in which somebody stands in one place.


def _about(axis: Tensor, degrees: Tensor) -> Tensor:
    return r.from_rotation_vector(axis * torch.deg2rad(degrees))


def _progress(time: Tensor, changing: Tensor) -> Tensor:
    """1, but for the `changing` sequences, which go from 0 to 1 or less often from 1 to 0."""
    count = len(changing)
    start = uniform(0.1, 0.5, count) * time[-1]
    progress = r.ramp(time, start, start + uniform(1, 2.2, count))
    return torch.where(changing, torch.where(chance(0.7, count), progress, 1 - progress), 1)


def _draw_angles(ranges: list[Ranges], kind: Tensor) -> Tensor:
    """As (angles, 1, sequences). The last ten are a left and a right limb's, mostly alike."""
    low, high = torch.tensor(ranges, dtype=torch.float32)[kind].permute(2, 1, 0)
    place = torch.rand_like(low)
    place[-5:] = torch.lerp(place[-10:-5], place[-5:], 0.35)
    return torch.lerp(low, high, place)[:, None]


def _draw_kinds(table: dict[str, tuple[float, Ranges]], count: int) -> tuple[Tensor, list[Ranges]]:
    shares = torch.tensor([share for share, _ in table.values()])
    return torch.multinomial(shares, count, True), [ranges for _, ranges in table.values()]


def hold_controllers(motion: Channels) -> Channels:
    """Arms that are held before the body or behind it, and do not swing with the legs."""
    time = motion["time"]
    count = time.shape[1]
    kind, ranges = _draw_kinds(HOLDS, count)
    arms: Channels = {}
    for (side, out), angles in zip(SIDES, _draw_angles(ranges, kind).split(5)):
        forward, outward, inward, elbow, roll = angles
        drift = r.from_rotation_vector(wander(time, 0.7, 9, 12, 5) * uniform(0.1, 1.3, count))
        upper = r.multiply(motion["chest"], drift)
        for axis, degrees in ((X, forward), (Z * out, outward), (r.UP * out, inward),
                              (Z * out, torch.tensor(-90.0))):
            upper = r.multiply(upper, _about(axis, degrees))
        elbow = elbow + torch.rad2deg(wander(time, 0.7, 10, 0, 0)[0])
        lower = r.multiply(upper, _about(r.UP * out, elbow.clamp(5, 140)))
        bend = r.from_rotation_vector(wander(time, 0.5, 14, 10, 14))
        arms |= {f"upper_arm_{side}": r.axis_x(upper) * out,
                 f"forearm_{side}": r.axis_x(lower) * out,
                 f"hand_{side}": r.multiply(r.multiply(lower, _about(X, roll)), bend)}
    share = _progress(time, chance(0.35, count))
    return {name: r.blend(motion[name], value, share) for name, value in arms.items()}


def _take_posture(motion: Channels, angles: Tensor, roll: Tensor) -> Channels:
    """The upper body's motion over legs that rest. `roll` turns a lying body off its back."""
    yaw = r.yaw_toward(r.facing(motion["pelvis"][:, :1]))
    frame = r.multiply(yaw, _about(Z, roll))

    def tip(degrees: Tensor) -> Tensor:
        return r.multiply(r.multiply(frame, _about(X, degrees)), r.inverse(yaw))

    pelvis, chest, head = angles[:3]
    tips = dict.fromkeys(["chest", *ARMS], tip(chest))
    tips |= {"waist": tip((pelvis + chest) / 2), "neck": tip((chest + head) / 2), "head": tip(head)}
    posed = {name: r.turned(turn, motion[name]) for name, turn in tips.items()}
    posed["pelvis"] = r.multiply(tip(pelvis), yaw)
    for (side, out), (thigh, shin, foot, thigh_splay, shin_splay) in zip(SIDES,
                                                                         angles[3:].split(5)):
        upper, lower = (r.multiply(frame, _about(r.UP * -out, splay))
                        for splay in (thigh_splay, shin_splay))
        posed |= {f"thigh_{side}": r.rotate(r.multiply(upper, _about(X, thigh)), -r.UP),
                  f"shin_{side}": r.rotate(r.multiply(lower, _about(X, shin)), -r.UP),
                  f"foot_{side}": r.multiply(lower, _about(X, foot))}
    return posed


def rest(motion: Channels) -> Channels:
    """Turns standing into resting. Some sink down from standing or lie back, or do the reverse."""
    time = motion["time"]
    count = time.shape[1]
    names = list(POSTURES)
    kind, ranges = _draw_kinds(POSTURES, count)
    lying = kind >= names.index("on the back")
    on_side, on_front = kind == names.index("on a side"), kind == names.index("on the front")
    on_bed = lying & chance(0.45, count)

    progress = _progress(time, chance(0.45, count) & ~on_front)
    seated = _draw_angles(ranges, torch.full_like(kind, names.index("legs out")))
    angles = torch.lerp(seated, _draw_angles(ranges, kind), torch.where(lying, progress, 1))
    roll = (on_side * uniform(65, 100, count) * torch.randn(count).sign() * progress ** 2
            + on_front * 180 + lying * 6 * torch.randn(count))
    share = torch.where(lying, 1, progress)

    result = {name: r.blend(motion[name], value, share)
              for name, value in _take_posture(motion, angles, roll).items()}
    for name in ("at_hips", "at_toe_l", "at_toe_r"):
        result[name] = motion[name][:, :1].expand_as(motion[name])
    return result | {"resting": torch.ones_like(time), "on_feet": (~lying).float().expand_as(time),
                     "bed": (on_bed * uniform(0.3, 0.65, count)).expand_as(time)}


def move_clavicles(motion: Channels) -> Channels:
    """For clips whose clavicles are fixed: a real one rises and comes forward with its arm."""
    clavicles = {}
    amount = uniform(-0.3, 1.3, motion["time"].shape[1]).relu()
    for side, out in SIDES:
        arm = r.rotate(r.inverse(motion["chest"]), motion[f"upper_arm_{side}"])
        lift = math.radians(16) * ((arm[1] + 0.4) / 1.4).clamp(0, 1)
        ahead = math.radians(10) * (-arm[2]).clamp(-0.5, 1)
        turn = ((r.UP * ahead + Z * lift) * out + wander(motion["time"], 0.8, 0, 3, 3)) * amount
        clavicles[f"clavicle_{side}"] = r.multiply(motion["chest"], r.from_rotation_vector(turn))
    return clavicles
