"""Fit the score of `match` on stories whose schemas are known, and see how true it is."""

import csv
import json
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from causegraph.errors import InputError
from causegraph.evaluation.bench import Bench
from causegraph.loader.schema_file import parse_schemas, schemas_text, starter_schemas
from causegraph.models.text.words import impersonal
from causegraph.records.graph import Document, Graph
from causegraph.records.schema_results import FITS
from causegraph.schemas.scoring import Match, Signals, chance, matches

Row = dict[str, Any]

_FOLDS = 5
_BINS = 10


class Trial(NamedTuple):
    """Whether a story `fits` a schema, in the set of trials that `source` names."""

    source: str
    match: Match
    fits: bool


def read_news(table: Path, labels: Path) -> tuple[list[Document], list[Row]]:
    """The labelled rows of a CSV file with a title and a text, and their labels."""
    try:
        with table.open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
        labelled = [json.loads(line) for line in labels.read_text("utf-8-sig").splitlines() if line]
        return [
            Document(id=str(at), title=rows[at]["title"], text=rows[at]["text"])
            for at in (label["row"] for label in labelled)
        ], labelled
    except (LookupError, TypeError, ValueError, csv.Error) as error:
        raise InputError(
            f"{table} and {labels} do not go together ({error!r}). "
            "Give a CSV file with title and text columns, and the labels of its rows."
        ) from error


def starter_trials(bench: Bench, graphs: Sequence[Graph], labels: Sequence[Row]) -> Iterator[Trial]:
    """A label lists the schemas that an article `fits`, and `near` ones, which do not count."""
    templates = bench.templates(starter_schemas())
    for plot, label in zip(bench.plots(graphs), labels, strict=True):
        for match in matches(plot, templates):
            if match.id not in label.get("near", []):
                yield Trial("starters", match, match.id in label.get("fits", []))


def induced_trials(
    bench: Bench, name: str, graphs: Sequence[Graph], groups: Mapping[str, set[str]]
) -> Iterator[Trial]:
    """Half of the stories meet the schemas of the other half: as induced, and read from TOML.

    Each is also told in brief, by the name of its outcome, as a user might type it.
    """
    plots = bench.plots(graphs)
    for taught, asked in (plots[::2], plots[1::2]), (plots[1::2], plots[::2]):
        induced = bench.induced(taught, groups)
        imported = parse_schemas(schemas_text(induced), "file") if induced else []
        names = [". ".join(impersonal(e.node.name) for e in p.headline) for p in asked]
        topics = bench.embed.sentences.array(names)
        brief = [replace(p, topic=topic) for p, topic in zip(asked, topics, strict=True)]
        for form, schemas, stories in (
            ("induced", induced, asked),
            ("induced, in brief", induced, brief),
            ("imported", imported, asked),
        ):
            templates = bench.templates(schemas)
            for plot in stories:
                for match in matches(plot, templates):
                    yield Trial(f"{name}, {form}", match, plot.story.id in groups[match.id])


def fitted_weights(trials: Sequence[Trial]) -> Signals:
    """Each source weighs alike. Only a story that has the schema's outcome can fit it."""
    agreeing = [each for each in trials if each.match.agrees]
    if min(sum(each.fits is side for each in agreeing) for side in (True, False)) < _FOLDS:
        raise InputError(f"Too few stories fit a schema. Label at least {2 * _FOLDS} that do.")
    _, source, sizes = np.unique(
        [e.source for e in agreeing], return_inverse=True, return_counts=True
    )
    model = LogisticRegression(C=10, fit_intercept=False, max_iter=1000)
    signals, fits = [each.match.signals for each in agreeing], [each.fits for each in agreeing]
    model.fit(signals, fits, (sizes.mean() / sizes)[source])
    return Signals(*model.coef_[0].round(2).tolist())


def calibration_error(scores: Sequence[float], fits: Sequence[bool]) -> float:
    """The mean gap between the scores and the share that fit, over scores of 0.1 or more."""
    bins = np.minimum(np.multiply(scores, _BINS).astype(int), _BINS - 1)
    gaps = np.bincount(bins, np.subtract(scores, fits), _BINS)
    return round(float(np.abs(gaps[1:]).sum() / max((bins > 0).sum(), 1)), 3)


def score_matching(trials: Sequence[Trial]) -> list[Row]:
    """A row for each source, cross-validated over the stories."""
    folds = [zlib.crc32(t.match.casting.plot.story.id.encode()) // 2 % _FOLDS for t in trials]
    weights = [
        fitted_weights([trial for trial, own in zip(trials, folds, strict=True) if own != fold])
        for fold in range(_FOLDS)
    ]
    rows = []
    for source in dict.fromkeys(trial.source for trial in trials):
        own = [(t, fold) for t, fold in zip(trials, folds, strict=True) if t.source == source]
        scores = [chance(t.match.signals, t.match.agrees, weights[fold]) for t, fold in own]
        fits, matched = np.array([t.fits for t, _ in own]), np.array(scores) >= FITS
        rows.append(
            {
                "schemas": source,
                "true fits": int(fits.sum()),
                "matched": int((fits & matched).sum()),
                "matched wrongly": int((matched & ~fits).sum()),
                "calibration error": calibration_error(scores, fits.tolist()),
            }
        )
    return rows
