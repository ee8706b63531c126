"""The losses of iLIF and of the heads around it. Each is a sum, not a mean."""

import torch
from torch import Tensor
from torch.nn import functional

from causegraph.models.ilif.batch import Words
from causegraph.models.ilif.layers import pick
from causegraph.models.ilif.namer import Namer
from causegraph.models.ilif.network import Output
from causegraph.models.ilif.pairs import Events
from causegraph.models.ilif.rounds import NONE, Rounds
from causegraph.training.targets import IGNORE, Targets

ALPHA, GAMMA = 0.75, 2


class Weights:
    """How much each of the windows' heads counts."""

    node, negated, phrase, name = 1.3, 0.3, 0.2, 0.12
    role, stated, names_node = 0.5, 0.4, 0.2
    link, path, same = 2.0, 0.3, 0.4
    blocks, without_effect, dismissed, modality, subrelation = 1.0, 0.7, 1.0, 0.5, 0.15


def ilif_loss(rounds: Rounds, links: Tensor, weight: Tensor) -> Tensor:
    """Equations 7 and 8: focal loss, with round l counting 1/l.

    `links` [texts, i, j] says whether i causes j, and `weight` how much that pair counts.
    """
    classes = links.long() + 2 * links.mT.long()
    weight = weight * torch.where(classes == NONE, 1 - ALPHA, ALPHA)
    total = weight.new_zeros(())
    for number, (logits, active) in enumerate(zip(rounds.logits, rounds.active, strict=True), 1):
        log_p = logits.log_softmax(-1).gather(-1, classes[..., None]).squeeze(-1)
        focal = -weight * (1 - log_p.exp()) ** GAMMA * log_p
        total = total + focal[active].sum() / number
    return total


def flag_loss(logits: Tensor, target: Tensor) -> Tensor:
    known = target != IGNORE
    return functional.binary_cross_entropy_with_logits(
        logits[known], target[known].float(), reduction="sum"
    )


def class_loss(logits: Tensor, target: Tensor) -> Tensor:
    return functional.cross_entropy(logits.flatten(0, -2), target.flatten(), reduction="sum")


def _of_events(labels: Tensor, events: Events) -> Tensor:
    """The labels of the words that were chosen as events."""
    picked = pick(labels, events.index)
    picked[~events.mask] = IGNORE
    return picked


def name_loss(namer: Namer, output: Output, words: Words, targets: Targets) -> Tensor:
    steps = _of_events(targets.name, output.events)
    rows, events = (steps[..., 0] != IGNORE).nonzero().T
    if not len(rows):
        return output.vectors.new_zeros(())
    steps = steps[rows, events]
    steps = steps[:, : int((steps != IGNORE).sum(1).max())]
    triggers = output.events.index[rows, events]
    return class_loss(namer(output.vectors, words, rows, triggers, steps.clamp(min=0)), steps)


def extractor_loss(output: Output, targets: Targets) -> Tensor:
    events, links = output.events, output.links
    pairs = targets.among(events)
    total = (
        Weights.node * class_loss(output.node, targets.node)
        + Weights.link * ilif_loss(links.rounds, pairs.link, pairs.weight)
        + Weights.path * flag_loss(links.path, pairs.path)
        + Weights.same * flag_loss(links.same, pairs.same)
        + Weights.blocks * flag_loss(links.blocks, pairs.blocks)
        + Weights.without_effect * flag_loss(links.without_effect, pairs.without_effect)
        + Weights.modality * class_loss(links.modality, pairs.modality)
        + Weights.subrelation * class_loss(links.subrelation, pairs.subrelation)
        + Weights.negated * flag_loss(output.negated, _of_events(targets.negated, events))
        + Weights.phrase * class_loss(output.phrase, _of_events(targets.phrase, events))
    )
    if (part := output.part) and links.dismissed is not None:
        names_node = _of_events(targets.names_node, events)
        total = total + (
            Weights.role * class_loss(part.role, _of_events(targets.role, events))
            + Weights.stated * flag_loss(part.stated, _of_events(targets.stated, events))
            + Weights.names_node * flag_loss(part.names_node, names_node)
            + Weights.dismissed * flag_loss(links.dismissed, pairs.dismissed)
        )
    return total
