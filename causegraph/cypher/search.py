"""Find the nodes that a question is about, by meaning and by words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from causegraph.cypher.connection import Connection, Row
from causegraph.cypher.filters import Filter
from causegraph.cypher.rows import Vector, trigger_of, uid
from causegraph.errors import InputError
from causegraph.limits import QUESTION_CHARACTERS
from causegraph.polarity import are_opposed, polarity
from causegraph.words import content, forms, impersonal, is_past, names_person, stem, stems

CLOSE = 0.5  # A node that scores less is noise.
_SAME = 0.65  # The cosine at which a name with other words is counted as the event asked about.
_CANDIDATES, _ALL_BY_MEANING, _ALL_BY_WORDS = 300, 2000, 100_000
_MOST_WORDS = 32
_SURE = 0.9
_STORY_WEIGHT = 0.2
_OF_A_THING = re.compile(  # "The falling wall", "the fall of the branch".
    r"(?:the|an?) (?:\w+(?:ing|en) (?!to |from |off |through |on)\w|\w+ of )", re.IGNORECASE
)
_OUTAGE = re.compile(r"(?:(?:service|site|website|system) )?(?:outages?|downtime)")
_COMPUTING = (
    r"(?is).*\b(servers?|databases?|api|dns|ssl|tls|kubernetes|pods|deploys?|latency"
    r"|rollback|website|cpu|on-call|software|load balancer)\b.*"
)
_OUTAGE_SIGNS = (
    "down", "downtime", "unavailable", "unusable", "unreachable", "unresponsive", "unstable",
    "errors", "timed out", "crashed", "failing", "failed to load", "not responding",
)  # fmt: skip
_QUESTION = re.compile(
    r"^\s*(?:(?:why|how)(?:\s+(?:did|does|do|was|were|is|are|has|have|had))?"
    r"|what\s+(?:caused|causes|keeps causing|led to|stopped|ended|prevented|followed))\s+"
    r"|(?:\s+(?:happen|occur))?\s*\?+\s*$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Match:
    """A node that a question may mean. `score` is at most 1. `key` is its id in its graph.

    It is `sure` if it is the very event asked about, and not merely close to it.
    """

    uid: str
    name: str
    score: float
    document: str
    title: str | None
    key: str = ""
    sure: bool = False


def subject(question: str) -> str:
    """What a question asks about: "Why did the town flood?" asks about "the town flood"."""
    if len(question) > QUESTION_CHARACTERS:
        raise InputError(f"A question may have {QUESTION_CHARACTERS:,} characters. Name one event.")
    if not re.search(r"\w", text := _QUESTION.sub("", " ".join(question.split()))):
        raise InputError('The question has no words. Name an event, such as "the town flooded".')
    return text.encode(errors="replace").decode()


class Wording(NamedTuple):
    """One with a `topic` counts only in the documents that this regular expression matches."""

    text: str
    topic: str | None = None


def wordings(question: str) -> list[Wording]:
    """An outage is seldom called one, so that word also stands for what postmortems say."""
    text = subject(question)
    if not _OUTAGE.fullmatch(" ".join(content(text))):
        return [Wording(text)]
    return [Wording(text), *(Wording(sign, _COMPUTING) for sign in _OUTAGE_SIGNS)]


def _lucene(text: str) -> str:
    """Quoted runs of word characters are all that reaches Lucene, so no operator can."""
    words = (content(impersonal(text)) or re.findall(r"\w+", text))[:_MOST_WORDS]
    return " AND ".join("(" + " OR ".join(f'"{f}"' for f in forms(word)) + ")" for word in words)


def _is_sure(text: str, row: Row) -> bool:
    """Of "a worker fell": "fell 20 feet" is, but not "the forklift fell" or "fall protection"."""
    is_denied = polarity(row["name"], row["negated"])[0] < 0
    if is_denied != (polarity(text)[0] < 0) and not ("fail" in stems(text) and row["by_words"]):
        return False
    asked, words = set(stems(impersonal(text))), content(impersonal(row["name"]))
    at = next((at for at, word in enumerate(words) if stem(word) in asked), None)
    if names_person(text):
        is_own = (
            names_person(row["name"].casefold().partition(words[at or 0])[0]) if words else False
        )
        before = [word for word in words[:at] if not re.fullmatch(r"to|then|and|\w+ly", word)]
        is_things = before or (_OF_A_THING.match(row["name"]) and not names_person(row["name"]))
        if at is None or (is_things and not is_own):
            return False
    trigger = set(stems(trigger_of(row)))
    if row["by_words"] and (not trigger or trigger & asked or (at == 0 and is_past(words[0]))):
        return True
    return bool(row["cosine"] >= _SAME and not (row["by_words"] and len(asked) == 1))


def matches(
    connection: Connection,
    wording: Wording,
    vector: Vector,
    only: Filter,
    documents: Sequence[str] | None,
    every: bool = False,
) -> list[Match]:
    """The nodes close to a text but not opposite to it: the best few hundred, or `every` one."""
    text = wording.text
    is_wide = every or documents is not None or only.type
    rows = connection.read(
        "matching_nodes",
        vector=vector,
        topic=wording.topic,
        words=_lucene(text),
        limit=_ALL_BY_MEANING if every or only.type else _CANDIDATES,
        word_limit=_ALL_BY_WORDS if is_wide else _CANDIDATES,
        graphs=None if documents is None else [uid("graph", id) for id in documents],
    )
    excluded, found = [set(words) for words in map(stems, only.exclude) if words], []
    for row in rows:
        if wording.topic and not row["by_words"]:
            continue
        score = max(row["cosine"], 0.0)
        if row["by_words"]:
            score = 0.55 + 0.45 * score
        # Names are short; a story on the question's topic makes up for words that one lacks.
        score += _STORY_WEIGHT * max(row["story_cosine"], 0.0) * (1 - score)
        sure = _is_sure(text, row)
        if sure and (wording.topic or names_person(text)):  # Who or what it was must not count.
            score = max(score, _SURE)
        if (
            score >= CLOSE
            and only.takes_type(row["type"])
            and not are_opposed(polarity(text)[1:], polarity(row["name"])[1:])
            and not any(words <= set(stems(row["name"])) for words in excluded)
        ):
            fields = {name: row[name] for name in ("uid", "name", "document", "title", "key")}
            found.append(Match(**fields, score=round(score, 3), sure=sure))
    return sorted(found, key=lambda match: (-match.score, match.uid))
