"""The cookbook: questions as .cypher files, which the command line, guide and favourites share.

A file opens with its question, and then has a comment for each of these:

    // title: what a favourite is called
    // columns: those that it returns, of which the first is never null
    // NAME: what to give as the parameter $NAME, which is empty by default
    // if none: what it means that there is no row
    // if no match: the same, where the parameter is not empty

A line `<<part>>` stands for parts/part.cypher. `<<part: CONDITION>>` also fills in its
`<<condition>>`.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from textwrap import indent

from causegraph.cypher.pasting import literal
from causegraph.errors import InputError, NotFoundError

# The recipes, in the order in which they are offered.
CONTENTS = {
    "A first tour": "short-story causes-by-kind one-schema similar-stories kind-motifs",
    "One event": "direct-causes root-causes signed-chains consequences what-blocks causes-of-type",
    "Safeguards": "omissions failed-safeguards proposals schemas-with-a-remedy",
    "Patterns": "recurring-concepts common-causes type-motifs loops conflicts",
    "Stories and schemas": "one-story overview schemas schema-steps story-on-its-schema clusters",
    "The library": "documents counts doubtful-links corrections",
}

_FOLDER = Path(__file__).with_name("cookbook")
_FIELD = re.compile(r"// ([\w ]+): (.+)\n")
_PART = re.compile(r"^( *)<<(\w+)(?:: (.+))?>>$", re.MULTILINE)


@dataclass(frozen=True)
class Recipe:
    """`parameters` says what to give for each. `cypher` has no row where nothing is found."""

    name: str
    section: str
    question: str
    title: str
    columns: list[str]
    parameters: dict[str, str]
    if_none: str
    if_no_match: str
    cypher: str

    def values(self, given: Mapping[str, object]) -> dict[str, str]:
        if given.keys() - self.parameters.keys():
            taken = ", ".join(self.parameters) or "none"
            raise InputError(f"{self.name} takes these parameters: {taken}.")
        return {name: str(given.get(name, "")) for name in self.parameters}

    def lack(self, given: Mapping[str, object]) -> str:
        """Why there is no row."""
        has_word = any(value.strip() for value in self.values(given).values())
        return self.if_no_match if has_word else self.if_none

    def pasteable(self, given: Mapping[str, object] | None = None) -> str:
        """For a person: its word is at the top, and if nothing is found, a row says why."""
        values = self.values(given or {})
        first, *others = self.columns
        lack = literal(self.if_none)
        if values:
            lack = f"CASE trim(word) WHEN '' THEN {lack} ELSE {literal(self.if_no_match)} END"
        answer = f"coalesce({first}, 'Nothing found. ' + {lack}) AS {first}"
        lines = [
            f"// {self.title}",
            *(
                f"WITH {literal(value)} AS word // {self.parameters[name]}"
                for name, value in values.items()
            ),
            f"OPTIONAL CALL ({'word' if values else ''}) {{",
            indent(re.sub(r"\$\w+", "word", self.cypher), "  "),
            "}",
            f"RETURN {', '.join([answer, *others])};",
        ]
        return "\n".join(lines)


def _with_parts(text: str) -> str:
    def part(line: re.Match[str]) -> str:
        margin, name, condition = line.groups("")
        cypher = (_FOLDER / "parts" / f"{name}.cypher").read_text("utf-8")
        return indent(_with_parts(cypher.replace("<<condition>>", condition)), margin)

    return _PART.sub(part, text).strip()


def _read(name: str, section: str) -> Recipe:
    question, _, text = (_FOLDER / f"{name}.cypher").read_text("utf-8").partition("\n")
    fields = {}
    while field := _FIELD.match(text):
        fields[field[1]], text = field[2], text[field.end() :]
    title, columns, if_none = map(fields.pop, ("title", "columns", "if none"))
    if_no_match = fields.pop("if no match", if_none)
    return Recipe(
        name=name,
        section=section,
        question=question.removeprefix("// "),
        title=title,
        columns=columns.split(", "),
        parameters=fields,
        if_none=if_none,
        if_no_match=if_no_match,
        cypher=_with_parts(text),
    )


@cache
def cookbook() -> Mapping[str, Recipe]:
    return {
        name: _read(name, section) for section, names in CONTENTS.items() for name in names.split()
    }


def recipe_values(name: str, parameters: Mapping[str, object]) -> tuple[str, dict[str, str]]:
    """A recipe's query, and the value of each of its parameters."""
    if not (recipe := cookbook().get(name)):
        raise NotFoundError(f"There is no recipe {name}. `causegraph cookbook` lists them.")
    return recipe.cypher, recipe.values(parameters)
