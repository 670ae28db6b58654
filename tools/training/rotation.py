"""Vectors and x y z w quaternions whose components come first, which suits a CPU's vector units."""

import torch
from torch import Tensor


def vector(*components: float) -> Tensor:
    """A constant that broadcasts over (time, sequence)."""
    return torch.tensor(components, dtype=torch.float32)[:, None, None]


UP = vector(0, 1, 0)
LEVEL = vector(1, 0, 1)
IDENTITY = vector(0, 0, 0, 1)


def dot(a: Tensor, b: Tensor) -> Tensor:
    return (a * b).sum(0)


def length(v: Tensor, floor: float = 1e-4) -> Tensor:
    """Smooth at zero, where it is `floor`."""
    return (dot(v, v) + floor * floor).sqrt()


def unit(v: Tensor) -> Tensor:
    return v / length(v, 1e-6)


def cross(a: Tensor, b: Tensor) -> Tensor:
    (ax, ay, az), (bx, by, bz) = a.unbind(), b.unbind()
    return torch.stack([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx])


def rotate(q: Tensor, v: Tensor) -> Tensor:
    axis, w = q.split([3, 1])
    twice = 2 * cross(axis, v)
    return v + w * twice + cross(axis, twice)


def multiply(a: Tensor, b: Tensor) -> Tensor:
    (av, aw), (bv, bw) = a.split([3, 1]), b.split([3, 1])
    return torch.cat([aw * bv + bw * av + cross(av, bv), aw * bw - dot(av, bv)])


def inverse(q: Tensor) -> Tensor:
    return q * vector(-1, -1, -1, 1)


def from_rotation_vector(v: Tensor) -> Tensor:
    angle = length(v, 1e-6)
    return torch.cat([v * (torch.sin(angle / 2) / angle), torch.cos(angle / 2)[None]])


def axis_x(q: Tensor) -> Tensor:
    x, y, z, w = q.unbind()
    return torch.stack([1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)])


def axis_z(q: Tensor) -> Tensor:
    x, y, z, w = q.unbind()
    return torch.stack([2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)])


def facing(q: Tensor) -> Tensor:
    """As Facing() in solver/math/rotation.h."""
    return (2 * cross(UP, axis_x(q)) - axis_z(q) * LEVEL) / 3


def yaw_toward(direction: Tensor) -> Tensor:
    """The turn about +Y that takes -Z to a level direction."""
    return from_rotation_vector(UP * torch.atan2(-direction[0], -direction[2]))


def halfway(a: Tensor, b: Tensor) -> Tensor:
    """On the side of `a`, and not normalised."""
    return (a + b * torch.where(dot(a, b) < 0, -1.0, 1.0)) / 2


def blend(a: Tensor, b: Tensor, share: Tensor | float) -> Tensor:
    """Between two turns, by the shorter way, or between two directions."""
    if len(a) == 4:
        b = b * torch.where(dot(a, b) < 0, -1.0, 1.0)
    return unit(a + (b - a) * share)


def seen_from(right: Tensor, x: Tensor, z: Tensor) -> tuple[Tensor, Tensor]:
    """Level components in the frame of a heading, given as the x and z of its sideways axis."""
    return torch.addcmul(right[0] * x, right[1], z), torch.addcmul(right[0] * z, -right[1], x)


def ramp(x: Tensor, start: Tensor | float, end: Tensor | float) -> Tensor:
    """As Ramp() in solver/math/scalar.h."""
    t = ((x - start) / (end - start)).clamp(0, 1)
    return t * t * (3 - 2 * t)


def turned(turn: Tensor, value: Tensor) -> Tensor:
    """A turn or a direction after a further turn in the world."""
    return multiply(turn, value) if len(value) == 4 else rotate(turn, value)
