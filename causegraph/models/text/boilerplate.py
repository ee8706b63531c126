"""Finds standing text, such as a legal footer, that says nothing of the incident in a report."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby, pairwise
from math import fsum, sqrt
from pathlib import Path

WEIGHTS = Path(__file__).parents[1] / "weights/boilerplate.json"
FEWEST_WORDS = 10  # Anything shorter may be a heading.
_STEM = re.compile(r"([^\W\d_]{1,6})[^\W\d_]*|\d+")
# A line that starts in lower case continues a wrapped paragraph.
PARAGRAPH = re.compile(r"\S.*(?:\n[ \t]*[a-z].*)*")
SENTENCE = re.compile(r"\S.*?(?:[.!?][\"')\]\u2019\u201d]{,2}(?=\s+[^\sa-z\d])|\Z)", re.DOTALL)


def features(text: str) -> set[str]:
    """The first letters of each word and of each pair of words. All numbers are alike."""
    stems = [stem or "0" for stem in _STEM.findall(text.lower())]
    return {*stems, *map(" ".join, pairwise(stems))}


@dataclass
class Classifier:
    """A linear model, which `causegraph.training.boilerplate` fits."""

    weights: dict[str, float]
    bias: float
    threshold: float

    def score(self, text: str) -> float:
        found = features(text)
        return self.bias + fsum(self.weights.get(f, 0) for f in found) / sqrt(len(found) or 1)

    def suspects(self, text: str) -> Iterator[tuple[int, int, float]]:
        """The offsets and score of each run of sentences that all look like boilerplate alone."""
        for paragraph in PARAGRAPH.finditer(text):
            sentences = SENTENCE.finditer(text, *paragraph.span())
            for is_suspect, group in groupby(sentences, lambda found: self.score(found[0]) > 0):
                run = list(group)
                start, end = run[0].start(), run[-1].end()
                if is_suspect and len(text[start:end].split()) >= FEWEST_WORDS:
                    yield start, end, self.score(text[start:end])


@cache
def _shipped() -> Classifier:
    return Classifier(**json.loads(WEIGHTS.read_bytes()))


def without_boilerplate(text: str) -> str:
    """The text with spaces in place of its boilerplate, unless nothing else would be left."""
    classifier, pieces, done = _shipped(), [], 0
    for start, end, score in classifier.suspects(text):
        if score > classifier.threshold:
            pieces += [text[done:start], " " * (end - start)]
            done = end
    kept = "".join(pieces) + text[done:]
    return kept if kept.strip() else text
