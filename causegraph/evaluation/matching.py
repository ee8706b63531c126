"""Measure similarity by structure on retold stories, and `match` on labelled news."""

import csv
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

from causegraph.errors import InputError
from causegraph.models.embedding.graphs import GraphEmbedder
from causegraph.records.arrows import parse_chain, relation_of
from causegraph.records.graph import Document, Graph
from causegraph.records.graph_parts import Edge, Node
from causegraph.records.schema import Schema
from causegraph.records.schema_results import FITS
from causegraph.schemas.alignment import Alignment
from causegraph.schemas.ranking import SCHEMA_SCALE, match_signals, rank_stories

Row = dict[str, Any]

_FOLDS = 5


def _told(id: str, telling: str) -> Graph:
    chains = [parse_chain(line) for line in telling.splitlines() if line.strip()]
    names = dict.fromkeys(term for terms, _ in chains for term in terms)
    return Graph(
        id=id,
        nodes=[Node(id=name, kind="event", label=name) for name in names],
        edges=[
            Edge(source=terms[cause], target=terms[effect], relation=relation_of(sign))
            for terms, arrows in chains
            for cause, effect, sign in arrows
        ],
    )


def retelling_library(text: str) -> list[Graph]:
    """Each story `N`, `N retold`, and its own words as `N reversed` and `N flipped`."""
    graphs = []
    cases = [case for case in text.split("\n\n") if case.strip() and not case.startswith("#")]
    for number, case in enumerate(cases, 1):
        first, parted, second = case.partition("\n=\n")
        if not parted:
            raise InputError(f'Story {number} is told once. Put "=" and a retelling under it.')
        story = _told(str(number), first)
        changes: dict[str, list[Row]] = {
            "reversed": [{"source": e.target, "target": e.source} for e in story.edges],
            "flipped": [{"relation": relation_of(-e.sign)} for e in story.edges],
        }
        graphs += [story, _told(f"{number} retold", second)]
        for name, each in changes.items():
            edges = [e.model_copy(update=c) for e, c in zip(story.edges, each, strict=True)]
            graphs.append(story.model_copy(update={"id": f"{number} {name}", "edges": edges}))
    if not graphs:
        raise InputError("The file holds no story. Write some as chains of arrows.")
    return graphs


def score_retellings(text: str) -> list[Row]:
    signed_graphs, rows = GraphEmbedder()(retelling_library(text)), []
    stories = [signed for signed in signed_graphs if signed.id.isdigit()]
    for by in "structure", "gat", "text":
        firsts = sum(
            rank_stories(story, (s for s in signed_graphs if s is not story), by)[0].id
            == f"{story.id} retold"
            for story in stories
        )
        rows.append({"method": by, "stories": len(stories), "retelling first": firsts})
    return rows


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


def score_matching(graphs: Sequence[Graph], labels: Sequence[Row], schemas: list[Schema]) -> Row:
    """Fit the score of `match`, and test it by cross-validation over the articles.

    A label lists the schemas that an article `fits`, and `near` ones, which count neither way.
    """
    embed = GraphEmbedder()
    signed_graphs = embed(schemas)
    named = [
        [match_signals(Alignment(s, each, SCHEMA_SCALE)) for each in signed_graphs]
        for s in embed(graphs)
    ]
    signals = np.array([[list(each.values()) for each in row] for row in named])
    fits, near = (
        np.array([[schema.id in label.get(key, []) for schema in schemas] for label in labels])
        for key in ("fits", "near")
    )
    if fits.any(1).sum() < 2 * _FOLDS:
        raise InputError(f"Too few articles fit a schema. Label at least {2 * _FOLDS} that do.")

    def fitted(rows: Any) -> Any:
        counted = rows[:, None] & ~near
        model = LogisticRegression(C=100, fit_intercept=False, max_iter=1000)
        return model.fit(signals[counted], fits[counted]).coef_[0]

    fold, odds = np.arange(len(graphs)) % _FOLDS, np.zeros(fits.shape)
    for each in range(_FOLDS):
        odds[fold == each] = signals[fold == each] @ fitted(fold != each)
    best, matched = (np.arange(len(graphs)), odds.argmax(1)), odds.max(1) >= logit(FITS)
    has, lacks = fits.any(1), ~(fits | near).any(1)
    return {
        "with a schema": int(has.sum()),
        "ranked first": int(fits[best].sum()),
        "matched to it": int((fits[best] & matched).sum()),
        "matched wrongly": int((has & matched & ~(fits | near)[best]).sum()),
        "with none": int(lacks.sum()),
        "told so": int((lacks & ~matched).sum()),
        "weights": dict(zip(named[0][0], fitted(fold >= 0).round(2).tolist(), strict=True)),
    }
