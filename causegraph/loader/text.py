"""Bytes as text, and text as it is stored: once, so that offsets count in the result."""

import re
from collections import Counter
from itertools import pairwise

from causegraph.errors import InputError
from causegraph.limits import DOCUMENT_CHARACTERS

_BINARY = re.compile(r"[\x00-\x06\x0e-\x19]")
_ITEM = re.compile(r"[-*\u2022] |\d+[.)] |\d\d?:\d\d")
_ENDED = re.compile(r"[.!?:][\"'\u201d\u2019)]*$")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_NARROWEST = 30  # Characters. Shorter lines were not wrapped.
_COMMON_ENGLISH = frozenset(
    {"the", "and", "of", "to", "with", "that", "were", "from", "he", "it", "not", "by", "had"}
    | {"because", "which", "when", "this", "after", "his", "at", "for", "on"}
)


def decode(data: bytes) -> str:
    """By its byte-order mark, or else as UTF-8 or Windows-1252. Lines end in a line feed."""
    from bs4 import UnicodeDammit

    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if len(_BINARY.findall(text[:4000])) > len(text[:4000]) / 50:
        raise InputError("a binary file, not text; if it holds text, save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def unwrap(text: str, kept_break: str = "\n", words: Counter[str] | None = None) -> str:
    """Join the lines that were broken only to fit a width. `kept_break` parts the others.

    A word that was split by a hyphen is mended, unless the `words` of the text show it to have one.
    """
    lines = [line.strip() for line in text.split("\n")]
    lengths = sorted(len(line) for line in lines if line)
    if len(lengths) < 2:
        return text
    full = max(_NARROWEST, 0.7 * lengths[len(lengths) * 9 // 10])
    words, parts = words or count_words(text), [lines[0]]
    for before, line in pairwise(lines):
        if not (before and line):
            parts.append("\n")
        elif re.search(r"[^\W\d_]{2}-$", before) and line[0].islower():
            head, tail = _WORD.findall(before)[-1].lower(), _WORD.findall(line)[0].lower()
            if _is_one_word(head, tail, words):
                parts[-1] = parts[-1][:-1]
        else:
            runs_on = len(before) >= full or (line[0].islower() and not _ENDED.search(before))
            parts.append(" " if runs_on and not _ITEM.match(line) else kept_break)
        parts.append(line)
    return "".join(parts)


def count_words(text: str) -> Counter[str]:
    return Counter(_WORD.findall(text.lower()))


def _is_one_word(head: str, tail: str, words: Counter[str]) -> bool:
    """Each half has been counted once for the broken word itself."""
    if words[head + tail] or words[f"{head}-{tail}"]:
        return words[head + tail] >= words[f"{head}-{tail}"]
    return "-" not in head + tail and not (words[head] > 1 and words[tail] > 1)


def check_prose(text: str) -> None:
    """Refuse a text that the extractor could make nothing of."""
    if not text.strip():
        raise InputError("holds no text; remove it or fill it in")
    if len(text) > DOCUMENT_CHARACTERS:
        raise InputError(
            f"{len(text):,} characters, and a document may have {DOCUMENT_CHARACTERS:,}; split it"
        )
    sample = text[:20_000].lower()
    words = _WORD.findall(sample)
    if sum(map(len, words)) < 60 or sum(w in _COMMON_ENGLISH for w in words) > 0.04 * len(words):
        return
    import py3langid

    (language, score), *others = py3langid.rank(sample)
    if language != "en" and score - dict(others)["en"] > 40:
        raise InputError(f'not English (it looks like "{language}"); translate it first')
