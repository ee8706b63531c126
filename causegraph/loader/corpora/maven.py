"""MAVEN-ERE (Wang et al., 2022), and MAVEN sentences in the same layout."""

import json
from itertools import accumulate, product
from pathlib import Path
from typing import Any

from causegraph.errors import InputError
from causegraph.loader.corpora.article import Article


def read_maven(path: Path) -> list[Article]:
    """A link between two events joins every mention of one to every mention of the other."""
    try:
        with path.open(encoding="utf-8-sig") as lines:
            return [_article(json.loads(line)) for line in lines if line.strip()]
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(
            f"{path} is not a labelled MAVEN-ERE file ({error!r}). "
            "Give train.jsonl or valid.jsonl; the official test.jsonl has no labels."
        ) from error


def _article(record: dict[str, Any]) -> Article:
    article = Article.of(record["id"], record.get("topic", ""), record["tokens"])
    before = [0, *accumulate(map(len, record["tokens"]))]
    chains: dict[str, set[int]] = {}
    for event in record["events"]:
        for mention in event["mention"]:
            number = len(article.mentions)
            article.mentions.append(
                [before[mention["sent_id"]] + t for t in range(*mention["offset"])]
            )
            chains.setdefault(event["id"], set()).add(number)
            if event["type"]:
                article.types[number] = event["type"]

    def expand(pairs: list[list[str]]) -> set[tuple[int, int]]:
        return {link for a, b in pairs for link in product(chains[a], chains[b])}

    article.chains = list(chains.values())
    article.links = expand(
        [p for kind in record.get("causal_relations", {}).values() for p in kind]
    )
    article.undirected = expand(record.get("undirected_causal_relations", []))
    return article
