"""MECI (Lai et al., 2022): a folder of `.tsvx` files."""

import re
from bisect import bisect_right
from pathlib import Path

from causegraph.errors import InputError
from causegraph.loader.corpora.article import Article


def read_meci(folder: Path) -> list[Article]:
    paths = sorted(folder.glob("*.tsvx"))
    if not paths:
        raise InputError(
            f"{folder} has no .tsvx file. Give one of MECI's train, dev or test folders."
        )
    return [_article(path) for path in paths]


def _article(path: Path) -> Article:
    head, *lines = path.read_text("utf-8").split("\n")
    text = head.removeprefix("Text\t")
    sentences = [sentence.split() for sentence in text.split("\t")]
    article = Article.of(path.name, path.name.split("-")[0], sentences)
    starts = [token.start() for token in re.finditer(r"\S+", text)]
    rows = [line.split("\t") for line in lines]
    number = {}
    for _, name, words, _, offset in (row for row in rows if row[0] == "Event"):
        first = bisect_right(starts, int(offset)) - 1
        number[name] = len(article.mentions)
        article.mentions.append(list(range(first, first + len(words.split()))))
    article.links = {
        (number[row[1]], number[row[2]])
        for row in rows
        if row[0] == "Relation" and row[3] == "CauseEffect"
    }
    return article
