"""Draws windows of motion, and varies them toward what people do in a headset."""

from collections.abc import Callable

import torch
from torch import Tensor

import bodies
import clips
import postures
import rotation as r
from chance import bias, chance, uniform, wander
from clips import FPS, SIDES, Channels, Library

STEPS = 64
# Frames a second, and their shares. A slow window shows more motion for the same work, and the
# network's filters run in continuous time, so what it learns there holds at a headset's rate.
RATES = {12: 0.25, 15: 0.35, 20: 0.18, 30: 0.08, 60: 0.05, 72: 0.03, 90: 0.03, 120: 0.03}


def _change(motion: Channels, chosen: Tensor, change: Callable[[Channels], Channels]) -> None:
    """Replaces some channels of the chosen sequences."""
    if chosen.any():
        for name, new in change({name: old[..., chosen] for name, old in motion.items()}).items():
            motion[name][..., chosen] = new


def _look_about(motion: Channels) -> Channels:
    time = motion["time"]
    look = wander(time, 0.8, 15, 34, 0) + wander(time, 0.3, 5, 14, 2)
    look = r.rotate(motion["chest"], look * uniform(0.3, 1.1, time.shape[1]))
    return {name: r.multiply(r.from_rotation_vector(look * share), motion[name])
            for name, share in (("head", 1), ("neck", 0.4))}


def _vary_carriage(motion: Channels, stiff: Tensor, fixed: Tensor) -> None:
    """People carry themselves differently, and all bend and roll their wrists."""
    time, count = motion["time"], len(stiff)
    changes = {"head": bias(count, 4.5, 2.5, 1.5), "neck": bias(count, 3, 0, 1),
               "chest": bias(count, 1.5, 1, 0.7), "pelvis": bias(count, 2, 1, 0.7)}
    for side, _ in SIDES:
        bend = wander(time, 0.3, 4, 9, 18) * torch.where(stiff, uniform(0.5, 1.3, count), 0.25)
        roll = (wander(time, 0.5, 15, 0, 0) + bias(count, 12, 0, 0)) * fixed
        changes[f"hand_{side}"] = bend + roll + bias(count, 10, 5, 7)
    for name, change in changes.items():
        motion[name] = r.multiply(motion[name], r.from_rotation_vector(change))


class Sampler:
    def __init__(self, library: Library, held_out: bool) -> None:
        self.library = library
        rows = library.rows
        wanted = torch.tensor([clips.is_held_out(row) == held_out for row in rows])
        self.shares = torch.zeros(len(rows))
        self.shares[wanted] = clips.shares([row for row, kept in zip(rows, wanted) if kept])
        self.starts = library.lengths.cumsum(0) - library.lengths
        self.stiff_wrists = torch.tensor([row["wrist"] != "bends" for row in rows])
        self.fixed_wrists = torch.tensor([row["wrist"] == "fixed" for row in rows])
        self.fixed_clavicles = torch.tensor([row["skeleton"] in ("cmu", "daz") for row in rows])

    def _window(self, clip: Tensor, mirror: Tensor, stride: Tensor) -> Channels:
        """Channels of (components, time, sequence), and `valid` for the steps inside the clip."""
        last = self.library.lengths[clip] - 1
        start = (last - stride * (STEPS - 1)).relu() * torch.rand(len(clip))
        place = start + torch.arange(STEPS)[:, None] * stride
        before = torch.minimum(place.long(), last)
        ends = (self.library.frames[self.starts[clip] + frame]
                for frame in (before, torch.minimum(before + 1, last)))
        table = torch.lerp(*ends, place.frac()[..., None]).permute(2, 0, 1).contiguous()
        sizes = self.library.sizes
        motion = {name: value if name.startswith("at_") else r.unit(value)
                  for name, value in zip(sizes, table.split(list(sizes.values())))}
        _change(motion, mirror, clips.mirrored)
        return motion | {"valid": (place <= last + 0.01).float()}

    def _borrow_arms(self, motion: Channels) -> Channels:
        count = motion["time"].shape[1]
        other = self._window(torch.multinomial(self.shares, count, True), chance(0.5, count),
                             motion["seconds"][0] * FPS)
        to_chest = r.multiply(motion["chest"], r.inverse(other["chest"]))
        return {name: r.turned(to_chest, other[name]) for name in postures.ARMS}

    def draw(self, count: int) -> tuple[Channels, Channels]:
        """A window of motion and a build for each sequence."""
        clip, mirror = torch.multinomial(self.shares, count, True), chance(0.5, count)
        rate = torch.multinomial(torch.tensor(list(RATES.values())), count, True)
        stride = FPS / torch.tensor(list(RATES))[rate]
        # A short clip is taken at a higher rate, and masked if it is still too short.
        stride = torch.minimum(stride, ((self.library.lengths[clip] - 1) / STEPS).clamp(min=1))
        motion = self._window(clip, mirror, stride)
        pace = torch.exp(0.09 * torch.randn(count))
        motion["seconds"] = (stride / FPS * pace).expand(STEPS, -1)
        motion["time"] = motion["seconds"].cumsum(0)
        motion |= {name: torch.zeros(STEPS, count) for name in ("resting", "on_feet", "bed")}

        head = motion["at_head"][1]
        travel = r.length(motion["at_hips"] - motion["at_hips"][:, :1]).amax(0)
        upright = head.amin(0) > 1.1
        resting = (travel < 0.25) & (head.amin(0) > 1.3) & chance(postures.RESTING_SHARE, count)
        holding = upright & (torch.rand(count) < 0.09 + 0.04 * (travel > 0.6) + 0.3 * resting)
        _change(motion, upright & chance(0.03, count), self._borrow_arms)
        _change(motion, holding, postures.hold_controllers)
        _change(motion, self.fixed_clavicles[clip] | holding, postures.move_clavicles)
        _change(motion, chance(0.2, count), _look_about)
        _vary_carriage(motion, self.stiff_wrists[clip], self.fixed_wrists[clip])
        _change(motion, resting, postures.rest)
        return motion, bodies.draw_builds(self.library.builds, clip, mirror)
