"""Muon for the network's matrices but the last, and Adam for the rest."""

from typing import Any

import torch
from torch import Tensor

from network import Layer

MUON_RATE, ADAM_RATE = 0.02, 1e-3
MOMENTUM = 0.92
DECAY = 0.05


def _orthogonalised(matrix: Tensor) -> Tensor:
    """The gradient with its singular values brought near 1, by Newton-Schulz."""
    if len(matrix) > len(matrix.T):
        return _orthogonalised(matrix.T).T
    x = matrix / (matrix.norm() + 1e-12)
    for _ in range(4):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x


class Optimiser:
    def __init__(self, layers: list[Layer]) -> None:
        self.tensors = [tensor.requires_grad_() for layer in layers for tensor in layer]
        self.matrices = [weight for weight, _ in layers[:-1]]
        self.momenta = [torch.zeros_like(matrix) for matrix in self.matrices]
        self.adam = torch.optim.Adam([layers[-1][0], *(bias for _, bias in layers)], fused=True)

    def step(self, pace: float) -> None:
        torch.nn.utils.clip_grad_norm_(self.tensors, 0.2, error_if_nonfinite=True)
        self.adam.param_groups[0]["lr"] = ADAM_RATE * pace
        self.adam.step()
        self.adam.zero_grad()
        with torch.no_grad():
            for matrix, momentum in zip(self.matrices, self.momenta):
                momentum.lerp_(matrix.grad, 1 - MOMENTUM)
                update = _orthogonalised(torch.lerp(matrix.grad, momentum, MOMENTUM))
                matrix.mul_(1 - MUON_RATE * pace * DECAY).add_(update, alpha=-MUON_RATE * pace)
                matrix.grad = None

    def state(self) -> dict[str, Any]:
        return {"tensors": self.tensors, "momenta": self.momenta, "adam": self.adam.state_dict()}

    def restore(self, state: dict[str, Any]) -> None:
        self.adam.load_state_dict(state["adam"])
        with torch.no_grad():
            for own, saved in zip(self.tensors + self.momenta, state["tensors"] + state["momenta"]):
                own.copy_(saved)
