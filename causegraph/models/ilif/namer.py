"""Write a node's name by pointing at words of its window, which need not be adjacent.

A name is a list of steps. Step 0 ends it, the next few are `JOINING_WORDS`, and `FIRST_WORD + n`
is the window's word n. So a name can hold nothing that the text does not.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from causegraph.models.ilif.batch import Words
from causegraph.models.ilif.layers import Dropout, bucket

END = 0
JOINING_WORDS = (
    *("a", "an", "the", "of", "to", "in", "on", "at", "by", "for", "from", "with"),
    *("is", "was", "were", "not", "no"),
)
FIRST_WORD = 1 + len(JOINING_WORDS)
LONGEST_NAME = 14  # In words and marks.
_WIDTH = 192
_FAR = 14
_PLACES = 2 * _FAR + 1
_BEAM = 3
_NEVER = -1e4


@dataclass
class _Choices:
    """What some names may be made of. Each field has a row for each name."""

    keys: Tensor  # [names, steps, width], as are the values.
    values: Tensor
    own: Tensor
    trigger: Tensor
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
        choices = self._choices(vectors, words, rows, triggers)
        before = torch.cat([torch.zeros_like(steps[:, :1]), steps[:, :-1]], 1)
        last = [triggers]
        for step in before.T[1:]:
            last.append(_last_word(step, last[-1]))
        return self._next(choices, before, torch.stack(last, 1), None)[0]

    def write(
        self, vectors: Tensor, words: Words, rows: Tensor, triggers: Tensor, reward: float
    ) -> list[list[int]]:
        """The best name for each trigger, by beam search. Each word earns `reward`."""
        choices = self._choices(vectors, words, rows, triggers)
        count, options = choices.keys.shape[:2]
        name = torch.arange(count, device=rows.device)[:, None]
        steps = triggers.new_zeros(count, _BEAM, 1)
        last = triggers[:, None].expand(-1, _BEAM)
        scores = vectors.new_full((count, _BEAM), 3 * _NEVER)
        scores[:, 0] = 0
        best, best_score = triggers.new_zeros(count, LONGEST_NAME + 1), scores[:, 1].clone()
        state = None
        for length in range(LONGEST_NAME + 1):
            logits, state = self._next(choices, steps[..., -1], last, state, side_by_side=True)
            used = steps.masked_fill(steps < FIRST_WORD, END)
            gains = logits.log_softmax(-1)
            has_trigger = (steps == FIRST_WORD + triggers[:, None, None]).any(-1)
            ended, which = (scores + gains[..., END] + _NEVER * ~has_trigger).max(1)
            is_better = ended > best_score
            best[is_better, :length] = steps[name[:, 0], which, 1:][is_better]
            best_score = torch.maximum(best_score, ended)
            gains = (gains + reward).scatter(-1, used, 3 * _NEVER)
            scores, chosen = (scores[..., None] + gains).flatten(1).topk(_BEAM)
            if (scores[:, 0] + 2 * reward < best_score).all():
                break
            beam, step = chosen // options, chosen % options
            steps = torch.cat([steps[name, beam], step[..., None]], -1)
            last = _last_word(step, last[name, beam])
            state = state.view(count, _BEAM, -1)[name, beam].view_as(state)
        return [[step for step in each if step != END] for each in best.tolist()]

    def _choices(self, vectors: Tensor, words: Words, rows: Tensor, triggers: Tensor) -> _Choices:
        keys, values, own = self.word(vectors).chunk(3, -1)
        joining = self.joining[:, None].expand(-1, len(vectors), -1, -1)
        sentence = words.sentence[rows]
        place = torch.arange(vectors.shape[1], device=rows.device)
        return _Choices(
            keys=torch.cat([joining[0], keys], 1)[rows],
            values=torch.cat([joining[1], values], 1)[rows],
            own=own[rows, triggers],
            trigger=triggers,
            from_trigger=bucket(place - triggers[:, None], _FAR),
            from_sentence=bucket(sentence - words.sentence[rows, triggers][:, None], _FAR),
            absent=~words.mask[rows],
        )

    def _next(
        self,
        choices: _Choices,
        before: Tensor,
        last: Tensor,
        state: Tensor | None,
        side_by_side: bool = False,
    ) -> tuple[Tensor, Tensor]:
        """Logits of what follows the steps `before`, when `last` is the latest word copied.

        Both are [names, n]: one name's steps in turn, or else n rival names `side_by_side`.
        """
        name = torch.arange(len(before), device=before.device)[:, None]
        ahead = (FIRST_WORD + last + 1).clamp(max=choices.values.shape[1] - 1)
        seen = choices.values[name, before] + self.following(choices.values[name, ahead])
        seen = seen + self.place(bucket(last - choices.trigger[:, None], _FAR))
        inputs = torch.cat([seen, choices.own[:, None].expand_as(seen)], -1)
        in_turn = inputs.flatten(0, 1)[:, None] if side_by_side else inputs
        memory, state = self.memory(in_turn, state)
        mixed = self.mix(torch.cat([memory.reshape_as(seen), inputs], -1))
        query, *by_place = self.query(mixed).split([_WIDTH, *[_PLACES] * 3], -1)
        logits = query @ choices.keys.mT / _WIDTH**0.5
        place = torch.arange(choices.absent.shape[1], device=before.device)
        from_last = bucket(place - last[..., None], _FAR)
        places = from_last, choices.from_trigger[:, None], choices.from_sentence[:, None]
        of_words = logits[..., FIRST_WORD:]
        for scores, index in zip(by_place, places, strict=True):
            of_words = of_words + scores.gather(-1, index.expand_as(from_last))
        of_words = of_words.masked_fill(choices.absent[:, None], _NEVER)
        return torch.cat([logits[..., :FIRST_WORD], of_words], -1), state


def _last_word(step: Tensor, otherwise: Tensor) -> Tensor:
    return torch.where(step >= FIRST_WORD, step - FIRST_WORD, otherwise)
