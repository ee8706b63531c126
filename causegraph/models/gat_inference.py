"""A trained graph encoder's forward pass, in NumPy.

`gat.py` defines and trains the network, and a test holds the two equal. Importing torch-geometric
takes seconds.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from causegraph.shape import Array, Shape, unit

KINDS = 4  # Of edge: ENABLES or BLOCKS, each as seen from its cause and from its effect.


def directed_edges(shape: Shape) -> list[tuple[int, int, int]]:
    """Source, target and kind. Each link is also an edge backwards, of a kind of its own."""
    return [
        edge for a, b, sign in shape.links for edge in ((a, b, sign < 0), (b, a, 2 + (sign < 0)))
    ]


class TrainedEncoder:
    def __init__(self, weights: Mapping[str, Array]) -> None:
        self._weights = {name: each.astype(np.float32) for name, each in weights.items()}
        self.trigger_centre = self._weights["trigger_centre"]

    def __call__(self, shape: Shape) -> Array:
        """The unit vector of a shape that has nodes."""
        edges = np.array(directed_edges(shape), int).reshape(-1, 3).T
        x = shape.vectors - self._weights["centre"]
        scale = x.shape[1] ** 0.5
        h = self._linear("enter", x * scale)
        for layer in "layers.0", "layers.1":
            h = self._attend(layer, h, edges)
        return unit((x + self._linear("leave", h) / scale).mean(0))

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
