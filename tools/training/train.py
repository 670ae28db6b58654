#!/usr/bin/env python3
"""Trains the motion prior, and writes its weights and its test's example into the source tree."""

import argparse
import time
from pathlib import Path

import torch
from torch import Tensor

import bodies
import clips
import export
import features
import losses
import network
import rotation as r
from clips import Channels
from sampling import Sampler, chance, uniform

ROOT = Path(__file__).resolve().parents[2]
STEPS, SEQUENCES = 64, 56
DEVICE_JOINTS = [("eyes", "head"), ("wrist_l", "hand_l"), ("wrist_r", "hand_r"), ("hips", "pelvis"),
                 ("chest", "chest"), ("ankle_l", "foot_l"), ("ankle_r", "foot_r")]


def draw_device_weights() -> Tensor:
    """Mostly a headset and two hands; sometimes trackers; and sometimes one that fades."""
    kit = torch.rand(SEQUENCES)
    odd = kit > 0.88
    hands = [1 - chance(0.05, SEQUENCES) * (1 - odd.float()) for _ in range(2)]
    usual = [kit > 0.62, kit > 1, kit > 0.8, kit > 0.8]
    trackers = [torch.where(odd, chance(0.5, SEQUENCES), worn.float()) for worn in usual]
    weight = torch.stack(hands + trackers)[:, None]
    fade = (torch.arange(STEPS)[:, None] - STEPS * torch.rand(features.DEVICES, 1, SEQUENCES)) / 8
    fading = (torch.rand(features.DEVICES, 1, SEQUENCES) < 0.025) * fade.clamp(0, 1)
    return (weight - fading).abs()


def wear_devices(motion: Channels, build: Channels, at: Channels) -> features.Devices:
    """What devices would report, with their jitter and an imperfect guess of the eye height."""
    per_metre = 1 / (build["eye_height"] * uniform(0.975, 1.015, SEQUENCES))
    position = [(at[joint] + 0.0004 * torch.randn_like(at[joint])) * per_metre
                for joint, _ in DEVICE_JOINTS]
    turn = [motion[name] for _, name in DEVICE_JOINTS]
    return features.Devices(motion["seconds"], position, turn, draw_device_weights())


def orthogonalised(matrix: Tensor) -> Tensor:
    """Muon's update: the gradient with its singular values brought near 1, by Newton-Schulz."""
    if len(matrix) > len(matrix.T):
        return orthogonalised(matrix.T).T
    x = matrix / (matrix.norm() + 1e-12)
    for _ in range(4):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x


class Optimiser:
    """Muon for the matrices but the last, and Adam for the rest."""

    def __init__(self, layers: list[network.Layer], decay: float) -> None:
        self.matrices = [weight for weight, _ in layers[:-1]]
        self.momenta = [torch.zeros_like(matrix) for matrix in self.matrices]
        self.adam = torch.optim.Adam([layers[-1][0], *(bias for _, bias in layers)])
        self.decay = decay

    def step(self, pace: float) -> None:
        self.adam.param_groups[0]["lr"] = 1e-3 * pace
        self.adam.step()
        self.adam.zero_grad()
        with torch.no_grad():
            for matrix, momentum in zip(self.matrices, self.momenta):
                momentum.lerp_(matrix.grad, 0.08)
                update = orthogonalised(torch.lerp(momentum, matrix.grad, 0.08))
                matrix.mul_(1 - 0.02 * pace * self.decay).add_(update, alpha=-0.02 * pace)
                matrix.grad = None


def batch_loss(layers: list[network.Layer], sampler: Sampler) -> Channels:
    with torch.no_grad():
        motion, build = sampler.draw(), bodies.draw_builds(SEQUENCES)
        at = bodies.pose(motion, build)
        devices = wear_devices(motion, build, at)
        seen, heading = features.describe(devices)
    proposal = losses.decode(network.run(layers, seen, motion["seconds"]), heading, motion["head"])
    # The solver takes a tracked pelvis from its tracker. Halfway there leaves a gradient.
    tracked = devices.weight[2] > 0.99
    helped = r.unit(r.halfway(motion["pelvis"], proposal["pelvis"]))
    proposal["pelvis"] = torch.where(tracked, helped, proposal["pelvis"])
    return losses.score(proposal, motion, build, at, devices.weight)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path, help="a folder of CMU clips; see docs/prior.md")
    parser.add_argument("--batches", type=int, default=9000)
    parser.add_argument("--decay", type=float, default=0.05, help="of the weights")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--into", type=Path, default=ROOT, help="the tree to write into")
    args = parser.parse_args()

    torch.manual_seed(args.seed)
    torch.set_num_threads(1)  # More gain little at this size, and change the sums' order.
    torch.set_flush_denormal(True)
    (ROOT / ".cache").mkdir(exist_ok=True)
    library = clips.load(args.clips, ROOT / ".cache" / f"{args.clips.resolve().name}-clips.pt")
    sampler = Sampler(library, STEPS, SEQUENCES)
    layers = [(w.requires_grad_(), b.requires_grad_()) for w, b in network.initial_layers()]
    optimiser = Optimiser(layers, args.decay)

    started = time.monotonic()
    totals: dict[str, float] = {}
    for batch in range(1, args.batches + 1):
        terms = batch_loss(layers, sampler)
        torch.stack(list(terms.values())).sum().backward()
        torch.nn.utils.clip_grad_norm_([tensor for layer in layers for tensor in layer], 0.2)
        optimiser.step(min(batch / 50, 1.02 - batch / args.batches))
        totals = {name: totals.get(name, 0) + term.item() for name, term in terms.items()}
        if batch % 100 == 0:
            report = " ".join(f"{name} {total:.2f}" for name, total in totals.items())
            print(f"batch {batch}, {time.monotonic() - started:.0f} s, cm: {report}", flush=True)
            totals = {}

    trained = [(weight.detach(), bias.detach()) for weight, bias in layers]
    export.write_weights(trained, args.into / "solver/stages/prior/weights.bin")
    export.write_example(trained, args.into / "tests/solver/stages/prior/prior_example.txt")


if __name__ == "__main__":
    main()
