"""Writes the network for the solver, with a worked example for its test."""

import struct
from pathlib import Path

import torch
from torch import Tensor

import features
import losses
import network
import rotation as r
from network import Layer


def _quantise(weight: Tensor) -> tuple[Tensor, Tensor]:
    """Eight bits a weight, and a scale for each row."""
    scale = weight.abs().amax(1).clamp(min=1e-8) / 127
    return (weight / scale[:, None]).round(), scale


def write_weights(layers: list[Layer], path: Path) -> None:
    """For each layer: int8 weights row by row, then float32 scales, then float32 biases."""
    data = b""
    for weight, bias in layers:
        steps, scale = _quantise(weight)
        data += struct.pack(f"<{steps.numel()}b", *steps.flatten().int().tolist())
        data += struct.pack(f"<{2 * len(bias)}f", *scale.tolist(), *bias.tolist())
    path.write_bytes(data)


def _example_devices(steps: int) -> features.Devices:
    """Every device moving on its own sine waves, at an uneven rate."""
    seconds = 0.02 + 0.012 * torch.sin(torch.arange(steps) * 2.0)[:, None]
    time = seconds.cumsum(0)
    homes = [(0, 0.97, 0), (-0.15, 0.6, -0.1), (0.15, 0.7, -0.15), (0, 0.55, 0.05),
             (0, 0.75, 0.05), (-0.07, 0.05, 0), (0.07, 0.08, 0.1)]
    waves = [torch.sin(r.vector(3, 4, 5) * time + i) for i in range(len(homes))]
    position = [r.vector(*home) + 0.04 * wave + r.vector(0.2, 0, -0.3) * time
                for home, wave in zip(homes, waves)]
    turn = [r.from_rotation_vector(0.3 * wave + r.UP * (0.7 + time)) for wave in waves]
    weight = r.vector(1, 1, 0.5, 1, 0.25, 0.75).expand(-1, steps, 1)
    return features.Devices(seconds, position, turn, weight)


def write_example(layers: list[Layer], path: Path) -> None:
    """A line a frame: seconds, each device's position, turn and weight, then the proposal."""
    devices = _example_devices(24)
    stored = [(steps * scale[:, None], bias)
              for (steps, scale), bias in ((_quantise(weight), bias) for weight, bias in layers)]
    seen, heading = features.describe(devices)
    proposal = losses.decode(network.run(stored, seen, devices.seconds), heading, devices.turn[0])
    weights = [torch.ones_like(devices.seconds), *devices.weight]
    columns = [devices.seconds[None]]
    for position, turn, weight in zip(devices.position, devices.turn, weights):
        columns += [position, turn, weight[None]]
    columns += [proposal[name].reshape(size, -1, 1) for name, size in losses.SIZES.items()]
    rows = torch.cat(columns)[..., 0].T.tolist()
    path.write_text("".join(" ".join(f"{value:.6f}" for value in row) + "\n" for row in rows))
