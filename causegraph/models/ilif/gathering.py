"""Run the network on a batch of windows, and copy its answers into their readings."""

from bisect import bisect_left
from collections.abc import Container, Iterable
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from causegraph.models.ilif.answers import LINK, PATH, SAME, Pair, Reading, Trigger
from causegraph.models.ilif.config import IlifConfig
from causegraph.models.ilif.inputs import Arrays, window_arrays
from causegraph.models.ilif.naming import FIRST_WORD, JOINING_WORDS, spelt, write_names
from causegraph.models.ilif.runner import Runner
from causegraph.models.text.passage import Passage, Window

_FAINTEST = 0.1
_WORTH_NAMING = 0.15


@dataclass
class Piece:
    """A window, the sentences of its text that are headings, and the reading to fill."""

    window: Window
    headings: Container[int]
    reading: Reading


def gather(runner: Runner, pieces: list[Piece]) -> None:
    inputs = window_arrays([each.window for each in pieces], runner.segment.tokenizer)
    config, answers = runner.config, runner.run("windows", inputs)
    for row, piece in enumerate(pieces):
        own = {name: array[row] for name, array in answers.items()}
        piece.reading = Reading(piece.window.passage)  # An attempt that ran out of memory is void.
        _gather_triggers(own, piece)
        _gather_pairs(config, own, piece)
        if config.types:
            _gather_types(config, own, piece)
        if config.document:
            _gather_parts(own, piece)
    if config.document:
        _gather_names(runner, answers, {"sentences": inputs["sentence"]}, pieces)


def _gather_triggers(answers: Arrays, piece: Piece) -> None:
    """In the order of the answers' events."""
    names = "events", "likely", "participant", "negated", "phrase"
    columns = (answers[name][answers["is_event"]].tolist() for name in names)
    for at, likely, participant, negated, phrase in zip(*columns, strict=True):
        word, first, last = (piece.window.start + index for index in (at, *phrase))
        piece.reading.triggers[word] = Trigger(word, likely, participant, negated, first, last)


def _gather_pairs(config: IlifConfig, answers: Arrays, piece: Piece) -> None:
    words = list(piece.reading.triggers)
    pairs = answers["pairs"][: len(words), : len(words)]
    kept = (pairs[..., LINK] > _FAINTEST) | (pairs[..., SAME] > _FAINTEST)
    if config.document:
        kept |= pairs[..., PATH] > _FAINTEST / 2
    for (cause, effect), row in zip(np.argwhere(kept).tolist(), pairs[kept].tolist(), strict=True):
        if cause != effect and (words[cause] + words[effect]) // 2 in piece.window.core:
            piece.reading.pairs.append(Pair.of(words[cause], words[effect], row))


def _gather_types(config: IlifConfig, answers: Arrays, piece: Piece) -> None:
    window = piece.window
    for at in np.flatnonzero(answers["type_likely"] > config.type_threshold).tolist():
        if window.start + at < window.end and window.start + at in window.core:
            piece.reading.types[window.start + at] = config.types[answers["type"][at]]


def _gather_parts(answers: Arrays, piece: Piece) -> None:
    """What the pass over the document needs to know of each trigger and heading."""
    window, meaning, wording = piece.window, answers["meaning"], answers["wording"]
    for at, trigger in enumerate(piece.reading.triggers.values()):
        trigger.roles = answers["roles"][at].tolist()
        trigger.names_node = float(answers["names_node"][at])
        trigger.meaning = meaning[trigger.word - window.start].astype(np.float16)
        phrase = wording[trigger.first - window.start : trigger.last - window.start + 1]
        trigger.wording = phrase.mean(0).astype(np.float16)
    sentences = window.passage.sentence_of[window.start : window.end]
    for sentence, places in groupby(range(len(sentences)), sentences.__getitem__):
        if sentence in piece.headings:
            piece.reading.sections[sentence] = meaning[list(places)].mean(0).astype(np.float16)


def _gather_names(runner: Runner, answers: Arrays, places: Arrays, pieces: list[Piece]) -> None:
    likely = [
        (row, trigger)
        for row, piece in enumerate(pieces)
        for trigger in piece.reading.triggers.values()
        if trigger.likely > _WORTH_NAMING
    ]
    if not likely:
        return
    places["rows"] = np.array([row for row, _ in likely])
    places["triggers"] = np.array([each.word - pieces[row].window.start for row, each in likely])
    names = write_names(runner, places | {"words": answers["name_words"]})
    actors = runner.run("actors", places | {"words": answers["actor_words"]})["spans"].tolist()
    for (row, trigger), steps, spans in zip(likely, names, actors, strict=True):
        window = pieces[row].window
        named = {window.start + step - FIRST_WORD for step in steps if step >= FIRST_WORD}
        if not (
            _takes_in_another(trigger, named, pieces[row].reading)
            or borrows_a_rival(window.passage, trigger.word, named)
        ):
            trigger.name = spelt(steps, window)
        trigger.agent, trigger.patient = (
            window.passage.phrase(trigger.word + first, trigger.word + last) if first else None
            for first, last in spans
        )


def _takes_in_another(trigger: Trigger, named: set[int], reading: Reading) -> bool:
    """A name that runs on into its own cause or effect tells a link. The phrase serves better."""
    beyond = named - set(range(trigger.first, trigger.last + 1))
    return any(
        trigger.word in (pair.cause, pair.effect) and beyond & {pair.cause, pair.effect}
        for pair in reading.pairs
        if pair.path > 0.5
    )


def borrows_a_rival(passage: Passage, trigger: int, named: set[int]) -> bool:
    """Whether a name takes "north pump" from elsewhere, though its sentence has "south pump"."""
    sentence = passage.sentence_of[trigger]

    def described(words: Iterable[int]) -> set[tuple[str, str]]:
        pairs = ((passage.word(at - 1).lower(), passage.word(at).lower()) for at in words if at)
        return {
            pair
            for pair in pairs
            if all(word.isalnum() and word not in JOINING_WORDS for word in pair)
        }

    borrowed = described(
        at for at in named if at - 1 in named and passage.sentence_of[at] != sentence
    )
    if not borrowed:
        return False
    first, end = (bisect_left(passage.sentence_of, at) for at in (sentence, sentence + 1))
    own = described(range(first + 1, end))
    return any(noun == other for _, noun in borrowed - own for _, other in own)
