"""A question's words: what it asks about, and how a full-text index is asked for them."""

import re

from causegraph.errors import InputError
from causegraph.limits import QUESTION_CHARACTERS
from causegraph.models.text.words import content, forms, impersonal

_MOST_WORDS = 32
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


def lucene_query(text: str) -> str:
    """Quoted runs of word characters are all that reaches Lucene, so no operator can."""
    words = (content(impersonal(text)) or re.findall(r"\w+", text))[:_MOST_WORDS]
    return " AND ".join("(" + " OR ".join(f'"{f}"' for f in forms(word)) + ")" for word in words)
