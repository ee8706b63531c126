"""The text of DOCX files and the cells of XLSX files."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from causegraph.errors import InputError
from causegraph.limits import UNPACKED_BYTES


@contextmanager
def _unpacking(path: Path) -> Iterator[None]:
    kind = path.suffix[1:].upper()
    with path.open("rb") as file:
        try:
            size = sum(part.file_size for part in ZipFile(file).infolist())
            if size > UNPACKED_BYTES:
                raise InputError(
                    f"unpacks to {size:,} bytes, and the limit is {UNPACKED_BYTES:,}; split it"
                )
            with warnings.catch_warnings(
                action="ignore"
            ):  # Of styles and such, which are not read.
                yield
        except InputError:
            raise
        except Exception as error:  # A damaged file can make these libraries raise anything.
            raise InputError(
                f"not a {kind} file that can be read: damaged, of another kind, or with a "
                f"password ({error}); open it and save it again as {kind}"
            ) from error


def _blocks(container: Any) -> Iterator[str]:
    for block in container.iter_inner_content():
        if not hasattr(block, "rows"):
            yield _words(block)
            continue
        for row in block.rows:
            cells = {cell._tc: cell for cell in row.cells}.values()  # A merged cell is repeated.
            yield " | ".join(filter(None, (" ".join(_blocks(cell)).strip() for cell in cells)))


def _words(paragraph: Any) -> str:
    """With tracked insertions and the text of links and fields, and without tracked deletions."""
    return "".join(run.text for run in paragraph._p.xpath(".//w:r[not(ancestor::w:moveFrom)]"))


def docx_text(path: Path) -> tuple[str | None, str]:
    """The opening heading, and a paragraph for each paragraph or table row."""
    import docx

    with _unpacking(path):
        document = docx.Document(str(path))
        first = next((each for each in document.paragraphs if each.text.strip()), None)
        is_title = (
            first and first.style and (first.style.name or "").startswith(("Title", "Heading"))
        )
        text = "\n\n".join(filter(None, map(str.strip, _blocks(document))))
        return first.text.strip() if first and is_title else None, text


def xlsx_sheets(path: Path) -> dict[str, list[list[Any]]]:
    """The rows of each sheet that is not hidden. A formula gives its last value."""
    from openpyxl import load_workbook

    with _unpacking(path), path.open("rb") as file:
        sheets = {}
        for sheet in load_workbook(file, read_only=True, data_only=True).worksheets:
            if sheet.sheet_state == "visible":
                sheet.reset_dimensions()  # Some writers misstate them.
                sheets[sheet.title] = [list(row) for row in sheet.iter_rows(values_only=True)]
        return sheets
