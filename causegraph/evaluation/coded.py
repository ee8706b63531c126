"""Score cases and tables of causes against the codes that people gave the same documents."""

import re
import tomllib
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from statistics import mean
from typing import Any

from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfVectorizer

from causegraph.errors import InputError
from causegraph.loader.files import read_documents
from causegraph.loader.paths import whole_bytes
from causegraph.loader.records import validated
from causegraph.loader.text import decode
from causegraph.records.base import Record
from causegraph.records.graph import Document
from causegraph.records.summaries import Summary

ROWS = 40
_LEAST_CODED = 8  # Documents. A rarer code is not scored.
_TOPIC_SHARE = 0.2  # Of a document's weight, the share that puts it in a topic.
Row = dict[str, Any]


class _Asked(Record):
    wordings: list[str]
    regex: str


def read_coded(path: Path, half: str = "all") -> tuple[list[Document], dict[str, set[str]]]:
    """The documents, without their codes, and the ids that have each code. Ids decide the half."""
    documents, carriers = [], defaultdict(set)
    for each in read_documents([path]):
        if half == "all" or ("development", "test")[zlib.crc32(each.id.encode()) % 2] == half:
            documents.append(Document(id=each.id, text=each.text))
            for code in each.metadata.get("codes") or ():
                carriers[code].add(each.id)
    if not carriers:
        raise InputError(f"{path} has no codes. Give each line an id, a text and a list of codes.")
    return documents, dict(carriers)


def read_questions(path: Path) -> dict[str, _Asked]:
    try:
        tables = tomllib.loads(decode(whole_bytes(path)))
        asked = {code: validated(_Asked, table) for code, table in tables.items()}
        for each in asked.values():
            re.compile(each.regex)
    except (ValueError, re.error, InputError) as error:
        raise InputError(f"{path}: {error}. Give each code its wordings and its regex.") from error
    return asked


def f1(ours: Collection[str], theirs: Collection[str]) -> float:
    return 200 * len(set(ours).intersection(theirs)) / (len(ours) + len(theirs) or 1)


def _with_means(rows: Sequence[Row], columns: Iterable[str]) -> list[Row]:
    if not rows:
        raise InputError("No code could be scored. Check that the two files name the same codes.")
    means = {column: mean(row[column] for row in rows) for column in columns}
    every = [*rows, dict.fromkeys(rows[0]) | {"code": "mean"} | means]
    return [row | {column: round(row[column], 1) for column in means} for row in every]


def score_cases(
    documents: Sequence[Document],
    carriers: Mapping[str, set[str]],
    questions: Mapping[str, _Asked],
    find: Callable[[str], Collection[str]],
) -> list[Row]:
    """For each code, the mean and the worst F1 of its wordings, and that of its regex."""
    rows = []
    for code, asked in questions.items():
        if (wanted := carriers.get(code)) and asked.wordings:
            scores = [f1(find(wording), wanted) for wording in asked.wordings]
            grepped = [each.id for each in documents if re.search(asked.regex, each.text, re.I)]
            own = {"f1": mean(scores), "worst": min(scores), "regex": f1(grepped, wanted)}
            rows.append({"code": code, "documents": len(wanted)} | own)
    return _with_means(rows, ("f1", "worst", "regex"))


def _topics(documents: Sequence[Document]) -> list[list[str]]:
    words = TfidfVectorizer(stop_words="english").fit_transform([each.text for each in documents])
    topics = NMF(min(ROWS, *words.shape), init="nndsvd", max_iter=1000, random_state=0)
    weights = topics.fit_transform(words)
    is_in = weights > _TOPIC_SHARE * weights.sum(1, keepdims=True)
    return [[documents[at].id for at in column.nonzero()[0]] for column in is_in.T]


def score_causes(
    documents: Sequence[Document], carriers: Mapping[str, set[str]], summary: Summary
) -> list[Row]:
    """Each common code takes the row that fits it best, and likewise the best of NMF's topics."""
    table = {f.name: [each.document for each in f.evidence] for f in summary.factors[:ROWS]}
    topics, rows = _topics(documents), []
    for code, wanted in sorted(carriers.items(), key=lambda pair: -len(pair[1])):
        if len(wanted) >= _LEAST_CODED:
            best, name = max(
                ((f1(ids, wanted), name) for name, ids in table.items()), default=(0, "")
            )
            own = {"row": name, "f1": best, "nmf": max(f1(ids, wanted) for ids in topics)}
            rows.append({"code": code, "documents": len(wanted)} | own)
    return _with_means(rows, ("f1", "nmf"))


def score_codebook(
    carriers: Mapping[str, set[str]], codes: Iterable[str], summary: Summary
) -> list[Row]:
    """Each kind of a codebook, against the code that is its id."""
    table = {f.kind: [each.document for each in f.evidence] for f in summary.factors}
    rows = [
        {"code": code, "documents": len(wanted), "f1": f1(table.get(code, ()), wanted)}
        for code in codes
        if (wanted := carriers.get(code))
    ]
    return _with_means(rows, ["f1"])
