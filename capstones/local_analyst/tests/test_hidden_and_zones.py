import zipfile
from pathlib import Path

import pandas as pd
import pytest
import xlsxwriter

from local_analyst.tables.options import Options
from local_analyst.tables.profile import profile
from local_analyst.tables.reading import read_table

ROWS = [["item", "cost", "price"], ["Rose", 7, 10], ["Secret", 8, 20], ["Lily", 9, 30]]


def as_xlsx(folder, rows=ROWS):
    with xlsxwriter.Workbook(folder / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows, 2):
            sheet.write_row(number, 1, row)
        sheet.set_row(4, options={"hidden": True})
        sheet.set_column(2, 2, options={"hidden": True})
        book.add_worksheet("Secret").very_hidden()
    return folder / "a.xlsx"


def as_ods(folder):
    def cell(value):
        kind = "string" if isinstance(value, str) else f'float" office:value="{value}'
        return f'<table:table-cell office:value-type="{kind}"><text:p>{value}</text:p></table:table-cell>'

    hide = ' table:visibility="collapse"'
    columns = "".join(f"<table:table-column{hide * (n == 1)}/>" for n in range(3))
    rows = "".join(
        f"<table:table-row{hide * (n == 2)}>{''.join(map(cell, row))}</table:table-row>"
        for n, row in enumerate(ROWS)
    )
    spaces = "".join(
        f' xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    table = f'<table:table table:name="One">{columns}{rows}</table:table>'
    with zipfile.ZipFile(folder / "a.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr(
            "content.xml", f"<office:document-content{spaces}>{table}</office:document-content>"
        )
    return folder / "a.ods"


def as_xls(_):
    """ROWS, written by xlwt, with the second column and the third row hidden."""
    return Path(__file__).with_name("hidden.xls")


@pytest.mark.parametrize("save", [as_xlsx, as_ods, as_xls])
def test_hidden_rows_and_columns_are_left_out_unless_asked_for(tmp_path, save):
    table = read_table(file := save(tmp_path))
    assert table.frame.to_dict("list") == {"item": ["Rose", "Lily"], "price": [10, 30]}
    assert "1 hidden row(s) and 1 hidden column(s)" in table.notes[0]
    assert "Secret" not in str(profile(table))
    assert read_table(file, Options(hidden="keep")).frame.values.tolist() == ROWS[1:]


def test_a_total_that_includes_hidden_rows_is_not_data(tmp_path):
    table = read_table(as_xlsx(tmp_path, [*ROWS, ["Total", 24, 60]]))
    assert table.frame["price"].tolist() == [10, 30]


def test_times_in_several_zones_are_in_order_and_keep_their_local_days(saved):
    times = ["2025-10-01T01:20:00+05:30", "2025-09-30T18:45:00-03:00", "2025-09-30T22:30:00+02:00"]
    table = read_table(saved("\n".join(["n,t", *(f"{n},{t}" for n, t in enumerate(times))])))
    found = profile(table)["columns"][1]
    assert (found["min"], found["max"]) == ("2025-09-30 19:50:00", "2025-09-30 21:45:00")
    assert table.frame.sort_values("t")["n"].tolist() == [0, 2, 1]
    assert table.frame["t_local"].dt.month.tolist() == [10, 9, 9] and "'t_local'" in table.notes[0]


def test_times_across_summer_time_stay_as_written_and_gain_a_column_for_durations(saved):
    frame = read_table(saved("t\n2025-03-01T00:15+01:00\n2025-04-01T00:15+02:00\n")).frame
    assert frame["t"].dt.month.tolist() == [3, 4]
    assert frame["t_utc"].diff()[1] == pd.Timedelta(days=30, hours=23)
