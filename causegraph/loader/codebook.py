"""Kinds as people write them: a TOML table each, with a name."""

import tomllib
from collections.abc import Iterable
from pathlib import Path

import tomli_w

from causegraph.errors import InputError
from causegraph.loader.paths import whole_bytes
from causegraph.loader.records import validated
from causegraph.loader.text import decode
from causegraph.records.kinds import Kind, KindSource, KindTree, kind_id

MOST_KINDS = 2000


def read_codebook(
    path: Path, source: KindSource = "user", known: Iterable[Kind] = ()
) -> list[Kind]:
    """A `parent` is an id or a name, of a kind in the file or of one that is `known`."""
    try:
        kinds = [_kind(id, table, source) for id, table in _tables(decode(whole_bytes(path)))]
        if len({kind.id for kind in kinds}) < len(kinds):
            raise InputError("two kinds have one name; give each its own")
        every = [*known, *kinds]
        ids = {kind_id(kind.name): kind.id for kind in every} | {k.id: k.id for k in every}
        for kind in kinds:
            if kind.parent:
                kind.parent = ids.get(kind.parent) or ids.get(kind_id(kind.parent), kind.parent)
        KindTree(every)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return kinds


def _tables(text: str) -> list[tuple[str | None, object]]:
    """Each table with its id. Those of an array, as in [[kind]], have none."""
    try:
        tables = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not TOML ({error}); correct that line") from error
    found: list[tuple[str | None, object]] = []
    for id, table in tables.items():
        found += [(None, each) for each in table] if isinstance(table, list) else [(id, table)]
    if not found or not all(isinstance(table, dict) for _, table in found):
        raise InputError(
            'not a codebook; start each kind with an id in brackets, and then name = "..."'
        )
    if len(found) > MOST_KINDS:
        raise InputError(f"more than {MOST_KINDS:,} kinds; split the file")
    return found


def _kind(id: str | None, table: object, source: KindSource) -> Kind:
    assert isinstance(table, dict)
    name = table.get("name", id)
    try:
        if not (isinstance(name, str) and kind_id(name)):
            raise InputError('its name has no words; write one as name = "falls"')
        return validated(Kind, table | {"id": id or kind_id(name), "name": name, "source": source})
    except InputError as error:
        raise InputError(f"[{id or name}]: {error}") from error


def codebook_text(kinds: Iterable[Kind]) -> str:
    return tomli_w.dumps(
        {
            kind.id: kind.model_dump(exclude={"id", "source"}, exclude_defaults=True)
            for kind in kinds
        }
    )
