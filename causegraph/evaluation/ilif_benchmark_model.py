"""iLIF as its paper sets the task: the events are given, and only the links are sought."""

from dataclasses import dataclass
from itertools import groupby, permutations

import torch
from pydantic import BaseModel
from torch import Tensor, nn

from causegraph.loader.corpora.article import Article
from causegraph.models.ilif.batch import Batch, Words
from causegraph.models.ilif.config import IlifSettings
from causegraph.models.ilif.encoder import Encoder
from causegraph.models.ilif.layers import Dropout
from causegraph.models.ilif.linker import Linker, Links
from causegraph.models.ilif.pairs import Events
from causegraph.models.text.passage import Window
from causegraph.training.losses import flag_loss, ilif_loss
from causegraph.training.targets import IGNORE


class Preset(BaseModel):
    """The defaults are sized for a laptop's CPU."""

    base: str = "FacebookAI/roberta-base"
    rank: int = 32  # 0 tunes the whole encoder.
    depth: int | None = None  # How many of the encoder's layers to use, if not all.
    adapted_layers: int = 3
    epochs: int = 6
    encoder_rate: float = 7e-4
    head_rate: float = 5e-4
    dropout: float = 0.15
    by_sentence: bool = False  # Encode each sentence alone, not windows of many.
    markers: bool = False  # Put brackets around each trigger.
    existence: bool = False  # Train for existence alone: every link points forward in the text.
    ilif: IlifSettings = IlifSettings(rounds=3, spread=True)


@dataclass
class Case:
    """An article, ready for the model. `links`, `weight` and `same` are [1, i, j]."""

    windows: list[Window]
    batch: Batch
    hidden: Tensor | None  # The states below the adapters, which training cannot change.
    words: Words
    events: Events
    triggers: Tensor  # [events, words]: averages each trigger's words.
    links: Tensor
    weight: Tensor
    same: Tensor


class GivenEvents(nn.Module):
    """`frozen` keeps each article's states below the adapters, so that folds can share them."""

    def __init__(self, preset: Preset, frozen: dict[str, Tensor]) -> None:
        super().__init__()
        self._frozen = frozen
        self.preset = preset
        self.encoder = Encoder(preset.base, preset.rank, preset.adapted_layers, depth=preset.depth)
        self.norm = nn.Sequential(nn.LayerNorm(self.encoder.width), Dropout(preset.dropout))
        self.linker = Linker(self.encoder.width, 256, 0, preset.ilif, preset.dropout)

    @torch.no_grad()
    def prepare(self, article: Article) -> Case:
        device, tokenizer = next(self.parameters()).device, self.encoder.tokenizer
        passage = self.encoder.segment.given(article.text, article.sentences, article.tokens)
        triggers = torch.zeros(len(article.mentions), len(article.tokens))
        for number, tokens in enumerate(article.mentions):
            triggers[number, tokens] = 1 / len(tokens)
            if self.preset.markers:
                opening, closing = tokenizer.convert_tokens_to_ids(["<", ">"])
                passage.tokens[tokens[0]] = (opening, *passage.tokens[tokens[0]])
                passage.tokens[tokens[-1]] += (closing,)
        everything = range(len(article.tokens))
        windows = passage.windows(size=500)
        if self.preset.by_sentence:
            runs = [
                list(words) for _, words in groupby(everything, passage.sentence_of.__getitem__)
            ]
            windows = [Window(passage, r[0], r[-1] + 1, range(r[0], r[-1] + 1)) for r in runs]
        heads = [max(tokens, key=lambda at: len(passage.word(at))) for tokens in article.mentions]
        index = torch.tensor([heads], device=device)
        events = Events(index, index >= 0, torch.ones_like(index, dtype=torch.float))
        links, weight, same = (labels[None].to(device) for labels in self._labels(article, heads))
        batch = Batch.of(windows, tokenizer, device)
        if self.preset.rank and article.id not in self._frozen:
            self._frozen[article.id] = self.encoder(batch).layers[-1 - self.preset.adapted_layers]
        return Case(
            windows=windows,
            batch=batch,
            hidden=self._frozen.get(article.id),
            words=Words.of([Window(passage, 0, len(everything), everything)], device),
            events=events,
            triggers=triggers.to(device),
            links=links,
            weight=weight * events.pairs,
            same=same.masked_fill(~events.pairs, IGNORE),
        )

    def _labels(self, article: Article, heads: list[int]) -> tuple[Tensor, Tensor, Tensor]:
        links, unknown, same = torch.zeros(3, len(heads), len(heads), dtype=torch.bool)
        for link in article.links:
            links[link] = True
        for link in article.undirected:
            unknown[link] = unknown[link[::-1]] = True
        for chain in article.chains:
            for pair in permutations(chain, 2):
                same[pair] = True
        if self.preset.existence:
            place = torch.tensor(heads)
            links, unknown = (links | links.T | unknown) & (place[:, None] < place), unknown & False
        mutual = links & links.T
        return links & ~mutual, (~unknown & ~mutual).float(), same.long()

    def forward(self, case: Case) -> Links:
        if case.hidden is None:
            encoding = self.encoder(case.batch)
        else:
            encoding = self.encoder.resume(case.batch, case.hidden, self.preset.adapted_layers)
        vectors = torch.cat(
            [
                row[window.core.start - window.start : window.core.stop - window.start]
                for row, window in zip(encoding.words(), case.windows, strict=True)
            ]
        )
        vectors = vectors.index_copy(0, case.events.index[0], case.triggers @ vectors)
        links: Links = self.linker(self.norm(vectors)[None], case.words, case.events)
        return links

    def loss(self, case: Case) -> Tensor:
        links = self(case)
        loss = ilif_loss(links.rounds, case.links, case.weight)
        if self.preset.ilif.spread:
            loss = loss + 0.3 * flag_loss(links.same, case.same)
        return loss / 20
