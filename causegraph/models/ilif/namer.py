"""The network that says which word of its window a node's name takes next."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from causegraph.models.ilif.batch import Words
from causegraph.models.ilif.layers import Dropout, bucket
from causegraph.models.ilif.naming import FIRST_WORD

_WIDTH = 192
_FAR = 14
_PLACES = 2 * _FAR + 1
_NEVER = -1e4


@dataclass
class Choices:
    """What some names may be made of. But for the first two, each field has a row for each name."""

    keys: Tensor  # [windows, steps, width], as are the values.
    values: Tensor
    rows: Tensor
    triggers: Tensor
    own: Tensor
    from_trigger: Tensor  # [names, words], as an index of places.
    from_sentence: Tensor
    absent: Tensor


class Namer(nn.Module):
    def __init__(self, inputs: int, dropout: float) -> None:
        super().__init__()
        self.word = nn.Linear(inputs, 3 * _WIDTH)
        self.joining = nn.Parameter(0.3 * torch.randn(2, FIRST_WORD, _WIDTH))
        self.place = nn.Embedding(_PLACES, _WIDTH)
        self.following = nn.Linear(_WIDTH, _WIDTH, bias=False)
        self.memory = nn.GRU(2 * _WIDTH, _WIDTH, batch_first=True)
        self.mix = nn.Sequential(nn.Linear(3 * _WIDTH, _WIDTH), nn.GELU(), Dropout(dropout))
        self.query = nn.Linear(_WIDTH, _WIDTH + 3 * _PLACES)
        nn.init.normal_(self.place.weight, std=0.3)
        with torch.no_grad():  # Start by reading on from the last word, near the trigger.
            places = self.query.bias[_WIDTH:].view(3, _PLACES)
            places[0, _FAR + 2] = 4.0
            places[1:] = -0.3 * (torch.arange(_PLACES) - _FAR).abs()

    def forward(
        self, vectors: Tensor, words: Words, rows: Tensor, triggers: Tensor, steps: Tensor
    ) -> Tensor:
        """The logits of each of the `steps` [names, length], given those before it."""
        choices = self.choices(self.word(vectors), words.sentence, rows, triggers)
        before = torch.cat([torch.zeros_like(steps[:, :1]), steps[:, :-1]], 1)
        last = [triggers]
        for step in before.T[1:]:
            last.append(torch.where(step >= FIRST_WORD, step - FIRST_WORD, last[-1]))
        latest = torch.stack(last, 1)
        inputs = self._inputs(choices, before, latest)
        return self._logits(choices, latest, inputs, self.memory(inputs)[0])

    def step(
        self, choices: Choices, before: Tensor, last: Tensor, memory: Tensor
    ) -> tuple[Tensor, Tensor]:
        """For rival names [names, rivals]: the logits of their next steps, and their new memory."""
        inputs = self._inputs(choices, before, last)
        state = self.memory(inputs.reshape(-1, 1, 2 * _WIDTH), memory.reshape(1, -1, _WIDTH))[1]
        memory = state.reshape_as(memory)
        return self._logits(choices, last, inputs, memory), memory

    def choices(self, words: Tensor, sentences: Tensor, rows: Tensor, triggers: Tensor) -> Choices:
        """`words` is what `self.word` makes of the words' vectors."""
        keys, values, own = words.split(_WIDTH, -1)
        joining = self.joining[:, None].expand(-1, words.shape[0], -1, -1)
        place = torch.arange(words.shape[1], device=rows.device)
        return Choices(
            keys=torch.cat([joining[0], keys], 1),
            values=torch.cat([joining[1], values], 1),
            rows=rows,
            triggers=triggers,
            own=own[rows, triggers],
            from_trigger=bucket(place - triggers[:, None], _FAR),
            from_sentence=bucket(sentences[rows] - sentences[rows, triggers][:, None], _FAR),
            absent=sentences[rows] < 0,
        )

    def _inputs(self, choices: Choices, before: Tensor, last: Tensor) -> Tensor:
        """`before` [names, n] are steps just taken, and `last` the latest word copied by then."""
        values, rows = choices.values, choices.rows[:, None]
        ahead = (FIRST_WORD + last + 1).clamp(max=values.shape[1] - 1)
        seen = values[rows, before] + self.following(values[rows, ahead])
        seen = seen + self.place(bucket(last - choices.triggers[:, None], _FAR))
        return torch.cat([seen, choices.own[:, None].expand_as(seen)], -1)

    def _logits(self, choices: Choices, last: Tensor, inputs: Tensor, memory: Tensor) -> Tensor:
        mixed = self.mix(torch.cat([memory, inputs], -1))
        query, *by_place = self.query(mixed).split([_WIDTH, *[_PLACES] * 3], -1)
        # To score every window's keys costs less than to copy one window's for each name.
        in_any = query.flatten(0, 1) @ choices.keys.mT / _WIDTH**0.5
        name = torch.arange(last.shape[0], device=last.device)
        logits = in_any.unflatten(1, last.shape)[choices.rows, name]
        place = torch.arange(choices.absent.shape[1], device=last.device)
        from_last = bucket(place - last[..., None], _FAR)
        places = from_last, choices.from_trigger[:, None], choices.from_sentence[:, None]
        of_words = logits[..., FIRST_WORD:]
        for scores, index in zip(by_place, places, strict=True):
            of_words = of_words + scores.gather(-1, index.expand_as(from_last))
        of_words = of_words.masked_fill(choices.absent[:, None], _NEVER)
        return torch.cat([logits[..., :FIRST_WORD], of_words], -1)
