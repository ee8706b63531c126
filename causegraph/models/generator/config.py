"""A generator's settings: those of its `config.json`, and those of one run."""

from dataclasses import dataclass
from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict, Field

Condition = Literal["text", "types", "temporal", "event", "temporal+types"]
Style = Literal["links", "torquestra"]

CONDITIONS: tuple[Condition, ...] = get_args(Condition)
STYLES: tuple[Style, ...] = get_args(Style)


class GeneratorConfig(BaseModel):
    """`rank` 0 means that the whole model was trained, in the `conditions` and `styles` listed.

    `persistence` lowers the log probability of ending a graph, so that doubtful edges are written
    too. But in the style "links", a text gets no edge if the probability that it has none is above
    `most_doubt`. With `by_sentence`, each sentence is also read alone.

    `calibration` weighs an edge's signals into its confidence, and `fusion` does so for the edges
    of both extractors. Their defaults are rough ones, for too little held-out data.
    """

    model_config = ConfigDict(extra="forbid")

    kind: Literal["generator"] = "generator"
    base: str = "google/flan-t5-base"
    base_revision: str | None = Field(default=None, repr=False)  # Its commit on the hub.
    rank: int = 16
    conditions: list[Condition] = []
    styles: list[Style] = []
    persistence: float = 1.5
    most_doubt: float = 0.5
    by_sentence: bool = False
    calibration: dict[str, float] = {"cause": 0.3, "effect": 0.3}
    threshold: float = 0.2
    fusion: dict[str, float] = {
        "bias": -2.0,
        "ilif has it": 1.7,
        "ilif odds": 0.8,
        "generator has it": 1.0,
        "generator odds": 0.3,
    }
    fusion_threshold: float = 0.5


@dataclass(frozen=True)
class Settings:
    """With a `seed`, tokens are drawn by nucleus sampling."""

    condition: Condition = "text"
    style: Style = "links"
    seed: int | None = None
