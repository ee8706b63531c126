import pytest
import torch
from torch import nn

from causegraph.models.backend.adapter import Adapter
from causegraph.models.backend.eight_bits import in_eight_bits
from causegraph.models.backend.precision import has_fast_integers


@pytest.mark.skipif(not has_fast_integers(torch.device("cpu")), reason="It is not used here.")
def test_answers_and_gradients_are_near_those_of_floats_and_the_layers_come_back():
    torch.manual_seed(0)
    frozen = [nn.Linear(64, 96), nn.Linear(96, 32, bias=False)]
    for layer in frozen:
        layer.requires_grad_(False)
    model = nn.Sequential(Adapter(frozen[0], 4), nn.GELU(), frozen[1])
    x = torch.randn(3, 20, 64)
    x[..., 7] += 100  # As in RoBERTa, one dimension dwarfs the rest.

    def run():
        answer = model(x)
        return answer, *torch.autograd.grad(answer.square().sum(), model[0].up)

    exact = run()
    with in_eight_bits(model, lambda: model(x[:1])):
        rounded = run()
    for ours, theirs in zip(rounded, exact, strict=True):
        assert 0 < (ours - theirs).norm() / theirs.norm() < 0.03
    assert [model[0].base, model[2]] == frozen
