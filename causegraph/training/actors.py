"""Fit the head that finds each event's agent and patient. The encoder is fixed, and is run once."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from causegraph.models.backend.padding import pad
from causegraph.models.ilif.actors import REACH, ActorHead, actor_features, sure_spans
from causegraph.models.ilif.eager import window_batches
from causegraph.models.ilif.network import IlifNetwork
from causegraph.models.text.passage import Passage, Window, split_words
from causegraph.records.graph import Graph
from causegraph.training.loop import Schedule, fit
from causegraph.training.losses import class_loss
from causegraph.training.metrics import prf

_EVENTS_PER_STEP = 16


@dataclass
class Example:
    """The words around one trigger. `spans` are offsets from it, and (0, 0) is none."""

    features: Tensor
    sentence: list[int]
    trigger: int
    spans: list[tuple[int, int]]


def _span(passage: Passage, trigger: int, name: str | None) -> tuple[int, int] | None:
    """Where a name is nearest to the trigger in its sentence. None if it is not there."""
    if not (wanted := split_words((name or "").casefold())):
        return 0, 0
    near = range(max(trigger - REACH, 0), min(trigger + REACH + 1, len(passage.words)))
    near_words = {
        at: passage.word(at).casefold()
        for at in near
        if passage.sentence_of[at] == passage.sentence_of[trigger]
    }
    spans = [
        (at - trigger, at - trigger + len(wanted) - 1)
        for at in near_words
        if [near_words.get(at + n) for n in range(len(wanted))] == wanted
    ]
    return min(spans, key=lambda span: abs(sum(span)), default=None)


@torch.no_grad()
def examples_of(network: IlifNetwork, graphs: Sequence[Graph]) -> Iterator[Example]:
    """A graph teaches if it names any agent or patient. Its other events are taken to have none."""
    work: list[tuple[Window, Graph]] = [
        (window, graph)
        for graph in graphs
        if any(node.agent or node.patient for node in graph.nodes)
        for window in network.encoder.segment(graph.text).windows(network.config.window)
    ]
    for batch, group in window_batches(network.eval(), work):
        for features, (window, graph) in zip(
            actor_features(network.encoder(batch)), group, strict=True
        ):
            passage = window.passage
            for node in (node for node in graph.nodes if node.kind == "event"):
                words = passage.words_in(node.naming_mention(graph.text))
                if not words or (at := words[0]) not in window.core:
                    continue
                agent, patient = (_span(passage, at, name) for name in (node.agent, node.patient))
                first, end = max(at - REACH, window.start), min(at + REACH + 1, window.end)
                if agent and patient and all(first <= at + n < end for n in (*agent, *patient)):
                    own = features[first - window.start : end - window.start].half()
                    yield Example(own, passage.sentence_of[first:end], at - first, [agent, patient])


def _logits(head: ActorHead, batch: Sequence[Example]) -> Tensor:
    features = pad_sequence([each.features for each in batch], batch_first=True).float()
    sentence = pad([each.sentence for each in batch], -1, features.device)
    triggers = torch.tensor([each.trigger for each in batch], device=features.device)
    rows = torch.arange(len(batch), device=features.device)
    logits: Tensor = head(head.word(features), sentence, rows, triggers)
    return logits


def fit_actors(head: ActorHead, examples: Sequence[Example], schedule: Schedule) -> None:
    def batches(chance: random.Random) -> list[list[Example]]:
        order = chance.sample(examples, len(examples))
        return [order[at : at + _EVENTS_PER_STEP] for at in range(0, len(order), _EVENTS_PER_STEP)]

    def loss(batch: list[Example]) -> Tensor:
        logits = _logits(head, batch)
        answers = REACH + torch.tensor([each.spans for each in batch], device=logits.device)
        return class_loss(logits, answers) / _EVENTS_PER_STEP

    fit(head, batches, loss, schedule)


@torch.no_grad()
def score_actors(head: ActorHead, examples: Sequence[Example]) -> dict[str, float]:
    """An agent or a patient is right if it ends at the labelled one's last word."""
    both = [
        (ours, theirs)
        for found, example in zip(
            sure_spans(_logits(head, examples)).tolist(), examples, strict=True
        )
        for ours, theirs in zip(found, example.spans, strict=True)
    ]
    right = sum(bool(any(ours) and ours[1] == theirs[1]) for ours, theirs in both)
    given, wanted = sum(any(ours) for ours, _ in both), sum(any(theirs) for _, theirs in both)
    return prf(right, given, right, wanted)
