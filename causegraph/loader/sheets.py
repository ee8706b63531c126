"""The cells of each sheet of a workbook that is not hidden. A formula gives its last value."""

from io import BytesIO
from typing import Any

from openpyxl import load_workbook
from python_calamine import CalamineWorkbook, SheetVisibleEnum

from causegraph.loader.packed import blaming_damage, open_zip

Sheets = dict[str, list[list[Any]]]


def read_xlsx(data: bytes) -> Sheets:
    """Calamine is quicker, but one stray cell far from the rest would make it run out of memory."""
    open_zip(data, "XLSX")
    with blaming_damage("XLSX"):
        sheets = {}
        for sheet in load_workbook(BytesIO(data), read_only=True, data_only=True).worksheets:
            if sheet.sheet_state == "visible":
                sheet.reset_dimensions()  # Some writers misstate them.
                sheets[sheet.title] = [list(row) for row in sheet.iter_rows(values_only=True)]
        return sheets


def read_xls(data: bytes) -> Sheets:
    with blaming_damage("XLS"):
        book = CalamineWorkbook.from_filelike(BytesIO(data))
        return {
            sheet.name: book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        }
