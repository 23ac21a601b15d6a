"""Each guess that changes a value has a note and a control. Weak evidence changes nothing."""

import zipfile

import pytest
import xlsxwriter
from typer.testing import CliRunner

from local_analyst.cli import app
from local_analyst.tables.options import OPTIONS, Options, how_to_set
from local_analyst.tables.reading import read_table


def read(file, **options):
    table = read_table(file, Options(**options))
    return table.frame, " ".join(table.notes)


@pytest.fixture
def rooms(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range("A1:D1", "Rooms")
        sheet.write_row("A2", ["floor", "room", "seats", "rent"])
        for number, (room, seats) in enumerate([("Oak", 8), ("Elm", 20), ("Ash", 5)], 2):
            sheet.write_row(number, 0, ["Ground", room, seats, 100])
        sheet.write_blank("A4", None, book.add_format())
        sheet.merge_range("A3:A4", "Upper")
        sheet.merge_range("D3:D4", 900)
    return path


def test_merged_labels_are_filled_and_a_merged_amount_counts_once(rooms):
    frame, notes = read(rooms)
    assert frame.groupby("floor")["seats"].sum().to_dict() == {"Upper": 28, "Ground": 5}
    assert frame["rent"].sum() == 1000
    assert "Filled 1 merged" in notes and "Left 1 merged" in notes and "“Merged cells”" in notes
    assert read(rooms, merged="fill")[0]["rent"].tolist() == [900, 900, 100]
    assert read(rooms, merged="leave")[0]["floor"].isna().tolist() == [False, True, False]


def test_merged_cells_in_an_ods_file(tmp_path):
    cell = '<table:table-cell office:value-type="string" {}><text:p>{}</text:p></table:table-cell>'
    rows = [
        cell.format("", "floor") + cell.format("", "room"),
        cell.format('table:number-rows-spanned="2"', "Upper") + cell.format("", "Oak"),
        "<table:covered-table-cell/>" + cell.format("", "Elm"),
    ]
    space = 'xmlns:{0}="urn:oasis:names:tc:opendocument:xmlns:{0}:1.0"'
    spaces = " ".join(map(space.format, ["office", "table", "text"]))
    table = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    table = f'<table:table table:name="One">{table}</table:table>'
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr("content.xml", f"<office:document {spaces}>{table}</office:document>")
    assert read(tmp_path / "a.ods")[0]["floor"].tolist() == ["Upper", "Upper"]


@pytest.mark.parametrize("dates", [["25/07/61", "14/02/85"], ["25-Jul-61", "14-Feb-85"]])
def test_two_digit_years(saved, dates):
    file = saved("\n".join(["born", *dates]))
    frame, notes = read(file)
    assert frame["born"].dt.year.tolist() == [1961, 1985]
    assert "read as 1961 to 1985. “Two-digit years”" in notes
    assert read(file, century="2000s")[0]["born"].dt.year.tolist() == [2061, 2085]


@pytest.mark.parametrize(
    "versions", [["3.2.11", "3.17.12"], ["14.1.10", "15.2.11"], ["10.14.11"], ["2024.1.3"]]
)
def test_versions_stay_text(saved, versions):
    frame, notes = read(saved("\n".join(["v", *versions])))
    assert frame["v"].tolist() == versions and "version number" in notes and "“Dates”" in notes


def test_dotted_dates_are_dates_if_they_are_padded_or_chosen(saved):
    for text, options in [("13.01.25", {}), ("13.1.25", {"dates": "day-first"})]:
        frame, notes = read(saved(f"d\n{text}"), **options)
        assert str(frame["d"][0].date()) == "2025-01-13" and "day-first" in notes


@pytest.mark.parametrize("rest", ["Total Tools,3,70\nDyer,2,10\n", "Total Tools,3,70\n"])
def test_a_firm_named_total_is_kept_though_one_figure_adds_up(saved, rest):
    frame, notes = read(saved(f"firm,bills,sum\nAsh,1,20\nBay,1,30\nCox,1,40\n{rest}"))
    assert "Total Tools" in frame["firm"].tolist() and "Kept 1 row" in notes


def test_another_column_shows_the_decimal_mark_or_else_the_user_is_asked(saved):
    assert read(saved("v;a\n1.875;0.5\n2.100;2\n"))[0]["v"].tolist() == [1.875, 2.1]
    assert read(saved("v\ta\n1.875\t0,5\n2.100\t2\n"))[0]["v"].tolist() == [1875, 2100]
    frame, notes = read(file := saved("v;a\n1.875;1\n2.100;2\n"))
    assert frame["v"].tolist() == ["1.875", "2.100"] and "“Decimal mark”" in notes
    assert read(file, decimal="point")[0]["v"].tolist() == [1.875, 2.1]


def test_a_header_with_gaps_is_the_header(saved):
    frame, notes = read(saved("key,,size,\n1,p,2.5,x\n2,q,3.5,y\n"))
    assert (list(frame), len(frame), notes) == (["key", "column 2", "size", "column 4"], 2, "")


def test_a_file_with_no_header_has_a_note_and_can_keep_its_first_row(saved, tmp_path):
    rows = [["Ada", "Lagos", 31], ["Ben", "Leeds", 45]]
    with xlsxwriter.Workbook(workbook := tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows, 1):
            sheet.write_row(number, 1, row)
    for file in (saved("Ada,Lagos,31\nBen,Leeds,45\n"), workbook):
        assert f"{how_to_set('header')} to 0" in read(file)[1]
        frame, notes = read(file, header="0")
        assert (frame.values.tolist(), notes) == (rows, "")


def test_every_skipped_row_and_changed_column_can_be_had_as_written(saved):
    file = saved("a,b c\n13/01/2025,4 €\na,b c\n14/01/2025,5 €\nSource: the tills\n")
    notes = read_table(file).notes
    assert len(notes) == 4 and all("” (--" in note for note in notes)
    assert len(read(file, totals="keep")[0]) == 4
    assert read(file, text="a, b c")[0].values.tolist()[0] == ["13/01/2025", "4 €"]


@pytest.mark.parametrize(
    ("cells", "said", "control"),
    [
        (["A", "-", "B"], "'-' count as missing", "text"),
        (["1", "n/a", "2"], "'n/a' count as missing", "text"),
        (["1", "2", "3", "soon"], "'soon', count as missing", "text"),
        (["(12)", "3"], "(12) were read as negative", "text"),
        (["12-", "3"], "12- were read as negative", "text"),
        (["4%", "5%"], "without the '%'", "text"),
        (["2024.10.11"], "read as dates", "text"),
        (["1.204,5", "2,5"], "decimal comma", "decimal"),
        (["2025-03-01T00:15+01:00", "2025-04-01T00:15+02:00"], "several time zones", "zones"),
    ],
)
def test_a_changed_value_has_a_note_that_names_its_control(saved, cells, said, control):
    file = saved("\n".join(["v,n", *(f'"{cell}",1' for cell in cells)]))
    [note] = read_table(file, Options()).notes
    assert said in note and how_to_set(control) in note
    assert read(file, text="v")[0]["v"].tolist() == cells


def test_every_option_is_a_flag_of_the_command(saved):
    for name, option in OPTIONS.items():
        value = {"header": "1", "encoding": "utf-8"}.get(name, [*option["choices"], "n"][0])
        result = CliRunner().invoke(app, ["profile", str(saved("n\n1\n")), f"--{name}", value])
        assert result.exit_code == 0 and ("(text" in result.output) == (name == "text")
