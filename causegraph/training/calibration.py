"""Make a link's confidence the share of such links that are right on held-out graphs."""

import logging
from collections.abc import Sequence

from sklearn.linear_model import LogisticRegression

from causegraph.graph import Graph
from causegraph.models.decode import candidates, decode
from causegraph.models.network import Config
from causegraph.models.reading import Reading
from causegraph.training.metrics import Alignment, score_links

log = logging.getLogger(__name__)

_FEWEST_OF_EACH = 50
_WANTED_PRECISION = 77.0


def score(config: Config, readings: Sequence[Reading], graphs: Sequence[Graph]) -> dict[str, float]:
    decoded = (decode(reading, config.calibration, config.threshold) for reading in readings)
    return score_links(
        (graph, graph.model_copy(update={"nodes": nodes, "edges": edges}))
        for graph, (nodes, edges) in zip(graphs, decoded, strict=True)
    )


def calibrate(config: Config, readings: Sequence[Reading], graphs: Sequence[Graph]) -> None:
    """Fit `config.calibration`, then take the lowest threshold that gives the wanted precision."""
    signals, right = [], []
    for reading, graph in zip(readings, graphs, strict=True):
        nodes, found = candidates(reading)
        aligned = Alignment(graph, graph.model_copy(update={"nodes": nodes}))
        signals += [each.signals for each in found]
        right += [aligned.is_right(each.edge) for each in found]
    if min(right.count(True), right.count(False)) < _FEWEST_OF_EACH:
        log.info("too few held-out links to calibrate on; confidences keep their earlier scale")
        return
    model = LogisticRegression(fit_intercept=False, max_iter=1000)
    model.fit([list(each.values()) for each in signals], right)
    weights = model.coef_[0].round(4).tolist()
    config.calibration = dict(zip(signals[0], weights, strict=True))
    for hundredths in range(40, 72, 2):
        config.threshold = hundredths / 100
        if score(config, readings, graphs)["chain p"] >= _WANTED_PRECISION:
            break
