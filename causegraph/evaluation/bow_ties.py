"""Measure `match` and `predict` on coded stories that the schemas were not induced from."""

import random
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from causegraph.errors import InputError
from causegraph.evaluation.bench import Bench
from causegraph.evaluation.matching import calibration_error
from causegraph.records.graph import Graph
from causegraph.records.schema_results import FITS
from causegraph.schemas.families import families
from causegraph.schemas.induction import Brief, induce
from causegraph.schemas.plots import Plot
from causegraph.schemas.prediction import best_guide, predict
from causegraph.schemas.scoring import matches

Row = dict[str, Any]

_GUESSES = 3


def split(bench: Bench, graphs: Sequence[Graph], half: str) -> tuple[list[Plot], list[Plot]]:
    """The development and the test half, or the two halves of one of those."""
    sides: tuple[list[Plot], list[Plot]] = [], []
    for plot in bench.plots(graphs):
        sides[zlib.crc32(plot.story.id.encode()) >> (half != "all") & 1].append(plot)
    if not all(sides):
        raise InputError("There are too few documents to hold half out. Give more.")
    return sides


def _percent(hits: Iterable[bool]) -> float | None:
    return round(100 * sum(every) / len(every), 1) if (every := list(hits)) else None


def score_held_out_matches(
    bench: Bench, taught: Sequence[Plot], asked: Sequence[Plot], codes: Mapping[str, set[str]]
) -> list[Row]:
    """The share of each code's stories that match its schema, and of the rest that match any."""
    templates = bench.templates(bench.induced(taught, codes))
    scores = {plot.story.id: {m.id: m.score for m in matches(plot, templates)} for plot in asked}
    own = {
        code: [each.get(code, 0) >= FITS for id, each in scores.items() if id in ids]
        for code, ids in codes.items()
    }
    own["any of those"] = [hit for hits in own.values() for hit in hits]
    own["none of those"] = [
        max(each.values(), default=0) >= FITS
        for id, each in scores.items()
        if not any(id in ids for ids in codes.values())
    ]
    pairs = [(s, id in codes[code]) for id, each in scores.items() for code, s in each.items()]
    error = calibration_error([s for s, _ in pairs], [fits for _, fits in pairs])
    rows = [(f"matched, coded {code}", len(hits), _percent(hits)) for code, hits in own.items()]
    rows.append(("calibration error", len(scores), round(100 * error, 1)))
    return [dict(zip(("measure", "stories", "percent"), row, strict=True)) for row in rows]


def _causes(plot: Plot) -> list[str]:
    sides = plot.sides(plot.centre())
    before = (e for key, e in plot.events.items() if e.is_told and sides[key] == "before")
    return sorted({id for event in before for id in event.sure_kinds} & plot.parts.hazards)


def _without(plot: Plot, kind: str) -> Plot:
    """The nodes of that kind are gone. An outcome that has it too only loses the kind."""
    centre = plot.centre()
    events = {
        key: event._replace(kinds={id: s for id, s in event.kinds.items() if id != kind})
        for key, event in plot.events.items()
        if kind not in event.kinds or key in centre
    }
    mentioned = {id: score for id, score in plot.mentioned.items() if id != kind}
    return replace(plot, events=events, mentioned=mentioned)


def score_predictions(bench: Bench, taught: Sequence[Plot], asked: Sequence[Plot]) -> list[Row]:
    """One cause of each story is hidden. The baseline names the commonest that it does not tell."""
    schemas = {}
    for number, (outcome, cause, own) in enumerate(families(taught)):
        brief = Brief(str(number), outcome, [outcome], [cause] if cause else [], is_family=True)
        schemas[brief.id] = induce(own, brief, bench.reader)
    templates = bench.templates(list(schemas.values()))
    sizes = {id: len(schema.instances) for id, schema in schemas.items()}
    commonest = [id for id, _ in Counter(c for p in taught for c in _causes(p)).most_common()]
    ours, theirs = [], []
    for plot in asked:
        if causes := _causes(plot):
            left = _without(plot, hidden := random.Random(plot.story.id).choice(causes))
            best = best_guide(left, matches(left, templates), FITS, sizes)
            steps = predict(schemas[best.id], best) if best else []
            ours.append(any(hidden in step.kinds for step in steps[:_GUESSES]))
            untold = [id for id in commonest if id not in left.told and id not in left.mentioned]
            theirs.append(hidden in untold[:_GUESSES])
    return [
        {"measure": f"hidden cause in the top three, {by}", "stories": len(hits)}
        | {"percent": _percent(hits)}
        for by, hits in (("by predict", ours), ("by the commonest kinds", theirs))
    ]
