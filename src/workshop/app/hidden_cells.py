"""Which cells of an .xlsx workbook are hidden. Fast readers of cell values do not report that."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO
from xml.etree import ElementTree
from zipfile import ZipFile

MAX_COLUMNS = 16_384


@dataclass
class HiddenCells:
    """Of one sheet. Rows and columns count from 0."""

    whole_sheet: bool = False
    rows: set[int] = field(default_factory=set)
    columns: set[int] = field(default_factory=set)
    cells: set[tuple[int, int]] = field(default_factory=set)
    """Those with the number format `;;;`, which shows nothing."""

    def __bool__(self) -> bool:
        return bool(self.whole_sheet or self.rows or self.columns or self.cells)


def find_hidden_cells(book: ZipFile) -> dict[str, HiddenCells]:
    """By sheet name. Collapsed groups and filtered-out rows are stored as hidden too."""
    links = ElementTree.fromstring(book.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    blank_styles, found = _blank_styles(book), {}
    for sheet in ElementTree.fromstring(book.read("xl/workbook.xml")).iterfind("{*}sheets/*"):
        if sheet.get("state", "visible") != "visible":
            found[sheet.attrib["name"]] = HiddenCells(whole_sheet=True)
            continue
        target = next(targets[value] for key, value in sheet.items() if key.endswith("}id"))
        with book.open(target[1:] if target.startswith("/") else f"xl/{target}") as part:
            found[sheet.attrib["name"]] = _in_sheet(part, blank_styles)
    return found


def _blank_styles(book: ZipFile) -> set[str]:
    if "xl/styles.xml" not in book.namelist():
        return set()
    styles = ElementTree.fromstring(book.read("xl/styles.xml"))
    formats = styles.iterfind("{*}numFmts/*")
    blank = {f.get("numFmtId") for f in formats if re.fullmatch(";+", f.get("formatCode", ""))}
    used = enumerate(styles.iterfind("{*}cellXfs/*"))
    return {str(number) for number, style in used if style.get("numFmtId") in blank}


def _in_sheet(part: IO[bytes], blank_styles: set[str]) -> HiddenCells:
    hidden, row = HiddenCells(), -1
    for _, element in ElementTree.iterparse(part):
        if element.tag.endswith(("}col", "}row")) or element.tag in ("col", "row"):
            size = element.get("width") or element.get("ht") or 1
            is_hidden = element.get("hidden") in ("1", "true") or float(size) == 0
            if element.tag.endswith("row"):
                row = int(element.get("r", row + 2)) - 1
                hidden.rows.update([row] if is_hidden else [])
                hidden.cells.update((row, column) for column in _styled(element, blank_styles))
                element.clear()  # so that a large sheet is never in memory as a whole
            elif is_hidden:
                last = min(int(element.attrib["max"]), MAX_COLUMNS)
                hidden.columns.update(range(int(element.attrib["min"]) - 1, last))
    return hidden


def _styled(row: ElementTree.Element, styles: set[str]) -> Iterator[int]:
    """The columns of this row's cells that have one of these styles."""
    column = 0
    for cell in row if styles else []:
        if letters := cell.get("r", "").rstrip("0123456789"):
            column = sum((ord(letter) - 64) * 26**n for n, letter in enumerate(reversed(letters)))
        else:  # a cell with no address follows the one before it
            column += 1
        if cell.get("s") in styles:
            yield column - 1
