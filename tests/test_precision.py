import torch
from torch import nn

from causegraph.models.precision import Int8Linear, to_int8


def relative_error(ours, exact):
    return float(((ours - exact).norm() / exact.norm()).detach())


def layer_and_input():
    """One input dimension dwarfs the rest and has small weights, as in a real encoder."""
    torch.manual_seed(0)
    base, x = nn.Linear(256, 64).requires_grad_(False), torch.randn(3, 20, 256)
    x[..., 7] += 60
    base.weight[:, 7] /= 30
    return base, x.requires_grad_()


def test_int8_gives_nearly_the_exact_output_and_gradient():
    base, x = layer_and_input()
    ours, exact = Int8Linear(base, x.detach().abs().mean((0, 1)))(x), base(x)
    direction = torch.randn_like(exact)
    gradients = (torch.autograd.grad(out, x, direction)[0] for out in (ours, exact))
    assert relative_error(ours, exact) < 0.03
    assert relative_error(*gradients) < 0.03
    assert relative_error(Int8Linear(base, torch.ones(256))(x), exact) > 0.06


def test_a_token_s_result_does_not_depend_on_its_batch():
    base, x = layer_and_input()
    layer = Int8Linear(base, torch.ones(256))
    assert torch.allclose(layer(x)[:1], layer(x[:1]), atol=1e-5)


def test_only_frozen_layers_are_replaced():
    base, x = layer_and_input()
    model = nn.Sequential(base, nn.Linear(64, 2))
    to_int8(model, lambda: model(x))
    assert list(map(type, model)) == [Int8Linear, nn.Linear]
    assert model.training
