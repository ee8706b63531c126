"""Find words again in a text that has been edited. Spacing and case never count as an edit."""

import re
from difflib import SequenceMatcher
from functools import lru_cache

from causegraph.records.graph_parts import Mention, Span

_LEAST_LIKENESS = 0.7  # Of the words around a trigger, before and after an edit.
_PLAIN_MARKS = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
_SENTENCE_END = re.compile(r"[.!?\u2026][\"'\u201d\u2019)\]]*$")


class _Letters:
    """A text in lower case and without white space, with each letter's offset in the original."""

    def __init__(self, text: str) -> None:
        self.offsets = [at for at, letter in enumerate(text) if not letter.isspace()]
        self.text = "".join(text[at].lower()[0] for at in self.offsets)

    def starts(self, words: str) -> list[int]:
        return [found.start() for found in re.finditer(re.escape(words), self.text) if words]

    def span(self, start: int, end: int) -> Span:
        return Span(start=self.offsets[start], end=self.offsets[end - 1] + 1)


_letters = lru_cache(1)(_Letters)  # A document's corrections are all placed in the same text.


def relocate(context: str, start: int, mention: Mention, text: str) -> Mention | None:
    """Where a mention is now. `context` is the text that was around it, from the offset `start`."""
    old, new, phrase = _Letters(context).text, _letters(text), mention.phrase or mention
    first, trigger, after, last = (
        len("".join(context[: max(at - start, 0)].split()))
        for at in (phrase.start, mention.start, mention.end, phrase.end)
    )

    def merit(at: int) -> tuple[float, int]:
        around = new.text[max(at - trigger, 0) : at - trigger + len(old)]
        likeness = SequenceMatcher(None, old, around, autojunk=False).ratio()
        return likeness, -abs(new.offsets[at] - mention.start)

    if not first <= trigger < after <= last:
        first, last = trigger, after
    places = [at + trigger - first for at in new.starts(old[first:last])]
    if places and trigger < after:
        at = max(places, key=merit)
        whole = mention.phrase and new.span(at - trigger + first, at - trigger + last)
        return Mention(**dict(new.span(at, at + after - trigger)), phrase=whole)
    places = [at for at in new.starts(old[trigger:after]) if merit(at)[0] >= _LEAST_LIKENESS]
    if not places:
        return None
    at = max(places, key=merit)
    return Mention(**dict(new.span(at, at + after - trigger)))


def find_sentence(sentence: str, near: int, text: str) -> Span | None:
    """Where it still stands as a whole sentence, and not as part of a longer one."""
    letters, wanted = _letters(text), _Letters(sentence).text
    spans = (letters.span(at, at + len(wanted)) for at in letters.starts(wanted))
    whole = [s for s in spans if _is_break(text, s.start) and _is_break(text, s.end)]
    return min(whole, key=lambda span: abs(span.start - near), default=None)


def _is_break(text: str, at: int) -> bool:
    before, after = text[max(at - 80, 0) : at], text[at : at + 80]
    gap = before[len(before.rstrip()) :] + after[: len(after) - len(after.lstrip())]
    ends = not before.strip() or not after.strip() or "\n" in gap
    return ends or bool(_SENTENCE_END.search(before.rstrip()))


def occurrences(words: str, text: str) -> list[Span]:
    """Each place where the text has these words, whole, in quotation marks of any shape."""
    letters = _letters(text.translate(_PLAIN_MARKS))
    wanted = _Letters(words.translate(_PLAIN_MARKS)).text
    spans = (letters.span(at, at + len(wanted)) for at in letters.starts(wanted))
    return [s for s in spans if not (_is_in_word(text, s.start) or _is_in_word(text, s.end))]


def _is_in_word(text: str, at: int) -> bool:
    return 0 < at < len(text) and text[at - 1 : at + 1].isalnum()
