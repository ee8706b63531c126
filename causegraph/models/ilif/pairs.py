"""A vector for each ordered pair of events, from the two events and the text around them."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from causegraph.models.ilif.batch import Words
from causegraph.models.ilif.layers import Dropout, bucket, gaps, mlp, pairs_of, pick

_CUES = 2
_FAR = 14


@dataclass
class Events:
    """The events of each text, as [texts, events]: their words, and how sure each is to be one."""

    index: Tensor
    mask: Tensor
    weight: Tensor

    @property
    def pairs(self) -> Tensor:
        """Which of [texts, events, events] are pairs of two different events."""
        return pairs_of(self.mask)


class PairEncoder(nn.Module):
    """Each event is projected once, so a pair costs only sums and narrow layers."""

    def __init__(self, inputs: int, width: int, maps: int, dropout: float) -> None:
        super().__init__()
        self.event = nn.Linear(inputs, 4 * width)
        self.product = nn.Linear(width, width)
        self.between = nn.Linear(inputs, width)
        self.cue_query = nn.Linear(inputs, 2 * _CUES * 64)
        self.cue_key = nn.Linear(inputs, _CUES * 64)
        self.cue_value = nn.Linear(inputs, width)
        self.cue_place = nn.Embedding(2 * _FAR + 1, 2 * _CUES)
        self.distances = nn.ModuleList(nn.Embedding(2 * _FAR + 1, width) for _ in range(4))
        self.maps = nn.Linear(2 * maps, width) if maps else None
        self.norm = nn.LayerNorm(width)
        self.dropout = Dropout(dropout)
        self.mix = mlp(width, width, width, dropout)
        for weight in self.distances.parameters():
            nn.init.normal_(weight, std=0.2)
        with torch.no_grad():  # Start by looking for cues near the two events.
            self.cue_place.weight[:] = -0.2 * (torch.arange(2 * _FAR + 1) - _FAR).abs()[:, None]

    def forward(self, vectors: Tensor, words: Words, events: Events, maps: Tensor | None) -> Tensor:
        """[texts, cause, effect, width], from word `vectors` and the encoder's attention `maps`."""
        own = pick(vectors, events.index)
        cause, effect, left, right = self.event(own).chunk(4, -1)
        pair = cause[:, :, None] + effect[:, None] + self.product(left[:, :, None] * right[:, None])

        word_gap = gaps(events.index)
        running = pick(self.between(vectors).cumsum(1), events.index)
        pair = pair + gaps(running) / word_gap.masked_fill(word_gap == 0, 1)[..., None]
        pair = pair + self._cues(vectors, own, words, events)

        rank = ((word_gap < 0) * (events.weight * events.mask)[:, None]).sum(-1)
        other_stem = gaps(pick(words.stem, events.index)) != 0
        measures = word_gap, gaps(pick(words.sentence, events.index)), gaps(rank), other_stem.long()
        for table, measure in zip(self.distances, measures, strict=True):
            pair = pair + table(bucket(measure, _FAR))
        if self.maps is not None and maps is not None:
            pair = pair + self.maps(torch.cat([maps, maps.transpose(1, 2)], -1))
        pair = self.dropout(self.norm(pair))
        return pair + self.mix(pair)

    def _cues(self, vectors: Tensor, own: Tensor, words: Words, events: Events) -> Tensor:
        """The words that both events attend to, such as "despite" or "halted"."""
        query = self.cue_query(own).unflatten(-1, (2, _CUES, -1))
        key = self.cue_key(vectors).unflatten(-1, (_CUES, -1))
        offset = torch.arange(vectors.shape[1], device=own.device) - events.index[..., None]
        place = self.cue_place(bucket(offset, _FAR)).unflatten(-1, (2, _CUES))
        score = torch.einsum("bnrhd,bwhd->rbhnw", query, key) / 8 + place.permute(3, 0, 4, 1, 2)
        as_cause, as_effect = score.masked_fill(~words.mask[:, None, None], -1e4)
        attention = (as_cause[:, :, :, None] + as_effect[:, :, None]).softmax(-1)
        value = self.cue_value(vectors).unflatten(-1, (_CUES, -1))
        return torch.einsum("bhijw,bwhd->bijhd", attention, value).flatten(-2)
