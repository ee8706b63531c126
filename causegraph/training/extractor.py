"""Train the extractor's windows on labelled graphs, and on a teacher's answers."""

import hashlib
import random
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path

import torch
from torch import Tensor

from causegraph.errors import InputError
from causegraph.models.backend.padding import by_size
from causegraph.models.backend.precision import choose_device
from causegraph.models.ilif.batch import Batch
from causegraph.models.ilif.network import NOT_A_NODE, IlifNetwork
from causegraph.models.text.passage import Window
from causegraph.records.graph import Graph
from causegraph.training.distillation import Teacher, distillation_loss
from causegraph.training.loop import Checkpoint, Schedule, fingerprint, fit
from causegraph.training.losses import Weights, extractor_loss, name_loss
from causegraph.training.targets import Targets

Example = tuple[Window, Graph | None]  # With no graph, the teacher answers.

_BATCH_TOKENS = 900
_FEWEST_STEPS = 16  # In an epoch; a small set would teach nothing in one or two.
_MASKED_TOKENS = 0.05
_OVERLAP_TOKENS = 32
_TEACHERS_SHARE = 0.5  # Of the loss, on a text that also has labels.


def is_development(graph: Graph) -> bool:
    """A tenth of all source documents, always the same tenth, is kept for calibration."""
    document = str(graph.metadata.get("document", graph.id))
    return int(hashlib.sha256(document.encode()).hexdigest(), 16) % 10 == 0


def teachable(graph: Graph) -> Graph:
    """The graph with only the nodes that have a link, a role or a correction, and a mention."""
    linked = {end for edge in graph.edges for end in (edge.source, edge.target)}
    reviewed = {id for each in graph.corrections if each.action != "reject" for id in each.nodes}
    nodes = [
        node
        for node in graph.nodes
        if node.id in linked or (node.mentions and (node.role or node.id in reviewed))
    ]
    for node in nodes:
        if not node.mentions:
            raise InputError(
                f"Cannot train on {graph.id}: its node {node.id} has no mentions. "
                "Give each linked node the offsets of its trigger word."
            )
    return graph.model_copy(update={"nodes": nodes})


def _restyled(text: str, chance: random.Random) -> str:
    """The text as some databases export it, at the same offsets."""
    draw = chance.random()
    if draw < 0.05 and len(text.upper()) == len(text):
        return text.upper()
    return text.replace(",", chance.choice(" ;")) if draw > 0.93 else text


def _batches(
    network: IlifNetwork, texts: Sequence[tuple[str, Graph | None]], chance: random.Random
) -> list[list[Example]]:
    examples = [
        (window, graph)
        for text, graph in texts
        for passage in [network.encoder.segment(_restyled(text, chance))]
        for window in passage.windows(network.config.window, _OVERLAP_TOKENS)
    ]
    chance.shuffle(examples)
    budget = min(_BATCH_TOKENS, sum(window.size for window, _ in examples) // _FEWEST_STEPS)
    return list(by_size(examples, lambda example: example[0].size + 2, budget))


def _labelled_loss(
    network: IlifNetwork, teacher: Teacher | None, batch: Batch, masked: Batch, targets: Targets
) -> Tensor:
    """The network reads the `masked` copy of the batch, and a teacher the batch itself."""
    ours = network(masked, labelled=targets.node > NOT_A_NODE)
    total = extractor_loss(ours, targets)
    if network.namer:
        total = total + Weights.name * name_loss(network.namer, ours, batch.words, targets)
    if not teacher:
        return total
    with torch.no_grad():
        theirs = teacher.network(batch, given=ours.events)
    taught = distillation_loss(network, ours, teacher.network, theirs, batch)
    return torch.lerp(total, taught, _TEACHERS_SHARE)


def _unlabelled_loss(network: IlifNetwork, teacher: Teacher, batch: Batch, masked: Batch) -> Tensor:
    with torch.no_grad():
        theirs = teacher.network(batch)
    ours = network(masked, given=theirs.events)
    return distillation_loss(network, ours, teacher.network, theirs, batch)


def train_links(
    network: IlifNetwork,
    graphs: Sequence[Graph],
    schedule: Schedule,
    checkpoint: Path,
    report: Callable[[], str] = str,
    device_name: str = "auto",
    teacher: Teacher | None = None,
) -> None:
    """Fit the adapters and the windows' heads. A `teacher` reads the graphs' texts and its own."""
    device, tokenizer = choose_device(device_name), network.encoder.tokenizer
    unlabelled = teacher.texts if teacher else []

    def batches(chance: random.Random) -> list[list[Example]]:
        labelled = _batches(network, [(graph.text, graph) for graph in graphs], chance)
        return labelled + _batches(network, [(text, None) for text in unlabelled], chance)

    def loss(examples: list[Example]) -> Tensor:
        batch = Batch.of([window for window, _ in examples], tokenizer, device)
        masked = batch.masked(_MASKED_TOKENS, tokenizer.mask_token_id)
        if labelled := [(window, graph) for window, graph in examples if graph]:
            total = _labelled_loss(network, teacher, batch, masked, Targets(labelled, device))
        else:
            assert teacher
            total = _unlabelled_loss(network, teacher, batch, masked)
        return total * 10 / _BATCH_TOKENS

    data = [*(graph.to_json() for graph in graphs), *([teacher.checksum] if teacher else [])]
    recipe = fingerprint(schedule, network.config, [*data, *unlabelled])
    with (
        network.to(device).encoder.quickened(),
        teacher.network.encoder.quickened() if teacher else nullcontext(),
    ):
        fit(network, batches, loss, schedule, Checkpoint(checkpoint, recipe), report)
