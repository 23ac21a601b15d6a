"""Files as people make them: formats, merged cells, several tables, forms and charts."""

import docx
import pptx
import pypdf
import pytest
import xlsxwriter
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, NumberObject, StreamObject
from pypdf.generic import TextStringObject as Text

from knowledge_assistant import library
from knowledge_assistant.agent.conversation import Conversation
from knowledge_assistant.reading.documents import read_document
from knowledge_assistant.search.indexing import update
from knowledge_assistant.visible import hides_something

pytestmark = pytest.mark.usefixtures("keywords_only")


def texts(path):
    return [passage.text for passage in read_document(path) if passage.text]


def workbook(path, rows, edit=lambda book, sheet: None):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        edit(book, sheet)
    return path


@pytest.mark.parametrize("suffix", ["xlsx", "xlsm"])
def test_a_number_is_read_as_it_is_shown(tmp_path, suffix):
    def edit(book, sheet):
        sheet.write(1, 1, 0.0375, book.add_format({"num_format": "0.00%"}))
        sheet.write(1, 2, 1250.5, book.add_format({"num_format": '"£"#,##0.00'}))

    path = workbook(tmp_path / f"a.{suffix}", [["Loan", "Interest", "Fee"], ["Barn"]], edit=edit)
    update(library.own_index(), path)
    answer = Conversation("t").ask("What is the interest on the Barn loan?").answer
    assert "Loan: Barn; Interest: 3.75%; Fee: £1,250.50" in answer


def test_a_merged_cell_belongs_to_each_of_its_rows(tmp_path):
    rows = [["Floor", "Room", "Seats"], [None, "Oak", 8], [None, "Elm", 20]]
    path = workbook(tmp_path / "a.xlsx", rows, edit=lambda _, s: s.merge_range("A2:A3", "Upper"))
    assert texts(path)[1] == "Floor: Upper; Room: Elm; Seats: 20"


ROOMS, OAK = ["Room", "Floor", "Seats"], ["Oak", "Upper", 8]
KIT, PRINTER = ["Device", "Maker", "Trays"], ["Printer", "Inko", 3]
LABELLED = ["Room: Oak; Floor: Upper; Seats: 8", "Device: Printer; Maker: Inko; Trays: 3"]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([["Stock"], ["By", "Ana"], [], ROOMS, OAK], ["Stock", "By | Ana", LABELLED[0]]),
        ([["Stock"], ROOMS, OAK], ["Stock", LABELLED[0]]),
        ([ROOMS, OAK, [], KIT, PRINTER], LABELLED),
        ([ROOMS, [], OAK, [], OAK], LABELLED[:1] * 2),
    ],
    ids=["title and details", "title", "two tables", "empty rows"],
)
def test_each_table_of_a_sheet_has_its_own_header(tmp_path, rows, expected):
    assert texts(workbook(tmp_path / "a.xlsx", rows)) == expected


@pytest.mark.parametrize(
    "rows",
    [
        [ROOMS, OAK, KIT, PRINTER],
        [["By", "Ana"], ROOMS, OAK],
        [["Owner", "Ana", "State", "Open"], ["Budget", 80, "Staff", 3]],
        [["Owner", "Ana"], ["Budget", 80]],
        [["Ana", "Oslo", "Sales"], ["Bo", "Lima", "Legal"]],
        [["Land", 2023, 2024], ["Peru", 1, 2]],
    ],
)
def test_an_uncertain_header_labels_nothing(tmp_path, rows):
    [text] = texts(workbook(tmp_path / "a.xlsx", rows))
    assert [line.strip(" |") for line in text.split("\n")] == [
        " | ".join(map(str, row)) for row in rows
    ]


@pytest.mark.parametrize(
    ("rows", "labelled"),
    [([["Name", "City"], ["Bo", "Lima"]], True), ([ROOMS, OAK, KIT, PRINTER], False)],
)
def test_bold_marks_a_header_unless_another_may_follow(tmp_path, rows, labelled):
    document = docx.Document()
    for number, row in enumerate(document.add_table(len(rows), len(rows[0])).rows):
        for cell, value in zip(row.cells, rows[number], strict=True):
            cell.paragraphs[0].add_run(str(value)).bold = number == 0
    document.save(tmp_path / "a.docx")
    assert (f"{rows[0][1]}: {rows[1][1]}" in texts(tmp_path / "a.docx")[0]) == labelled


def test_a_long_table_with_no_certain_header_repeats_its_first_row(tmp_path):
    found = texts(workbook(tmp_path / "a.xlsx", [[letter, "x", "y"] for letter in "ABCDEFG"]))
    assert ["".join(line[0] for line in text.split("\n")) for text in found] == ["ABCDE", "AFG"]


def test_labels_beside_their_values_in_word(tmp_path):
    document = docx.Document()
    table = document.add_table(2, 4)
    for n, text in enumerate(
        ["Owner", "Ana Li", "Start", "1 May", "Sponsor", "Bo Wu", "End", "2 June"]
    ):
        table.cell(n // 4, n % 4).text = text
    document.save(tmp_path / "a.docx")
    assert texts(tmp_path / "a.docx") == [
        "Owner | Ana Li | Start | 1 May\nSponsor | Bo Wu | End | 2 June"
    ]


def test_a_header_of_two_rows(tmp_path):
    (tmp_path / "a.html").write_text(
        "<table><tr><th rowspan=2>Plan<th colspan=2>Reply<tr><th>Weekday<th>Weekend"
        "<tr><td>Gold<td>1 hour<td>6 hours</table>"
    )
    assert texts(tmp_path / "a.html") == [
        "Plan: Gold; Reply Weekday: 1 hour; Reply Weekend: 6 hours"
    ]


def test_untidy_html_loses_no_words(tmp_path):
    (tmp_path / "a.html").write_text(
        '<div @click="x" "q>Mail <ana@example.com> now<o:p></o:p>\x0b</div>'
        "<dl><dt>Area<dd>10<sup>2</sup></dl>"
        "<table><tr><td><h2>Kit</h2><p><s>Bell</s><table><tr><td>Lamp<td>9</table></table>"
    )
    assert [" ".join(text.split()) for text in texts(tmp_path / "a.html")] == [
        "Mail now Area 10^2",
        "[struck out: Bell]",
        "Lamp | 9",
    ]


def test_words_tick_boxes_equations_and_powers(tmp_path):
    def old_box(state, label):
        return (
            f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:checkBox>{state}</w:checkBox>'
            "</w:ffData></w:fldChar></w:r><w:r><w:instrText>FORMCHECKBOX</w:instrText></w:r>"
            f'<w:r><w:fldChar w:fldCharType="end"/></w:r><w:r><w:t>{label}</w:t></w:r>'
        )

    document = docx.Document()
    for xml in [
        '<w:sdt><w:sdtPr><w14:checkbox><w14:checked w14:val="1"/></w14:checkbox></w:sdtPr>'
        "<w:sdtContent><w:r><w:t>☒</w:t></w:r></w:sdtContent></w:sdt><w:r><w:t>Helmet</w:t></w:r>",
        old_box('<w:default w:val="0"/><w:checked/>', "Bell"),
        old_box('<w:default w:val="0"/>', "Lamp"),
        "<m:oMath><m:f><m:num><m:r><m:t>a</m:t></m:r></m:num>"
        "<m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath>",
    ]:
        document.element.body.insert(-1, parse_xml(f"<w:p {nsdecls('w', 'w14', 'm')}>{xml}</w:p>"))
    document.add_paragraph("10").add_run("3").font.superscript = True
    document.save(tmp_path / "a.docx")
    assert texts(tmp_path / "a.docx")[0].split() == [
        "☒Helmet",
        "☒Bell",
        "☐Lamp",
        r"\frac{a}{2}",
        "10^3",
    ]


def test_a_charts_values_and_each_slides_number(tmp_path):
    deck, data = pptx.Presentation(), CategoryChartData()
    data.categories = ["Crawl", "Diving"]
    data.add_series("Swimmers", [40, 12])
    first, hidden, last = (deck.slides.add_slide(deck.slide_layouts[n]) for n in (0, 6, 6))
    first.shapes.title.text = "Pool"
    hidden.element.set("show", "0")
    hidden.notes_slide.notes_text_frame.text = "Secret"
    last.shapes.add_chart(XL_CHART_TYPE.BAR_CLUSTERED, 0, 0, 99, 99, data)
    deck.save(tmp_path / "a.pptx")
    assert [(one.title, one.text) for one in read_document(tmp_path / "a.pptx")] == [
        ("a › slide 1: Pool", "Pool"),
        ("a › slide 3", "| Swimmers\nCrawl | 40\nDiving | 12"),
    ]


def entries(**values):
    return DictionaryObject({NameObject(f"/{key}"): value for key, value in values.items()})


def add_page(writer, drawing, **resources):
    page, content = writer.add_blank_page(300, 300), StreamObject()
    content.set_data(drawing.encode())
    font = entries(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    page[NameObject("/Resources")] = entries(Font=entries(F=font), **resources)
    page.replace_contents(content)


def test_a_filled_form_without_its_hidden_field(tmp_path):
    add_page(writer := pypdf.PdfWriter(), "BT /F 12 Tf 20 200 Td (Locker application) Tj ET")
    fields = ArrayObject()
    for name, value, flags in [("locker", "LK-204", 4), ("note", "Secret", 2)]:
        field = entries(Subtype=NameObject("/Widget"), FT=NameObject("/Tx"), F=NumberObject(flags))
        field |= entries(
            T=Text(name), V=Text(value), Rect=ArrayObject(map(NumberObject, [9, 9, 99, 29]))
        )
        fields.append(writer.add_annotation(0, field).indirect_reference)
    writer.root_object[NameObject("/AcroForm")] = entries(Fields=fields)
    writer.write(path := tmp_path / "a.pdf")
    [text] = texts(path)
    assert "locker: LK-204" in text and "Secret" not in text and hides_something(path)


def test_index_names_the_parts_that_it_could_not_read(tmp_path):
    add_page(writer := pypdf.PdfWriter(), "BT /F 12 Tf 20 200 Td (One bell.) Tj ET")
    add_page(writer, "300 0 0 300 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI")
    writer.add_blank_page(300, 300)
    writer.write(tmp_path / "a.pdf")
    workbook(tmp_path / "a.xlsx", [ROOMS], edit=lambda _, sheet: sheet.write_comment("A1", "Why?"))
    report = update(library.own_index(), tmp_path)
    assert report.indexed == 2
    assert list(report.partly_read.values()) == [["page 2 (a scan needs OCR first)"], ["comments"]]
