"""Teach a network to answer as a larger one does."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from causegraph.errors import ModelError
from causegraph.models.backend.padding import pad
from causegraph.models.ilif.batch import Batch
from causegraph.models.ilif.eager import EagerNetwork
from causegraph.models.ilif.naming import END, write_names
from causegraph.models.ilif.network import IlifNetwork, Output
from causegraph.models.ilif.rounds import cause_probability
from causegraph.training.losses import Weights, class_loss
from causegraph.training.targets import IGNORE

_WORTH_NAMING = 0.5
_LINK_WEIGHT = 0.5  # Labels teach links by a focal loss, which pulls less than this plain one.


@dataclass
class Teacher:
    """A network that is ready for inference, the name of its weights, and the texts to read."""

    network: IlifNetwork
    checksum: str
    texts: Sequence[str]

    def check(self, student: IlifNetwork) -> None:
        """Their answers are compared word by word, and head by head."""
        ours, theirs = self.network.config, student.config
        if self.network.encoder.tokenizer.get_vocab() != student.encoder.tokenizer.get_vocab():
            raise ModelError(
                f"A model on {ours.base} cannot teach one on {theirs.base}, since they cut text "
                "into other tokens. Give a `teacher` whose base is of the same family."
            )
        if not (ours.document and theirs.document):
            raise ModelError(
                "A model that reads windows alone can neither teach nor be taught. "
                "Start from a shipped model, or afresh with `base`."
            )


def _flags(logits: Tensor, taught: Tensor, weight: Tensor) -> Tensor:
    target = taught.sigmoid()
    return functional.binary_cross_entropy_with_logits(logits, target, weight, reduction="sum")


def _classes(logits: Tensor, taught: Tensor, weight: Tensor) -> Tensor:
    return -((taught.softmax(-1) * logits.log_softmax(-1)).sum(-1) * weight).sum()


def _event_loss(ours: Output, theirs: Output) -> Tensor:
    """What is said of an event counts as far as the teacher takes it to be one."""
    assert ours.part and theirs.part
    likely = theirs.events.weight * theirs.events.mask
    return (
        Weights.negated * _flags(ours.negated, theirs.negated, likely)
        + Weights.phrase * _classes(ours.phrase, theirs.phrase, likely[..., None])
        + Weights.role * _classes(ours.part.role, theirs.part.role, likely)
        + Weights.stated * _flags(ours.part.stated, theirs.part.stated, likely)
        + Weights.names_node * _flags(ours.part.names_node, theirs.part.names_node, likely)
    )


def _pair_loss(output: Output, taught: Output) -> Tensor:
    """Likewise, a link's kind counts as far as the teacher takes it to be a link."""
    ours, theirs, real = output.links, taught.links, taught.events.pairs.float()
    assert ours.dismissed is not None and theirs.dismissed is not None
    linked = cause_probability(theirs.rounds.logits[-1]) * theirs.path.sigmoid() * real
    return (
        _LINK_WEIGHT * _classes(ours.rounds.logits[-1], theirs.rounds.logits[-1], real)
        + Weights.path * _flags(ours.path, theirs.path, real)
        + Weights.same * _flags(ours.same, theirs.same, real)
        + Weights.blocks * _flags(ours.blocks, theirs.blocks, linked)
        + Weights.without_effect * _flags(ours.without_effect, theirs.without_effect, linked)
        + Weights.dismissed * _flags(ours.dismissed, theirs.dismissed, linked)
        + Weights.modality * _classes(ours.modality, theirs.modality, linked)
        + Weights.subrelation * _classes(ours.subrelation, theirs.subrelation, linked)
    )


def _name_loss(
    student: IlifNetwork, ours: Output, teacher: IlifNetwork, theirs: Output, batch: Batch
) -> Tensor:
    """The student learns the teacher's best name for each likely event."""
    assert student.namer and teacher.namer
    events = theirs.events
    rows, places = (events.mask & (events.weight > _WORTH_NAMING)).nonzero().T
    if not len(rows):
        return ours.vectors.new_zeros(())
    triggers = events.index[rows, places]
    with torch.no_grad():
        words = teacher.namer.word(theirs.vectors)
    given = {"words": words, "sentences": batch.sentence, "rows": rows, "triggers": triggers}
    names = write_names(EagerNetwork(teacher), {name: x.cpu().numpy() for name, x in given.items()})
    steps = pad([[*name, END] for name in names], IGNORE, rows.device)
    logits = student.namer(ours.vectors, batch.words, rows, triggers, steps.clamp(min=0))
    return class_loss(logits, steps)


def distillation_loss(
    student: IlifNetwork, ours: Output, teacher: IlifNetwork, theirs: Output, batch: Batch
) -> Tensor:
    """How far the student's answers are from the teacher's, which must be of the same events."""
    return (
        Weights.node * _classes(ours.node, theirs.node, batch.words.mask)
        + _event_loss(ours, theirs)
        + _pair_loss(ours, theirs)
        + Weights.name * _name_loss(student, ours, teacher, theirs, batch)
    )
