"""Everything that is predicted about a pair of events."""

from dataclasses import dataclass

from torch import Tensor, nn

from causegraph.models.ilif.batch import Words
from causegraph.models.ilif.config import IlifSettings
from causegraph.models.ilif.layers import mlp, pick
from causegraph.models.ilif.pairs import Events, PairEncoder
from causegraph.models.ilif.rounds import Ilif, Rounds

_TRAITS = (1, 1, 1, 1, 3, 8)


@dataclass
class Links:
    """Logits at [texts, cause, effect]. `path` is "a chain of up to three links joins these"."""

    rounds: Rounds
    same: Tensor
    path: Tensor
    blocks: Tensor
    without_effect: Tensor
    modality: Tensor
    subrelation: Tensor
    dismissed: Tensor | None


class Linker(nn.Module):
    """iLIF, which finds links, beside the heads that say what kind each is."""

    def __init__(
        self,
        inputs: int,
        width: int,
        maps: int,
        settings: IlifSettings,
        dropout: float,
        dismisses: bool = False,
    ) -> None:
        super().__init__()
        self.pairs = PairEncoder(inputs, width, maps, dropout)
        self.traits = mlp(width, width, sum(_TRAITS), dropout)
        self.ilif = Ilif(inputs, width, settings, dropout)
        self.dismissed = nn.Linear(width, 1) if dismisses else None

    def forward(
        self, vectors: Tensor, words: Words, events: Events, maps: Tensor | None = None
    ) -> Links:
        pair = self.pairs(vectors, words, events, maps)
        *flags, modality, subrelation = self.traits(pair).split(_TRAITS, -1)
        same, path, blocks, without_effect = (flag.squeeze(-1) - 2 for flag in flags)
        same = (same + same.mT) / 2
        own, sentence = pick(vectors, events.index), pick(words.sentence, events.index)
        rounds = self.ilif(own, pair, events, sentence, same.detach().sigmoid())
        dismissed = self.dismissed(pair).squeeze(-1) - 4 if self.dismissed else None
        return Links(rounds, same, path, blocks, without_effect, modality, subrelation, dismissed)
