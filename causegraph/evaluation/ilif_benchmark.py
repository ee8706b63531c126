"""The iLIF paper's benchmarks: EventStoryLine in five folds, and MAVEN-ERE."""

import json
import logging
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from causegraph.evaluation.ilif_benchmark_model import GivenEvents, Preset
from causegraph.loader.corpora.article import Article
from causegraph.loader.corpora.eventstoryline import clean, read_eventstoryline
from causegraph.loader.corpora.maven import read_maven
from causegraph.models.backend.precision import choose_device
from causegraph.models.ilif.config import IlifSettings
from causegraph.models.ilif.rounds import cause_probability
from causegraph.training.loop import Checkpoint, Schedule, fingerprint, fit
from causegraph.training.metrics import prf

log = logging.getLogger(__name__)

FOLDS = 5
_DEVELOPMENT_TOPICS = ("37", "41")
_PAPER = Preset(
    base="google-bert/bert-base-uncased",
    rank=0,
    epochs=20,
    encoder_rate=2e-5,
    head_rate=1e-4,
    dropout=0.4,
    by_sentence=True,
    ilif=IlifSettings(),
)
PRESETS = {
    "laptop": Preset(),
    "large": Preset(base="FacebookAI/roberta-large", depth=18, adapted_layers=4),
    "paper-eventstoryline": _PAPER,
    "paper-maven-ere": _PAPER.model_copy(
        update={"by_sentence": False, "markers": True, "ilif": IlifSettings(rounds=19)}
    ),
}
VARIANTS: dict[str, dict[str, Any]] = {
    "full": {},
    "existence": {},
    "plain": {"rounds": 0, "spread": False},
    "no-direction": {"directed": False},
    "no-edge-types": {"edge_types": False},
    "no-iteration": {"rounds": 1},
}


@dataclass
class Split:
    train: list[Article]
    development: list[Article]
    test: list[Article]


def make_preset(name: str, variant: str, epochs: int | None = None) -> Preset:
    preset = PRESETS[name]
    ilif = preset.ilif.model_copy(update=VARIANTS[variant])
    changes = {"ilif": ilif, "existence": variant == "existence", "epochs": epochs or preset.epochs}
    return preset.model_copy(update=changes)


def eventstoryline_folds(folder: Path, by_topic: bool) -> list[Split]:
    articles = read_eventstoryline(folder)
    log.info(f"as published: {_sizes(articles)}")
    for article in articles:
        clean(article)
    log.info(f"cleaned: {_sizes(articles)}")
    development = [article for article in articles if article.topic in _DEVELOPMENT_TOPICS]
    rest = [article for article in articles if article.topic not in _DEVELOPMENT_TOPICS]
    if by_topic:
        topics = sorted({article.topic for article in rest}, key=int)
        fold = {a.id: topics.index(a.topic) * FOLDS // len(topics) for a in rest}
    else:
        fold = {a.id: at % FOLDS for at, a in enumerate(random.Random(0).sample(rest, len(rest)))}
    return [
        Split(
            [a for a in rest if fold[a.id] != n], development, [a for a in rest if fold[a.id] == n]
        )
        for n in range(FOLDS)
    ]


def maven_split(train: Path, test: Path) -> Split:
    """As in the paper, a tenth of the training file is the development set."""
    articles = read_maven(train)
    return Split([a for n, a in enumerate(articles) if n % 10], articles[::10], read_maven(test))


def _sizes(articles: Sequence[Article]) -> str:
    within = Counter(a.within_sentence(link) for a in articles for link in a.links | a.undirected)
    return (
        f"{len(articles)} documents, {sum(len(a.mentions) for a in articles)} mentions, "
        f"{within[True]} links within a sentence and {within[False]} across"
    )


def run(splits: dict[str, Split], preset: Preset, seed: int, folder: Path) -> Counter[str]:
    """The pooled test counts of a model trained on each named split."""
    frozen: dict[str, Tensor] = {}
    runs = (_run(split, preset, seed, folder, name, frozen) for name, split in splits.items())
    return sum(runs, Counter())


def _run(
    split: Split, preset: Preset, seed: int, folder: Path, name: str, frozen: dict[str, Tensor]
) -> Counter[str]:
    """Train from the base model and count its test answers. A finished run is only read back."""
    ids = [[article.id for article in part] for part in vars(split).values()]
    recipe = fingerprint(preset, seed, ids)
    result = folder / f"{name}-{recipe[:8]}.json"
    if result.exists():
        return Counter(json.loads(result.read_bytes()))
    log.info(f"training {name}")
    torch.manual_seed(seed)
    model = GivenEvents(preset, frozen).to(choose_device()).eval()
    checkpoint = Checkpoint(result.with_suffix(".pt"), recipe)
    schedule = Schedule(preset.epochs, preset.encoder_rate, preset.head_rate, seed)
    with model.encoder.quickened():
        cases = [model.prepare(article) for article in split.train if len(article.mentions) > 1]
        fit(model, lambda _: cases, model.loss, schedule, checkpoint)
        development, test = _answers(model, split.development), _answers(model, split.test)
    measure = "existence" if preset.existence else "direction"
    f1, threshold = max(
        (_score(count(development, cut), measure, "all")["f1"], cut)
        for cut in (0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6)
    )
    log.info(f"development {measure} F1 {f1} at threshold {threshold}")
    counts = count(test, threshold)
    result.write_text(json.dumps(counts), "utf-8")
    checkpoint.path.unlink()
    return counts


@torch.no_grad()  # Not inference mode: the next fold trains on the states kept here.
def _answers(model: GivenEvents, articles: Iterable[Article]) -> list[tuple[Article, Tensor]]:
    return [
        (article, cause_probability(model(model.prepare(article)).rounds.logits[-1])[0].cpu())
        for article in articles
        if len(article.mentions) > 1
    ]


def count(answers: Iterable[tuple[Article, Tensor]], threshold: float) -> Counter[str]:
    """Tally links from each article's [cause, effect] probabilities.

    A reversed link is both a miss and a false positive, but the paper's lenient scorer counts only
    the miss. Links of unknown direction count for existence alone.
    """
    counts: Counter[str] = Counter()
    for article, p in answers:
        ours = {(i, j) for i, j in ((p + p.T > threshold) & (p > p.T)).nonzero().tolist()}
        theirs, unknown = article.links, article.undirected
        either = {(min(link), max(link)) for link in theirs | unknown}
        directed = {link for link in ours if not {link, link[::-1]} & (unknown - theirs)}
        views = {
            "direction": (directed, theirs),
            "lenient": (
                {link for link in directed if link in theirs or link[::-1] not in theirs},
                theirs,
            ),
            "existence": ({(min(link), max(link)) for link in ours}, either),
        }
        for measure, (found, gold) in views.items():
            for part, links in (("right", found & gold), ("ours", found), ("theirs", gold)):
                for link in links:
                    scope = "within" if article.within_sentence(link) else "across"
                    counts.update([f"{measure} {scope} {part}", f"{measure} all {part}"])
    return counts


def _score(counts: Counter[str], measure: str, scope: str) -> dict[str, float]:
    right, ours, theirs = (counts[f"{measure} {scope} {p}"] for p in ("right", "ours", "theirs"))
    return prf(right, ours, right, theirs)


def table(counts: Counter[str], preset: Preset) -> list[dict[str, Any]]:
    return [
        {"measure": measure, "sentences": scope} | _score(counts, measure, scope)
        for measure in (
            ["existence"] if preset.existence else ["direction", "lenient", "existence"]
        )
        for scope in ("within", "across", "all")
    ]
