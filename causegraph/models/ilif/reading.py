"""Run the network over whole texts: first their windows, and then each as one story."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self, TypeVar

import torch

from causegraph.machine import threads
from causegraph.models.backend.padding import by_size
from causegraph.models.ilif.answers import Reading
from causegraph.models.ilif.batch import Batch
from causegraph.models.ilif.gathering import Piece, gather
from causegraph.models.ilif.network import IlifNetwork
from causegraph.models.ilif.story import tell
from causegraph.models.text.headings import heading_sentences
from causegraph.models.text.passage import Passage, Window
from causegraph.records.graph_parts import Span

T = TypeVar("T")
Headings = Sequence[Sequence[Span]]  # For each text, those that its file marked.

_GPU_BATCH_TOKENS = 2048
_CPU_BATCH_TOKENS = 768  # A larger batch is slower on a CPU, and takes far more memory.
_OVERLAP_TOKENS = 24  # At least, in whole sentences. More found no more links.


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
    """Reads in the background: with a compiled encoder, a window on each core.

    For training, it can hide a share of the tokens, `masked`, and stop at the windows' answers.
    """

    def __init__(self, network: IlifNetwork, masked: float = 0, windows_only: bool = False) -> None:
        self._network, self._torch_threads = network, torch.get_num_threads()
        self._masked, self._windows_only = masked, windows_only
        workers, each = (threads(), 1) if network.is_compiled else (1, self._torch_threads)
        self._pool = ThreadPoolExecutor(workers, "reader", _use_threads, (each,))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(cancel_futures=True)
        torch.set_num_threads(self._torch_threads)  # New threads would inherit the workers'.

    def start(self, texts: Sequence[str], headings: Headings = ()) -> Callable[[], list[Reading]]:
        """Queue the texts. The function that is returned waits for their readings."""
        passages = [self._network.encoder.segment(text) for text in texts]
        pieces = list(map(self._pieces, passages, headings or [()] * len(texts)))
        groups = _groups(self._network, [(each.window, each) for own in pieces for each in own])
        jobs: dict[int, Future[None]] = {}
        for group in groups:
            job = self._pool.submit(self._read, group)
            jobs |= {id(piece): job for _, piece in group}

        def whole(passage: Passage, own: list[Piece]) -> Reading:
            for piece in own:  # Their jobs were queued first, so each has at least begun.
                jobs[id(piece)].result()
            return self._whole(passage, own)

        readings = [self._pool.submit(whole, *each) for each in zip(passages, pieces, strict=True)]
        return lambda: [each.result() for each in readings]

    def _pieces(self, passage: Passage, marked: Sequence[Span]) -> list[Piece]:
        headings = heading_sentences(passage, marked)
        windows = passage.windows(self._network.config.window, _OVERLAP_TOKENS)
        return [Piece(window, headings, Reading(passage)) for window in windows]

    @torch.inference_mode()
    def _read(self, group: list[tuple[Window, Piece]]) -> None:
        batch = _batch(self._network, group)
        if self._masked:
            batch = batch.masked(self._masked, self._network.encoder.tokenizer.mask_token_id)
        gather(self._network, self._network(batch), batch.words, [piece for _, piece in group])

    @torch.inference_mode()
    def _whole(self, passage: Passage, pieces: Sequence[Piece]) -> Reading:
        whole = Reading(passage)
        for number, piece in enumerate(pieces):
            for word, trigger in piece.reading.triggers.items():
                if word in piece.window.core or word not in whole.triggers:
                    whole.triggers[word], trigger.window = trigger, number
            whole.pairs += piece.reading.pairs
            whole.types |= piece.reading.types
            whole.sections |= piece.reading.sections
        whole.pairs.sort(key=lambda pair: (pair.cause, pair.effect))
        if self._network.document and not self._windows_only:
            whole.story = tell(self._network.document, whole)
        return whole


def _use_threads(count: int) -> None:
    torch.get_num_threads()  # Else PyTorch would set this thread up later, with the default.
    torch.set_num_threads(count)


def read(network: IlifNetwork, texts: Sequence[str], headings: Headings = ()) -> list[Reading]:
    with Reader(network) as reader:
        return reader.start(texts, headings)()
