"""iLIF's rounds on 200 events, beside scoring [h_i | h_j | z_i - z_j] for each pair in each round.

Both have the shipped weights, and as in the paper a pair is read from its two events alone.
"""

import copy
import timeit
from collections.abc import Callable, Iterator

import torch
from torch import Tensor

from benchmarks.harness import Figure
from causegraph.models import folder
from causegraph.models.ilif.config import IlifSettings
from causegraph.models.ilif.loading import load_network
from causegraph.models.ilif.pairs import Events
from causegraph.models.ilif.rounds import Ilif, Rounds

_EVENTS, _SENTENCES = 200, 50


def concatenating(ilif: Ilif, own: Tensor, cause: Tensor, effect: Tensor) -> Ilif:
    """A copy for the events `own`, whose pairs are `cause` @ h_i + `effect` @ h_j."""
    first, rest = ilif.score[0], ilif.score[1:]
    weight = first.weight @ torch.cat(
        [cause, effect, ilif.difference.weight, ilif.spread.weight], 1
    )

    def classify(z: Tensor, nearby: Tensor | None) -> Tensor:
        parts = [
            *torch.broadcast_tensors(own[:, :, None], own[:, None]),
            z[:, :, None] - z[:, None],
        ]
        pairs = torch.cat(parts if nearby is None else [*parts, nearby], -1)
        score = rest(pairs @ weight[:, : pairs.shape[-1]].T + first.bias).squeeze(-1) - 2
        return torch.stack([torch.zeros_like(score), score, score.mT, score + score.mT], -1)

    plain = copy.copy(ilif)
    plain._classifier = lambda pair: classify
    return plain


def _best(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, number=1, repeat=5))


@torch.inference_mode()
def measure() -> Iterator[Figure]:
    linker = load_network(folder.SHIPPED).eval().linker
    # The shipped windows take no rounds, so these are turned on, and never settle.
    linker.ilif.settings = IlifSettings(rounds=3, delta=-1, mutual=True, spread=True)
    cause, effect, *_ = linker.pairs.event.weight.chunk(4)
    own = torch.randn(1, _EVENTS, cause.shape[1], generator=torch.Generator().manual_seed(0))
    places = torch.arange(_EVENTS)[None]
    events = Events(places, places >= 0, torch.ones(1, _EVENTS))
    context = events, places * _SENTENCES // _EVENTS, torch.zeros(1, _EVENTS, _EVENTS)
    plain = concatenating(linker.ilif, own, cause, effect)

    def ours() -> Rounds:
        return linker.ilif(own, (own @ cause.T)[:, :, None] + (own @ effect.T)[:, None], *context)

    def theirs() -> Rounds:
        return plain(own, None, *context)

    torch.testing.assert_close(ours().logits, theirs().logits, atol=1e-3, rtol=1e-3)
    what = f"iLIF's {len(ours().logits)} readings of {_EVENTS} events"
    yield Figure(what, _best(ours), "concatenated pairs", _best(theirs), 0.1)
