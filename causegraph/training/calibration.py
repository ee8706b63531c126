"""Make a link's confidence the share of such links that are right on held-out graphs."""

import logging
from collections.abc import Sequence

from sklearn.linear_model import LogisticRegression

from causegraph.models.drafts.draft import Draft
from causegraph.models.drafts.fusion import fuse
from causegraph.models.generator.config import GeneratorConfig
from causegraph.models.ilif.answers import Reading
from causegraph.models.ilif.config import IlifConfig
from causegraph.models.ilif.decode import draft
from causegraph.records.graph import Graph
from causegraph.training.metrics import ReferenceAlignment, score_links

log = logging.getLogger(__name__)

Weights = dict[str, float]

_FEWEST_OF_EACH = 50
_WANTED_PRECISION = 77.0
_MOST_INVENTED = 0.1  # Of the texts that have no link, the share that a generator may give one.
_SHORT = 1000  # Characters.


def score_drafts(
    drafts: Sequence[Draft], graphs: Sequence[Graph], weights: Weights, threshold: float
) -> dict[str, float]:
    finished = (each.weighed(weights).finish(threshold) for each in drafts)
    return score_links(
        (graph, graph.model_copy(update={"nodes": nodes, "edges": edges}))
        for graph, (nodes, edges) in zip(graphs, finished, strict=True)
    )


def score(
    config: IlifConfig, readings: Sequence[Reading], graphs: Sequence[Graph]
) -> dict[str, float]:
    return score_drafts(list(map(draft, readings)), graphs, config.calibration, config.threshold)


def _fitted(drafts: Sequence[Draft], graphs: Sequence[Graph]) -> Weights | None:
    signals, right = [], []
    for each, graph in zip(drafts, graphs, strict=True):
        aligned = ReferenceAlignment(graph, graph.model_copy(update={"nodes": each.nodes}))
        signals += [candidate.signals for candidate in each.candidates]
        right += [aligned.is_right(candidate.edge) for candidate in each.candidates]
    if min(right.count(True), right.count(False)) < _FEWEST_OF_EACH:
        log.info("too few held-out links to calibrate on; confidences keep their earlier scale")
        return None
    model = LogisticRegression(fit_intercept=False, max_iter=1000)
    model.fit([list(each.values()) for each in signals], right)
    return dict(zip(signals[0], model.coef_[0].round(4).tolist(), strict=True))


def _precise_threshold(drafts: Sequence[Draft], graphs: Sequence[Graph], weights: Weights) -> float:
    """The lowest that gives the wanted precision, on the short texts if those are most.

    A long report's labels are sparser, and a threshold chosen there would cut its story to pieces.
    """
    short = [pair for pair in zip(drafts, graphs, strict=True) if len(pair[1].text) <= _SHORT]
    if 2 * len(short) > len(graphs):
        drafts, graphs = zip(*short, strict=True)
    for hundredths in range(40, 72, 2):
        if score_drafts(drafts, graphs, weights, hundredths / 100)["chain p"] >= _WANTED_PRECISION:
            break
    return hundredths / 100


def calibrate(config: IlifConfig, readings: Sequence[Reading], graphs: Sequence[Graph]) -> None:
    """Fit iLIF's `calibration` and `threshold`."""
    drafts = list(map(draft, readings))
    if weights := _fitted(drafts, graphs):
        config.calibration, config.threshold = weights, _precise_threshold(drafts, graphs, weights)


def _generators_threshold(
    drafts: Sequence[Draft], graphs: Sequence[Graph], weights: Weights
) -> float:
    """That of the best F1, among those that seldom give a link to a text with none.

    Alone, a generator cannot be as precise as iLIF.
    """
    empty = [each for each, graph in zip(drafts, graphs, strict=True) if not graph.edges]

    def merit(threshold: float) -> tuple[float, float]:
        invented = sum(bool(each.weighed(weights).finish(threshold)[1]) for each in empty)
        too_many = max(invented - _MOST_INVENTED * len(empty), 0)
        return -too_many, score_drafts(drafts, graphs, weights, threshold)["chain f1"]

    return max((hundredths / 100 for hundredths in range(10, 56, 2)), key=merit)


def calibrate_generator(
    config: GeneratorConfig,
    written: Sequence[Draft],
    ilif: IlifConfig,
    readings: Sequence[Reading],
    graphs: Sequence[Graph],
) -> dict[str, dict[str, float]]:
    """Fit the generator's confidence, then its fusion with iLIF. Returns each one's scores."""
    if weights := _fitted(written, graphs):
        config.calibration = weights
        config.threshold = _generators_threshold(written, graphs, weights)
    fused = [
        fuse(
            draft(reading).weighed(ilif.calibration),
            each.weighed(config.calibration),
            (ilif.threshold, config.threshold),
        )
        for reading, each in zip(readings, written, strict=True)
    ]
    if rule := _fitted(fused, graphs):
        config.fusion, config.fusion_threshold = rule, _precise_threshold(fused, graphs, rule)
    return {
        "ilif": score(ilif, readings, graphs),
        "generator": score_drafts(written, graphs, config.calibration, config.threshold),
        "both": score_drafts(fused, graphs, config.fusion, config.fusion_threshold),
    }
