import codecs
import shutil

import docx
import pptx
import pypdf
import pytest
import xlsxwriter
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from knowledge_assistant.passages import Passage, chunked
from knowledge_assistant.paths import SAMPLE
from knowledge_assistant.reading.files import reader_for
from knowledge_assistant.reading.slack_export import plain_text
from workshop import WorkshopError

TEXT = "# Café\n\nIt costs 3 € – “cheap”.\n\n## Hours\n\n```\n# no heading\n```\n"


def read(path):
    return [(passage.title, passage.text) for passage in reader_for(path)(path) if passage.text]


def write_pdf(path, pages, password=None):
    def entries(**values):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in values.items()})

    writer = pypdf.PdfWriter()
    font = entries(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for text in pages:
        page, content = writer.add_blank_page(300, 300), StreamObject()
        content.set_data(f"BT /F 12 Tf 20 200 Td ({text}) Tj ET".encode())
        page[NameObject("/Resources")] = entries(Font=entries(F=font))
        page.replace_contents(content)
    if password:
        writer.encrypt(password)
    writer.write(path)


@pytest.mark.parametrize(
    "raw",
    [
        TEXT.encode(),
        codecs.BOM_UTF8 + TEXT.encode(),
        TEXT.encode("utf-16"),
        TEXT.encode("cp1252"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
    ],
    ids=["plain", "mark", "utf-16", "windows", "crlf", "cr"],
)
def test_markdown_as_editors_save_it(tmp_path, raw):
    (tmp_path / "a.MD").write_bytes(raw)
    assert read(tmp_path / "a.MD") == [
        ("Café", "It costs 3 € – “cheap”."),
        ("Café › Hours", "```\n# no heading\n```"),
    ]


def test_html_keeps_what_a_reader_sees(tmp_path):
    (tmp_path / "a.html").write_text(
        "<nav>Home</nav><script>x()</script><h1>Kit</h1><p>One <b>b</b>ell &amp; lamp</p>"
        "<table><tr><td>Lamp</td><td>9</td></tr></table>"
    )
    assert read(tmp_path / "a.html") == [("Kit", "One bell & lamp"), ("Kit", "Lamp | 9")]


def test_word_headings_and_tables(tmp_path):
    document = docx.Document()
    document.add_heading("Kit", 1)
    document.add_paragraph("One bell.")
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ["Lamp", "9"], strict=True):
        cell.text = text
    document.save(tmp_path / "a.docx")
    assert read(tmp_path / "a.docx") == [("Kit", "One bell."), ("Kit", "Lamp | 9")]


RATES = [["City", "Hotel", "Meals"], ["Oslo", 120, 40.5], ["Paris", 198, 45]]


def test_each_row_of_a_table_keeps_its_header_in_every_format(tmp_path):
    document, slides = docx.Document(), pptx.Presentation()
    slide = slides.slides.add_slide(slides.slide_layouts[6])
    for table in (document.add_table(3, 3), slide.shapes.add_table(3, 3, 0, 0, 99, 99).table):
        for n in range(9):
            table.cell(n // 3, n % 3).text = str(RATES[n // 3][n % 3])
    document.save(tmp_path / "a.docx")
    slides.save(tmp_path / "a.pptx")
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet, hidden = book.add_worksheet(), book.add_worksheet()
        for number, row in enumerate(RATES):
            sheet.write_row(number, 0, row)
        hidden.write(0, 0, "Salaries")
        hidden.hide()
    lines = [";".join(map(str, row)) for row in RATES]
    (tmp_path / "a.csv").write_text("\n".join(lines), "utf-8-sig")
    (tmp_path / "a.md").write_text("\n".join([lines[0], "--;--;--", *lines[1:]]).replace(";", "|"))
    for suffix in ("docx", "pptx", "xlsx", "csv", "md"):
        assert [text for _, text in read(tmp_path / f"a.{suffix}")] == [
            "City: Oslo; Hotel: 120; Meals: 40.5",
            "City: Paris; Hotel: 198; Meals: 45",
        ], suffix


def test_merged_cells_keep_the_columns_in_line(tmp_path):
    (tmp_path / "a.html").write_text(
        "<table><tr><th colspan=3>Rates</th></tr><tr><th>Land</th><th>City</th><th>Hotel</th></tr>"
        "<tr><td rowspan=2>France</td><td>Lyon</td><td>9</td></tr><tr><td>Paris</td><td>198</td></tr>"
    )
    assert read(tmp_path / "a.html")[-1][1] == "Land: France; City: Paris; Hotel: 198"


def test_words_tracked_changes_and_content_controls(tmp_path):
    document, w = docx.Document(), nsdecls("w")
    changed = (
        "<w:del><w:r><w:delText>60</w:delText></w:r></w:del><w:ins><w:r><w:t>85</w:t></w:r></w:ins>"
    )
    control = "<w:sdtContent><w:p><w:r><w:t>ZX-4471</w:t></w:r></w:p></w:sdtContent>"
    for xml in (f"<w:sdt {w}>{control}</w:sdt>", f"<w:p {w}>{changed}</w:p>"):
        document.element.body.insert(0, parse_xml(xml))
    document.save(tmp_path / "a.docx")
    assert read(tmp_path / "a.docx") == [("a", "85\n\nZX-4471")]


def test_pdf_pages_and_passwords(tmp_path):
    write_pdf(tmp_path / "kit.pdf", ["One bell.", "Two lamps."])
    assert read(tmp_path / "kit.pdf") == [
        ("kit › page 1", "One bell."),
        ("kit › page 2", "Two lamps."),
    ]
    write_pdf(tmp_path / "locked.pdf", ["Secret"], "pw")
    with pytest.raises(WorkshopError, match="password"):
        read(tmp_path / "locked.pdf")


def test_a_slack_export_reads_the_same_zipped(tmp_path):
    days = sorted(SAMPLE.glob("slack/*/*.json"))
    unzipped = [thread for day in days for thread in read(day)]
    shutil.make_archive(tmp_path / "export", "zip", SAMPLE / "slack")
    assert sorted(read(tmp_path / "export.zip")) == sorted(unzipped)
    [party] = [text for _, text in unzipped if "summer party" in text]
    assert "Leo Brandt: @Mara Oduya is there a bus back?" in party
    assert not any("joined" in text for _, text in unzipped)


def test_slacks_markup():
    text = "<@U1> <#C1|general> <!here> <https://a.example|the plan> &lt;b&gt; &amp;"
    assert (
        plain_text(text, {"U1": "Ana"}) == "@Ana #general @here the plan (https://a.example) <b> &"
    )


def test_chunks_are_bounded_and_lose_no_sentence():
    sentences = [f"Sentence number {number} stands here." for number in range(100)]
    chunks = [p.text for p in chunked([Passage("document", "a", "A", " ".join(sentences))])]
    assert max(map(len, chunks)) <= 500
    assert all(any(sentence in chunk for chunk in chunks) for sentence in sentences)
