import math

import pytest
import torch

from causegraph.models.ilif.config import IlifSettings
from causegraph.models.ilif.pairs import Events
from causegraph.models.ilif.rounds import CAUSE, EFFECT, CauseAttention, Ilif, Rounds
from causegraph.training.losses import ilif_loss

WITHIN = torch.tensor([[[1, 1, 0], [1, 1, 0], [0, 0, 1]]]).bool()


def encode(links, **settings):
    torch.manual_seed(0)
    z, edges = torch.randn(1, 3, 8), torch.zeros(1, 3, 3, dtype=torch.bool)
    for cause, effect in links:
        edges[0, cause, effect] = True
    return z[0], CauseAttention(8, IlifSettings(**settings))(z, edges, WITHIN)[0]


def test_an_event_learns_from_its_causes_alone():
    before, after = encode([(0, 1)])
    assert [torch.equal(a, b) for a, b in zip(before, after, strict=True)] == [True, False, True]
    assert not torch.equal(encode([(0, 1)], directed=False)[1][0], before[0])


def test_the_two_edge_types_mix_by_beta():
    within, across, both = (encode(links)[1][1] for links in ([(0, 1)], [(2, 1)], [(0, 1), (2, 1)]))
    assert torch.allclose(both, 0.7 * within + 0.3 * across, atol=1e-6)
    assert not torch.allclose(both, encode([(0, 1), (2, 1)], edge_types=False)[1][1])


def rounds(sentences, **settings):
    torch.manual_seed(0)
    mask = torch.ones(1, len(sentences), dtype=torch.bool)
    events = Events(torch.arange(len(sentences))[None], mask, mask.float())
    model = Ilif(4, 8, IlifSettings(**settings), dropout=0)
    own, pair = torch.randn(*mask.shape, 4), torch.randn(*events.pairs.shape, 8)
    return model(own, pair, events, torch.tensor([sentences]), torch.zeros(events.pairs.shape))


def test_cause_one_way_is_effect_the_other():
    logits = rounds([0, 0, 1]).logits[-1][0]
    assert torch.equal(logits[..., CAUSE], logits[..., EFFECT].T)


@pytest.mark.parametrize(
    ("sentences", "settings", "expected"),
    [
        ([0, 9], {}, 1),  # Nothing changes, so the graph has settled.
        ([0, 9], {"delta": -1, "rounds": 4}, 4),
        ([0, 2], {"delta": -1}, 3),  # No more rounds than sentences.
        ([0, 9], {"rounds": 0}, 0),
    ],
)
def test_iteration_stops_as_the_paper_says(sentences, settings, expected):
    assert len(rounds(sentences, **settings).logits) - 1 == expected


def test_focal_loss_discounts_later_rounds():
    even, active = torch.zeros(1, 2, 2, 3), torch.tensor([True])
    links, weight = torch.tensor([[[False, True], [False, False]]]), 1 - torch.eye(2)[None]
    one_round = 2 * 0.75 * (2 / 3) ** 2 * math.log(3)
    loss = ilif_loss(Rounds([even] * 3, [active, active, ~active]), links, weight)
    assert loss.item() == pytest.approx(one_round * (1 + 1 / 2))
