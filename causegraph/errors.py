"""The errors that causegraph raises. Each message names the cause and the cure."""

import logging
from collections.abc import Callable

EMPTY = "The library is empty. Add documents with `causegraph ingest PATH`."


class CausegraphError(Exception):
    """The root of every error meant for the user's eyes."""


class InputError(CausegraphError):
    """A file, record or argument cannot be used."""

    file: str | None = None  # The file of documents that was being read.


class PassedOver(InputError):
    """A folder or an archive has a `count` of files of other kinds. This is never raised."""

    count = 0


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
    if not isinstance(error, PassedOver):
        raise error
    logging.getLogger(__name__).warning(error)


def was_interrupted(error: BaseException | None) -> bool:
    """Ctrl-C amid a request breaks the driver's connection, and so can end as any other error."""
    return bool(
        error and (isinstance(error, KeyboardInterrupt) or was_interrupted(error.__context__))
    )
