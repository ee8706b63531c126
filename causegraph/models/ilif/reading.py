"""Run the network over whole texts, and gather what it says of each."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Self, TypeVar

import torch

from causegraph.machine import threads
from causegraph.models.backend.padding import by_size
from causegraph.models.ilif.batch import Batch
from causegraph.models.ilif.layers import pick
from causegraph.models.ilif.network import EVENT, NOT_A_NODE, PARTICIPANT, IlifNetwork, Output
from causegraph.models.ilif.rounds import cause_probability
from causegraph.models.text.passage import Passage, Window

T = TypeVar("T")

_GPU_BATCH_TOKENS = 2048
_CPU_BATCH_TOKENS = 768  # A larger batch is slower on a CPU, and takes far more memory.
_FAINTEST = 0.1
_OVERLAP_TOKENS = 24  # At least, in whole sentences. More found no more links.


@dataclass
class Trigger:
    """A word that may head a node. `first` and `last` are the words that bound its phrase."""

    word: int
    likely: float
    participant: float
    negated: float
    first: int
    last: int


@dataclass
class Pair:
    """Probabilities for one word as the cause and another as the effect."""

    cause: int
    effect: int
    link: float
    reverse: float
    path: float
    same: float
    blocks: float
    without_effect: float
    modality: list[float]
    subrelation: list[float]


@dataclass
class Reading:
    """The network's answers for a passage, keyed by word. Faint pairs are left out."""

    passage: Passage
    triggers: dict[int, Trigger] = field(default_factory=dict)
    pairs: list[Pair] = field(default_factory=list)
    types: dict[int, str] = field(default_factory=dict)

    def types_by_offset(self) -> dict[int, str]:
        return {self.passage.words[word][0]: name for word, name in self.types.items()}


def window_batches(
    network: IlifNetwork, work: Sequence[tuple[Window, T]]
) -> Iterator[tuple[Batch, list[tuple[Window, T]]]]:
    """Batches sized for inference on the network's device, each with its part of `work`."""
    return ((_batch(network, group), group) for group in _groups(network, work))


def _device(network: IlifNetwork) -> torch.device:
    return next(network.parameters()).device


def _groups(
    network: IlifNetwork, work: Sequence[tuple[Window, T]]
) -> Iterable[list[tuple[Window, T]]]:
    """A compiled encoder reads each window alone, so no graph depends on another document."""
    if network.is_compiled:
        return ([item] for item in work)
    budget = _CPU_BATCH_TOKENS if _device(network).type == "cpu" else _GPU_BATCH_TOKENS
    return by_size(work, lambda item: item[0].size + 2, budget)


def _batch(network: IlifNetwork, group: Sequence[tuple[Window, object]]) -> Batch:
    return Batch.of([window for window, _ in group], network.encoder.tokenizer, _device(network))


class Reader:
    """Reads in the background: with a compiled encoder, a window on each core."""

    def __init__(self, network: IlifNetwork) -> None:
        self._network, self._torch_threads = network, torch.get_num_threads()
        workers, each = (threads(), 1) if network.is_compiled else (1, self._torch_threads)
        self._pool = ThreadPoolExecutor(workers, "reader", _use_threads, (each,))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(cancel_futures=True)
        torch.set_num_threads(self._torch_threads)  # New threads would inherit the workers'.

    def start(self, texts: Sequence[str]) -> Callable[[], list[Reading]]:
        """Queue the texts. The function that is returned waits for their readings."""
        passages = [self._network.encoder.segment(text) for text in texts]
        parts = [
            [(window, Reading(each)) for window in each.windows(overlap=_OVERLAP_TOKENS)]
            for each in passages
        ]
        groups = _groups(self._network, [part for own in parts for part in own])
        jobs = [self._pool.submit(self._read, group) for group in groups]

        def finish() -> list[Reading]:
            for job in jobs:
                job.result()
            return list(map(_joined, passages, parts))

        return finish

    @torch.inference_mode()
    def _read(self, group: list[tuple[Window, Reading]]) -> None:
        output = self._network(_batch(self._network, group))
        _gather_triggers(output, group)
        _gather_pairs(output, group)
        if self._network.config.types:
            _gather_types(self._network, output, group)


def _use_threads(count: int) -> None:
    torch.get_num_threads()  # Else PyTorch would set this thread up later, with the default.
    torch.set_num_threads(count)


def read(network: IlifNetwork, texts: Sequence[str]) -> list[Reading]:
    with Reader(network) as reader:
        return reader.start(texts)()


def _joined(passage: Passage, parts: Sequence[tuple[Window, Reading]]) -> Reading:
    whole = Reading(passage)
    for window, part in parts:
        for word, trigger in part.triggers.items():
            if word in window.core or word not in whole.triggers:
                whole.triggers[word] = trigger
        whole.pairs += part.pairs
        whole.types |= part.types
    whole.pairs.sort(key=lambda pair: (pair.cause, pair.effect))
    return whole


def _gather_triggers(output: Output, group: list[tuple[Window, Reading]]) -> None:
    events = output.events
    node = pick(output.node, events.index)
    columns = (
        events.mask.nonzero()[:, 0],
        events.index[events.mask],
        1 - node.softmax(-1)[events.mask][:, NOT_A_NODE],
        (node[..., PARTICIPANT] - node[..., EVENT]).sigmoid()[events.mask],
        output.negated.sigmoid()[events.mask],
        output.phrase.argmax(-1)[events.mask],
    )
    for row, at, likely, participant, negated, (first, last) in zip(
        *(column.tolist() for column in columns), strict=True
    ):
        window, reading = group[row]
        word, first, last = (window.start + index for index in (at, first, last))
        reading.triggers[word] = Trigger(word, likely, participant, negated, first, last)


def _gather_pairs(output: Output, group: list[tuple[Window, Reading]]) -> None:
    links, events = output.links, output.events
    link = cause_probability(links.rounds.logits[-1])
    kept = events.pairs & ((link > _FAINTEST) | (links.same.sigmoid() > _FAINTEST))
    rows, causes, effects = kept.nonzero().T
    flags = links.path, links.same, links.blocks, links.without_effect
    columns = (
        *(rows, events.index[rows, causes], events.index[rows, effects], link[kept], link.mT[kept]),
        *(flag[kept].sigmoid() for flag in flags),
        *(choice[kept].softmax(-1) for choice in (links.modality, links.subrelation)),
    )
    for row, cause, effect, *answers in zip(*(column.tolist() for column in columns), strict=True):
        window, reading = group[row]
        if window.start + (cause + effect) // 2 in window.core:
            reading.pairs.append(Pair(window.start + cause, window.start + effect, *answers))


def _gather_types(
    network: IlifNetwork, output: Output, group: list[tuple[Window, Reading]]
) -> None:
    likely, best = (
        network.event_type(network.type_features(output.encoding)).softmax(-1)[..., 1:].max(-1)
    )
    typed = likely > network.config.type_threshold
    for (row, at), index in zip(typed.nonzero().tolist(), best[typed].tolist(), strict=True):
        window, reading = group[row]
        if window.start + at < window.end and window.start + at in window.core:
            reading.types[window.start + at] = network.config.types[index]
