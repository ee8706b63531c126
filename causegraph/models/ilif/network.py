"""The extractor's network: every head, on one encoder pass."""

from dataclasses import dataclass
from typing import Any, Self, cast

import torch
from torch import Tensor, nn

from causegraph.models.backend.precision import choose_device, narrow
from causegraph.models.ilif.actors import ActorHead
from causegraph.models.ilif.batch import Batch, Encoding, Words
from causegraph.models.ilif.config import IlifConfig
from causegraph.models.ilif.document import DocumentNetwork
from causegraph.models.ilif.layers import Dropout, mlp, pick
from causegraph.models.ilif.linker import Linker, Links
from causegraph.models.ilif.namer import Namer
from causegraph.models.ilif.pairs import Events
from causegraph.records.graph_parts import ROLES

NOT_A_NODE, EVENT, PARTICIPANT = range(3)
PHRASE_REACH = 12
_EVENTS_PER_TOKEN = 3 / 16  # At most, in a full window.
_LEAST_LIKELY = 0.04


@dataclass
class Part:
    """Logits of each mention's part in the story, as far as its window shows it."""

    role: Tensor
    stated: Tensor
    names_node: Tensor  # Of its node's mentions, this is the one to name it from.


class PartHead(nn.Module):
    def __init__(self, inputs: int, width: int, dropout: float) -> None:
        super().__init__()
        self.layers = mlp(inputs, width, len(ROLES) + 2, dropout)

    def forward(self, own: Tensor) -> Part:
        logits = self.layers(own)
        return Part(logits[..., :-2], logits[..., -2], logits[..., -1])


@dataclass
class Output:
    """Logits. `node` is for every word; the rest are for the words chosen as `events`."""

    encoding: Encoding
    vectors: Tensor  # Of the words, as the heads read them.
    node: Tensor
    events: Events
    negated: Tensor
    phrase: Tensor  # [windows, events, start or end, words]
    links: Links
    part: Part | None


class PhraseHead(nn.Module):
    """Points from a trigger to the first and last words of its name."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.query = nn.Linear(inputs, 2 * 64)
        self.key = nn.Linear(inputs, 2 * 64)
        self.length = nn.Linear(inputs, 2 * (PHRASE_REACH + 1))

    def forward(self, vectors: Tensor, words: Words, events: Events) -> Tensor:
        own = pick(vectors, events.index)
        query, key = (
            self.query(own).unflatten(-1, (2, -1)),
            self.key(vectors).unflatten(-1, (2, -1)),
        )
        after = torch.arange(vectors.shape[1], device=own.device) - events.index[..., None]
        reach = torch.stack([-after, after], 2)
        length = self.length(own).unflatten(-1, (2, -1)).gather(-1, reach.clamp(0, PHRASE_REACH))
        in_sentence = words.sentence[:, None] == pick(words.sentence, events.index)[..., None]
        allowed = (reach >= 0) & (reach <= PHRASE_REACH) & in_sentence[:, :, None]
        score = torch.einsum("bnsd,bwsd->bnsw", query, key) / 8 + length
        return score.masked_fill(~allowed, -1e4)


class IlifNetwork(nn.Module):
    def __init__(self, config: IlifConfig, encoder: Any) -> None:
        super().__init__()
        self.config, self.encoder = config, encoder
        inputs = self.encoder.width
        maps = min(config.attention_layers, self.encoder.depth) * self.encoder.heads
        self.norm = nn.Sequential(nn.LayerNorm(inputs), Dropout(config.dropout))
        self.node = mlp(inputs, config.width, 4, config.dropout)
        self.phrase = PhraseHead(inputs)
        self.linker = Linker(
            inputs, config.width, maps, config.ilif, config.dropout, bool(config.document)
        )
        self.part = PartHead(inputs, config.width, config.dropout) if config.document else None
        self.namer = Namer(inputs, config.dropout) if config.document else None
        self.actors = ActorHead(inputs) if config.document else None
        self.document = DocumentNetwork(inputs, config.document) if config.document else None
        self.reset_types(config.types)

    def reset_types(self, names: list[str]) -> None:
        """Start an untrained type head. Its class 0 is "no trigger"."""
        self.config.types = names
        inputs = len(self.config.type_depths) * self.encoder.width
        self.event_type = nn.Sequential(Dropout(0.2), mlp(inputs, 768, len(names) + 1, 0.2))

    def for_inference(self, device: str = "auto", precision: str = "auto") -> Self:
        """Merge the adapters and move to a device. It cannot be trained or saved after."""
        self.encoder.merge()
        narrow(self.to(choose_device(device)).encoder, precision)
        return self.eval()

    def type_features(self, encoding: Encoding) -> Tensor:
        words = [encoding.words(min(at, self.encoder.depth)) for at in self.config.type_depths]
        return torch.cat([nn.functional.layer_norm(each, each.shape[-1:]) for each in words], -1)

    def forward(
        self, batch: Batch, labelled: Tensor | None = None, given: Events | None = None
    ) -> Output:
        """Pairs are formed of the likeliest triggers.

        In training, the `labelled` ones are among them, or they are those `given` by a teacher.
        """
        return self.heads(self.encoder(batch), batch, labelled, given)

    def heads(
        self,
        encoding: Encoding,
        batch: Batch,
        labelled: Tensor | None = None,
        given: Events | None = None,
    ) -> Output:
        vectors = self.norm(encoding.words())
        word = self.node(vectors)
        node = word[..., :3] + word.new_tensor([3, 0, -2])  # Most words are not nodes.
        likely = (1 - node.detach().softmax(-1)[..., NOT_A_NODE]) * batch.words.mask
        most = int(self.config.window * _EVENTS_PER_TOKEN)
        if given:
            events = Events(given.index, given.mask, pick(likely, given.index))
        else:
            events = _choose(likely, batch.words.mask, labelled, most)
        return Output(
            encoding=encoding,
            vectors=vectors,
            node=node,
            events=events,
            negated=pick(word[..., 3], events.index),
            phrase=self.phrase(vectors, batch.words, events),
            links=self.linker(vectors, batch.words, events, self._maps(encoding, batch, events)),
            part=self.part(pick(vectors, events.index)) if self.part else None,
        )

    def _maps(self, encoding: Encoding, batch: Batch, events: Events) -> Tensor:
        """The attention from each event to each other, as [windows, i, j, layers * heads]."""
        tokens = pick(batch.first, events.index)
        return (encoding.attention_between(tokens, self.config.attention_layers) * 200).log1p()


def _choose(likely: Tensor, mask: Tensor, labelled: Tensor | None, most: int) -> Events:
    if labelled is None:
        rank, count = likely, (likely > _LEAST_LIKELY).sum(1).clamp(max=most)
    else:
        rank, count = likely + 2 * labelled, labelled.sum(1) + 2 + mask.sum(1) // 14
    count = count.minimum(mask.sum(1))
    width = cast(int, count.max().clamp(min=1).item())
    torch._check(width >= 1)
    index = rank.masked_fill(~mask, -1).topk(width).indices
    chosen = torch.arange(index.shape[1], device=index.device) < count[:, None]
    return Events(index * chosen, chosen, pick(likely, index))
