"""Start a new encoder's heads from those of a trained model, which saves epochs of training."""

import random
from collections.abc import Sequence

import torch
from torch import Tensor

from causegraph.models.ilif.eager import window_batches
from causegraph.models.ilif.network import IlifNetwork

_SAMPLE_CHARACTERS = 100_000
_OWN_PARTS = "encoder.", "norm.", "actors.", "event_type."  # These read other depths.
# The layers that read the vectors of words.
_READERS = (
    *("node.0", "phrase.query", "phrase.key", "phrase.length", "part.layers.0", "namer.word"),
    *(f"linker.pairs.{name}" for name in ("event", "between", "cue_query", "cue_key", "cue_value")),
    *("linker.ilif.start", "document.meaning.1", "document.heading.1", "document.likeness.1"),
)


def _sample(texts: Sequence[str]) -> list[str]:
    sample, size = [], 0
    for text in random.Random(0).sample(texts, len(texts)):
        if size < _SAMPLE_CHARACTERS:
            sample.append(text[: _SAMPLE_CHARACTERS // 100])
            size += len(sample[-1])
    return sample


def _word_vectors(network: IlifNetwork, texts: Sequence[str]) -> Tensor:
    """A row for each word of the texts in turn, as the heads read it."""
    passages = map(network.encoder.segment, texts)
    windows = [window for each in passages for window in each.windows(network.config.window)]
    rows = {}
    numbered = [(window, number) for number, window in enumerate(windows)]
    for batch, group in window_batches(network, numbered):
        vectors = network.norm(network.encoder(batch).words()).cpu()
        for own, (window, number) in zip(vectors, group, strict=True):
            rows[number] = own[window.core.start - window.start : window.core.stop - window.start]
    return torch.cat([rows[number] for number in sorted(rows)]).double()


@torch.no_grad()
def inherit_heads(network: IlifNetwork, parent: IlifNetwork, texts: Sequence[str]) -> None:
    """Copy the heads, through the linear map that best turns our word vectors into the parent's."""
    sample = _sample(texts)
    ours, theirs = (_word_vectors(each.eval(), sample) for each in (network, parent))
    centred, dropout = ours - ours.mean(0), network.config.dropout
    noise = (ours**2).sum(0) * dropout / (1 - dropout)  # Training drops that share of our numbers.
    matrix = torch.linalg.solve(centred.T @ centred + noise.diag(), centred.T @ theirs)
    offset = theirs.mean(0) - ours.mean(0) @ matrix
    given = {
        name: weight.cpu().double()
        for name, weight in parent.named_parameters()
        if not name.startswith(_OWN_PARTS)
    }
    for name in _READERS:
        given[f"{name}.bias"] += given[f"{name}.weight"] @ offset
        given[f"{name}.weight"] = given[f"{name}.weight"] @ matrix.T
    if maps := network.linker.pairs.maps:  # Another encoder's attention heads mean other things.
        given["linker.pairs.maps.weight"] = torch.zeros_like(maps.weight)
    network.load_state_dict(given, strict=False)
