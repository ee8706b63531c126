"""Chains written with arrows, as in `Protest -ENABLES-> Arrest -BLOCKS-> *`."""

import re
from typing import NamedTuple

from causegraph.errors import InputError
from causegraph.records.graph_parts import Relation

_ARROW = re.compile(r"<-(?:(?P<back>\w+|\*)-)?|-(?:(?P<forth>\w+|\*)-)?>")
_SIGNS = {"ENABLES": 1, "BLOCKS": -1, "*": 0}


class Arrow(NamedTuple):
    """From one term of a chain to another, by their places. A `sign` of 0 is either relation."""

    cause: int
    effect: int
    sign: int


def parse_chain(text: str) -> tuple[list[str], list[Arrow]]:
    """A chain's terms, and the arrows between neighbours."""
    terms, arrows, start = [], [], 0
    for at, found in enumerate(_ARROW.finditer(text)):
        relation = (found["back"] or found["forth"] or "*").upper()
        if relation not in _SIGNS:
            raise InputError(f"{found[0]} is no relation; write -ENABLES-> or -BLOCKS->")
        ends = (at + 1, at) if found[0][0] == "<" else (at, at + 1)
        arrows.append(Arrow(*ends, _SIGNS[relation]))
        terms.append(text[start : found.start()].strip())
        start = found.end()
    terms.append(text[start:].strip())
    if not arrows or not all(terms) or any(re.search("[<>]", term) for term in terms):
        raise InputError(f'"{text}" is not a chain; write it as A -ENABLES-> B -BLOCKS-> C')
    return terms, arrows


def relation_of(sign: int) -> Relation:
    return "ENABLES" if sign > 0 else "BLOCKS"
