"""Train a generator on labelled graphs."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from causegraph.models.backend.eight_bits import quickened
from causegraph.models.backend.padding import by_size
from causegraph.models.generator.config import Condition, Settings, Style
from causegraph.models.generator.drafting import reads_sentences
from causegraph.models.generator.network import GeneratorNetwork
from causegraph.models.generator.prompt import answered_questions, has_types, prompt, questions_key
from causegraph.records.graph import Graph
from causegraph.training.generator_targets import TokenTargets, places_of, steps_of, token_targets
from causegraph.training.loop import Checkpoint, Schedule, fingerprint, fit

Types = dict[str, dict[int, str]]

_BATCH_TOKENS = 900
_BATCHES_PER_STEP = 2  # Like-sized graphs alone would pull each step towards their size.
_FEWEST_STEPS = 16
_PROMPT_BAND = 20
_BY_SENTENCE = 0.35  # The share of texts that are shown a sentence at a time. Many have no link.
_FIRST_TOKEN_WEIGHT = 3.0  # It says whether the text has any link.
_SAMPLE = 8  # Windows, on which the size of each layer's input is measured.


def style_of(graph: Graph) -> Style:
    return "torquestra" if graph.metadata.get("style") == "torquestra" else "links"


def conditions_for(graph: Graph, wanted: Sequence[Condition], types: Types) -> list[Condition]:
    """Those that a graph has the makings of. Text alone stands in if it has none."""
    return [
        each
        for each in wanted
        if (not questions_key(each) or answered_questions(graph, each))
        and (not has_types(each) or graph.id in types)
    ] or ["text"]


def _examples(
    network: GeneratorNetwork,
    graph: Graph,
    condition: Condition,
    types: Types,
    by_sentence: bool = False,
) -> list[TokenTargets]:
    passage, typed = network.segment(graph.text), types.get(graph.id, {})
    heads = {word for word, (start, _) in enumerate(passage.words) if start in typed}
    places = {node.id: places_of(node, passage, heads) for node in graph.nodes}
    given = typed if has_types(condition) else {}, answered_questions(graph, condition)
    return [
        token_targets(
            prompt(network.encode, window, style_of(graph), *given),
            window,
            steps_of(graph, places, window),
            network.notation,
        )
        for window in (passage.sentence_windows() if by_sentence else passage.windows())
    ]


def _batches(examples: list[TokenTargets], chance: random.Random) -> list[list[TokenTargets]]:
    """Alike in the length of both prompt and target, so that little is padding."""
    total = sum(len(each.prompt) + len(each.target) for each in examples)
    budget = min(_BATCH_TOKENS, total // (_FEWEST_STEPS * _BATCHES_PER_STEP))
    bands = defaultdict(list)
    for each in chance.sample(examples, len(examples)):
        bands[len(each.prompt) // _PROMPT_BAND].append(each)

    def size(each: TokenTargets) -> int:
        return (len(each.prompt) // _PROMPT_BAND + 1) * _PROMPT_BAND + len(each.target)

    batches = [batch for band in bands.values() for batch in by_size(band, size, budget)]
    return chance.sample(batches, len(batches))


def surprise(network: GeneratorNetwork, examples: Sequence[TokenTargets]) -> Tensor:
    """Each target token's negative log probability among those allowed in its place."""
    tokens = sorted({token for each in examples for allowed in each.allowed for token in allowed})
    column = {token: at for at, token in enumerate(tokens)}
    scores = network([each.prompt for each in examples], [each.target for each in examples], tokens)
    barred = torch.ones(scores.shape, dtype=torch.bool)
    right = torch.full(scores.shape[:2], -100)
    for row, each in enumerate(examples):
        right[row, : len(each.target)] = torch.tensor([column[token] for token in each.target])
        for place, allowed in enumerate(each.allowed):
            barred[row, place, [column[token] for token in allowed]] = False
    scores = scores.masked_fill(barred.to(scores.device), -1e9)
    return nn.functional.cross_entropy(scores.mT, right.to(scores.device), reduction="none")


def train_generator(
    network: GeneratorNetwork,
    graphs: Sequence[Graph],
    conditions: Sequence[Condition],
    types: Types,
    schedule: Schedule,
    checkpoint: Path,
    report: Callable[[], str] = str,
) -> None:
    """In each epoch a graph is shown under one of the conditions, drawn afresh."""

    def steps(chance: random.Random) -> list[list[list[TokenTargets]]]:
        examples = []
        for graph in graphs:
            condition = chance.choice(conditions_for(graph, conditions, types))
            may_split = reads_sentences(network.config, Settings(condition, style_of(graph)))
            by_sentence = may_split and chance.random() < _BY_SENTENCE
            examples += _examples(network, graph, condition, types, by_sentence)
        batches = _batches(examples, chance)
        starts = range(0, len(batches), _BATCHES_PER_STEP)
        return [batches[start : start + _BATCHES_PER_STEP] for start in starts]

    def loss(batches: list[list[TokenTargets]]) -> Tensor:
        total = torch.zeros((), device=network.device)
        for batch in batches:
            each = surprise(network, batch)
            total = total + _FIRST_TOKEN_WEIGHT * each[:, 0].sum() + each[:, 1:].sum()
        return total / _BATCH_TOKENS

    recipe = fingerprint(schedule, network.config, conditions, [g.to_json() for g in graphs])
    sample = [each for graph in graphs[:_SAMPLE] for each in _examples(network, graph, "text", {})]
    with quickened(network.model, lambda: surprise(network.eval(), sample[:_SAMPLE])):
        fit(network, steps, loss, schedule, Checkpoint(checkpoint, recipe), report)
