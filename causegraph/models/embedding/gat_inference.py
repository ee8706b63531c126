"""A trained graph encoder's forward pass, in NumPy.

`gat.py` defines and trains the network, and a test holds the two equal. Importing torch-geometric
takes seconds.
"""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from causegraph.models.folder import WEIGHTS, intact, model_file, read_config
from causegraph.records.signed_graph import Array, SignedGraph, unit

KINDS = 4  # Of edge: ENABLES or BLOCKS, each as seen from its cause and from its effect.
_DIMENSION = 384
_WEIGHT_NAMES = {"centre", "enter.weight", "enter.bias", "leave.weight"} | {
    f"layers.{layer}.{name}"
    for layer in (0, 1)
    for name in (
        *("views.weight", "views.bias", "attend.att", "attend.bias", "attend.res.weight"),
        *("attend.lin_l.weight", "attend.lin_l.bias", "attend.lin_r.weight", "attend.lin_r.bias"),
    )
}


def directed_edges(signed: SignedGraph) -> list[tuple[int, int, int]]:
    """Source, target and kind. Each link is also an edge backwards, of a kind of its own."""
    return [
        edge for a, b, sign in signed.links for edge in ((a, b, sign < 0), (b, a, 2 + (sign < 0)))
    ]


def tag_places(signed: SignedGraph, tags: Mapping[str, int]) -> list[tuple[int, int]]:
    """Each node's place with that of each tag of it, of those that the network knows."""
    return [(at, tags[t]) for at, node in enumerate(signed.nodes) for t in node.tags if t in tags]


class TrainedGat:
    """`tags` are the kinds and roles that it reads. One from before format 4 has none."""

    def __init__(self, weights: Mapping[str, Array], tags: Sequence[str] = ()) -> None:
        self._tags = {tag: at for at, tag in enumerate(tags)}
        self._weights = {name: each.astype(np.float32) for name, each in weights.items()}
        self.trigger_centre = self._weights["trigger_centre"]
        if missing := sorted(_WEIGHT_NAMES - set(weights)):
            raise ValueError(f"it lacks {', '.join(missing[:3])}")
        if len(self._weights.setdefault("tags", np.zeros((0, _DIMENSION + 1), "f4"))) != len(tags):
            raise ValueError("its weights are not for the tags that its config lists")
        # A first pass finds any weight that has the wrong size.
        self._encode(np.ones((2, _DIMENSION), np.float32) + self.trigger_centre, [(0, 1, 0)], [])

    def __call__(self, signed: SignedGraph) -> Array:
        """The unit vector of a graph that has nodes."""
        return self._encode(signed.vectors, directed_edges(signed), tag_places(signed, self._tags))

    def _encode(
        self, vectors: Array, directed: list[tuple[int, int, int]], tagged: list[tuple[int, int]]
    ) -> Array:
        edges = np.array(directed, int).reshape(-1, 3).T
        nodes, tags = np.array(tagged, int).reshape(-1, 2).T
        added = np.zeros((len(vectors), _DIMENSION + 1), np.float32)
        np.add.at(added, nodes, self._weights["tags"][tags])
        scale = _DIMENSION**0.5
        x = vectors - self._weights["centre"] + added[:, 1:] / scale
        h = self._linear("enter", x * scale)
        for layer in "layers.0", "layers.1":
            h = self._attend(layer, h, edges)
        return unit(((x + self._linear("leave", h) / scale) * np.exp(added[:, :1])).mean(0))

    def _linear(self, name: str, x: Array) -> Array:
        """By `einsum`, as a BLAS would wake threads that then spin against the encoder's."""
        product = np.einsum("ni,oi->no", x, self._weights[f"{name}.weight"])
        return product + self._weights.get(f"{name}.bias", 0)

    def _attend(self, layer: str, h: Array, edges: NDArray[np.int_]) -> Array:
        source, target, kind = edges
        [attention] = self._weights[f"{layer}.attend.att"]
        views = self._linear(f"{layer}.views", h).reshape(len(h), KINDS, -1)
        sent = self._linear(f"{layer}.attend.lin_l", views[source, kind])
        met = sent + self._linear(f"{layer}.attend.lin_r", h)[target]
        score = (np.maximum(met, 0.2 * met).reshape(-1, *attention.shape) * attention).sum(-1)
        total = np.full((len(h), len(attention)), -np.inf, np.float32)
        np.logaddexp.at(total, target, score)
        share = np.exp(score - total[target]).repeat(attention.shape[1], 1)
        out = self._linear(f"{layer}.attend.res", h) + self._weights[f"{layer}.attend.bias"]
        np.add.at(out, target, share * sent)
        return np.maximum(out, 0) + np.expm1(np.minimum(out, 0))


def load_gat(folder: Path) -> TrainedGat:
    with intact(folder):
        tags = json.loads(read_config(folder)).get("tags", ())
        return TrainedGat(load_file(model_file(folder, WEIGHTS)), tags)
