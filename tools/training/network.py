"""The prior's network. solver/stages/prior/network.cc runs the same, one frame at a time."""

from typing import Any

import torch
from torch import Tensor

import rotation as r
from settings import SETTINGS, count

WIDTH, HIDDEN = count("width"), count("hidden")
PLAIN, PLACES = count("plain_memories"), count("place_memories")
PAIRS = PLACES + count("direction_memories")
MEMORY, RATES = PLAIN + 2 * PAIRS, PLAIN + PAIRS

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
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor | None]:
        goal, share, state = ctx.saved_tensors
        total = gradient.clone(memory_format=torch.contiguous_format)
        totals, kept = total.unbind(), (1 - share).unbind()
        for t in range(len(totals) - 2, -1, -1):
            totals[t].addcmul_(totals[t + 1], kept[t + 1])
        by_goal = total * share
        by_goal[0] = total[0]
        if not ctx.needs_input_grad[1]:
            return by_goal, None
        total[0] = 0
        total[1:] *= goal[1:] - state[:-1]
        return by_goal, total


def follow(goal: Tensor, share: Tensor) -> Tensor:
    """A first-order filter that starts at its first goal."""
    return _Follow.apply(goal.contiguous(), share.expand_as(goal).contiguous())


def initial_layers() -> list[Layer]:
    """The way in; for each block, its memories' goals and rates and two mixers; the way out."""
    def layer(inputs: int, outputs: int, gain: float) -> Layer:
        return torch.randn(outputs, inputs) * (gain / inputs ** 0.5), torch.zeros(outputs)

    layers = [layer(count("features"), WIDTH, 1.4)]
    for _ in range(count("blocks")):
        weight, bias = layer(WIDTH, MEMORY + RATES, 1)
        weight[MEMORY:] *= 0.3
        # Memories from 3 s down to 50 ms, and to 200 ms for those that stay in the room.
        bias[MEMORY:] = torch.cat([torch.linspace(-1, 3, PLAIN), torch.linspace(-1, 1.6, PLACES),
                                   torch.linspace(-1, 1.6, PAIRS - PLACES)])
        layers += [(weight, bias), layer(WIDTH + MEMORY, HIDDEN, 1.4), layer(HIDDEN, WIDTH, 0.4)]
    return [*layers, layer(WIDTH, count("outputs"), 0.05)]


def _remember(wishes: Tensor, seconds: Tensor, right: Tensor, origin: Tensor) -> Tensor:
    """Each memory follows its goal at a rate per second that the network sets.

    It takes a backward Euler step, whose lag is the same at any frame rate. Places and directions
    are kept in the room's frame, so that they hold while the head moves and turns.
    """
    plain, x, z, log_rate = wishes.split([PLAIN, PAIRS, PAIRS, RATES])
    x, z = r.seen_from(right * r.vector(1, -1), x, z)
    share = torch.sigmoid(log_rate + seconds.log())
    goal = torch.cat([plain, x + origin[0], z + origin[1]])
    memory = follow(goal.transpose(0, 1), torch.cat([share, share[PLAIN:]]).transpose(0, 1))
    plain, x, z = memory.transpose(0, 1).split([PLAIN, PAIRS, PAIRS])
    largest = SETTINGS["largest_memory"]
    pairs = r.seen_from(right, x - origin[0], z - origin[1])
    return torch.cat([plain, *(torch.nn.functional.hardtanh(v, -largest, largest) for v in pairs)])


def run(layers: list[Layer], seen: Tensor, seconds: Tensor, heading: Tensor,
        eyes: Tensor) -> Tensor:
    """Features to outputs, both as (numbers, time, sequence)."""
    def linear(x: Tensor, layer: Layer) -> Tensor:
        return torch.addmm(layer[1][:, None], layer[0], x)

    right = r.axis_x(heading)[::2]
    travel = (eyes - eyes[:, :1])[::2, None] * SETTINGS["place_gain"]
    origin = travel * (torch.arange(PAIRS) < PLACES)[:, None, None]
    x = linear(seen.flatten(1), layers[0]).relu_()
    for wish, mix, spread in zip(layers[1::3], layers[2::3], layers[3::3]):
        memory = _remember(linear(x, wish).unflatten(1, seconds.shape), seconds, right, origin)
        hidden = linear(x, (mix[0][:, :WIDTH], mix[1])).addmm_(mix[0][:, WIDTH:], memory.flatten(1))
        x = linear(hidden.relu_(), spread).add_(x)
    pull = SETTINGS["output_rate"] * seconds[:, None]
    outputs = linear(x, layers[-1]).unflatten(1, seconds.shape)
    return follow(outputs.transpose(0, 1), pull / (1 + pull)).transpose(0, 1).contiguous()
