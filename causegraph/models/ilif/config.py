"""The settings of an iLIF model."""

from typing import Self

from pydantic import BaseModel, Field

from causegraph.models.text.passage import WINDOW_TOKENS


class IlifSettings(BaseModel):
    """The defaults are the paper's. `mutual` and `spread` are this project's additions."""

    heads: int = 4
    beta: float = 0.7  # The weight of within-sentence edges.
    omega: float = 0.6  # The confidence that makes a pair an edge of the next round's graph.
    rounds: int = 9  # At most this many after the first reading; 0 is a plain pair classifier.
    delta: int = 2  # The graph has settled when no more edges than this change.
    directed: bool = True
    edge_types: bool = True
    mutual: bool = False  # A fourth class: a failure brings on a fix, which ends the failure.
    spread: bool = False  # Show each pair the last round's links nearby in the graph.


class DocumentSettings(BaseModel):
    rounds: int = 3  # After the first reading, which uses no graph.
    omega: float = 0.4  # The probability that makes a pair an edge of the next round's graph.
    width: int = 128
    dropout: float = 0.2


class IlifConfig(BaseModel):
    """A model folder's `config.json`.

    A model whose `document` is None reads windows alone: it writes no names and gives no roles.
    """

    base: str = "FacebookAI/roberta-base"
    base_revision: str | None = Field(default=None, repr=False)  # Its commit on the hub.
    rank: int = 32
    adapted_layers: int = 9
    attention_layers: int = 6  # The top layers whose attention between two events is a feature.
    width: int = 256
    dropout: float = 0.15
    ilif: IlifSettings = IlifSettings(rounds=3, mutual=True, spread=True)
    window: int = WINDOW_TOKENS
    document: DocumentSettings | None = None
    name_reward: float = 0.0  # Added to a name's log probability for each of its words.
    types: list[str] = []
    type_depths: list[int] = [0, 4, 8]
    type_threshold: float = 0.35
    calibration: dict[str, float] = {"link": 1.0}  # A weight for each of a link's signals.
    threshold: float = 0.5
    joining_threshold: float | None = None  # For the link that joins a cause or fix to the outcome.

    @classmethod
    def for_documents(cls, base: str) -> Self:
        """The design of a new model. Its rounds run over the document, and not in each window."""
        return cls(
            base=base,
            window=400,
            name_reward=0.5,
            joining_threshold=0.3,
            ilif=IlifSettings(rounds=0, mutual=True),
            document=DocumentSettings(),
        )
