"""Train the extractor on labelled graphs."""

import hashlib
import random
from collections.abc import Callable, Sequence
from pathlib import Path

from torch import Tensor

from causegraph.errors import InputError
from causegraph.models.backend.padding import by_size
from causegraph.models.backend.precision import choose_device, narrow
from causegraph.models.ilif.batch import Batch
from causegraph.models.ilif.network import NOT_A_NODE, IlifNetwork
from causegraph.models.text.passage import Window
from causegraph.records.graph import Graph
from causegraph.training.loop import Checkpoint, Schedule, fingerprint, fit
from causegraph.training.losses import extractor_loss, name_loss
from causegraph.training.targets import Targets

Example = tuple[Window, Graph]

_BATCH_TOKENS = 900
_FEWEST_STEPS = 16  # In an epoch; a small set would teach nothing in one or two.
_MASKED_TOKENS = 0.05
_OVERLAP_TOKENS = 32
_NAME_WEIGHT = 0.12


def is_development(graph: Graph) -> bool:
    """A tenth of all source documents, always the same tenth, is kept for calibration."""
    document = str(graph.metadata.get("document", graph.id))
    return int(hashlib.sha256(document.encode()).hexdigest(), 16) % 10 == 0


def teachable(graph: Graph) -> Graph:
    """The graph with only its linked nodes and its causes, which must be placed in the text."""
    linked = {end for edge in graph.edges for end in (edge.source, edge.target)}
    nodes = [node for node in graph.nodes if node.id in linked or (node.role and node.mentions)]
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


def train_links(
    network: IlifNetwork,
    graphs: Sequence[Graph],
    schedule: Schedule,
    checkpoint: Path,
    report: Callable[[], str] = str,
    device_name: str = "auto",
) -> None:
    """Fit the adapters and every head but the type head."""
    device, tokenizer = choose_device(device_name), network.encoder.tokenizer
    narrow(network.to(device).encoder)

    def batches(chance: random.Random) -> list[list[Example]]:
        examples = [
            (window, graph)
            for graph in graphs
            for passage in [network.encoder.segment(_restyled(graph.text, chance))]
            for window in passage.windows(network.config.window, _OVERLAP_TOKENS)
        ]
        chance.shuffle(examples)
        budget = min(_BATCH_TOKENS, sum(window.size for window, _ in examples) // _FEWEST_STEPS)
        return list(by_size(examples, lambda example: example[0].size + 2, budget))

    def loss(examples: list[Example]) -> Tensor:
        batch = Batch.of([window for window, _ in examples], tokenizer, device)
        batch.hide(_MASKED_TOKENS, tokenizer.mask_token_id)
        targets = Targets(examples, device)
        output = network(batch, labelled=targets.node > NOT_A_NODE)
        total = extractor_loss(output, targets)
        if network.namer:
            total = total + _NAME_WEIGHT * name_loss(network.namer, output, batch.words, targets)
        return total * 10 / _BATCH_TOKENS

    recipe = fingerprint(schedule, network.config, [graph.to_json() for graph in graphs])
    fit(network, batches, loss, schedule, Checkpoint(checkpoint, recipe), report)
