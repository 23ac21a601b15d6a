"""What a file hides is in neither its passages nor its download."""

import io
import zipfile

import docx
import openpyxl
import pptx
import pypdf
import pytest
import xlsxwriter
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pypdf.generic import ArrayObject, DictionaryObject, NameObject

from knowledge_assistant import library
from knowledge_assistant.reading.documents import read_document
from knowledge_assistant.search.indexing import update
from knowledge_assistant.web.turn_view import download
from workshop import WorkshopError

pytestmark = pytest.mark.usefixtures("keywords_only")


def downloaded(path):
    update(library.own_index(), path)
    return download(path.resolve())


def unpacked(raw):
    if not raw.startswith(b"PK"):
        return raw
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        return b"".join(unpacked(archive.read(name)) for name in archive.namelist())


def visible_texts(path):
    """Also checks that the word Secret is in the file, and nowhere in its download."""
    original = path.read_bytes()
    assert b"Secret" in unpacked(original) and b"Secret" not in unpacked(downloaded(path))
    assert path.read_bytes() == original
    return [passage.text for passage in read_document(path) if passage.text]


def test_a_workbook(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet("Prices")
        sheet.write_row(0, 0, ["Item", "Secret cost", "Secret", "Secret", "Rate", "Note"])
        sheet.write_row(1, 0, ["Rose", 17.85, 1, 2, None, "Secret"])
        sheet.write(1, 4, 0.0425, book.add_format({"num_format": "0.00%"}))
        sheet.write(1, 5, "Secret", book.add_format({"num_format": ";;;"}))
        sheet.write_row(2, 0, ["Secret row", 1, 2, 3, 4, 5])
        sheet.write_row(3, 0, ["Lily", 9, 9, 9])
        sheet.write_formula(3, 4, "=B4*2", None, 18)
        sheet.write_string(3, 5, "=1+1")
        sheet.set_column(1, 3, options={"hidden": True, "level": 1})  # one range, as for a group
        sheet.set_row(2, options={"hidden": True})
        sheet.write_comment(1, 1, "Secret")
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"categories": "=Prices!$A$2:$A$4", "values": "=Prices!$B$2:$B$4"})
        sheet.insert_chart(6, 0, chart)
        for name, hide in [("Secret one", "hide"), ("Secret two", "very_hidden")]:
            book.add_worksheet(name).write(0, 0, "Secret")
            getattr(book.get_worksheet_by_name(name), hide)()
    assert visible_texts(path) == ["Item: Rose; Rate: 4.25%", "Item: Lily; Rate: 18; Note: =1+1"]
    assert b"17.85" not in unpacked(downloaded(path))


def test_a_merged_cell_that_starts_in_a_hidden_column_is_still_shown(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range(0, 0, 0, 2, "Price list")
        sheet.write(1, 0, "Secret")
        sheet.set_column(0, 0, 0)
    assert visible_texts(path) == ["Price list"]


def test_slides(tmp_path):
    deck = pptx.Presentation()
    shown, hidden = (deck.slides.add_slide(deck.slide_layouts[5]) for _ in range(2))
    shown.shapes.title.text, hidden.shapes.title.text = "Pool", "Secret plan"
    shown.shapes.title.click_action.target_slide = hidden
    hidden.element.set("show", "0")
    hidden.notes_slide.notes_text_frame.text = "Secret note"
    data = CategoryChartData()
    data.categories = ["Secret"]
    data.add_series("Secret", [1])
    for slide in (hidden, shown):
        chart = slide.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 99, 99, data)
    (box := shown.shapes.add_textbox(0, 0, 99, 99)).text = "Secret box"
    for shape in (box, chart):
        shape.element.xpath(".//p:cNvPr")[0].set("hidden", "1")
    deck.save(path := tmp_path / "a.pptx")
    assert visible_texts(path) == ["Pool"]


def test_a_hidden_sheet_behind_a_visible_chart(tmp_path):
    deck, data = pptx.Presentation(), CategoryChartData()
    data.categories = ["Crawl"]
    data.add_series("Swimmers", [158])
    slide = deck.slides.add_slide(deck.slide_layouts[6])
    chart = slide.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 99, 99, data).chart
    book = openpyxl.Workbook()
    book.create_sheet("Secret").sheet_state = "hidden"
    book.save(saved := io.BytesIO())
    chart.part.chart_workbook.update_from_xlsx_blob(saved.getvalue())
    deck.save(path := tmp_path / "a.pptx")
    assert "Crawl | 158" in visible_texts(path)[0]


def test_word(tmp_path):
    document = docx.Document()
    base = document.styles.add_style("Aside", WD_STYLE_TYPE.PARAGRAPH)
    base.font.hidden = True
    document.styles.add_style("Derived", WD_STYLE_TYPE.PARAGRAPH).base_style = base
    document.styles.add_style("Quiet", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    paragraph = document.add_paragraph("One bell.")
    (run := paragraph.add_run("Secret")).font.hidden = True
    document.add_comment(run, "Secret comment")
    paragraph.runs[-1].font.hidden = True  # the comment's mark
    paragraph.add_run("Secret", "Quiet")
    document.add_paragraph("Secret", "Derived").add_run("Two lamps.").font.hidden = False
    document.sections[0].header.paragraphs[0].add_run("Secret").font.hidden = True
    deleted = f"<w:del {nsdecls('w')}><w:r><w:delText>Secret</w:delText></w:r></w:del>"
    paragraph._p.append(parse_xml(deleted))
    document.save(path := tmp_path / "a.docx")
    assert visible_texts(path) == ["One bell.\n\nTwo lamps."]


def test_html(tmp_path):
    (path := tmp_path / "a.html").write_text(
        "<meta charset=windows-1252><style>.tab.open {display: block} .tab, p::after {display: none}"
        "@media print {p {display: none}} @media screen {#note {DISPLAY: none !important}}</style>"
        "<p hidden>Secret<p class='tab open'>Café</p><p class=tab>Secret</p><!-- Secret -->"
        "<p id=note style='display: block'>Secret</p><div style='display:none'><b>Secret</b></div>"
        "<script>'Secret'</script><input type=hidden value=Secret>"
        "<table><tr><td>A</td><td>B</td><td>C</td></tr>"
        "<tr><td>1</td><td style='visibility: hidden'>Secret</td><td>3</td></tr></table>",
        "cp1252",
    )
    assert visible_texts(path) == ["Café", "A: 1; C: 3"]


def test_a_pdf_with_a_hidden_layer_is_refused(tmp_path):
    writer = pypdf.PdfWriter()
    writer.add_blank_page(99, 99)
    view = DictionaryObject({NameObject("/OFF"): ArrayObject([DictionaryObject()])})
    writer.root_object[NameObject("/OCProperties")] = DictionaryObject({NameObject("/D"): view})
    writer.write(tmp_path / "a.pdf")
    with pytest.raises(WorkshopError, match="hidden layers"):
        read_document(tmp_path / "a.pdf")


def test_a_file_that_hides_nothing_is_handed_out_as_it_is(tmp_path):
    document, deck, book = docx.Document(), pptx.Presentation(), openpyxl.Workbook()
    document.add_paragraph("Bell")
    deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text = book.active["A1"] = "Bell"
    for made, suffix in [(document, "docx"), (deck, "pptx"), (book, "xlsx")]:
        made.save(tmp_path / f"a.{suffix}")
    (tmp_path / "a.html").write_text("<p>One<br>bell")
    for path in tmp_path.glob("a.*"):
        assert downloaded(path) == path.read_bytes(), path.name
