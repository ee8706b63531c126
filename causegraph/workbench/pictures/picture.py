"""A picture that can be saved for a slide, or pasted as Mermaid."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from causegraph.errors import InputError
from causegraph.questions.explaining import explain
from causegraph.records.bow_ties import BowTie
from causegraph.records.filter import Filter
from causegraph.records.graph import Graph
from causegraph.schemas.following import Following
from causegraph.workbench.pictures.bow_ties import bow_tie_drawing, schema_drawing
from causegraph.workbench.pictures.diagram import Drawing
from causegraph.workbench.pictures.mermaid import flowchart
from causegraph.workbench.pictures.painting import painted
from causegraph.workbench.pictures.stories import story_drawing
from causegraph.workbench.public_names import public_name, scope


def _title(bow_tie: BowTie) -> str:
    return bow_tie.name[:1].upper() + bow_tie.name[1:]


@dataclass
class Picture:
    title: str
    drawing: Drawing
    bow_tie: BowTie | None = None

    @classmethod
    def of_story(cls, graph: Graph) -> Self:
        title = graph.title or public_name(graph.id, graph.text_file)
        return cls(title, story_drawing(graph, explain(graph)))

    @classmethod
    def of_event(cls, bow_tie: BowTie, only: Filter) -> Self:
        if not bow_tie.cases:
            raise InputError("There is no case to draw. Change the event or the filters.")
        bow_tie.remarks += filter(None, [scope((), only)])
        return cls(_title(bow_tie), bow_tie_drawing(bow_tie), bow_tie)

    @classmethod
    def of_schema(cls, following: Following) -> Self:
        if (bow_tie := following.bow_tie()).spokes:
            return cls(_title(bow_tie), bow_tie_drawing(bow_tie), bow_tie)
        return cls(_title(bow_tie), schema_drawing(following.schema, following.parts))

    def save(self, file: str | Path) -> None:
        """As SVG or PNG, by the end of the file's name."""
        if (format := Path(file).suffix.lower()[1:]) not in ("svg", "png"):
            raise InputError(f"{file} is no picture's name. End it in .svg or .png.")
        Path(file).write_bytes(painted(self.title, self.drawing, self.bow_tie, format))

    def mermaid(self) -> str:
        return flowchart(self.drawing.diagram)

    def _repr_svg_(self) -> str:
        """A notebook shows this."""
        return painted(self.title, self.drawing, self.bow_tie, "svg").decode()
