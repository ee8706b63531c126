"""Name documents and filters for other people's eyes, without the folders of this machine."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import PurePosixPath, PureWindowsPath

from causegraph.records.filter import Filter


def _without_folders(text: str) -> str:
    is_path = PurePosixPath(text).is_absolute() or PureWindowsPath(text).is_absolute()
    return PureWindowsPath(text).name if is_path else text


def public_name(id: str, text_file: str | None) -> str:
    file = text_file or id
    return _without_folders(id.replace(file, _without_folders(file)))


def public_names(documents: Iterable[tuple[str, str | None]]) -> dict[str, str]:
    """From ids and their files. Ids that differ only in their folders are numbered."""
    names, counts = {}, Counter[str]()
    for id, text_file in documents:
        counts[name := public_name(id, text_file)] += 1
        names[id] = name if counts[name] == 1 else f"{name} ({counts[name]})"
    return names


def scope(about: Sequence[str], only: Filter) -> str:
    """Which documents a page or a picture is on, if not all."""
    conditions = str(replace(only, source=only.source and _without_folders(only.source)))
    event = " or ".join(about)
    parts = (
        event and f'Only documents that tell of "{event}".',
        conditions and f"Filter: {conditions}.",
    )
    return " ".join(filter(None, parts))
