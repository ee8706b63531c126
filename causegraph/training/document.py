"""Train the pass over whole documents, on what the trained windows say of labelled graphs."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace

import torch
from torch import Tensor

from causegraph.models.backend.padding import by_size
from causegraph.models.ilif.answers import Reading
from causegraph.models.ilif.document import DocumentNetwork, OutlineBatch, Verdict, stacked
from causegraph.models.ilif.eager import EagerNetwork
from causegraph.models.ilif.inputs import Arrays
from causegraph.models.ilif.network import IlifNetwork
from causegraph.models.ilif.nodes import make_node
from causegraph.models.ilif.outline import OUTCOME, WINDOW_FACTS, Outliner
from causegraph.models.ilif.reading import Reader
from causegraph.records.graph import Graph
from causegraph.records.graph_parts import ROLES
from causegraph.training.loop import Schedule, fit
from causegraph.training.losses import class_loss, flag_loss
from causegraph.training.metrics import counterpart
from causegraph.training.targets import IGNORE, traits

# The windows have learnt these texts, and are surer of them than of new ones. These put doubt back.
_MASKED_TOKENS = 0.08
_FORGOTTEN_PAIRS = 0.2
_PAIRS_PER_STEP = 6000
_FEWEST_STEPS = 16


@dataclass
class Answers:
    """What a `Verdict` should say."""

    real: Tensor
    stated: Tensor
    role: Tensor
    link: Tensor
    path: Tensor
    same: Tensor
    traits: Tensor


Lesson = tuple[Arrays, Answers]


def lessons(reading: Reading, graph: Graph) -> Iterator[Lesson]:
    """Each of the reading's events stands for the labelled node whose phrase holds its trigger."""
    outliner = Outliner(reading)
    number = {node.id: at for at, node in enumerate(graph.nodes, 1)}  # 0 is no node.
    nodes = (make_node("c", group, reading) for group in outliner.groups)
    owners = torch.tensor([number.get(counterpart(node, graph) or "", 0) for node in nodes])
    role = torch.tensor([IGNORE, *(ROLES.index(n.role) if n.role else IGNORE for n in graph.nodes)])
    stated = torch.tensor([0, *(bool(node.stated) for node in graph.nodes)])
    kinds = torch.full((len(number) + 1, len(number) + 1, 5), IGNORE)
    for edge in graph.edges:
        kinds[number[edge.source], number[edge.target]] = torch.tensor(traits(edge))
    step = (kinds[..., 0] != IGNORE).float()
    signed = step * (1 - 2 * kinds[..., 0])
    path = step + step @ step + step @ step @ step > 0
    net = signed @ signed + signed @ signed @ signed
    indirect = (step == 0) & (net != 0)  # A link that skips a step must have the chain's sign.
    kinds[..., 0][indirect] = (net[indirect] < 0).long()
    for block in outliner.blocks():
        owner = owners[block]
        cell, itself = (owner[:, None], owner), torch.eye(len(block), dtype=torch.bool)
        same = (owner[:, None] == owner) & (owner > 0)
        answers = Answers(
            real=(owner > 0).long(),
            stated=stated[owner].masked_fill(role[owner] == IGNORE, IGNORE),
            role=role[owner],
            link=(step[cell].bool() & ~same).long().masked_fill(itself, IGNORE),
            path=(path[cell] & ~same).long().masked_fill(itself, IGNORE),
            same=same.long().masked_fill(itself, IGNORE),
            traits=kinds[cell].masked_fill(same[..., None], IGNORE),
        )
        yield outliner.outline(block), answers


def verdict_loss(verdict: Verdict, answers: Answers) -> Tensor:
    blocks, without_effect, modality, subrelation, dismissed = answers.traits.unbind(-1)
    # Whatever else is likely, one of a document's events must stand out as its outcome.
    is_outcome = answers.role == OUTCOME
    lead = verdict.role.log_softmax(-1)[..., OUTCOME] + torch.nn.functional.logsigmoid(verdict.real)
    lead = lead.masked_fill(answers.real == IGNORE, -1e4).log_softmax(-1)
    return (
        flag_loss(verdict.link, answers.link)
        + 0.5 * flag_loss(verdict.path, answers.path)
        + 0.5 * flag_loss(verdict.same, answers.same)
        + 0.5 * flag_loss(verdict.blocks, blocks)
        + 0.5 * flag_loss(verdict.without_effect, without_effect)
        + 1.0 * flag_loss(verdict.dismissed, dismissed)
        + 0.5 * class_loss(verdict.modality, modality)
        + 0.2 * class_loss(verdict.subrelation, subrelation)
        + 0.5 * flag_loss(verdict.real, answers.real)
        + 0.7 * class_loss(verdict.role, answers.role)
        + 0.5 * flag_loss(verdict.stated, answers.stated)
        - lead.masked_fill(~is_outcome, -1e4).logsumexp(-1)[is_outcome.any(-1)].sum()
    )


def fit_document(network: DocumentNetwork, taught: Sequence[Lesson], schedule: Schedule) -> None:
    device = next(network.parameters()).device
    sizes = sum(len(outline["mask"]) ** 2 for outline, _ in taught)
    budget = min(_PAIRS_PER_STEP, sizes // _FEWEST_STEPS)

    def batches(chance: random.Random) -> list[list[Lesson]]:
        shuffled = chance.sample(taught, len(taught))
        return list(by_size(shuffled, lambda lesson: len(lesson[0]["mask"]) ** 2 + 100, budget))

    def loss(batch: list[Lesson]) -> Tensor:
        outline = OutlineBatch.of([outline for outline, _ in batch], device)
        forgotten = torch.rand(outline.pairs.shape, device=device) < _FORGOTTEN_PAIRS / 2
        facts = outline.pair_facts.clone()
        facts[..., :WINDOW_FACTS] *= ~(forgotten | forgotten.mT)[..., None]
        answers = Answers(
            *(
                stacked([getattr(own, each.name) for _, own in batch], IGNORE).to(device)
                for each in fields(Answers)
            )
        )
        *earlier, last = network(replace(outline, pair_facts=facts))
        total = verdict_loss(last, answers)
        for verdict in earlier:
            total = total + verdict_loss(verdict, answers) / len(earlier)
        return total / 100

    fit(network, batches, loss, schedule)


def train_document(network: IlifNetwork, graphs: Sequence[Graph], schedule: Schedule) -> None:
    assert network.document
    torch.manual_seed(schedule.seed)
    with Reader(EagerNetwork(network.eval(), _MASKED_TOKENS), windows_only=True) as reader:
        readings = reader.start([g.text for g in graphs], [g.headings for g in graphs])()
    pairs = zip(readings, graphs, strict=True)
    if taught := [lesson for reading, graph in pairs for lesson in lessons(reading, graph)]:
        fit_document(network.document, taught, schedule)
