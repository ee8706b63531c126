"""Find the nodes that a question is about, by meaning and by words."""

import re
from dataclasses import dataclass

from causegraph.cypher.connection import Connection
from causegraph.cypher.rows import Vector
from causegraph.errors import InputError

CLOSE = 0.5  # A node that scores less is noise.
_CANDIDATES = 300
_MOST_WORDS = 32
_STORY_WEIGHT = 0.2
_QUESTION = re.compile(
    r"^\s*(?:(?:why|how)(?:\s+(?:did|does|do|was|were|is|are|has|have|had))?"
    r"|what\s+(?:caused|causes|led to|stopped|prevented|followed))\s+"
    r"|(?:\s+(?:happen|occur))?\s*\?+\s*$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Match:
    """A node that a question may mean. `score` is at most 1."""

    uid: str
    name: str
    score: float
    document: str
    title: str | None


def subject(question: str) -> str:
    """What a question asks about: "Why did the town flood?" asks about "the town flood"."""
    if not re.search(r"\w", text := _QUESTION.sub("", question)):
        raise InputError('The question has no words. Name an event, such as "the town flooded".')
    return text.encode(errors="replace").decode()


def matches(connection: Connection, text: str, vector: Vector) -> list[Match]:
    """The nodes close to a text, best first."""
    # Quoted runs of word characters are all that reaches Lucene, so no operator can.
    words = " AND ".join(f'"{word}"' for word in re.findall(r"\w+", text)[:_MOST_WORDS])
    found = []
    for row in connection.read("matching_nodes", vector=vector, words=words, limit=_CANDIDATES):
        score = max(row["cosine"], 0.0)
        if row["by_words"]:
            score = 0.55 + 0.45 * score
        # Names are short; a story on the question's topic makes up for words that one lacks.
        score += _STORY_WEIGHT * max(row["story_cosine"], 0.0) * (1 - score)
        if score >= CLOSE:
            found.append(
                Match(row["uid"], row["name"], round(score, 3), row["document"], row["title"])
            )
    return sorted(found, key=lambda match: (-match.score, match.uid))
