"""`causegraph train`: the windows, the heads that read the fixed encoder, then calibration."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import torch
from transformers import AutoConfig

from causegraph.errors import InputError
from causegraph.loader.corpora.article import Article
from causegraph.models import folder
from causegraph.models.backend.pretrained import load_pretrained
from causegraph.models.backend.trained_weights import save_network
from causegraph.models.ilif.config import IlifConfig
from causegraph.models.ilif.eager import EagerNetwork
from causegraph.models.ilif.loading import load_network, new_network
from causegraph.models.ilif.network import IlifNetwork
from causegraph.models.ilif.reading import read
from causegraph.models.text.boilerplate import without_boilerplate
from causegraph.records.graph import Document, Graph
from causegraph.training.actors import examples_of, fit_actors
from causegraph.training.calibration import calibrate, score
from causegraph.training.distillation import Teacher
from causegraph.training.document import train_document
from causegraph.training.event_types import train_types
from causegraph.training.extractor import is_development, teachable, train_links
from causegraph.training.inheritance import inherit_heads
from causegraph.training.loop import Schedule

log = logging.getLogger(__name__)

_FEWEST_HELD_OUT_LINKS = 100  # Fewer could not calibrate, so they teach instead.
_FRESH_RATES = 6e-4, 4e-4
_FINE_TUNING_RATES = 1e-4, 2e-4
_DESIGN = "width", "ilif", "document"
_HEAD_EPOCHS = 2  # For each of the encoder's. A head on the fixed encoder costs far less.


def hold_out(graphs: Sequence[Graph]) -> tuple[list[Graph], list[Graph]]:
    """The graphs to train on, and those to calibrate on."""
    held_out = [graph for graph in graphs if is_development(graph)]
    if sum(len(graph.edges) for graph in held_out) < _FEWEST_HELD_OUT_LINKS:
        held_out = []
    taught = [graph for graph in graphs if not (held_out and is_development(graph))]
    if not any(graph.edges and graph.text.strip() for graph in taught):
        raise InputError(
            "There is no link to train on. Give more graphs with text, nodes and edges."
        )
    log.info(f"training on {len(taught)} graphs; {len(held_out)} are held out")
    return taught, held_out


def load_teacher(model: Path, documents: Iterable[Document], device: str = "auto") -> Teacher:
    if "ilif" not in folder.by_kind([model]):
        raise InputError(f"{model} is a generator. Give an iLIF model as the `teacher`.")
    texts = [without_boilerplate(document.text) for document in documents]
    network = load_network(model).for_inference(device)
    network.encoder.keep_attention(network.config.attention_layers)
    return Teacher(network, folder.checksum(model), texts)


def _new_network(config: IlifConfig, graphs: Sequence[Graph]) -> IlifNetwork:
    """Where its heads are of the shipped design, they start from the shipped ones."""
    settings = load_pretrained(AutoConfig.from_pretrained, config.base, config.base_revision)
    depth = settings.num_hidden_layers
    if depth // 2 > config.adapted_layers:  # The defaults are for twelve layers.
        config.adapted_layers, config.type_depths = depth // 2, [0, depth // 4, depth // 2]
    network = new_network(config)
    shipped = IlifConfig.model_validate_json(folder.read_config(folder.SHIPPED))
    if all(getattr(config, part) == getattr(shipped, part) for part in _DESIGN):
        log.info("starting the heads from those of the shipped model")
        inherit_heads(network, load_network(folder.SHIPPED), [graph.text for graph in graphs])
    return network


def train(
    graphs: Sequence[Graph],
    output: Path,
    start: Path | IlifConfig = folder.SHIPPED,
    typed: Sequence[Article] = (),
    epochs: int = 6,
    seed: int = 0,
    device: str = "auto",
    teacher: Teacher | None = None,
) -> dict[str, float]:
    """Fine-tune the model in the folder `start`, or train a new one from a config.

    Writes the model to `output`, where an interrupted run resumes. Returns held-out scores.
    """
    taught, held_out = hold_out([teachable(graph) for graph in graphs])
    torch.manual_seed(seed)
    network = _new_network(start, taught) if isinstance(start, IlifConfig) else load_network(start)
    if teacher:
        teacher.check(network)
        unseen = {graph.text for graph in held_out}
        teacher = replace(teacher, texts=[text for text in teacher.texts if text not in unseen])
    rates = _FRESH_RATES if isinstance(start, IlifConfig) else _FINE_TUNING_RATES
    schedule = Schedule(epochs, *rates, seed)
    checkpoint = output / "checkpoint.pt"
    train_links(network, taught, schedule, checkpoint, device_name=device, teacher=teacher)
    after = replace(schedule, epochs=epochs * _HEAD_EPOCHS, head_rate=2 * schedule.head_rate)
    if network.actors and (examples := list(examples_of(network, taught))):
        log.info("training the head for agents and patients")
        fit_actors(network.actors, examples, after)
    if network.document:
        log.info("training the pass over whole documents")
        train_document(network, taught, after)
    if typed:
        train_types(network, typed, seed)
    readings = read(
        EagerNetwork(network), [g.text for g in held_out], [g.headings for g in held_out]
    )
    calibrate(network.config, readings, held_out)
    save_network(network, output)
    return score(network.config, readings, held_out) if held_out else {}
