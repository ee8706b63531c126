"""A question's words: what it asks about, and whether a node's name says the same."""

import re
from typing import NamedTuple

from causegraph.cypher.connection import Row
from causegraph.cypher.graph_reading import trigger_of
from causegraph.errors import InputError
from causegraph.limits import QUESTION_CHARACTERS
from causegraph.models.text.polarity import polarity
from causegraph.models.text.words import (
    content,
    forms,
    impersonal,
    is_past,
    lemma,
    lemmas,
    names_person,
)

_MOST_WORDS = 32
SAME_MEANING = 0.65  # The cosine at which a name means nearly what the question does.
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


def lucene_query(text: str) -> str:
    """Quoted runs of word characters are all that reaches Lucene, so no operator can."""
    words = (content(impersonal(text)) or re.findall(r"\w+", text))[:_MOST_WORDS]
    return " AND ".join("(" + " OR ".join(f'"{f}"' for f in forms(word)) + ")" for word in words)


def is_the_event(text: str, row: Row) -> bool:
    """Of "a worker fell": "fell 20 feet" is, but not "the forklift fell" or "fall protection"."""
    if not row["by_words"]:
        return False
    is_denied = polarity(row["name"], row["negated"])[0] < 0
    if is_denied != (polarity(text)[0] < 0) and "fail" not in lemmas(text):
        return False
    asked, words = set(lemmas(impersonal(text))), content(impersonal(row["name"]))
    at = next((at for at, word in enumerate(words) if lemma(word) in asked), None)
    if names_person(text):
        is_own = (
            names_person(row["name"].casefold().partition(words[at or 0])[0]) if words else False
        )
        before = [word for word in words[:at] if not re.fullmatch(r"to|then|and|\w+ly", word)]
        is_things = before or (_OF_A_THING.match(row["name"]) and not names_person(row["name"]))
        if at is None or (is_things and not is_own):
            return False
    trigger = set(lemmas(trigger_of(row)))
    if not trigger or trigger & asked or (at == 0 and is_past(words[0])):
        return True
    return bool(row["cosine"] >= SAME_MEANING and len(asked) > 1)
