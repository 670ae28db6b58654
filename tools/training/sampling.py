"""Draws windows of motion, and varies them toward what people do in a headset."""

import math

import torch
from torch import Tensor

import rotation as r
from clips import FPS, SIDES, TOE_HEIGHT, Channels, Library

ARM_CHANNELS = [f"{part}_{side}" for part in ("upper_arm", "forearm", "hand") for side in "lr"]
NOISE_FRAMES = 1 << 16


def uniform(low: float, high: float, count: int) -> Tensor:
    return low + (high - low) * torch.rand(count)


def chance(probability: float, count: int) -> Tensor:
    return (torch.rand(count) < probability).float()


def _smooth_noise(seconds: float) -> Tensor:
    """Unit variance, at the clips' rate."""
    reach = int(4 * seconds * FPS)
    kernel = torch.exp(-0.5 * (torch.arange(-reach, reach + 1) / (seconds * FPS)) ** 2)
    white = torch.randn(1, 1, NOISE_FRAMES + 2 * reach)
    smooth = torch.nn.functional.conv1d(white, kernel[None, None])[0, 0]
    return smooth / smooth.std()


def _turn(motion: Channels, names: list[str], turn: Tensor, chosen: Tensor) -> None:
    """Applies a world rotation to some turns and directions of the chosen sequences."""
    turn = torch.where(chosen, turn, r.IDENTITY)
    for name in names:
        motion[name] = (r.multiply if len(motion[name]) == 4 else r.rotate)(turn, motion[name])


class Sampler:
    def __init__(self, library: Library, steps: int, sequences: int) -> None:
        self.library, self.steps, self.sequences = library, steps, sequences
        self.quick_noise, self.slow_noise = _smooth_noise(0.3), _smooth_noise(0.8)
        self.clip_of_frame = torch.repeat_interleave(library.lengths)
        # Kneeling, sitting and lying are rare in the clips, so low heads are drawn more often.
        low = ((1.3 - library.channels["head_at"][1, :, 0]) / 0.5).clamp(0, 1)
        hips = library.channels["hips_at"][..., 0]
        seated = (hips[1] < 0.75) & (r.length(hips - hips.roll(FPS // 2, 1)) < 0.03)
        self.cumulative_weight = (1 + 2.5 * low + 2 * seated).double().cumsum(0)
        self.elapsed = torch.zeros(steps, sequences, dtype=torch.long)

    def noise(self, table: Tensor, *degrees: float) -> Tensor:
        """A smoothly wandering rotation vector with these deviations about X, Y and Z."""
        start = torch.randint(NOISE_FRAMES - 6 * self.steps, (3, 1, self.sequences))
        return table[start + self.elapsed] * r.vector(*map(math.radians, degrees))

    def bias(self, *degrees: float) -> Tensor:
        return torch.randn(3, 1, self.sequences) * r.vector(*map(math.radians, degrees))

    def _window(self, stride: Tensor) -> tuple[Channels, Tensor]:
        """Returns channels of (components, time, sequence), and which steps lie inside the clip."""
        drawn = torch.rand(self.sequences, dtype=torch.float64) * self.cumulative_weight[-1]
        middle = torch.searchsorted(self.cumulative_weight, drawn)
        clip = self.clip_of_frame[middle]
        first = self.library.starts[clip]
        last = first + self.library.lengths[clip] - 1
        span = stride * (self.steps - 1)
        start = torch.maximum(torch.minimum(middle - span // 2, last - span), first)
        frames = start + self.elapsed
        inside = frames <= last
        frames = torch.minimum(frames, last)
        return {name: value[:, frames, 0] for name, value in self.library.channels.items()}, inside

    def _borrow_arms(self, motion: Channels, stride: Tensor) -> None:
        """People who hold controllers move their arms apart from their legs."""
        other, _ = self._window(stride)
        to_chest = r.multiply(motion["chest"], r.inverse(other["chest"]))
        chosen = (chance(0.1, self.sequences) > 0) & (motion["head_at"][1].amin(0) > 1)
        motion |= {name: torch.where(chosen, other[name], motion[name]) for name in ARM_CHANNELS}
        _turn(motion, ARM_CHANNELS, to_chest, chosen)

    def _vary_posture(self, motion: Channels) -> None:
        """Other people carry themselves otherwise, look about more, and bend their wrists."""
        look = self.noise(self.slow_noise, 15, 34, 0) + self.noise(self.quick_noise, 5, 14, 2)
        look = r.rotate(motion["chest"], look * chance(0.3, self.sequences))
        motion["head"] = r.multiply(r.from_rotation_vector(look), motion["head"])
        motion["neck"] = r.multiply(r.from_rotation_vector(look * 0.4), motion["neck"])
        changes = {"head": self.bias(6, 3, 2), "neck": self.bias(4, 0, 1),
                   "chest": self.bias(2, 1, 1), "pelvis": self.bias(2, 1, 1)}
        for side, _ in SIDES:
            bend = self.noise(self.quick_noise, 4, 9, 18) * uniform(0.5, 1.3, self.sequences)
            changes[f"hand_{side}"] = bend + self.bias(10, 5, 8)
        for name, change in changes.items():
            motion[name] = r.multiply(motion[name], r.from_rotation_vector(change))

    def _lay_down(self, motion: Channels, chosen: Tensor) -> None:
        """Tips the whole body onto its back, front or side."""
        roll = torch.randint(4, chosen.shape) * (math.pi / 2) + 0.2 * torch.randn(chosen.shape)
        tip = r.multiply(r.from_rotation_vector(r.vector(math.pi / 2, 0, 0)),
                         r.from_rotation_vector(r.UP * roll))
        tip = r.multiply(tip, r.inverse(r.yaw_toward(r.facing(motion["pelvis"][:, :1]))))
        _turn(motion, [name for name in motion if "_at" not in name], tip, chosen)
        motion["hips_at"] = torch.where(chosen, r.vector(0, 0.12, 0), motion["hips_at"])

    def _sit_down(self, motion: Channels, chosen: Tensor) -> None:
        """Keeps the upper body's motion, over legs that rest on a seat of some height."""
        def tilt(axis: Tensor, low: float, high: float) -> Tensor:
            return r.from_rotation_vector(axis * torch.deg2rad(uniform(low, high, self.sequences)))

        yaw = r.yaw_toward(r.facing(motion["pelvis"][:, :1]))
        right = r.axis_x(yaw)
        lean = tilt(right, -28, 8)
        _turn(motion, ["waist", "chest", *ARM_CHANNELS], lean, chosen)
        _turn(motion, ["neck", "head"], r.unit(r.halfway(lean, r.IDENTITY)), chosen)
        seated = {"pelvis": r.multiply(tilt(right, 0, 22), yaw),
                  "hips_at": motion["hips_at"][:, :1] * r.LEVEL + 0.5 * r.UP}
        thigh, shin = tilt(right, 55, 100), tilt(right, -22, 18)
        for side, out in SIDES:
            splay = tilt(r.UP * -out, 0, 22)
            seated[f"thigh_{side}"] = r.rotate(r.multiply(splay, thigh), -r.UP)
            seated[f"shin_{side}"] = r.rotate(r.multiply(tilt(right, -8, 8), shin), -r.UP)
            seated[f"foot_{side}"] = r.multiply(splay, yaw)
            seated[f"toe_at_{side}"] = r.UP * TOE_HEIGHT
        for name, value in seated.items():
            motion[name] = torch.where(chosen, value, motion[name])

    def _rest(self, motion: Channels) -> None:
        """The clips hold under 3 minutes of sitting and lying, so more is made from standing."""
        travel = r.length(motion["hips_at"] - motion["hips_at"][:, :1]).amax(0)
        quiet = (travel < 0.3) & (motion["head_at"][1].amin(0) > 1.3)
        choice = torch.rand(self.sequences)
        lying = quiet & (choice < 0.06)
        self._sit_down(motion, quiet & (choice > 0.8))
        self._lay_down(motion, lying)
        motion["lying"] = lying.float()

    def draw(self) -> Channels:
        """A window for each sequence, with `seconds` between its steps and a `valid` mask."""
        stride = torch.tensor([1, 2, 3, 3, 3, 4, 4, 4])[torch.randint(8, (self.sequences,))]
        self.elapsed = torch.arange(self.steps)[:, None] * stride
        motion, inside = self._window(stride)
        self._borrow_arms(motion, stride)
        self._vary_posture(motion)
        self._rest(motion)
        motion["valid"] = inside.float()
        seconds = stride / FPS * torch.exp(0.08 * torch.randn(self.sequences))
        motion["seconds"] = seconds.expand(self.steps, -1)
        for side, _ in SIDES:
            motion[f"shrug_{side}"] = self.noise(self.slow_noise, 0, 5, 4)
        return motion
