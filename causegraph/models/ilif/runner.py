"""What reading asks of a network, whether it runs in PyTorch or has been compiled."""

from collections.abc import Iterable, Sequence
from typing import Literal, Protocol, TypeVar

from causegraph.models.ilif.config import IlifConfig
from causegraph.models.ilif.inputs import Arrays
from causegraph.models.text.passage import Segmenter, Window

T = TypeVar("T")
Stage = Literal["windows", "actors", "name_choices", "name_step", "document"]


class Runner(Protocol):
    """`workers` is how many threads should call it at once."""

    config: IlifConfig
    segment: Segmenter
    workers: int

    def groups(self, work: Sequence[tuple[Window, T]]) -> Iterable[list[tuple[Window, T]]]:
        """The windows that it should be given together."""

    def run(self, stage: Stage, inputs: Arrays) -> Arrays:
        """Run the method of `stages.Stages` that has this name."""
