"""Point from an event's trigger at who or what acted, and at who or what was acted on."""

import torch
from torch import Tensor, nn

from causegraph.models.ilif.batch import Encoding
from causegraph.models.ilif.layers import Dropout

REACH = 20  # In words, on each side. The trigger itself stands for "the text does not say".
LONGEST = 7
_WIDTH = 128
_SURE = 0.5


def actor_features(encoding: Encoding) -> Tensor:
    """Each word at the top of the encoder and half-way up, where its grammar is plainest."""
    words = encoding.words(), encoding.words(len(encoding.layers) // 2 + 1)
    return torch.cat([nn.functional.layer_norm(each, each.shape[-1:]) for each in words], -1)


class ActorHead(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.word = nn.Sequential(Dropout(0.3), nn.Linear(2 * inputs, _WIDTH))
        self.place = nn.Parameter(0.3 * torch.randn(2 * REACH + 1, _WIDTH))
        self.own = nn.Linear(_WIDTH, _WIDTH)
        self.context = nn.GRU(_WIDTH, _WIDTH // 2, batch_first=True, bidirectional=True)
        self.score = nn.Sequential(Dropout(0.2), nn.Linear(_WIDTH, 4))

    def forward(self, words: Tensor, sentences: Tensor, rows: Tensor, triggers: Tensor) -> Tensor:
        """Logits at [events, agent or patient, first or last word, REACH + its offset].

        `words` is what `self.word` makes of the `actor_features`.
        """
        place = triggers[:, None] + torch.arange(-REACH, REACH + 1, device=rows.device)
        near = rows[:, None], place.clamp(0, words.shape[1] - 1)
        sentence = sentences[near]
        allowed = (near[1] == place) & (sentence == sentence[:, REACH, None])
        around = words[near]
        around = around + self.place + self.own(around[:, REACH, None])
        scores = self.score(self.context(around * allowed[..., None])[0])
        return scores.masked_fill(~allowed[..., None], -1e4).mT.unflatten(1, (2, 2))


def sure_spans(logits: Tensor) -> Tensor:
    """At [events, agent or patient], the offsets from the trigger that bound it. 0 is for none."""
    first, last = logits.softmax(-1).unbind(2)
    place = torch.arange(-REACH, REACH + 1, device=logits.device)
    length = place - place[:, None]
    is_span = (length >= 0) & (length < LONGEST) & (place * place[:, None] > 0)
    both = (first[..., None] * last[..., None, :]).sqrt() * is_span
    likely, best = both.flatten(2).max(-1)
    bounds = torch.stack([best // (2 * REACH + 1), best % (2 * REACH + 1)], -1) - REACH
    return bounds * (likely > _SURE)[..., None]
