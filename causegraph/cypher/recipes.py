"""The cookbook: questions as .cypher files, which the command line, guide and favourites share."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from causegraph.cypher.pasting import pasteable
from causegraph.errors import InputError, NotFoundError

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


def recipe_values(name: str, parameters: Mapping[str, object]) -> tuple[str, dict[str, Any]]:
    """A recipe's query, and its example values with these in their place."""
    if not (recipe := cookbook().get(name)):
        raise NotFoundError(f"There is no recipe {name}. `causegraph cookbook` lists them.")
    if parameters.keys() - recipe.examples.keys():
        raise InputError(f"{name} takes these parameters: {', '.join(recipe.examples) or 'none'}.")
    return recipe.cypher, recipe.examples | {key: str(value) for key, value in parameters.items()}
