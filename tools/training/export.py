"""Writes the network for the solver, with a worked example for its test."""

import struct
from pathlib import Path

import torch
from torch import Tensor

import clips
import features
import network
import proposal
import rotation as r
from clips import Row
from network import Layer
from settings import SETTINGS, USUAL_BUILD

VERSION = 2
WEIGHTS = "solver/stages/prior/weights.bin"
EXAMPLE = "tests/solver/stages/prior/prior_example.txt"


def _quantise(weight: Tensor) -> tuple[Tensor, Tensor]:
    """Eight bits a weight, and a scale for each row."""
    scale = weight.abs().amax(1).clamp(min=1e-8) / 127
    return (weight / scale[:, None]).round(), scale


def _describe_data(rows: list[Row]) -> str:
    parts = []
    for source in clips.SOURCES:
        own = [row for row in rows if row["skeleton"] == source and not clips.is_held_out(row)]
        minutes = sum(float(row["seconds"]) for row in own) / 60
        subjects = len({row["subject"] for row in own})
        parts.append(f"{source} {len(own)} clips, {minutes:.0f} min, {subjects} subjects")
    return "; ".join(parts)


def _weights_file(layers: list[Layer], rows: list[Row], recipe: str) -> bytes:
    """Lines of a name and a value, an empty line, and then the layers.

    For each layer: int8 weights row by row, then float32 scales, then float32 biases.
    """
    header = {"sinew_prior": VERSION, "trained_on": _describe_data(rows), "recipe": recipe,
              "layers": " ".join(f"{len(weight.T)}x{len(weight)}" for weight, _ in layers),
              "features_hash": features.HASH, **SETTINGS}
    data = "".join(f"{name} {value}\n" for name, value in header.items()).encode() + b"\n"
    for weight, bias in layers:
        steps, scale = _quantise(weight)
        data += struct.pack(f"<{steps.numel()}b", *steps.flatten().int().tolist())
        data += struct.pack(f"<{2 * len(bias)}f", *scale.tolist(), *bias.tolist())
    return data


def _example_devices() -> features.Devices:
    """Devices that sway, then thrash, leap, drop out and return elsewhere, at an uneven rate."""
    step = torch.arange(48)[:, None]
    seconds = 0.02 + 0.012 * torch.sin(step * 2.0)
    seconds[0], seconds[13], seconds[29], seconds[41] = 0, 0, 0.0002, 0.4
    time = seconds.cumsum(0)
    violence = r.ramp(step, 8, 20) * r.ramp(step, 44, 36)
    homes = [(0, 0.97, 0), (-0.15, 0.6, -0.1), (0.15, 0.7, -0.15), (0, 0.55, 0.05),
             (0, 0.75, 0.05), (-0.07, 0.05, 0), (0.07, 0.08, 0.1)]
    room = r.vector(0.2, 0, -0.3) * time + r.vector(2, 0.9, 1) * (step >= 24) - r.UP * (step >= 32)
    position, turn = [], []
    for i, home in enumerate(homes):
        wave = (0.3 * torch.sin(r.vector(3, 4, 5) * time + i)
                + 1.5 * violence * torch.sin(r.vector(31, 47, 23) * time + i))
        position.append(r.vector(*home) + 0.13 * wave + room)
        turn.append(r.from_rotation_vector(wave + r.UP * (0.7 + 6 * time)))
    position[2] = position[2] + r.vector(0.9, 0, 0) * r.ramp(step, 2, 12) * (step < 17)
    weight = r.vector(1, 1, 0.5, 1, 0.25, 0.75, 1).repeat(1, len(step), 1)
    for device, gone in ((1, slice(10, 14)), (3, slice(0, 6)), (5, slice(20, 27)),
                         (6, slice(30, 31))):
        weight[device, gone] = 0
        position[device][:, gone] = 5
    build = r.vector(*USUAL_BUILD.values())
    return features.Devices(seconds, position, turn, weight,
                            build + 0.13 * torch.sin(torch.arange(len(build)))[:, None, None] ** 3)


def _example_file(layers: list[Layer]) -> str:
    """The build; then a line a frame: seconds, each device, the features and the proposal."""
    devices = _example_devices()
    stored = [(steps * scale[:, None], bias)
              for (steps, scale), bias in ((_quantise(weight), bias) for weight, bias in layers)]
    seen, heading = features.describe(devices)
    outputs = network.run(stored, seen, devices.seconds, heading, devices.position[0])
    proposed = proposal.decode(outputs, r.multiply(r.inverse(heading), devices.turn[0]))
    columns = [devices.seconds[None]]
    for position, turn, weight in zip(devices.position, devices.turn, devices.weight):
        columns += [position, turn, weight[None]]
    columns += [seen, *(r.multiply(heading, proposed[name]) for name in proposal.TRUNK)]
    for side in range(2):
        for name in proposal.SIDE:
            value = proposed[name][..., side:side + 1]
            columns.append(value if name in ("swing", "clavicle") else r.turned(heading, value))
    rows = [devices.build.flatten().tolist(), *torch.cat(columns)[..., 0].T.tolist()]
    return "".join(" ".join(f"{value + 0:.7g}" for value in row) + "\n" for row in rows)


def write(layers: list[Layer], rows: list[Row], recipe: str, tree: Path) -> None:
    for name, data in ((WEIGHTS, _weights_file(layers, rows, recipe)),
                       (EXAMPLE, _example_file(layers).encode())):
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / name).write_bytes(data)
