"""Muon for convolutions. Torch's own takes matrices only, and works in bfloat16, which most CPUs emulate slowly."""

import torch
from torch import Tensor, nn

_MOMENTUM = 0.9
_DECAY = 0.02


class Optimiser:
    """Orthogonalised momentum for the hidden layers; Adam for biases, norms, first and last layers."""

    def __init__(self, network: nn.Module) -> None:
        trained = [p for p in network.parameters() if p.requires_grad]
        self._hidden = [p for p in trained if p.ndim > 1 and p.shape[1] > 3 and p.shape[0] % 8 == 0]
        self.momenta = [torch.zeros_like(p) for p in self._hidden]
        self.adam = torch.optim.Adam([p for p in trained if not any(p is h for h in self._hidden)], betas=(0.9, 0.99))

    def step(self, pace: float) -> None:
        """`pace` scales the learning rates, from 0 to 1."""
        self.adam.param_groups[0]["lr"] = 0.003 * pace
        self.adam.step()
        self.adam.zero_grad()
        rate = 0.012 * pace
        with torch.no_grad():
            for weight, momentum in zip(self._hidden, self.momenta, strict=True):
                assert weight.grad is not None
                momentum.lerp_(weight.grad, 1 - _MOMENTUM)
                update = _orthogonalised(weight.grad.lerp(momentum, _MOMENTUM).flatten(1))
                weight.mul_(1 - rate * _DECAY).sub_(update.view(weight.shape), alpha=rate)
                weight.grad = None


def _orthogonalised(matrix: Tensor) -> Tensor:
    """Newton-Schulz steps that bring every singular value near 1."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalised(matrix.T).T.contiguous()
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445)
    return matrix
