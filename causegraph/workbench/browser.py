"""Neo4j Browser's style, guide and favourites. The last two are made from the .cypher files."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from causegraph.cypher.connection import cypher
from causegraph.cypher.pasting import pasteable
from causegraph.cypher.recipes import cookbook
from causegraph.server.ui import BrowserPages
from causegraph.workbench.templates import render

_COMMANDS: dict[str, tuple[str, dict[str, Any]]] = {
    "list": ("documents", {}),
    "stats": ("stats", {}),
    "schemas": ("schema_list", {}),
    "cluster": ("clusters", {}),
    "conflicts": ("conflicts", {"least_confidence": 0, "documents": None}),
    "review": ("corrections", {}),
}


@cache
def style() -> dict[str, dict[str, str]]:
    """Okabe and Ito's colours. BLOCKS is also far thicker, so that colour is never needed."""
    return json.loads(Path(__file__).with_name("style.json").read_bytes())


def favourites() -> dict[str, str]:
    """By name. Browser shows a favourite's first comment as its title."""
    own = {
        f"causegraph {command}": f"// causegraph {command}\n{pasteable(cypher(name), values)}"
        for command, (name, values) in _COMMANDS.items()
    }
    return {name: recipe.pasteable for name, recipe in cookbook().items()} | own


def _grass(selector: str, rule: dict[str, str]) -> str:
    quoted = rule | {key: repr(value) for key, value in rule.items() if key == "caption"}
    return f"{selector} {{{' '.join(f'{key}: {value};' for key, value in quoted.items())}}}\n"


def files() -> dict[str, str]:
    """What the private server serves under browser/causegraph/."""
    return {
        "guide.html": render("guide.html", recipes=cookbook().values()),
        "start.html": render("start.html", favourites=favourites()),
        "style.grass": "".join(_grass(*each) for each in style().items()),
    }


def pages() -> BrowserPages:
    return BrowserPages(files(), style())


def write_files(folder: Path) -> None:
    """The style, the guide and the favourites, to drop onto an outside server's Browser."""
    folder.mkdir(parents=True, exist_ok=True)
    queries = {f"{name}.cypher": text for name, text in favourites().items()}
    for name, text in (files() | queries).items():
        if name != "start.html":
            (folder / name).write_text(text, "utf-8")
