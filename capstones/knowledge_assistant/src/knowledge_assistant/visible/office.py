"""What a Word, PowerPoint or Excel file hides. Each is a ZIP file of XML parts."""

import io
import zipfile
from typing import Any

from lxml import etree  # type: ignore[import-untyped]

from workshop import WorkshopError
from workshop.app import find_hidden_cells

Element = Any
Trees = dict[str, Element]
"""The root element of each XML part, by the part's name."""

SUFFIXES = (".docx", ".docm", ".pptx", ".pptm", ".xlsx", ".xlsm")
MAX_UNPACKED_BYTES = 200_000_000
_OFF = ("0", "false", "off")


def require_small_when_unpacked(archive: zipfile.ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise WorkshopError(f"it unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB")


def unpacked(raw: bytes) -> tuple[dict[str, bytes], Trees]:
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        require_small_when_unpacked(archive)
        parts = {name: archive.read(name) for name in archive.namelist()}
    parser = etree.XMLParser(resolve_entities=False)
    names = (name for name in parts if name.endswith((".xml", ".rels")) and parts[name])
    return parts, {name: etree.fromstring(parts[name], parser) for name in names}


def hides_something(raw: bytes) -> bool:
    parts, trees = unpacked(raw)
    if "xl/workbook.xml" in parts:
        return any(find_hidden_cells(zipfile.ZipFile(io.BytesIO(raw))).values())
    embedded = (parts[name] for name in parts if name.endswith(SUFFIXES))  # as behind a chart
    return bool(hidden_elements(trees)) or any(map(hides_something, embedded))


def hidden_elements(trees: Trees) -> list[Element]:
    """Not the sheets, rows and columns that are marked as hidden, which the converter leaves out."""
    listed = (style for tree in trees.values() for style in tree.iterfind("{*}style"))
    styles, hidden = {attribute(style, "styleId"): style for style in listed}, []
    for name, tree in trees.items():
        if name.startswith("word/"):
            hidden += [run for run in tree.iter("{*}r") if _is_hidden_run(run, styles)]
            hidden += tree.iter("{*}del", "{*}moveFrom")
            for mark in ("{*}trPr/{*}hidden", "{*}trPr/{*}del"):
                hidden += [row for row in tree.iter("{*}tr") if is_on(row.find(mark))]
        elif name.startswith("ppt/"):
            hidden += tree if tree.get("show") in _OFF else []
            shapes = (one for one in tree.iter("{*}cNvPr") if one.get("hidden", "0") not in _OFF)
            hidden += [shape.getparent().getparent() for shape in shapes]
        else:
            lines = tree.iter("{*}col", "{*}row")
            hidden += [one for one in lines if not float(one.get("width") or one.get("ht") or 1)]
    return hidden


def _is_hidden_run(run: Element, styles: dict[str | None, Element]) -> bool:
    """The run's own setting counts first, then that of its style, its paragraph's and its table's."""
    holders = [run]
    named = [run.find("{*}rPr/{*}rStyle")]
    named += [one.find("{*}pPr/{*}pStyle") for one in run.iterancestors("{*}p")]
    named += [one.find("{*}tblPr/{*}tblStyle") for one in run.iterancestors("{*}tbl")]
    for reference in named:
        while reference is not None:
            style = styles.get(attribute(reference, "val"))
            if style is None or style in holders:
                break
            holders.append(style)
            reference = style.find("{*}basedOn")
    settings = (holder.find("{*}rPr/{*}vanish") for holder in holders)
    return is_on(next((setting for setting in settings if setting is not None), None))


def is_on(setting: Element | None) -> bool:
    return setting is not None and attribute(setting, "val") not in _OFF


def attribute(element: Element, name: str) -> str | None:
    """In any namespace, since the strict and the usual form of the format have different ones."""
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), None)
