"""Bytes as text, and text as it is stored: once, so that offsets count in the result."""

import codecs
import json
import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import py3langid

from causegraph.errors import InputError
from causegraph.limits import DOCUMENT_CHARACTERS
from causegraph.loader.prose import Block, Prose
from causegraph.records.graph_parts import Heading

_BINARY = re.compile(r"[\x00-\x06\x0e-\x19]")
_UNSEEN = re.compile(r"\x1b\[[\d;]*m|[\0\u200b\ufeff]|\xad\n?")
_ITEM = re.compile(r"[-*\u2022] |\d+[.)] |\d\d?:\d\d")
_ENDED = re.compile(r"[.!?:][\"'\u201d\u2019)]*$")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_NARROWEST = 30  # Characters. Shorter lines were not wrapped.
_HEADING = re.compile(  # A short line after a blank one, that ends as no sentence does.
    r"(?:\A|(?<=\n\n))(?:#+ |\d[\d.]* )?[A-Z][^\s|]*(?: [^\s|]+){0,6}(?<![.,;!\"])(?=\n+[^\sa-z])"
)
_FOREIGN = 40  # How much likelier another language must be, as a logarithm.


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("causegraph.cp1252", _as_windows_1252)


def decode(data: bytes) -> str:
    """As Unicode, in which any byte that does not fit is Windows-1252. Lines end in a line feed."""
    text = data.decode(json.detect_encoding(data), "causegraph.cp1252")
    is_garbled = 0 in data[:2] and not text[:4].isascii()
    if is_garbled or len(_BINARY.findall(text[:4000])) > len(text[:4000]) / 50:
        raise InputError("a binary file, not text; if it holds text, save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def as_seen(text: str) -> str:
    """Without colour codes, padding NULs, soft hyphens and spaces that only look like spaces."""
    return _UNSEEN.sub("", text).replace("\xa0", " ")


def block_as_seen(block: Block) -> Block:
    page_starts = [len(as_seen(block.text[:start])) for start in block.page_starts]
    return replace(block, text=as_seen(block.text), page_starts=page_starts)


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
        elif re.search(r"[^\W\d_]{2}-$", before) and line[0].islower() and _WORD.match(line):
            head, tail = _WORD.findall(before)[-1].lower(), _WORD.findall(line)[0].lower()
            if _is_one_word(head, tail, words):
                parts[-1] = parts[-1][:-1]
        else:
            runs_on = len(before) >= full or (line[0].islower() and not _ENDED.search(before))
            parts.append(" " if runs_on and not _ITEM.match(line) else kept_break)
        parts.append(line)
    return "".join(parts)


def plain_prose(text: str) -> Prose:
    return Prose([Block(unwrap(text))])


def plain_headings(text: str) -> list[Heading]:
    """The lines that look like headings, in a text that has no markup to say so."""
    return [Heading(start=line.start(), end=line.end()) for line in _HEADING.finditer(text)]


def count_words(text: str) -> Counter[str]:
    return Counter(_WORD.findall(text.lower()))


def _is_one_word(head: str, tail: str, words: Counter[str]) -> bool:
    """Each half has been counted once for the broken word itself."""
    if words[head + tail] or words[f"{head}-{tail}"]:
        return words[head + tail] >= words[f"{head}-{tail}"]
    return "-" not in head + tail and not (words[head] > 1 and words[tail] > 1)


def check_length(characters: int, slack: float = 1) -> None:
    """A file that is `slack` times too long is refused before the slow work of reading it."""
    if characters > slack * DOCUMENT_CHARACTERS:
        raise InputError(
            f"{characters:,} characters, and a document may have {DOCUMENT_CHARACTERS:,}; split it"
        )


def check_prose(text: str) -> None:
    """Refuse a text that the extractor could make nothing of."""
    if not text.strip():
        raise InputError("holds no text; remove it or fill it in")
    check_length(len(text))
    without_names = " ".join(word for word in text[:5000].split() if not word.istitle())
    (language, score), *others = py3langid.rank(without_names.lower())
    if language != "en" and score - dict(others)["en"] > _FOREIGN:
        raise InputError(f'not English (it looks like "{language}"); translate it first')
