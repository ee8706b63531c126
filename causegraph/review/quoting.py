"""Find an analyst's quote in the text, and the sentences that hold some mentions."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from causegraph.errors import InputError, NotFoundError
from causegraph.models.text.passage import split_sentences
from causegraph.models.text.words import content, is_past
from causegraph.records.graph import Graph
from causegraph.records.graph_parts import Mention, Span
from causegraph.records.quotes import bounded
from causegraph.review.relocation import occurrences

_WORD = re.compile(r"\w+(?:['\u2019-]\w+)*")
_STAR = re.compile(r"(?<!\S)\*(?=\w)")
_LONGEST = 300  # Characters in a node's phrase.
_LISTED = 25
_CONTEXT = 40

_sentences = lru_cache(1)(split_sentences)


def sentence_number(text: str, mention: Span) -> int:
    return bisect_right(_sentences(text), mention.start, key=lambda sentence: sentence[0]) - 1


def sentences_around(text: str, mentions: Sequence[Span]) -> list[Span]:
    """In the order of the text. Of one that runs on, only the words around the mentions."""
    places = defaultdict(list)
    for mention in mentions:
        if (number := sentence_number(text, mention)) >= 0:
            places[_sentences(text)[number]].append(mention.start)
    return [
        quote
        for (start, end), inside in sorted(places.items())
        for quote in bounded(text, Span(start=start, end=end), inside)
    ]


def _in_context(text: str, span: Span) -> str:
    return " ".join(text[max(span.start - _CONTEXT, 0) : span.end + _CONTEXT].split())


def _absent(graph: Graph, quote: str) -> NotFoundError:
    wanted = set(content(quote))
    sentences = [" ".join(graph.text[start:end].split()) for start, end in _sentences(graph.text)]
    nearest = max(sentences, key=lambda each: len(wanted.intersection(content(each))), default="")
    hint = f' The nearest sentence is: "{nearest[:_LONGEST]}"' * bool(wanted & {*content(nearest)})
    return NotFoundError(
        f'The text of {graph.id} does not have "{quote}". Copy whole words from it, in order.{hint}'
    )


def _chosen(graph: Graph, quote: str, found: Sequence[Span], occurrence: int | None) -> Span:
    if occurrence is None and len(found) == 1:
        return found[0]
    if occurrence is not None and 1 <= occurrence <= len(found):
        return found[occurrence - 1]
    listed = [f"{n}. …{_in_context(graph.text, s)}…" for n, s in enumerate(found[:_LISTED], 1)]
    listed += [f"and {len(found) - _LISTED} more"] * (len(found) > _LISTED)
    times = "once" if len(found) == 1 else f"{len(found)} times"
    problem = f'"{quote}" occurs {times}. Quote more words, or give its number as `occurrence`:'
    raise InputError("\n".join([problem, *listed]))


def _trigger(graph: Graph, words: Sequence[Span]) -> Span:
    """A verb, or a word that the extractor took for an event, or else the last that tells."""
    triggers = [mention for node in graph.nodes for mention in node.mentions]

    def merit(span: Span) -> tuple[bool, bool, bool, bool, int]:
        word = span.of(graph.text).casefold()
        is_telling = bool(content(word)) and any(map(str.isalpha, word))
        is_event, is_ongoing = any(map(span.overlap, triggers)), word.endswith("ing")
        order = -span.start if is_event or is_past(word) or is_ongoing else span.start
        return is_telling, is_past(word), is_event, is_ongoing, order

    taken = [mention for node in graph.causal_nodes() for mention in node.mentions]
    return max([word for word in words if not any(map(word.overlap, taken))] or words, key=merit)


def mention_of(graph: Graph, quote: str, occurrence: int | None) -> Mention:
    """Where the text has these words. A star before one of them makes it the trigger."""
    if not _WORD.search(quote):
        raise InputError("The quote has no words. Copy the words that tell of the event.")
    if len(quote := " ".join(quote.split())) > _LONGEST:
        raise InputError(
            f"The quote is over {_LONGEST} characters. Copy only the words that tell of the event."
        )
    found, starred = occurrences(quote, graph.text), None
    if not found and (star := _STAR.search(quote)):
        starred, quote = len(_WORD.findall(quote[: star.start()])), _STAR.sub("", quote, 1)
        found = occurrences(quote, graph.text)
    if not found:
        raise _absent(graph, quote)
    phrase = _chosen(graph, quote, found, occurrence)
    words = [
        Span(start=word.start(), end=word.end())
        for word in _WORD.finditer(graph.text, phrase.start, phrase.end)
    ]
    trigger = _trigger(graph, words) if starred is None else words[min(starred, len(words) - 1)]
    return Mention(**dict(trigger), phrase=phrase)
