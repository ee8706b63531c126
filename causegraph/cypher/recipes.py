"""The cookbook: questions as .cypher files, which the command line, guide and favourites share."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from causegraph.cypher.pasting import pasteable

_EXAMPLE = re.compile(r"^// (\w+): (.+)\n", re.MULTILINE)


@dataclass
class Recipe:
    """A file opens with its question, and then an example value for each parameter."""

    name: str
    question: str
    cypher: str
    examples: dict[str, Any]

    @property
    def pasteable(self) -> str:
        return pasteable(self.cypher, self.examples)


def cookbook() -> dict[str, Recipe]:
    recipes = {}
    for path in sorted(Path(__file__).with_name("cookbook").glob("*.cypher")):
        text = path.read_text("utf-8")
        examples = {name: json.loads(value) for name, value in _EXAMPLE.findall(text)}
        question = text.partition("\n")[0].removeprefix("// ")
        recipes[path.stem] = Recipe(path.stem, question, _EXAMPLE.sub("", text), examples)
    return recipes
