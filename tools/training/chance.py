"""Random numbers, one for each sequence of a batch."""

import math

import torch
from torch import Tensor

import rotation as r


def uniform(low: float, high: float, count: int) -> Tensor:
    return low + (high - low) * torch.rand(count)


def chance(probability: float, count: int) -> Tensor:
    return torch.rand(count) < probability


def bias(count: int, *degrees: float) -> Tensor:
    """A constant rotation vector with these deviations about X, Y and Z."""
    return torch.randn(3, 1, count) * r.vector(*map(math.radians, degrees))


def wander(time: Tensor, seconds: float, *degrees: float) -> Tensor:
    """The same, but changing smoothly over about so many seconds."""
    shape = (3, 3, 1, time.shape[1])
    waves = torch.sin(time * torch.randn(shape) * (0.7 / seconds) + math.tau * torch.rand(shape))
    return waves.sum(0) * r.vector(*map(math.radians, degrees)) / 1.5 ** 0.5
