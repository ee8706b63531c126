"""The errors that causegraph raises. Each message names the cause and the cure."""

from collections.abc import Callable

EMPTY = "The library is empty. Add documents with `causegraph ingest PATH`."


class CausegraphError(Exception):
    """The root of every error meant for the user's eyes."""


class InputError(CausegraphError):
    """A file, record or argument cannot be used."""


class NotFoundError(CausegraphError):
    """The library holds no such document, schema or cluster."""


class ModelError(CausegraphError):
    """A model cannot be loaded or trained."""


class DatabaseError(CausegraphError):
    """Neo4j cannot be started or reached, or refused a request."""


class FormatError(DatabaseError):
    """The library was written in a form that this release must not touch."""


OnError = Callable[[InputError], None]


def reraise(error: InputError) -> None:
    raise error
