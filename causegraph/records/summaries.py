"""What a question returns when it is counted over many documents."""

from pydantic import Field

from causegraph.records.base import Record
from causegraph.records.chains import Outcome


class Case(Record):
    """A document that tells of an event, in these `words`, with its sentence as the `quote`.

    `node` is the id of the event's node, if it has one. One that only has the question's words has
    no `score`.
    """

    id: str
    title: str | None = None
    date: str | None = None
    words: str
    quote: str
    pages: list[int] = Field(default_factory=list)
    score: float | None = None
    node: str | None = None


class Cases(Record):
    """The `cases` of an event, surest first. `mentions` has other documents with the same words.

    `readings` says how the question was taken.
    """

    readings: list[str]
    cases: list[Case]
    mentions: list[Case]


class Evidence(Record):
    """One document's word for a factor: its own `name` for it, and the `chain` to the question.

    Where the text names a cause and leaves its effect unsaid, `link` is empty.
    """

    document: str
    name: str
    confidence: float | None = None
    chain: list[str]
    quotes: list[str]
    pages: list[int] = Field(default_factory=list)
    link: str
    node: str | None = None
    title: str | None = None
    date: str | None = None
    group: str | None = None


class Share(Record):
    """Of a `group`'s `cases`, the `documents` that have a factor, with the share's 95% interval."""

    group: str
    documents: int
    cases: int
    share: float
    low: float
    high: float


class Factor(Record):
    """A `kind` of cause, effect or blocker that recurs, with its `evidence`, best first.

    It is a narrower part of the row of the kind `parent`, and has `level` rows above it.
    `sign` is -1 if it works against the event. In `root` of its `documents`, the chain goes no
    further. `belief` is the chance that at least one of them is right, if they err independently.
    It counts those that have a confidence, and is None if none has.
    `wordings` has the commonest of the names that it stands for.
    """

    kind: str | None = None
    name: str
    documents: int
    share: float
    belief: float | None = None
    sign: int
    root: int
    omission: bool
    outcome: Outcome | None = None
    parent: str | None = None
    level: int = 0
    wordings: list[str]
    evidence: list[Evidence]
    by: list[Share] = Field(default_factory=list)


class Summary(Record):
    """`matched` documents tell of the event, and `unanswered` of them say nothing to the question.

    `uncovered` has those that are in no row, the unanswered too. Not counted in `matched` are the
    `copies` of others, nor those in which the event was `averted` or feared, which only "stops"
    reads. `readings` says how the question was taken, and `events` has the names that answered to
    it, each with its number of documents. If none did, `near` has the names of the nearest events.
    `groups` has the number of cases in each group that they were counted by.
    """

    matched: int
    unanswered: int
    copies: int
    events: dict[str, int]
    factors: list[Factor]
    near: list[str] = Field(default_factory=list)
    readings: list[str] = Field(default_factory=list)
    uncovered: list[str] = Field(default_factory=list)
    averted: int = 0
    groups: dict[str, int] = Field(default_factory=dict)
