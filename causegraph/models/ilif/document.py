"""The network that reads a document's merged events together, in iLIF's rounds.

It starts from what the windows said. Each round sees the graph and the roles of the last one, and
decides again which events are one, which are linked, and what part each plays.
"""

from dataclasses import dataclass, fields
from typing import Self

import torch
from torch import Tensor, nn

from causegraph.models.ilif.config import DocumentSettings, IlifSettings
from causegraph.models.ilif.inputs import Arrays
from causegraph.models.ilif.layers import Dropout, bucket, mlp, pairs_of
from causegraph.models.ilif.outline import EVENT_FACTS, OUTCOME, PAIR_FACTS
from causegraph.models.ilif.rounds import SPREAD, CauseAttention, nearby_links
from causegraph.records.graph_parts import ROLES

_FAR = 14
# A pair's logits: link, path, same, blocks, without effect and dismissed; modality; sub-relation.
PAIR_ANSWERS = (1, 1, 1, 1, 1, 1, 3, 8)
_PRIORS = [-4.0, -3.0, -4.0, -2.0, -3.0, -4.0] + [0.0] * 11
_GRAPH_FACTS = 8


@dataclass
class OutlineBatch:
    """The arrays of `Outliner.outline`, with a first dimension of documents."""

    meaning: Tensor
    heading: Tensor
    facts: Tensor
    pair_facts: Tensor
    distances: Tensor
    mask: Tensor

    @classmethod
    def of(cls, outlines: list[Arrays], device: torch.device) -> Self:
        columns = ([torch.from_numpy(o[each.name]) for o in outlines] for each in fields(cls))
        return cls(*(stacked(column).to(device) for column in columns))

    @property
    def pairs(self) -> Tensor:
        return pairs_of(self.mask)


def stacked(tensors: list[Tensor], padding: int = 0) -> Tensor:
    """One tensor of several that differ in size."""
    sizes = (max(each) for each in zip(*(tensor.shape for tensor in tensors), strict=True))
    whole = tensors[0].new_full((len(tensors), *sizes), padding)
    for row, tensor in zip(whole, tensors, strict=True):
        row[tuple(map(slice, tensor.shape))] = tensor
    return whole


@dataclass
class Verdict:
    """One round's logits, for each event [documents, events] or pair [documents, cause, effect]."""

    real: Tensor
    stated: Tensor
    role: Tensor
    link: Tensor
    path: Tensor
    same: Tensor
    blocks: Tensor
    without_effect: Tensor
    dismissed: Tensor
    modality: Tensor
    subrelation: Tensor


class DocumentNetwork(nn.Module):
    def __init__(self, inputs: int, settings: DocumentSettings) -> None:
        super().__init__()
        self.settings = settings
        width, dropout = settings.width, settings.dropout
        self.meaning = nn.Sequential(Dropout(2 * dropout), nn.Linear(inputs, width))
        self.heading = nn.Sequential(Dropout(2 * dropout), nn.Linear(inputs, width))
        self.facts = mlp(EVENT_FACTS, width, width, dropout / 2)
        self.together = nn.TransformerEncoderLayer(
            width, 4, 2 * width, dropout / 2, batch_first=True, norm_first=True
        )
        self.norm = nn.LayerNorm(width)
        self.likeness = nn.Sequential(Dropout(dropout), nn.Linear(inputs, 64))
        self.pair_facts = nn.Linear(PAIR_FACTS + 64, width)
        self.distances = nn.Embedding(3 * (2 * _FAR + 1), width)
        self.ends = nn.Linear(width, 4 * width)
        self.spread = nn.Linear(SPREAD + 3, width, bias=False)
        self.pair = nn.Sequential(
            nn.GELU(), Dropout(dropout / 2), mlp(width, width // 2, sum(PAIR_ANSWERS), 0)
        )
        self.as_windows_said = nn.Linear(PAIR_FACTS, sum(PAIR_ANSWERS))
        self.event = mlp(width, width, 2 + len(ROLES), dropout)
        self.event_as_windows_said = nn.Linear(EVENT_FACTS, 2 + len(ROLES))
        self.causes, self.effects = (CauseAttention(width, IlifSettings()) for _ in range(2))
        self.update = mlp(4 * width + _GRAPH_FACTS + len(ROLES), width, width, dropout)
        nn.init.normal_(self.distances.weight, std=0.1)
        self.as_windows_said.bias.data = torch.tensor(_PRIORS)

    def forward(self, outline: OutlineBatch) -> list[Verdict]:
        """The verdict of the first reading, and then that of each round."""
        meaning, real = outline.meaning.float(), outline.pairs
        z = self.meaning(meaning) / 2 + self.heading(outline.heading.float()) / 4
        z = self.together(z + self.facts(outline.facts), src_key_padding_mask=~outline.mask)
        like = self.likeness(meaning)
        alike = like[:, None] * like[:, :, None]
        fixed = self.pair_facts(torch.cat([outline.pair_facts, alike], -1))
        for number, distance in enumerate(bucket(outline.distances, _FAR).unbind(-1)):
            fixed = fixed + self.distances(distance + number * (2 * _FAR + 1))
        said = self.event_as_windows_said(outline.facts), self.as_windows_said(outline.pair_facts)
        verdicts = [self._judge(z, fixed, said)]
        for _ in range(self.settings.rounds):
            last = verdicts[-1]
            link, same = (each.detach().sigmoid() * real for each in (last.link, last.same))
            blocks = link * last.blocks.detach().sigmoid()
            roles = last.role.detach().softmax(-1) * outline.mask[..., None]
            reach = _reach(link - blocks + same)
            edges, within = link >= self.settings.omega, outline.distances[..., 0] == 0
            own = self.norm(z)
            seen = [
                *(own, self.causes(own, edges, within), self.effects(own, edges.mT, within)),
                same @ own / (1 + same.sum(-1, keepdim=True)),
                *(_graph_facts(link, blocks, reach, roles[..., OUTCOME]), roles),
            ]
            z = z + self.update(torch.cat(seen, -1))
            around = nearby_links(link, same), torch.stack([reach, reach.mT, blocks @ reach], -1)
            verdicts.append(self._judge(z, fixed + self.spread(torch.cat(around, -1)), said))
        return verdicts

    def _judge(self, z: Tensor, pair: Tensor, said: tuple[Tensor, Tensor]) -> Verdict:
        z = self.norm(z)
        event = self.event(z) + said[0]
        cause, effect, left, right = self.ends(z).chunk(4, -1)
        pair = torch.addcmul(pair + cause[:, :, None], left[:, :, None], right[:, None])
        answers = self.pair(pair + effect[:, None]) + said[1]
        *flags, modality, subrelation = answers.split(PAIR_ANSWERS, -1)
        link, path, same, blocks, without_effect, dismissed = (each.squeeze(-1) for each in flags)
        own = event[..., 0], event[..., 1], event[..., 2:]
        kind = blocks, without_effect, dismissed, modality, subrelation
        return Verdict(*own, link, path, (same + same.mT) / 2, *kind)


def _reach(steps: Tensor) -> Tensor:
    """Roughly how surely each event leads to each other, in up to four steps."""
    reach = steps = steps.clamp(max=1) ** 2
    for _ in range(3):
        reach = torch.maximum(steps, reach @ steps).clamp(max=1)
    return reach


def _graph_facts(link: Tensor, blocks: Tensor, reach: Tensor, outcome: Tensor) -> Tensor:
    """Each event's links in and out, and how it stands to the outcome."""
    degrees = [each.sum(side) for each in (link, blocks) for side in (1, 2)]
    ways = (each @ outcome[..., None] for each in (reach, reach.mT, blocks, blocks @ reach))
    return torch.cat([torch.stack(degrees, -1), *ways], -1).log1p() * 2
