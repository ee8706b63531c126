"""Train a generator: the network, then its confidence and its fusion."""

import logging
from collections.abc import Sequence
from pathlib import Path

import torch

from causegraph.errors import InputError
from causegraph.models import folder
from causegraph.models.backend.trained_weights import save_network
from causegraph.models.generator.config import Condition, GeneratorConfig, Settings
from causegraph.models.generator.drafting import drafts
from causegraph.models.generator.network import GeneratorNetwork, load_generator
from causegraph.models.generator.prompt import answered_questions, has_types, questions_key
from causegraph.models.ilif.eager import EagerNetwork
from causegraph.models.ilif.loading import load_network
from causegraph.models.ilif.reading import read
from causegraph.records.graph import Graph
from causegraph.training.calibration import calibrate_generator
from causegraph.training.generator import conditions_for, style_of, train_generator
from causegraph.training.loop import Schedule
from causegraph.training.recipe import hold_out

_FRESH_RATE, _FINE_TUNING_RATE, _FULL_RATE = 1e-3, 2e-4, 1e-4
_TYPED_SHARE = 10  # Where text alone is taught too, one in this many graphs also gets types.

log = logging.getLogger(__name__)


def train(
    graphs: Sequence[Graph],
    output: Path,
    start: Path | GeneratorConfig = folder.SHIPPED_GENERATOR,
    conditions: Sequence[Condition] = ("text",),
    epochs: int = 2,
    seed: int = 0,
    device: str = "auto",
) -> dict[str, dict[str, float]]:
    """Fine-tune the generator in the folder `start`, or train a new one from a config.

    Writes it to `output`, where an interrupted run resumes. Returns each extractor's scores on
    the held-out graphs, if there are enough of them.
    """
    taught, held_out = hold_out(graphs)
    for condition in conditions:
        key = questions_key(condition)
        if key and not any(answered_questions(graph, condition) for graph in taught):
            raise InputError(
                f"No graph has answered {key} in its metadata. Add some, or leave out "
                f"`condition` {condition}."
            )
    torch.manual_seed(seed)
    network = (
        GeneratorNetwork(start) if isinstance(start, GeneratorConfig) else load_generator(start)
    )
    config = network.to_device(device).config
    tagger = EagerNetwork(load_network(folder.SHIPPED).for_inference(device))
    typed = [
        graph
        for number, graph in enumerate(taught if any(map(has_types, conditions)) else [])
        if "text" not in conditions or style_of(graph) == "torquestra" or number % _TYPED_SHARE == 0
    ]
    readings = read(tagger, [graph.text for graph in typed])
    types = {graph.id: each.types_by_offset() for graph, each in zip(typed, readings, strict=True)}
    shown = {each for graph in taught for each in conditions_for(graph, conditions, types)}
    config.conditions = sorted({*config.conditions, *shown})
    config.by_sentence = True
    config.styles = sorted({*config.styles, *map(style_of, taught)})
    rate = _FRESH_RATE if isinstance(start, GeneratorConfig) else _FINE_TUNING_RATE
    rate = rate if config.rank else _FULL_RATE
    schedule = Schedule(epochs, rate, rate, seed)
    train_generator(network, taught, conditions, types, schedule, output / "checkpoint.pt")
    save_network(network, output)
    del network
    placed = [graph for graph in held_out if all(node.mentions for node in graph.nodes)]
    if not placed:
        return {}
    log.info(f"calibrating on {len(placed)} graphs")
    writer = load_generator(output).for_inference(device)
    readings = read(tagger, [graph.text for graph in placed])
    settings = Settings("text" if "text" in config.conditions else config.conditions[0])
    written = drafts(writer, placed, settings, [each.types_by_offset() for each in readings])
    scores = calibrate_generator(config, written, tagger.config, readings, placed)
    folder.save_config(config, output)
    return scores
