"""Word and PowerPoint files without their hidden content. Both are ZIP files of XML parts."""

import io
import posixpath
import zipfile
from collections.abc import Callable, Iterator
from typing import Any

from lxml import etree  # type: ignore[import-untyped]
from pptx.opc.package import OpcPackage

Element = Any
Trees = dict[str, Element]
"""The root element of each XML part, by the part's name."""

_OFF = ("0", "false", "off")


def prune_package(
    raw: bytes,
    hidden_in: Callable[[Trees], Iterator[Element]],
    visible_part: Callable[[str, bytes], bytes],
) -> bytes:
    """Remove the elements that `hidden_in` gives, and the pictures and charts that only they use.

    `visible_part` is for embedded files: a chart carries its whole workbook.
    """
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        original = {name: archive.read(name) for name in archive.namelist()}
    parts = {name: visible_part(name, content) for name, content in original.items()}
    parser = etree.XMLParser(resolve_entities=False)
    names = (name for name in parts if name.endswith((".xml", ".rels")))
    trees = {name: etree.fromstring(parts[name], parser) for name in names}
    hidden = list(hidden_in(trees))
    if not hidden and parts == original:
        return raw
    used_before = {name: _link_ids(tree) for name, tree in trees.items()}
    _remove(hidden)
    for name, tree in trees.items():
        unused = used_before[name] - _link_ids(tree)
        _remove([link for link in _links(trees, name) if link.get("Id") in unused])
    # The summary lists every slide's title, and the thumbnail may show a hidden slide.
    summaries = ("extended-properties", "extendedProperties", "thumbnail")
    _remove([link for link in _links(trees, "") if link.get("Type").endswith(summaries)])
    for name, tree in trees.items():
        parts[name] = etree.tostring(tree, encoding="UTF-8", xml_declaration=True)
    with zipfile.ZipFile(pruned := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    # This writes only the parts that are still linked. It works for any Office format.
    OpcPackage.open(pruned).save(saved := io.BytesIO())
    return saved.getvalue()


def slides_hidden_in(trees: Trees) -> Iterator[Element]:
    """Hidden shapes, and every link to a hidden slide, without which the slide is not saved."""
    slides = {name for name, tree in trees.items() if tree.get("show") in _OFF}
    for name, tree in trees.items():
        if shapes := [one for one in tree.iter("{*}cNvPr") if one.get("hidden") in ("1", "true")]:
            yield from (shape.getparent().getparent() for shape in shapes)
            yield from tree.iter("{*}timing")  # animations refer to shapes
        links = [link for link in _links(trees, name) if _target(name, link) in slides]
        yield from links
        ids = {link.get("Id") for link in links}
        for element in tree.iter("{*}*") if ids else []:
            if ids & _own_link_ids(element):
                yield element
                # A section of the presentation lists the slide again, by this number.
                yield from tree.iterfind(f".//{{*}}sldId[@id='{int(element.get('id', 0))}']")


def text_hidden_in(trees: Trees) -> Iterator[Element]:
    """Word's hidden text and rows, its tracked deletions, and the notes that belong to them."""
    styles = {
        _attribute(style, "styleId"): style
        for tree in trees.values()
        for style in tree.iterfind("{*}style")
    }
    hidden = []
    for tree in (tree for name, tree in trees.items() if name.startswith("word/")):
        hidden += [run for run in tree.iter("{*}r") if _is_hidden_run(run, styles)]
        hidden += tree.iter("{*}del", "{*}moveFrom")
        for mark in ("hidden", "del"):
            rows = ((row, row.find(f"{{*}}trPr/{{*}}{mark}")) for row in tree.iter("{*}tr"))
            hidden += [row for row, found in rows if _is_on(found)]
    yield from hidden
    for kind in ("footnote", "endnote", "comment"):
        ids = {
            _attribute(one, "id") for part in hidden for one in part.iter(f"{{*}}{kind}Reference")
        }
        for tree in trees.values():
            notes = tree.iter(f"{{*}}{kind}", f"{{*}}{kind}RangeStart", f"{{*}}{kind}RangeEnd")
            yield from (note for note in notes if _attribute(note, "id") in ids)


def _is_hidden_run(run: Element, styles: dict[str | None, Element]) -> bool:
    """The run's own setting counts first, then that of its style, its paragraph's and its table's."""
    holders = [run]
    named = [run.find("{*}rPr/{*}rStyle")]
    named += [one.find("{*}pPr/{*}pStyle") for one in run.iterancestors("{*}p")]
    named += [one.find("{*}tblPr/{*}tblStyle") for one in run.iterancestors("{*}tbl")]
    for reference in named:
        while reference is not None:
            style = styles.get(_attribute(reference, "val"))
            if style is None or style in holders:
                break
            holders.append(style)
            reference = style.find("{*}basedOn")
    settings = (holder.find("{*}rPr/{*}vanish") for holder in holders)
    return _is_on(next((setting for setting in settings if setting is not None), None))


def _is_on(setting: Element | None) -> bool:
    return setting is not None and _attribute(setting, "val") not in _OFF


def _attribute(element: Element, name: str) -> str | None:
    """In any namespace, since the strict and the usual form of the format have different ones."""
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), None)


def _links(trees: Trees, part: str) -> list[Element]:
    folder, name = posixpath.split(part)
    return list(trees.get(posixpath.join(folder, "_rels", f"{name}.rels"), []))


def _target(part: str, link: Element) -> str:
    path = posixpath.join("/", posixpath.dirname(part), link.get("Target", ""))
    return posixpath.normpath(path).lstrip("/")


def _link_ids(tree: Element) -> set[str]:
    return {one for element in tree.iter("{*}*") for one in _own_link_ids(element)}


def _own_link_ids(element: Element) -> set[str]:
    return {value for key, value in element.items() if "/relationships}" in key}


def _remove(elements: list[Element]) -> None:
    for element in elements:
        if (parent := element.getparent()) is not None:
            parent.remove(element)
