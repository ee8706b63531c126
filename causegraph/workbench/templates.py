"""Fill in the pages that lie beside this file. Every value is escaped."""

from pathlib import Path
from typing import Any

import jinja2


def render(name: str, **values: Any) -> str:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    pages = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return pages.get_template(name).render(**values)
