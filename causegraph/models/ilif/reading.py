"""Run the network over whole texts: first their windows, and then each as one story."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self

from causegraph.errors import ModelError
from causegraph.models.ilif.answers import Reading
from causegraph.models.ilif.gathering import Piece, gather
from causegraph.models.ilif.runner import Runner
from causegraph.models.ilif.story import tell
from causegraph.models.text.headings import heading_sentences
from causegraph.models.text.passage import Passage
from causegraph.records.graph_parts import Span

log = logging.getLogger(__name__)

Headings = Sequence[Sequence[Span]]  # For each text, those that its file marked.

_OVERLAP_TOKENS = 24  # At least, in whole sentences. More found no more links.
_NO_ROOM = (
    "The device has too little free memory for the extractor. Close other programs that use it, "
    "or use `model` base or `device` cpu."
)


class Reader:
    """Reads in the background: with a compiled network, a window on each core.

    For training, it can stop at the windows' answers.
    """

    def __init__(self, runner: Runner, windows_only: bool = False) -> None:
        self._runner, self._windows_only = runner, windows_only
        self._pool = ThreadPoolExecutor(runner.workers, "reader")
        self._too_many_tokens = float("inf")  # A batch of so many has run out of memory.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def start(self, texts: Sequence[str], headings: Headings = ()) -> Callable[[], list[Reading]]:
        """Queue the texts. The function that is returned waits for their readings."""
        passages = [self._runner.segment(text) for text in texts]
        pieces = list(map(self._pieces, passages, headings or [()] * len(texts)))
        groups = self._runner.groups([(each.window, each) for own in pieces for each in own])
        jobs: dict[int, Future[None]] = {}
        for group in groups:
            job = self._pool.submit(self._read, [piece for _, piece in group])
            jobs |= {id(piece): job for _, piece in group}

        def whole(passage: Passage, own: list[Piece]) -> Reading:
            for piece in own:  # Their jobs were queued first, so each has at least begun.
                jobs[id(piece)].result()
            return self._whole(passage, own)

        readings = [self._pool.submit(whole, *each) for each in zip(passages, pieces, strict=True)]
        return lambda: [each.result() for each in readings]

    def _pieces(self, passage: Passage, marked: Sequence[Span]) -> list[Piece]:
        headings = heading_sentences(passage, marked)
        windows = passage.windows(self._runner.config.window, _OVERLAP_TOKENS)
        return [Piece(window, headings, Reading(passage)) for window in windows]

    def _read(self, pieces: list[Piece]) -> None:
        """A batch is halved if the device runs out of memory, and so are later ones as large."""
        tokens = len(pieces) * max(each.window.size for each in pieces)
        if tokens < self._too_many_tokens or len(pieces) == 1:
            try:
                return gather(self._runner, pieces)
            except MemoryError:
                if len(pieces) == 1:
                    raise ModelError(_NO_ROOM) from None
            log.info(f"Out of memory; going on in batches of under {tokens} tokens.")
            self._too_many_tokens = tokens
        for half in pieces[: len(pieces) // 2], pieces[len(pieces) // 2 :]:
            self._read(half)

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
        if self._runner.config.document and not self._windows_only:
            try:
                whole.story = tell(self._runner, whole)
            except MemoryError:
                raise ModelError(_NO_ROOM) from None
        return whole


def read(runner: Runner, texts: Sequence[str], headings: Headings = ()) -> list[Reading]:
    with Reader(runner) as reader:
        return reader.start(texts, headings)()
