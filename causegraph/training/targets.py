"""What the network should answer for a window of a labelled graph."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import torch
from torch import Tensor

from causegraph.models.ilif.layers import pick
from causegraph.models.ilif.naming import LONGEST_NAME
from causegraph.models.ilif.network import EVENT, NOT_A_NODE, PARTICIPANT, PHRASE_REACH
from causegraph.models.ilif.pairs import Events
from causegraph.models.text.passage import Window
from causegraph.records.graph import Graph
from causegraph.records.graph_parts import MODALITIES, ROLES, SUBRELATIONS, Edge
from causegraph.training.name_targets import name_steps

IGNORE = -100
_SUBRELATIONS = [*SUBRELATIONS["ENABLES"], *SUBRELATIONS["BLOCKS"]]
_INDIRECT_WEIGHT = 0.5  # A link that skips a step is clutter, but it is not false.


@dataclass
class PairTargets:
    """Each is [windows, cause, effect]."""

    link: Tensor
    weight: Tensor
    same: Tensor
    path: Tensor
    blocks: Tensor
    without_effect: Tensor
    modality: Tensor
    subrelation: Tensor
    dismissed: Tensor


class Targets:
    """Labels for a batch of windows.

    A word inside a labelled phrase stands for that phrase's node. A link is taught between the
    nearest triggers of its two nodes; their other mentions are neither right nor wrong.
    """

    def __init__(self, examples: Sequence[tuple[Window, Graph]], device: torch.device) -> None:
        rows, words = len(examples), max(window.end - window.start for window, _ in examples)
        nodes = 1 + max(len(graph.nodes) for _, graph in examples)
        self.node = torch.full((rows, words), IGNORE)
        self.negated = torch.full((rows, words), IGNORE)
        self.phrase = torch.full((rows, words, 2), IGNORE)
        self.role = torch.full((rows, words), IGNORE)
        self.stated = torch.full((rows, words), IGNORE)
        self.names_node = torch.full((rows, words), IGNORE)
        self.name = torch.full((rows, words, LONGEST_NAME + 1), IGNORE)
        self.owner = torch.zeros((rows, words), dtype=torch.long)  # From 1; 0 is no node.
        self.nearest = torch.zeros((rows, words, words), dtype=torch.bool)
        self.traits = torch.full((rows, nodes, nodes, 5), IGNORE)
        for row, (window, graph) in enumerate(examples):
            self._mark_edges(row, graph, self._mark_nodes(row, window, graph))
        for name, tensor in vars(self).items():
            setattr(self, name, tensor.to(device))

    def _mark_nodes(self, row: int, window: Window, graph: Graph) -> dict[str, list[int]]:
        passage, size = window.passage, window.end - window.start
        self.node[row, :size] = NOT_A_NODE
        triggers: dict[str, list[int]] = {node.id: [] for node in graph.nodes}
        for number, node in enumerate(graph.nodes, 1):
            namer = node.naming_mention(graph.text)
            for mention in node.mentions:
                words = passage.words_in(mention)
                if not words or not window.start <= words[0] < window.end:
                    continue
                at = words[0] - window.start
                phrase = passage.words_in(mention.phrase or mention)
                same = passage.sentence_of[words[0]]
                inside = [
                    word - window.start
                    for word in {*phrase, words[0]}
                    if window.start <= word < window.end and passage.sentence_of[word] == same
                ]
                triggers[node.id].append(at)
                self.node[row, at] = EVENT if node.kind == "event" else PARTICIPANT
                self.owner[row, inside] = number
                self.negated[row, inside] = int(node.negated)
                if mention.phrase and len(inside) <= PHRASE_REACH:
                    self.phrase[row, inside] = torch.tensor([min(inside), max(inside)])
                if node.role:
                    self.role[row, inside] = ROLES.index(node.role)
                    self.stated[row, inside] = int(bool(node.stated))
                self.names_node[row, inside] = int(mention is namer)
                if mention is namer and (steps := name_steps(node.label, window, at)):
                    self.name[row, inside, : len(steps)] = torch.tensor(steps)
        return triggers

    def _mark_edges(self, row: int, graph: Graph, triggers: dict[str, list[int]]) -> None:
        number = {node.id: at for at, node in enumerate(graph.nodes, 1)}
        for edge in graph.edges:
            self.traits[row, number[edge.source], number[edge.target]] = torch.tensor(traits(edge))
            if pairs := list(product(triggers[edge.source], triggers[edge.target])):
                i, j = min(pairs, key=lambda pair: (abs(pair[0] - pair[1]), min(pair)))
                self.nearest[row, i, j] = self.nearest[row, j, i] = True

    def among(self, events: Events) -> PairTargets:
        """The labels of the pairs that the network formed."""
        owner, real = pick(self.owner, events.index), events.pairs
        row = torch.arange(len(owner), device=owner.device)[:, None, None]
        cell = row, owner[:, :, None], owner[:, None]
        step = (self.traits[..., 0] != IGNORE).float()
        path = (step + step @ step + step @ step @ step)[cell] > 0
        same = (owner[:, :, None] == owner[:, None]) & (owner[:, None] > 0)
        link = step[cell].bool() & ~same
        nearest = self.nearest[row, events.index[:, :, None], events.index[:, None]]
        unlinked = torch.where((path | path.mT) & ~same, _INDIRECT_WEIGHT, 1.0)
        weight = torch.where(link | link.mT, nearest, unlinked) * real
        kinds = self.traits[cell].masked_fill(~real[..., None], IGNORE)
        return PairTargets(
            link,
            weight,
            same.long().masked_fill(~real, IGNORE),
            (path & ~same).long().masked_fill(~real, IGNORE),
            *kinds.unbind(-1),
        )


def traits(edge: Edge) -> list[int]:
    """The last five fields of `PairTargets`. A dismissed link was first raised as a suspicion."""
    is_dismissed = edge.modality == "dismissed"
    known = edge.subrelation in _SUBRELATIONS
    return [
        edge.relation == "BLOCKS",
        edge.subrelation == "WITHOUT_EFFECT",
        MODALITIES.index("suspected" if is_dismissed else edge.modality),
        _SUBRELATIONS.index(edge.subrelation) if edge.subrelation and known else IGNORE,
        is_dismissed,
    ]
