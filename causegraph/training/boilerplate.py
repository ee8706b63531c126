"""Fits the boilerplate classifier: `python -m causegraph.training.boilerplate LABELS DATA`."""

import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from causegraph.models.text import boilerplate
from causegraph.models.text.boilerplate import PARAGRAPH, SENTENCE, Classifier, features
from causegraph.training.sources import read_source

FOLDS, KEPT_FEATURES, SENTENCES_IN_PARAGRAPH = 5, 4500, 4
FALSE_ALARMS = 1 / 2500
IMPORTANCE = {"+": 10, "-": 5, "ordinary": 1}


class Example(NamedTuple):
    text: str
    kind: str
    fold: int


def _texts(*paths: Path) -> dict[str, str]:
    records = (json.loads(line) for path in paths for line in path.read_bytes().splitlines())
    return {record["id"]: record["text"] for record in records}


def read_examples(labels: Path, data: Path) -> Iterator[Example]:
    """Ordinary texts come a few sentences at a time, and each stays within one fold."""
    for number, line in enumerate((labels / "boilerplate.txt").read_text("utf-8").splitlines()):
        yield Example(line[2:], line[0], number % FOLDS)
    texts = _texts(*sorted(data.glob("documents/postmortems-2/*.jsonl")))
    texts |= _texts(*sorted(labels.glob("written/*.jsonl")))
    for name in ("osha", "asrs", "wikinews", "maven", "fcr"):
        texts |= {f"{name}-{key}": text for key, text in read_source(name, data).items()}
    reserved = _texts(data / "real-prose/test.jsonl")
    for number, text in enumerate(text for key, text in texts.items() if key not in reserved):
        for sentences in map(SENTENCE.findall, PARAGRAPH.findall(text)):
            for at in range(0, len(sentences), SENTENCES_IN_PARAGRAPH):
                piece = " ".join(sentences[at : at + SENTENCES_IN_PARAGRAPH])
                if len(piece.split()) >= boilerplate.FEWEST_WORDS:
                    yield Example(piece, "ordinary", number % FOLDS)


def fit(examples: list[Example], threshold: float = 0) -> Classifier:
    """Learns from paragraphs and their sentences, and again with only the weightiest features."""
    rows = [(t, e.kind) for e in examples for t in sorted({e.text, *SENTENCE.findall(e.text)})]
    found = [features(text) for text, _ in rows]
    counter = CountVectorizer(analyzer=sorted, min_df=3)
    scale = np.sqrt([[len(each) or 1] for each in found])
    matrix = counter.fit_transform(found).multiply(1 / scale).tocsr()
    targets, importance = [k == "+" for _, k in rows], [IMPORTANCE[k] for _, k in rows]
    model = LogisticRegression(C=10, solver="liblinear", random_state=0)
    sizes = np.abs(model.fit(matrix, targets, importance).coef_[0])
    kept = np.sort(np.argsort(-sizes, kind="stable")[:KEPT_FEATURES])
    model.fit(matrix[:, kept], targets, importance)
    names, weights = counter.get_feature_names_out()[kept], model.coef_[0].round(2).tolist()
    return Classifier(
        dict(zip(names, weights, strict=True)), round(model.intercept_[0], 2), threshold
    )


def train(labels: Path, data: Path) -> Classifier:
    """Sets the threshold by cross-validation, and prints how much of each kind it flags there."""
    examples = list(read_examples(labels, data))
    models = [fit([e for e in examples if e.fold != fold]) for fold in range(FOLDS)]
    scores: dict[str, list[float]] = {kind: [] for kind in IMPORTANCE}
    for text, kind, fold in examples:
        scores[kind].append(max((score for *_, score in models[fold].suspects(text)), default=0))
    threshold = round(float(np.quantile(scores["ordinary"], 1 - FALSE_ALARMS)), 2)
    for kind, found in scores.items():
        print(f"{kind}: {sum(score > threshold for score in found)} of {len(found)} flagged")
    return fit(examples, threshold)


if __name__ == "__main__":
    trained = asdict(train(*map(Path, sys.argv[1:])))
    boilerplate.WEIGHTS.write_text(json.dumps(trained, separators=(",", ":")) + "\n", "utf-8")
