"""Turn trigger words into named nodes, with the mentions of one event as one node."""

from itertools import product

from networkx.utils import UnionFind

from causegraph.models.ilif.answers import WORTH_LISTING, Reading, Trigger, TriggerGroup
from causegraph.models.text.passage import ARTICLES, Passage
from causegraph.records.graph_parts import ROLES, Mention, Node

_SAME_EVENT, _SURELY_SAME = 0.5, 0.7
_STATED = 0.5
_BEFORE_A_VERB = {
    *("am", "is", "are", "was", "were", "be", "been", "being", "has", "have", "had", "not"),
    *("will", "would", "can", "could", "i", "he", "she", "it", "we", "they", "who", "which"),
}
_CLAUSE_BREAKS = {"and", "but", "or", "when", "after", "because", "which", "so", "as", "while"}
_POSSESSIVES = {"its", "their", "our", "my"}
_DANGLING = {*ARTICLES, "of", "to", "in", "on", "at", "by", "for", "from", "with", "his", "her"}


def _subject(passage: Passage, trigger: Trigger) -> list[str]:
    """The last two words before a verb, as "north pump" in "the north pump had failed"."""
    words = [word.lower() for word in map(passage.word, range(trigger.first, trigger.word))]
    words = [word for word in words if word not in _BEFORE_A_VERB][-2:]
    is_plain = all(word.isalnum() and word not in _DANGLING | _POSSESSIVES for word in words)
    return words if is_plain and len(words) == 2 else []


def are_of_two_things(passage: Passage, a: Trigger, b: Trigger) -> bool:
    """The north pump is not the south pump, though the same thing happened to each."""
    ours, theirs = _subject(passage, a), _subject(passage, b)
    return bool(ours and theirs) and ours[1] == theirs[1] and ours[0] != theirs[0]


def group_triggers(reading: Reading, is_final: bool) -> dict[int, TriggerGroup]:
    """Each trigger word's cluster, as its windows see it.

    Doubtful pairs and equal phrases are joined only if no pass over the document follows.
    """
    groups, triggers = UnionFind(reading.triggers), reading.triggers
    members = {word: [trigger] for word, trigger in triggers.items()}
    for pair in sorted(reading.pairs, key=lambda pair: -pair.same):
        ours, theirs = groups[pair.cause], groups[pair.effect]
        own = triggers[pair.cause]
        in_one_phrase = own.first <= pair.effect <= own.last
        enough = _SAME_EVENT if is_final or in_one_phrase else _SURELY_SAME
        if ours == theirs or pair.same <= max(enough, pair.link, pair.reverse):
            continue
        both = product(members[ours], members[theirs])
        if not any(are_of_two_things(reading.passage, a, b) for a, b in both):
            groups.union(ours, theirs)
            members[groups[ours]] = members[ours] + members[theirs]
    named: dict[tuple[str, ...], int] = {}
    for word, trigger in triggers.items():
        name = reading.passage.bare_name(trigger.first, trigger.last)
        if is_final and trigger.likely >= WORTH_LISTING and len(name) > 1:
            groups.union(word, named.setdefault(name, word))
    groups_found = [TriggerGroup([triggers[word] for word in words]) for words in groups.to_sets()]
    return {trigger.word: each for each in groups_found for trigger in each.triggers}


def namer_of(group: TriggerGroup) -> Trigger:
    """The mention that the node is named from. A text tells an event most fully at first."""
    sure = [trigger for trigger in group.mentions if trigger.likely >= group.likely / 2]
    if written := [trigger for trigger in sure if trigger.name]:
        return max(written, key=lambda t: t.names_node * t.likely / (1 + written.index(t)))
    return next((trigger for trigger in sure if trigger.last > trigger.first), sure[0])


def name_of(passage: Passage, trigger: Trigger) -> str:
    return trigger.name or passage.phrase(*_phrase(passage, trigger))


def make_node(id: str, found: TriggerGroup, reading: Reading) -> Node:
    passage, mentions, namer = reading.passage, found.mentions, namer_of(found)
    is_event = namer.participant < 0.5
    types = [reading.types[t.word] for t in (namer, *mentions) if t.word in reading.types]
    node = Node(
        id=id,
        kind="event" if is_event else "participant",
        label=name_of(passage, namer),
        type=types[0] if types and is_event else None,
        negated=namer.negated > 0.5,
        mentions=[
            Mention(**dict(passage.span(t.word, t.word)), phrase=passage.span(*_phrase(passage, t)))
            for t in mentions
        ],
    )
    if is_event:
        node.agent, node.patient = namer.agent, namer.patient
    if found.roles:
        *chances, stated = found.roles
        node.role = "outcome" if found.leads else ROLES[chances.index(max(chances))]
        node.role_confidence = round(found.real * chances[ROLES.index(node.role)], 3)
        node.stated = stated > _STATED if node.role == "cause" else None
    return node


def _phrase(passage: Passage, trigger: Trigger) -> tuple[int, int]:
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
