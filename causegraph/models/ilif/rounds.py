"""iLIF (Liu, Xiang and Wang, 2024): identify links while learning from the graph found so far."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from causegraph.models.ilif.config import IlifSettings
from causegraph.models.ilif.layers import diagonal, mlp
from causegraph.models.ilif.pairs import Events

NONE, CAUSE, EFFECT, MUTUAL = range(4)
SPREAD = 11
_BLOCK = 2**19  # Numbers. A processor scores this many without leaving its cache.


@dataclass
class Rounds:
    """Each round's `logits` [texts, i, j, class], and which texts were still `active` in it.

    A settled text repeats its last logits, so the last entry is the answer for all.
    """

    logits: list[Tensor]
    active: list[Tensor]


def cause_probability(logits: Tensor) -> Tensor:
    """The probability that i causes j."""
    return logits.softmax(-1)[..., CAUSE::2].sum(-1)


class CauseAttention(nn.Module):
    """Equations 1 to 4: an event attends to its causes, within and across sentences apart."""

    def __init__(self, width: int, settings: IlifSettings) -> None:
        super().__init__()
        self.settings = settings
        self.project = nn.Linear(width, width, bias=False)
        self.attention = nn.Parameter(
            0.1 * torch.randn(2, 2, settings.heads, width // settings.heads)
        )

    def forward(self, z: Tensor, edges: Tensor, within: Tensor) -> Tensor:
        """New vectors for `z` [texts, events, width]; `edges` is [texts, cause, effect]."""
        if not self.settings.directed:
            edges = edges | edges.mT
        if not self.settings.edge_types:
            within = torch.ones_like(within)
        causes = torch.stack([edges & within, edges & ~within]).mT
        value = self.project(z).unflatten(-1, (self.settings.heads, -1))
        own, other = torch.einsum("bnhd,rthd->rtbnh", value, self.attention)
        score = functional.leaky_relu(own[:, :, :, None] + other[:, :, None], 0.2)
        weight = score.masked_fill(~causes[..., None], -1e4).softmax(3)
        # Equation 3 as printed sums the event's own vector; its neighbours' are meant.
        by_type = functional.elu(torch.einsum("tbijh,bjhd->tbihd", weight, value)).flatten(-2)
        beta = z.new_tensor([self.settings.beta, 1 - self.settings.beta])
        share = causes.any(-1, keepdim=True) * beta[:, None, None, None]
        total = share.sum(0)
        return torch.where(total > 0, (share * by_type).sum(0) / total.clamp(min=1e-6), z)


class Ilif(nn.Module):
    """Equations 5 and 6. One score serves as CAUSE for (i, j) and as EFFECT for (j, i)."""

    def __init__(self, inputs: int, width: int, settings: IlifSettings, dropout: float) -> None:
        super().__init__()
        self.settings = settings
        self.start = nn.Linear(inputs, width)
        self.graph = CauseAttention(width, settings)
        self.difference = nn.Linear(width, width, bias=False)
        self.spread = nn.Linear(SPREAD, width, bias=False)
        self.score = mlp(width, width, 1, dropout)

    def forward(
        self, own: Tensor, pair: Tensor, events: Events, sentence: Tensor, same: Tensor
    ) -> Rounds:
        """Read the pairs until each text's graph settles.

        `own` and `sentence` are the events' vectors and sentence numbers, and `same` is the
        probability that two of them are one event.
        """
        real = events.pairs
        within = sentence[:, None] == sentence[:, :, None]
        sentences = sentence.amax(1) - sentence.masked_fill(~events.mask, 1 << 30).amin(1) + 1
        z = self.start(own)
        classify = self._classifier(pair)
        logits = classify(z, None)
        active = torch.ones_like(sentences, dtype=torch.bool)
        rounds = Rounds([logits], [active])
        edges = self._edges(logits, real)
        for number in range(1, self.settings.rounds + 1):
            z = self.graph(z, edges, within)
            nearby = None
            if self.settings.spread:
                links = cause_probability(logits.detach()) * real
                links = links if self.settings.directed else torch.maximum(links, links.mT)
                nearby = nearby_links(links, same * real)
            logits = torch.where(active[:, None, None, None], classify(z, nearby), logits)
            rounds.logits.append(logits)
            rounds.active.append(active)
            edges, previous = self._edges(logits, real), edges
            moving = (edges ^ previous).sum((1, 2)) > self.settings.delta
            active = active & moving & (number < sentences)
            if not (torch.compiler.is_exporting() or active.any()):  # A graph runs them all.
                break
        return rounds

    def _classifier(self, pair: Tensor) -> Callable[[Tensor, Tensor | None], Tensor]:
        """Equation 5, from a round's event vectors and nearby links to its logits.

        The first layer is linear, so it takes each pair once for all rounds, and in a round only
        each event.
        """
        first, rest = self.score[0], self.score[1:]
        assert isinstance(first, nn.Linear)
        fixed = first(pair)
        spread = functional.linear(self.spread.weight.T, first.weight)
        blocks = [slice(None)]
        if pair.is_cpu and not (self.training or torch.compiler.is_exporting()):
            rows = max(_BLOCK // fixed[:, 0].numel(), 1)
            blocks = [slice(start, start + rows) for start in range(0, pair.shape[1], rows)]

        def classify(z: Tensor, nearby: Tensor | None) -> Tensor:
            node, scores = functional.linear(self.difference(z), first.weight), []
            for block in blocks:
                hidden = (fixed[:, block] + node[:, block, None]).sub_(node[:, None])
                if nearby is not None:
                    hidden += nearby[:, block].to(hidden.dtype) @ spread.to(hidden.dtype)
                scores.append(rest(hidden))
            score = torch.cat(scores, 1).squeeze(-1) - 2
            classes = [torch.zeros_like(score), score, score.mT]
            return torch.stack(classes + [score + score.mT] * self.settings.mutual, -1)

        return classify

    def _edges(self, logits: Tensor, real: Tensor) -> Tensor:
        return (cause_probability(logits.detach()) >= self.settings.omega) & real


def nearby_links(links: Tensor, same: Tensor) -> Tensor:
    """For each pair: links of its other mentions, two-step paths, forks and rival links."""
    twins = same + diagonal(same)
    twins = twins / twins.sum(-1, keepdim=True)
    shared = twins @ links @ twins.mT
    chain = links @ links
    effects, causes = links.sum(2, keepdim=True), links.sum(1, keepdim=True)
    features = [
        *(shared, shared.mT, chain, chain.mT, links.mT @ links, links @ links.mT),
        *(effects - links, causes - links, effects.mT - links.mT, causes.mT - links.mT, same),
    ]
    return torch.stack(features, -1).clamp(min=0).log1p() * 2
