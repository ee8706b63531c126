"""reStructuredText, with the roles and directives that Sphinx adds."""

import re

from docutils.core import publish_string
from docutils.parsers.rst.languages.en import directives

from causegraph.errors import InputError
from causegraph.loader.html import page_date
from causegraph.loader.markup import blocks_of, parse
from causegraph.loader.prose import Prose

_SETTINGS = {
    "file_insertion_enabled": False,  # A document must not pull in other files, or addresses.
    "raw_enabled": False,
    "_disable_config": True,
    "report_level": 5,
    "halt_level": 5,
    "embed_stylesheet": False,
    "syntax_highlight": "none",
    "output_encoding": "unicode",
    "line_length_limit": 10**9,
    "traceback": True,
}
_ROLE = re.compile(r"(?<![\w:]):[a-z]+(?::[a-z]+)?:`([^`<]*)(?:<[^`]*)?`")
_DIRECTIVE = re.compile(r"(?m)^( *)\.\. ([\w:-]+)::.*(?:\n\1 +:[\w-]+:.*)*")


def _plain_directive(found: re.Match[str]) -> str:
    """Docutils would drop the body of one that it does not know."""
    indent, name = found.groups()
    if name in ("code", "code-block", "sourcecode"):
        return f"{indent}.. code::"
    return found[0] if name in directives or name == "toctree" else f"{indent}.. container::"


def read(source: str) -> Prose:
    source = _DIRECTIVE.sub(_plain_directive, _ROLE.sub(lambda role: role[1].strip(), source))
    try:
        root = parse(publish_string(source, writer="html5", settings_overrides=_SETTINGS))
    except Exception as error:  # Odd markup can make docutils raise anything.
        raise InputError(f"its markup cannot be read ({error}); save it as plain text") from error
    for element in root.iter("dl", "span"):
        if {"docinfo", "label", "backrefs"} & set(element.get("class", "").split()):
            element.set("hidden", "")
    return Prose(blocks_of(root), date=page_date(root), date_source="front matter")
