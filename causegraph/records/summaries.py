"""What a question returns when it is counted over many documents."""

from pydantic import Field

from causegraph.records.base import Record
from causegraph.records.chains import Outcome


class Evidence(Record):
    """One document's word for a factor: its own `name` for it, and the `chain` to the question."""

    document: str
    name: str
    confidence: float | None = None
    chain: list[str]
    quotes: list[str]
    pages: list[int] = Field(default_factory=list)
    link: str


class Factor(Record):
    """A cause, an effect or a blocker that recurs, with its `evidence`, best first.

    `sign` is -1 if it works against the event. In `root` of its `documents`, the chain goes no
    further. `belief` is the chance that at least one of them is right, if they err independently.
    It counts those that have a confidence, and is None if none has.
    `wordings` has the commonest of the names that it stands for.
    """

    name: str
    documents: int
    belief: float | None = None
    sign: int
    root: int
    omission: bool
    outcome: Outcome | None = None
    wordings: list[str]
    evidence: list[Evidence]


class Summary(Record):
    """`matched` documents tell of the event, and `unanswered` of them say nothing to the question.

    Neither counts the `copies` of others. `events` has the names taken as the question, each with
    its number of documents. They are not `exact` if they are only near to the event asked about.
    `near` has the names of such events that were left out.
    """

    matched: int
    unanswered: int
    copies: int
    events: dict[str, int]
    factors: list[Factor]
    exact: bool = True
    near: list[str] = Field(default_factory=list)
