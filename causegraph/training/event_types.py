"""Fit the type head on MAVEN's sentences. The encoder is fixed, so it is run only once."""

import random
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from causegraph.loader.corpora.article import Article
from causegraph.models.ilif.eager import window_batches
from causegraph.models.ilif.network import IlifNetwork
from causegraph.training.loop import Schedule, fit
from causegraph.training.metrics import prf

_WORDS_PER_STEP = 512


@torch.no_grad()
def _features(network: IlifNetwork, articles: Sequence[Article]) -> tuple[Tensor, Tensor]:
    """The features and the class of every word that has a letter."""
    device = next(network.parameters()).device
    work = []
    for article in articles:
        passage = network.encoder.segment(article.text)
        classes = [0 if passage.word(at)[0].isalpha() else -1 for at in range(len(passage.words))]
        for mention, name in article.types.items():
            for word in passage.words_in(article.span(mention))[:1]:
                classes[word] = 1 + network.config.types.index(name)
        work += [(window, classes[window.start : window.end]) for window in passage.windows()]
    features, labels = [], []
    for batch, group in window_batches(network, work):
        label = torch.tensor([each for _, classes in group for each in classes], device=device)
        words = network.type_features(network.encoder(batch))[batch.words.mask]
        features.append(words[label >= 0].half())
        labels.append(label[label >= 0])
    return torch.cat(features), torch.cat(labels)


def train_types(
    network: IlifNetwork, articles: Sequence[Article], seed: int, epochs: int = 4
) -> None:
    """Replace the type head. One sentence in twenty is held out to choose its threshold."""
    torch.manual_seed(seed)
    network.reset_types(sorted({name for each in articles for name in each.types.values()}))
    head = network.event_type.to(next(network.parameters()).device)
    network.eval()
    features, labels = _features(network, [each for n, each in enumerate(articles) if n % 20])
    held_out, answers = _features(network, articles[::20])

    def batches(_: random.Random) -> Sequence[Tensor]:
        return torch.randperm(len(labels)).split(_WORDS_PER_STEP)

    def loss(words: Tensor) -> Tensor:
        return functional.cross_entropy(head(features[words].float()), labels[words])

    @torch.no_grad()
    def choose_threshold() -> str:
        likely, best = head(held_out.float()).softmax(-1)[:, 1:].max(-1)

        def f1(threshold: float) -> float:
            right = int(((likely > threshold) & (best + 1 == answers)).sum())
            return prf(right, int((likely > threshold).sum()), right, int((answers > 0).sum()))[
                "f1"
            ]

        network.config.type_threshold = max((0.25, 0.3, 0.35, 0.4, 0.45, 0.5), key=f1)
        return f"held-out type F1 {f1(network.config.type_threshold)}"

    fit(head, batches, loss, Schedule(epochs, 0, 1e-3, seed), report=choose_threshold)
