"""Preparing a Word, PowerPoint or Excel file for the converter."""

import io
import posixpath
import re
import zipfile

from lxml import etree  # type: ignore[import-untyped]

from knowledge_assistant.visible.office import Trees, attribute, hidden_elements, is_on, unpacked

# The converter passes over these parts of a file.
_UNREAD = {
    "/media/": "pictures",
    "[cC]omment": "comments",
    "xl/drawings/drawing": "charts or text boxes",
    "word/(header|footer)": "page headers and footers",
    "embeddings/(?!.*xlsx)": "embedded files",
}
_TITLE = """<sp xmlns="{}"><nvSpPr><nvPr><ph type="title"/></nvPr></nvSpPr><txBody>
<p xmlns="http://schemas.openxmlformats.org/drawingml/2006/main"><r><t/></r></p></txBody></sp>"""


def prepared(raw: bytes) -> tuple[bytes, list[str]]:
    """The file without its hidden content, and the names of what will not be read."""
    parts, trees = unpacked(raw)
    for element in hidden_elements(trees):
        if element.tag.endswith(("}col", "}row")):  # removing it would shift the others
            element.set("hidden", "1")
        elif element.getparent() is not None:
            element.getparent().remove(element)
    _write_out_marks(trees)
    _number_slides(trees)
    with zipfile.ZipFile(copy := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, etree.tostring(trees[name]) if name in trees else content)
    unread = [what for pattern, what in _UNREAD.items() if re.search(pattern, "\n".join(parts))]
    return copy.getvalue(), unread


def _write_out_marks(trees: Trees) -> None:
    """Word's older tick boxes have no character, and a raised digit would turn 10² into 102."""
    for tree in trees.values():
        for text in tree.iterfind(".//{*}rPr/{*}vertAlign/../../{*}t"):
            raised = attribute(text.getparent().find(".//{*}vertAlign"), "val") == "superscript"
            text.text = re.sub(r"^(?=-?\d)", "^" * raised, text.text or "")
    for box in (box for tree in trees.values() for box in tree.findall(".//{*}ffData/{*}checkBox")):
        state = [*box.findall("{*}checked"), box.find("{*}default")][0]
        run = next(box.iterancestors("{*}r"))
        run.addprevious(mark := run.makeelement(run.tag))
        etree.SubElement(mark, run.tag[:-1] + "t").text = "☒" if is_on(state) else "☐"


def _number_slides(trees: Trees) -> None:
    """The converter marks no slide's start, so an untitled one would join the one before."""
    links = trees.get("ppt/_rels/presentation.xml.rels", [])
    targets = {link.get("Id"): posixpath.join("/ppt", link.get("Target"))[1:] for link in links}
    listed = trees["ppt/presentation.xml"].findall("{*}sldIdLst/*") if targets else []
    for number, entry in enumerate(listed, 1):
        slide = trees[targets[attribute(entry, "id")]]
        marks = (mark for mark in slide.iter("{*}ph") if mark.get("type") in ("title", "ctrTitle"))
        if (shapes := slide.find("{*}cSld/{*}spTree")) is None:  # it was hidden
            entry.getparent().remove(entry)
        elif words := [t for m in marks for t in next(m.iterancestors("{*}sp"), m).iter("{*}t")]:
            words[0].text = f"slide {number}: {words[0].text or ''}"
        else:
            shapes.insert(0, title := etree.fromstring(_TITLE.format(etree.QName(slide).namespace)))
            title.find(".//{*}t").text = f"slide {number}"
