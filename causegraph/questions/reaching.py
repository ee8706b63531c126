"""What one document answers to a question: the events that its links, or its words, lead to."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from causegraph.kinds.events import SHORT_TEXT
from causegraph.questions.cases import Batch
from causegraph.questions.trails import USUAL_DEPTH, Trail, TrailStep, WalkRules, walk
from causegraph.records.chains import Outcome
from causegraph.records.kinds import KindTree, Part
from causegraph.records.story import Story, StoryLink

_SURE = 0.65  # Below this score, a harm's second kind is mostly a guess from its sentence.
_REMEDIES: dict[str | None, Outcome] = {"fix": "ended", "proposal": "proposed"}


class Reached(NamedTuple):
    """An event, by its `row`. It has no `trail` if the text names it and leaves its link unsaid."""

    row: int
    kinds: list[str]
    trail: Trail[StoryLink] | None = None
    is_root: bool = False
    is_answer: bool = True
    sign: int = 1
    outcome: Outcome | None = None


def outcomes(batch: Batch, story: Story, rows: range) -> list[int]:
    """The rows of a story's outcome. One that has no roles ends where its main chain does."""
    nodes = [(row, node) for row in rows if (node := batch.table.nodes[row])]
    if own := [row for row, node in nodes if node.role == "outcome"]:
        return own
    facts = [
        link
        for link in story.links
        if link.relation == "ENABLES" and WalkRules("why").follows(link)
    ]
    facts = [link for link in facts if link.salient] or facts
    ends = {link.target for link in facts} - {link.source for link in facts}
    return [row for row, node in nodes if node.key in ends]


def _surest_trails(
    story: Story, asked: Collection[str], rules: WalkRules
) -> list[Trail[StoryLink]]:
    """The surest way to each node within reach, for each sign."""
    participants = {node.key for node in story.nodes.values() if node.is_participant}
    steps = defaultdict(list)
    for link in story.links:
        near, far = link[:2] if rules.is_forward else link[1::-1]
        if far not in asked:
            steps[near].append(TrailStep(far, link, far in participants))
    best: dict[tuple[str, int], Trail[StoryLink]] = {}

    def surer(trails: list[Trail[StoryLink]]) -> list[Trail[StoryLink]]:
        kept = {}
        for trail in trails:
            end = trail.steps[-1].node, trail.sign
            if end not in best or trail.doubt() < best[end].doubt():
                best[end] = kept[end] = trail
        return list(kept.values())

    walk(sorted(asked), lambda _: steps, rules, surer)
    return list(best.values())


@dataclass
class Reach:
    """`family` has the kinds that were asked about. It is None if each story's outcome was."""

    rules: WalkRules
    tree: KindTree
    family: Collection[str] | None

    def __post_init__(self) -> None:
        self._parts: dict[str, Part | None] = {id: self.tree.part(id) for id in self.tree}

    def of(self, batch: Batch, story: Story, rows: range, asked: Sequence[int]) -> list[Reached]:
        reached = list(self._linked(batch, story, rows, asked))
        # What has no link has no confidence either, and lies at no known depth.
        if self.rules.min_confidence or self.rules.depth < USUAL_DEPTH:
            return reached
        taken = {each.row for each in reached}
        others = [row for row in rows if row not in taken and row not in asked]
        if self.rules.question == "why":
            reached += self._named_causes(batch, story, others, asked)
            reached += self._own_hazards(batch, asked, any(each.is_answer for each in reached))
        elif self.rules.question == "stops" and self.family is None:
            reached += [
                Reached(row, list(batch.kinds[row]), sign=-1, outcome=_REMEDIES[node.role])
                for row in others
                if (node := batch.table.nodes[row]) and node.role in _REMEDIES
            ]
        return reached

    def _linked(
        self, batch: Batch, story: Story, rows: range, asked: Sequence[int]
    ) -> Iterator[Reached]:
        nodes, rules = batch.table.nodes, self.rules
        row_of = {node.key: row for row in rows if (node := nodes[row])}
        trails = _surest_trails(story, {key for key in row_of if row_of[key] in asked}, rules)
        passed = {step.node for trail in filter(rules.answers, trails) for step in trail.steps[:-1]}
        for trail in trails:
            last = trail.steps[-1]
            if (row := row_of.get(last.node)) is None or not (node := nodes[row]):
                continue
            kinds = [id for id in batch.kinds[row] if self._counts(id, node.role == "cause")]
            if kinds or not batch.kinds[row]:
                is_root = last.node not in passed or (node.role, rules.question) == ("cause", "why")
                outcome = last.link.outcome if rules.question == "stops" else None
                yield Reached(row, kinds, trail, is_root, rules.answers(trail), trail.sign, outcome)

    def _counts(self, kind: str, is_cause: bool) -> bool:
        """The library's causes lie upstream of the harm, and of the response to it."""
        if self.family is not None or self.rules.question != "why":
            return True
        return self._parts[kind] != "harm" and (is_cause or self._parts[kind] != "response")

    def _hazards(self, kinds: Collection[str]) -> list[str]:
        upstream = (id for id in kinds if self._parts[id] in ("cause", "omission"))
        return [id for id in upstream if id not in (self.family or ())]

    def _named_causes(
        self, batch: Batch, story: Story, others: Sequence[int], asked: Sequence[int]
    ) -> Iterator[Reached]:
        """The causes of a story's outcome that no chain joins to it, if that was asked about."""
        table = batch.table
        roles = {node.role if (node := table.nodes[row]) else None for row in asked}
        is_short = len(story.text) <= SHORT_TEXT
        if self.family is not None and "outcome" not in roles:
            is_harm = any(self._parts[id] == "harm" for row in asked for id in batch.kinds[row])
            has_roles = any(node.role for node in story.nodes.values())
            if not (is_short and is_harm and has_roles and roles & {"aftermath", None}):
                return
        dismissed = {link.source for link in story.links if link.modality == "dismissed"}
        for row in others:
            node, own = table.nodes[row], batch.kinds[row]
            if not table.happened[row] or (node and node.key in dismissed):
                continue
            if node and node.role == "cause":
                if (kinds := [id for id in own if self._counts(id, True)]) or not own:
                    yield Reached(row, kinds, is_root=True)
            elif is_short and (not node or node.role == "step") and (kinds := self._hazards(own)):
                yield Reached(row, kinds)

    def _own_hazards(
        self, batch: Batch, asked: Sequence[int], has_cause: bool
    ) -> Iterator[Reached]:
        """An event may name its own hazard, as "fell from a ladder" does.

        And where a report stops at a hazard, such as an engine failure, that is a cause of it too.
        """
        for row in asked:
            is_harm = any(self._parts[id] == "harm" for id in batch.kinds[row])
            sure = [id for id, score in batch.kinds[row].items() if score >= _SURE or not is_harm]
            if (is_harm or self.family is None) and (kinds := self._hazards(sure)):
                yield Reached(row, kinds, is_root=not has_cause)
