"""Read a forms export, and write tables that Excel opens safely."""

import csv
import io
import warnings
from collections.abc import Mapping
from itertools import islice

import pandas as pd

from gec_core.documents.essay import suffix
from gec_core.documents.source import LARGEST_FILE, MOST_FILES, decode, open_archive, require_size
from gec_core.errors import InputError

SHEET_TYPES = (".csv", ".tsv", ".xlsx", ".xls")
_DELIMITERS = ",;\t"
_MOST_ROWS = 4 * MOST_FILES  # Empty rows count too.
_MOST_COLUMNS = 500
_FORMULA = r"^(?=\s*[=+\-@]|[\t\r])"


def read_sheet(name: str, content: bytes) -> pd.DataFrame:
    """Cells as text, by row number, without empty rows or titles above the header."""
    require_size(len(content))
    rows = _csv_rows(decode(content)) if suffix(name) in (".csv", ".tsv") else _excel_rows(content)
    filled = {
        number: _narrow(row) for number, row in enumerate(rows, 1) if any(map(str.strip, row))
    }
    if len(filled) > MOST_FILES + 1 or (len(rows) > _MOST_ROWS and any(rows[-1])):
        raise InputError(f"It has more than the limit of {MOST_FILES:,} rows.")
    counts = {number: sum(bool(cell.strip()) for cell in row) for number, row in filled.items()}
    if len(filled) < 2:
        raise InputError("It needs a header row, and a row for each essay.")
    usual = sorted(counts.values())[len(counts) * 3 // 4]
    header = next(
        n for n, count in counts.items() if count >= usual * 0.7 and count >= min(usual, 2)
    )
    width = max(map(len, filled.values()))
    padded = {n: row + [""] * (width - len(row)) for n, row in filled.items() if n >= header}
    table = pd.DataFrame.from_dict(padded, orient="index")
    table = table.loc[:, (table != "").any()]
    names: list[str] = []
    for place, title in table.loc[header].items():
        label = " ".join(str(title).split()) or f"Column {int(str(place)) + 1}"
        names.append(f"{label} ({len(names) + 1})" if label in names else label)
    return table.drop(index=header).set_axis(names, axis="columns")


def _narrow(row: list[str]) -> list[str]:
    if any(row[_MOST_COLUMNS:]):
        raise InputError(f"It has more than the limit of {_MOST_COLUMNS} columns.")
    return row[:_MOST_COLUMNS]


def _csv_rows(text: str) -> list[list[str]]:
    """Essays are full of commas, so the delimiter is the one that gives the evenest rows."""
    csv.field_size_limit(LARGEST_FILE)
    if text[:4].lower() == "sep=":  # Excel's own hint; the row stays, so that numbers hold.
        text = text[5:]

    def rows(delimiter: str) -> list[list[str]]:
        try:
            reader = csv.reader(
                io.StringIO(text, newline=""),
                delimiter=delimiter,
                strict=True,
                skipinitialspace=True,
            )
            return list(islice(reader, _MOST_ROWS + 1))
        except csv.Error:
            return []

    def evenness(table: list[list[str]]) -> tuple[int, int]:
        widths = [len(row) for row in table if len(row) > 1]
        return max(
            ((widths.count(width), width) for width in set(widths)), default=(0, bool(table))
        )

    tables = [rows(delimiter) for delimiter in _DELIMITERS]
    best = max(tables, key=evenness)
    if text.strip() and not all(tables) and not evenness(best)[0]:
        raise InputError("A quotation mark in it is not closed, so its cells cannot be told apart.")
    width = evenness(best)[1]
    if long := next((n for n, row in enumerate(best, 1) if width > 1 and any(row[width:])), None):
        raise InputError(
            f"Row {long} has more cells than the others. Put quotation marks around each essay."
        )
    return best


def _excel_rows(content: bytes) -> list[list[str]]:
    import openpyxl
    from openpyxl.utils.escape import unescape

    open_archive(content, ".xlsx")
    try:
        with warnings.catch_warnings(action="ignore"):  # About styles, which are not read.
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        sheets = []
        for sheet in book.worksheets:
            sheet.reset_dimensions()
            rows = islice(sheet.iter_rows(values_only=True), _MOST_ROWS + 1)
            texts = (["" if v is None else unescape(str(v)) for v in row] for row in rows)
            sheets.append(list(map(_narrow, texts)))
    except InputError:
        raise
    except Exception as error:  # Zip, XML and workbook errors share no base class.
        raise InputError("It is damaged, or is not a .xlsx file.") from error
    # The essays are on the sheet with the most text, wherever a cover sheet has put it.
    return max(sheets, key=lambda rows: sum(len(cell) for row in rows for cell in row), default=[])


def write_workbook(tables: Mapping[str, pd.DataFrame]) -> bytes:
    """One sheet a table. Text stays text, whatever it starts with."""
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True})
        for title, table in tables.items():
            sheet = book.add_worksheet(title)
            sheet.freeze_panes(1, 0)
            for column, (name, values) in enumerate(table.items()):
                sheet.write_string(0, column, str(name), bold)
                write = (
                    sheet.write_number
                    if pd.api.types.is_numeric_dtype(values)
                    else sheet.write_string
                )
                for row, value in enumerate(values.tolist(), 1):
                    if not pd.isna(value):
                        write(row, column, value)
            sheet.autofit(420)
    return content.getvalue()


def write_csv(table: pd.DataFrame) -> bytes:
    """With a byte-order mark for Excel, and an apostrophe before text that would be a formula."""
    safe = table.astype(object).replace(_FORMULA, "'", regex=True)
    return safe.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig")
