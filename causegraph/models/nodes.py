"""Turn trigger words into named nodes, with the mentions of one event as one node."""

from dataclasses import dataclass

from networkx.utils import UnionFind

from causegraph.graph import Mention, Node
from causegraph.models.passage import ARTICLES, Passage
from causegraph.models.reading import Reading, Trigger

_SAME_EVENT = 0.5
_WORTH_LISTING = 0.2
_BEFORE_A_VERB = {
    *("am", "is", "are", "was", "were", "be", "been", "being", "has", "have", "had", "not"),
    *("will", "would", "can", "could", "i", "he", "she", "it", "we", "they", "who", "which"),
}
_CLAUSE_BREAKS = {"and", "but", "or", "when", "after", "because", "which", "so", "as", "while"}
_DANGLING = {*ARTICLES, "of", "to", "in", "on", "at", "by", "for", "from", "with", "his", "her"}


@dataclass(eq=False)
class Cluster:
    """The triggers of one node, likeliest first."""

    triggers: list[Trigger]

    @property
    def likely(self) -> float:
        return self.triggers[0].likely

    @property
    def mentions(self) -> list[Trigger]:
        """In text order, without the weaker words of a phrase that is already listed."""
        kept = self.triggers[:1]
        for trigger in self.triggers[1:]:
            repeats = any(other.first <= trigger.word <= other.last for other in kept)
            if trigger.likely >= _WORTH_LISTING and not repeats:
                kept.append(trigger)
        return sorted(kept, key=lambda trigger: trigger.word)


def cluster(reading: Reading) -> dict[int, Cluster]:
    """Each trigger word's cluster. Beyond the reach of a window, only equal names are joined."""
    groups, triggers = UnionFind(reading.triggers), reading.triggers
    for pair in reading.pairs:
        if pair.same > max(_SAME_EVENT, pair.link, pair.reverse):
            groups.union(pair.cause, pair.effect)
    named: dict[tuple[str, ...], int] = {}
    for word, trigger in triggers.items():
        name = reading.passage.bare_name(trigger.first, trigger.last)
        if trigger.likely >= _WORTH_LISTING and len(name) > 1:
            groups.union(word, named.setdefault(name, word))
    clusters = [
        Cluster(sorted((triggers[word] for word in words), key=lambda t: (-t.likely, t.word)))
        for words in groups.to_sets()
    ]
    return {trigger.word: each for each in clusters for trigger in each.triggers}


def make_node(id: str, found: Cluster, reading: Reading) -> Node:
    passage, mentions = reading.passage, found.mentions
    sure = [trigger for trigger in mentions if trigger.likely >= found.likely / 2]
    namer = next((trigger for trigger in sure if trigger.last > trigger.first), sure[0])
    is_event = namer.participant < 0.5
    types = [reading.types[t.word] for t in (namer, *mentions) if t.word in reading.types]
    return Node(
        id=id,
        kind="event" if is_event else "participant",
        label=" ".join(passage.span(*_name(passage, namer)).of(passage.text).split()),
        type=types[0] if types and is_event else None,
        negated=namer.negated > 0.5,
        mentions=[
            Mention(**dict(passage.span(t.word, t.word)), phrase=passage.span(*_name(passage, t)))
            for t in mentions
        ],
    )


def _name(passage: Passage, trigger: Trigger) -> tuple[int, int]:
    """The words of a trigger's phrase. A bare verb takes its object, or else its subject."""
    at = trigger.word
    after_auxiliary = at > 0 and passage.word(at - 1).lower() in _BEFORE_A_VERB
    is_verb = after_auxiliary or passage.word(at).lower().endswith(("ed", "fell", "broke"))
    if trigger.last > trigger.first or not is_verb:
        return trigger.first, trigger.last
    last = _clause_edge(passage, at, 1)
    while last > at and passage.word(last).lower() in _DANGLING:
        last -= 1
    return (at, last) if last > at else (_clause_edge(passage, at, -1), at)


def _clause_edge(passage: Passage, at: int, step: int) -> int:
    for _ in range(4):
        if not 0 <= at + step < len(passage.words):
            break
        word = passage.word(at + step).lower()
        in_sentence = passage.sentence_of[at + step] == passage.sentence_of[at]
        if not in_sentence or not word[0].isalnum() or word in _CLAUSE_BREAKS:
            break
        at += step
    return at
