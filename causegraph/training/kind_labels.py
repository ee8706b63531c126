"""The labels of kinds, as sentences with their events, and as questions."""

import json
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from causegraph.models.text.passage import Offsets, split_sentences
from causegraph.records.graph import Graph

_MARKED = re.compile(r"\[([^\[\]]+)\](?:\{([^{}]*)\})?")


@dataclass
class LabelledEvent:
    """`sort` says what it is in a few general words. `happened` is None where that is unknown.

    A word that is no node has no `name`.
    """

    name: str
    trigger: Offsets
    kinds: list[str]
    happened: bool | None = None
    sort: str = ""


@dataclass
class LabelledSentence:
    """`unjudged` has the words that may or may not be events. A written one has no `document`."""

    text: str
    events: list[LabelledEvent]
    unjudged: list[Offsets] = field(default_factory=list)
    document: str = ""


@dataclass
class LabelledQuestion:
    """`details` are the words that narrow its kind. They are None where that is unknown."""

    text: str
    kinds: list[str]
    details: list[Offsets] | None = None


def _lines(folder: Path, pattern: str) -> Iterator[str]:
    for path in sorted(folder.glob(pattern)):
        yield from filter(str.strip, path.read_text("utf-8").splitlines())


def real_sentences(folder: Path, graphs: Iterable[Graph]) -> Iterator[LabelledSentence]:
    """Every sentence of the graphs whose nodes have been given kinds."""
    labels = {each["id"]: each for each in map(json.loads, _lines(folder, "nodes-*.jsonl"))}
    for graph in graphs:
        if graph.id not in labels:
            continue
        spans, happened = split_sentences(graph.text), graph.happenings()
        sentences = [
            LabelledSentence(graph.text[start:end], [], [], graph.id) for start, end in spans
        ]
        for node in graph.nodes:
            label = labels[graph.id]["nodes"].get(node.id)
            for mention in node.mentions:
                at, trigger = _placed(spans, mention.start, mention.end)
                if label and mention is node.naming_mention(graph.text):
                    event = node.label, trigger, label["kinds"], happened.get(node.id)
                    sentences[at].events.append(LabelledEvent(*event, label["sort"]))
                else:
                    sentences[at].unjudged.append(trigger)
        for start, end, kinds in labels[graph.id].get("words", ()):
            at, trigger = _placed(spans, start, end)
            sentences[at].events.append(_marked_event("", trigger, kinds))
        yield from sentences


def _placed(sentences: Sequence[Offsets], start: int, end: int) -> tuple[int, Offsets]:
    """The sentence that some words are in, and their offsets within it."""
    at = bisect_right(sentences, start, key=lambda span: span[0]) - 1
    return at, (start - sentences[at][0], end - sentences[at][0])


def _marked_event(name: str, trigger: Offsets, kinds: str) -> LabelledEvent:
    happened = "?" not in kinds if kinds else None
    return LabelledEvent(name, trigger, kinds.replace("?", " ").split(), happened)


def _unmarked(line: str) -> tuple[str, list[tuple[Offsets, Offsets, str]]]:
    """The plain text, and each marked phrase with its trigger and what its braces hold."""
    text, found, done = "", [], 0
    for marked in _MARKED.finditer(line):
        text += line[done : marked.start()]
        phrase = len(text), len(text) + len(marked[1].replace("*", ""))
        word = re.search(r"\*[\w-]+", marked[1])
        trigger = (len(text) + word.start(), len(text) + word.end() - 1) if word else phrase
        found.append((phrase, trigger, marked[2] or ""))
        text, done = text + marked[1].replace("*", ""), marked.end()
    return text + line[done:], found


def written_sentences(folder: Path) -> Iterator[LabelledSentence]:
    for line in _lines(folder, "sentences*.txt"):
        text, marked = _unmarked(line)
        events = [_marked_event(text[slice(*name)], at, kinds) for name, at, kinds in marked]
        yield LabelledSentence(text, events)
    for record in map(json.loads, _lines(folder, "examples.jsonl")):
        for line in record["examples"]:
            text, marked = _unmarked(line)
            events = [LabelledEvent(text[slice(*at)], at, [record["kind"]]) for at, _, _ in marked]
            yield LabelledSentence(text, events, [(0, len(text))])


def written_questions(folder: Path) -> dict[str, list[LabelledQuestion]]:
    """By the first of the kinds that each asks for."""
    questions = defaultdict(list)
    for line in _lines(folder, "questions*.txt"):
        head, _, wordings = line.partition(":")
        kinds = head.split()
        for wording in filter(str.strip, wordings.split("|")):
            text, marked = _unmarked(wording.strip())
            questions[kinds[0]].append(LabelledQuestion(text, kinds, [at for at, _, _ in marked]))
    return questions
