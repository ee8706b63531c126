"""Delimited text as rows of cells, with the faults of quoting that real exports have."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

from causegraph.errors import InputError
from causegraph.limits import FILE_BYTES
from causegraph.loader.grid import folded, is_data, shape

_DELIMITERS = ",;\t|"


def _lines(text: str) -> list[str]:
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def find_delimiter(text: str) -> str:
    """The one that gives most rows the same number of cells."""
    csv.field_size_limit(FILE_BYTES)
    lines = _lines(text[:1_000_000])

    def regularity(delimiter: str) -> tuple[int, bool, int]:
        rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        widths = [len(row) for row in islice(filter(any, rows), 200)]
        width, count = Counter(widths).most_common(1)[0] if widths else (0, 0)
        is_header_short = widths[:1] == [1] and count < 0.5 * len(widths)
        if width < 2 or is_header_short:
            return 0, False, 0
        return count, widths[0] > 1, width

    return max(_DELIMITERS, key=regularity)


def is_table(text: str, text_names: Collection[str]) -> bool:
    """Whether a .txt file is a table: a header, and rows as wide. A timeline has two columns."""
    header, *rows = [line for line in text[:100_000].split("\n") if line.strip()][:50] or [""]
    delimiter = max(_DELIMITERS, key=header.count)
    names, bars = header.split(delimiter), header.count(delimiter)
    if not (bars and rows) or header.startswith("|") or any(map(is_data, filter(None, names))):
        return False
    is_named = bool(set(map(folded, names)) & set(text_names))
    is_exported = delimiter in "|\t" and bars > 1 and f" {delimiter} " not in header
    as_wide = sum(row.count(delimiter) >= bars for row in rows)
    return (is_named or is_exported) and as_wide >= 0.7 * len(rows)


class _Rows:
    def __init__(self, text: str, delimiter: str) -> None:
        self._lines, self._delimiter = _lines(text), delimiter
        self._is_spaced = f'{delimiter} "' in text
        self._width = 0

    def _record(self, at: int, strict: bool, end: int | None = None) -> tuple[list[str], int]:
        """The cells of the record that starts on a line, and its number of lines."""
        lines = map(self._lines.__getitem__, range(at, end or len(self._lines)))
        reader: Any = csv.reader(
            lines, delimiter=self._delimiter, skipinitialspace=self._is_spaced, strict=strict
        )
        return next(reader), reader.line_num

    def _is_row(self, line: str, opening: str, is_faulty: bool) -> bool:
        """Whether a line is a row of its own, though a quotation in `opening` is still open."""
        ours, theirs = (each.split(self._delimiter) for each in (line, opening))
        if self._width < 2 or min(len(ours), len(theirs)) < self._width:
            return False
        is_alike = shape(ours[0]) == shape(theirs[0]) and ours[1][:1] != " "
        is_numbered = is_alike and "9" in shape(ours[0])
        return is_numbered or (is_faulty and (is_alike or len(ours) == self._width == len(theirs)))

    def _alone(self, at: int) -> list[str]:
        """A line as a whole row. A quotation mark that is not closed in it quotes nothing."""
        mark = re.escape(self._delimiter)
        end = rf'" *(?={mark}|$)'
        cell = rf'{mark}(?: *"((?:[^"]|"")*){end}| *"((?:(?!{mark}").)*?){end}|([^{mark}]*))'
        line = self._delimiter + self._lines[at].rstrip("\n")
        return [
            (quoted or with_marks).replace('""', '"')
            or (bare.removeprefix('"') if bare.count('"') == 1 else bare)
            for quoted, with_marks, bare in re.findall(cell, line)
        ]

    def _next(self, at: int) -> tuple[list[str], int]:
        line = self._lines[at]
        try:
            cells, size = self._record(at, strict=True)
        except csv.Error as error:
            following = next((each for each in self._lines[at + 1 : at + 5] if each.strip()), "")
            is_open = "\n" in "".join(self._record(at, strict=False, end=at + 1)[0])
            if not (is_open and following) or self._is_row(following, line, is_faulty=True):
                return self._alone(at), 1
            if "end of data" in str(error):
                raise InputError(
                    f"a quotation mark in line {at + 1} is never closed; close or double it"
                ) from error
            return self._record(at, strict=False)  # A stray mark inside a cell does no harm.
        others = [each for each in self._lines[at + 1 : at + size] if each.strip()]
        if others and all(self._is_row(each, line, is_faulty=False) for each in others):
            return self._alone(at), 1  # A mark such as the inch in 3" happened to close it.
        return cells, size

    def __iter__(self) -> Iterator[list[str]]:
        at, widths = 0, Counter[int]()
        while at < len(self._lines):
            cells, size = self._next(at)
            at += size
            if any(cells):
                widths[len(cells)] += 1
                self._width = max(self._width, len(cells), key=lambda width: (widths[width], width))
            yield cells


def read_rows(text: str, delimiter: str) -> list[list[str]]:
    csv.field_size_limit(FILE_BYTES)
    return list(_Rows(text, delimiter))
