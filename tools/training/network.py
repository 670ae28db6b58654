"""The prior's network. solver/stages/prior/network.cc runs the same, one frame at a time."""

from typing import Any

import torch
from torch import Tensor

import features

WIDTH = 160
MEMORY = 64
HIDDEN = 128
BLOCKS = 2
OUTPUTS = 44
OUTPUT_RATE = 35  # Per second. The outputs are smoothed, and the network learns to make up the lag.

Layer = tuple[Tensor, Tensor]


class _Follow(torch.autograd.Function):  # type: ignore[misc]
    """state += share * (goal - state) along the first axis, far quicker than by autograd."""

    @staticmethod
    def forward(ctx: Any, goal: Tensor, share: Tensor) -> Tensor:
        state = torch.empty_like(goal)
        before = goal[0]
        for out, wanted, part in zip(state.unbind(), goal.unbind(), share.unbind()):
            before = torch.lerp(before, wanted, part, out=out)
        ctx.save_for_backward(goal, share, state)
        return state

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor]:
        goal, share, state = ctx.saved_tensors
        total = gradient.clone(memory_format=torch.contiguous_format)
        totals, kept = total.unbind(), (1 - share).unbind()
        for t in range(len(totals) - 2, -1, -1):
            totals[t].addcmul_(totals[t + 1], kept[t + 1])
        by_goal = total * share
        by_goal[0] = total[0]
        return by_goal, total * (goal - torch.cat([goal[:1], state[:-1]]))


def follow(goal: Tensor, share: Tensor) -> Tensor:
    """A first-order filter that starts at its first goal."""
    return _Follow.apply(goal.contiguous(), share.expand_as(goal).contiguous())


def initial_layers() -> list[Layer]:
    def layer(inputs: int, outputs: int, gain: float) -> Layer:
        return torch.randn(outputs, inputs) * (gain / inputs ** 0.5), torch.zeros(outputs)

    layers = [layer(features.COUNT, WIDTH, 1.4)]
    for _ in range(BLOCKS):
        weight, bias = layer(WIDTH, 2 * MEMORY, 1)
        weight[MEMORY:] *= 0.3
        bias[MEMORY:] = torch.linspace(-1, 3, MEMORY)  # Memories from 3 s down to 50 ms.
        layers += [(weight, bias), layer(WIDTH + MEMORY, HIDDEN, 1.4), layer(HIDDEN, WIDTH, 0.4)]
    return [*layers, layer(WIDTH, OUTPUTS, 0.05)]


def run(layers: list[Layer], seen: Tensor, seconds: Tensor) -> Tensor:
    """Outputs as (OUTPUTS, time, sequence).

    Each memory follows its goal at a rate per second that the network sets, by a backward Euler
    step, so that it behaves alike at any frame rate.
    """
    linear = torch.nn.functional.linear
    log_seconds = seconds.log()[..., None]
    x = linear(seen, *layers[0]).relu()
    for remember, mix, spread in zip(layers[1::3], layers[2::3], layers[3::3]):
        goal, log_rate = linear(x, *remember).split(MEMORY, -1)
        memory = follow(goal, torch.sigmoid(log_rate + log_seconds))
        x = x + linear(linear(torch.cat([x, memory], -1), *mix).relu(), *spread)
    pull = OUTPUT_RATE * seconds[..., None]
    return follow(linear(x, *layers[-1]), pull / (1 + pull)).permute(2, 0, 1).contiguous()
