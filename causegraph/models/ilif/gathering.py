"""Copy the network's output for a batch of windows into their readings."""

from bisect import bisect_left
from collections.abc import Container, Iterable
from dataclasses import dataclass
from itertools import groupby

import torch

from causegraph.models.ilif.actors import actor_features, sure_spans
from causegraph.models.ilif.answers import Pair, Reading, Trigger
from causegraph.models.ilif.batch import Words
from causegraph.models.ilif.layers import pick
from causegraph.models.ilif.namer import FIRST_WORD, JOINING_WORDS
from causegraph.models.ilif.network import EVENT, NOT_A_NODE, PARTICIPANT, IlifNetwork, Output
from causegraph.models.ilif.rounds import cause_probability
from causegraph.models.text.passage import Passage, Window

_FAINTEST = 0.1
_WORTH_NAMING = 0.15


@dataclass
class Piece:
    """A window, the sentences of its text that are headings, and the reading to fill."""

    window: Window
    headings: Container[int]
    reading: Reading


def gather(network: IlifNetwork, output: Output, words: Words, pieces: list[Piece]) -> None:
    triggers = _gather_triggers(output, pieces)
    _gather_pairs(output, pieces)
    if network.config.types:
        _gather_types(network, output, pieces)
    if network.config.document:
        _gather_parts(output, pieces, triggers)
        _gather_names(network, output, words, pieces, triggers)


def _gather_triggers(output: Output, pieces: list[Piece]) -> list[tuple[int, Trigger]]:
    """Returns each with its window's row, in the order of the output's events."""
    events, found = output.events, []
    node = pick(output.node, events.index)
    columns = (
        events.mask.nonzero()[:, 0],
        events.index[events.mask],
        1 - node.softmax(-1)[events.mask][:, NOT_A_NODE],
        (node[..., PARTICIPANT] - node[..., EVENT]).sigmoid()[events.mask],
        output.negated.sigmoid()[events.mask],
        output.phrase.argmax(-1)[events.mask],
    )
    for row, at, likely, participant, negated, (first, last) in zip(
        *(column.tolist() for column in columns), strict=True
    ):
        word, first, last = (pieces[row].window.start + index for index in (at, first, last))
        trigger = Trigger(word, likely, participant, negated, first, last)
        pieces[row].reading.triggers[word] = trigger
        found.append((row, trigger))
    return found


def _gather_pairs(output: Output, pieces: list[Piece]) -> None:
    links, events = output.links, output.events
    link = cause_probability(links.rounds.logits[-1])
    kept = (link > _FAINTEST) | (links.same.sigmoid() > _FAINTEST)
    if output.part:
        kept |= links.path.sigmoid() > _FAINTEST / 2
    kept &= events.pairs
    rows, causes, effects = kept.nonzero().T
    dismissed = torch.full_like(link, -1e4) if links.dismissed is None else links.dismissed
    flags = links.path, links.same, links.blocks, links.without_effect, dismissed
    columns = (
        *(rows, events.index[rows, causes], events.index[rows, effects], link[kept], link.mT[kept]),
        *(flag[kept].sigmoid() for flag in flags),
        *(choice[kept].softmax(-1) for choice in (links.modality, links.subrelation)),
    )
    for row, cause, effect, *answers in zip(*(column.tolist() for column in columns), strict=True):
        window = pieces[row].window
        if window.start + (cause + effect) // 2 in window.core:
            pair = Pair(window.start + cause, window.start + effect, *answers)
            pieces[row].reading.pairs.append(pair)


def _gather_types(network: IlifNetwork, output: Output, pieces: list[Piece]) -> None:
    likely, best = (
        network.event_type(network.type_features(output.encoding)).softmax(-1)[..., 1:].max(-1)
    )
    typed = likely > network.config.type_threshold
    for (row, at), index in zip(typed.nonzero().tolist(), best[typed].tolist(), strict=True):
        window = pieces[row].window
        if window.start + at < window.end and window.start + at in window.core:
            pieces[row].reading.types[window.start + at] = network.config.types[index]


def _gather_parts(output: Output, pieces: list[Piece], triggers: list[tuple[int, Trigger]]) -> None:
    """What the pass over the document needs to know of each trigger and heading."""
    assert output.part
    part, mask = output.part, output.events.mask
    roles = torch.cat([part.role.softmax(-1), part.stated.sigmoid()[..., None]], -1)[mask].tolist()
    namers = part.names_node.sigmoid()[mask].tolist()
    vectors, bare = output.vectors.cpu(), output.encoding.words(0).cpu()
    for (row, trigger), own, names_node in zip(triggers, roles, namers, strict=True):
        start = pieces[row].window.start
        trigger.roles, trigger.names_node = own, names_node
        trigger.meaning = vectors[row, trigger.word - start].half()
        trigger.wording = bare[row, trigger.first - start : trigger.last - start + 1].mean(0).half()
    for row, piece in enumerate(pieces):
        window = piece.window
        sentences = window.passage.sentence_of[window.start : window.end]
        for sentence, places in groupby(range(len(sentences)), sentences.__getitem__):
            if sentence in piece.headings:
                piece.reading.sections[sentence] = vectors[row, list(places)].mean(0).half()


def _gather_names(
    network: IlifNetwork,
    output: Output,
    words: Words,
    pieces: list[Piece],
    triggers: list[tuple[int, Trigger]],
) -> None:
    assert network.namer and network.actors
    if not (likely := [(row, each) for row, each in triggers if each.likely > _WORTH_NAMING]):
        return
    places = [(row, each.word - pieces[row].window.start) for row, each in likely]
    rows, heads = torch.tensor(places, device=output.vectors.device).T
    names = network.namer.write(output.vectors, words, rows, heads, network.config.name_reward)
    actors = sure_spans(network.actors(actor_features(output.encoding), words, rows, heads))
    for (row, trigger), steps, spans in zip(likely, names, actors, strict=True):
        window = pieces[row].window
        named = {window.start + step - FIRST_WORD for step in steps if step >= FIRST_WORD}
        if not (
            _takes_in_another(trigger, named, pieces[row].reading)
            or borrows_a_rival(window.passage, trigger.word, named)
        ):
            trigger.name = _spelt(steps, window)
        trigger.agent, trigger.patient = (
            span and window.passage.phrase(trigger.word + span[0], trigger.word + span[1])
            for span in spans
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


def _spelt(steps: list[int], window: Window) -> str:
    """Words that follow each other in the text keep its spacing, and an open bracket is closed."""
    runs: list[list[int]] = []
    for step in steps:
        if runs and FIRST_WORD <= runs[-1][-1] == step - 1:
            runs[-1].append(step)
        else:
            runs.append([step])
    shift = window.start - FIRST_WORD
    name = " ".join(
        JOINING_WORDS[run[0] - 1]
        if run[0] < FIRST_WORD
        else window.passage.phrase(run[0] + shift, run[-1] + shift)
        for run in runs
    )
    return name + ")" * (name.count("(") - name.count(")"))
