"""Turns drawn motion into batches, and scores the network on one."""

import torch

import bodies
import features
import headset
import losses
import network
import proposal
from clips import Channels
from sampling import Sampler

SEQUENCES = 41  # In a batch. An odd number keeps rows of the matrices off the same cache lines.
TOGETHER = 10   # Batches made at once, which costs far less than one at a time.


def draw(sampler: Sampler) -> list[Channels]:
    with torch.inference_mode():
        motion, build = sampler.draw(SEQUENCES * TOGETHER)
        at = bodies.pose(motion, build)
        devices = headset.wear(motion, build, at)
        seen, heading = features.describe(devices)
        whole = losses.truth(motion, build, at, heading)
        whole |= {f"weight_{name}": weight
                  for name, weight in zip(features.DEVICES, devices.weight)}
        whole |= {"seen": seen, "heading": heading, "eyes": devices.position[0]}
    return [losses.pair_sides({name: value[..., first:first + SEQUENCES].clone()
                               for name, value in whole.items()})
            for first in range(0, SEQUENCES * TOGETHER, SEQUENCES)]


def score(layers: list[network.Layer], batch: Channels) -> Channels:
    outputs = network.run(layers, batch["seen"], batch["seconds"], batch["heading"], batch["eyes"])
    return losses.score(proposal.decode(outputs, batch["turn_head"]), batch)
