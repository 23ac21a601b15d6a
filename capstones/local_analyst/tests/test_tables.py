import json
import random
import statistics
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from local_analyst.paths import SAMPLE_TABLE
from local_analyst.tables import cells
from local_analyst.tables.charts import draw
from local_analyst.tables.options import Options
from local_analyst.tables.profile import profile
from local_analyst.tables.reading import read_table
from local_analyst.tables.wording import as_text
from workshop import WorkshopError

CLEAN = """date,product,units,price
2025-01-13,Café,3,1204.5
2025-02-03,Tea,,4.25
2025-03-25,Café,5,-3.75
2025-04-05,Tea,1200,3
"""
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def dated(*dates):
    rows = CLEAN.splitlines()
    return "\n".join([rows[0], *(d + row[10:] for d, row in zip(dates, rows[1:], strict=True))])


AS_SAVED = {
    "semicolons and decimal commas": GERMAN,
    "thousands points": GERMAN.replace("1204", "1.204").replace("1200", "1.200"),
    "thousands spaces": GERMAN.replace("1204", "1\xa0204"),
    "thousands commas": CLEAN.replace("1204.5", '"1,204.5"').replace("1200", '"1,200"'),
    "semicolons and decimal points": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "empty rows": "\n" + CLEAN.replace("\n2025-03", "\n\n,,,\n  \n2025-03") + ",,,\n\n",
    "a title": "Sales, all shops\n\n" + CLEAN,
    "a padded title": "Sales;;;\r\n;;;\r\n" + GERMAN,
    "a title of two lines": '"Sales\n2025"\n' + CLEAN,
    "export details": "Exported,2025-05-01\nBy,Ada\n" + CLEAN,
    "a separator line": "sep=;\n" + GERMAN,
    "a row of units": CLEAN.replace("price\n", "price\n,,pcs,(EUR)\n"),
    "a unit for every column": CLEAN.replace("price\n", "price\n(day),(name),pcs,(EUR)\n"),
    "a row of totals": CLEAN + "Total,,1208,1208\n",
    "totals in German": GERMAN + "Summe;;1208;1208\n",
    "totals and footnotes": CLEAN + "Total,,1208,1208\n\nSource: the tills\n* before tax\n",
    "a DOS end mark": CLEAN + "\x1a",
    "two exports joined": CLEAN.replace("2025-03", "date,product,units,price\n2025-03"),
    "a title with many commas": "Sales, by day, product, shop, and till\n" + CLEAN,
    "a separator after each row": CLEAN.replace("\n", ",\n"),
    "spaces and quotes": CLEAN.replace("Tea", '"Tea"').replace(",", ", "),
    "a separate accent": CLEAN.replace("é", "e\u0301", 1),
    "n/a": CLEAN.replace(",,", ",n/a,"),
    "brackets": CLEAN.replace("-3.75", "(3.75)"),
    "a real minus sign": CLEAN.replace("-3.75", "−3.75"),
    "a currency": CLEAN.replace("\n", " €\n").replace("price €", "price"),
    "day first": dated("13/01/2025", "03/02/2025", "25/03/2025", "05/04/2025"),
    "month first": dated("1/13/25", "2/3/25", "3/25/25", "4/5/25"),
    "month names": dated("13 Jan 2025", "3 Feb 2025", "25 Mar 2025", "5 April 2025"),
}


def profile_of(file, **options):
    return profile(read_table(file, Options(**options)))


def assert_is_the_clean_table(file):
    frame = read_table(file).plain_frame()
    assert list(frame) == ["date", "product", "units", "price"]
    assert frame["date"].dt.strftime("%m%d").tolist() == ["0113", "0203", "0325", "0405"]
    assert frame["product"].tolist() == ["Café", "Tea", "Café", "Tea"]
    assert frame["units"].fillna(-1).tolist() == [3, -1, 5, 1200]
    assert frame["price"].tolist() == [1204.5, 4.25, -3.75, 3]


@pytest.mark.parametrize("how", AS_SAVED)
def test_a_file_as_people_save_it(saved, how):
    assert_is_the_clean_table(saved(AS_SAVED[how]))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(saved, encoding):
    assert_is_the_clean_table(saved(GERMAN, encoding))


def test_another_code_page_is_named_and_can_be_chosen(saved):
    file = saved("city,n\nŁódź,1\n", "cp1250")
    assert "“Encoding” (--encoding)" in profile_of(file)["notes"][0]
    assert profile_of(file, encoding="cp1250")["columns"][0]["top"][0]["value"] == "Łódź"


def test_a_chosen_encoding_that_does_not_fit_is_refused(saved):
    with pytest.raises(WorkshopError, match="is not in utf-8"):
        profile_of(saved(GERMAN, "cp1252"), encoding="utf-8")
    assert profile_of(saved(GERMAN, "utf-16"), encoding="cp1250")["rows"] == 4


def test_utf_16_without_a_mark_is_named_and_can_be_chosen(saved):
    file = saved("a,b\n1,2\n", "utf-16-le")
    with pytest.raises(WorkshopError, match="utf-16-le"):
        profile_of(file)
    assert profile_of(file, encoding="utf-16-le")["columns"][1]["mean"] == 2


@pytest.mark.parametrize(
    "text",
    [
        "Report\n\nn\n1\n2\n",
        "Sales, 2024\nname,n\na,1\nb,2\n",
        "Sales, all shops\n\nname,n\na,1\nb,2\n",
        "# units, by name, unsorted\nname,n\na,1\nb,2\n",
        "By;Ada\nExported;2025-01-01\n;\nname;n\na;1\nb;2\n",
    ],
)
def test_a_title_as_wide_as_the_table(saved, text):
    assert read_table(saved(text)).frame["n"].tolist() == [1, 2]


@pytest.mark.parametrize(
    "start",
    [
        "name,n\na,pending\n",
        "name,n\n\na,n/a\n",
        "name, n\na,7\n",
        "name,n\na,7\n\nb,pending\n",
    ],
)
def test_data_is_not_taken_for_the_header(saved, start):
    frame = read_table(saved(start + "x,1\ny,2\nz,3\n")).frame
    assert (list(frame), frame["name"][0]) == (["name", "n"], "a")


def test_a_workbook(workbook):
    rows = [["Sales"], [], ["date", "product", "units", "price"], [(45670,), "Café", 3, 1204.5]]
    rows += [
        [(45691,), "Tea", None, 4.25],
        [(45741,), "Café", 5, -3.75],
        [(45752,), "Tea", 1200, 3],
    ]
    file = workbook(Empty=[], Cover=[["Read me"], ["Invented"]], Sales=rows, Other=[["x"], [1.234]])
    assert_is_the_clean_table(file)
    assert "'Sales'" in profile_of(file)["notes"][0]
    assert profile_of(file, sheet="Other")["columns"][0]["mean"] == 1.234
    with pytest.raises(WorkshopError, match="no sheet 'Nope'"):
        profile_of(file, sheet="Nope")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x\n1,5\n2,5\n", {"x": [1.5, 2.5]}),
        ("x\n1\n2\n", {"x": [1, 2]}),
        ("{id},n\n1,2\n", {"{id}": [1], "n": [2]}),
        ("a,n\nx,1\nNote: y,2\n", {"a": ["x", "Note: y"], "n": [1, 2]}),
        (",a\n0,5\n1,6\n", {"column 1": [0, 1], "a": [5, 6]}),
        (",a,b\nx,p,q\ny,r,s\n", {"column 1": ["x", "y"], "a": ["p", "r"], "b": ["q", "s"]}),
        ("a,a\n1,2\n", {"a": [1], "a (2)": [2]}),
        ("land,2023,2024\nPeru,1,2\n", {"land": ["Peru"], "2023": [1], "2024": [2]}),
        ("zip,n\n01067,1\n80331,2\n", {"zip": ["01067", "80331"], "n": [1, 2]}),
        ("card\n12345678901234567\n", {"card": ["12345678901234567"]}),
        ("ok,n\nTRUE,1\nfalse,2\n", {"ok": [True, False], "n": [1, 2]}),
        ('a,b\n5" nail,"x\ny"\n', {"a": ['5" nail'], "b": ["x\ny"]}),
        ("size,n\nm,\ns,1\nl,2\n", {"size": ["m", "s", "l"], "n": [-1, 1, 2]}),
    ],
)
def test_small_tables(saved, text, expected):
    frame = read_table(saved(text)).plain_frame()
    assert {name: [-1 if pd.isna(v) else v for v in frame[name]] for name in frame} == expected


@pytest.mark.parametrize(
    ("text", "expected", "note"),
    [
        ('w,c\n1.250,"1,3"\n2.125,"2,4"\n', {"w": [1.25, 2.125], "c": ["1,3", "2,4"]}, "a list"),
        (
            's,d\n"45,000","1,3"\n"52,500",2\n',
            {"s": [45000, 52500], "d": ["1,3", "2"]},
            "ambiguous",
        ),
        ('p,n\n"1.204,5",1\n"2,5",2\n', {"p": [1204.5, 2.5]}, "decimal comma"),
        ("v\n950\n800\n700\n1.2 M\n", {"v": ["950", "800", "700", "1.2 M"]}, "'1.2 M'"),
        ("v\n0.5\n0.4\n0.3\n5%\n", {"v": ["0.5", "0.4", "0.3", "5%"]}, "stays text"),
        (",2019,2020\nFR,1.5,2\nDE,2.5,3\n", {"2019": [1.5, 2.5], "2020": [2, 3]}, "column names"),
        ("land,n\nNA,1\nZA,2\n", {"land": ["NA", "ZA"]}, "'NA' is kept"),
        ("firm,n\nA,380\nB,240\nTotal,260\n", {"n": [380, 240, 260]}, "Kept 1 row"),
        ("firm,year,n\nA,2024,3\nTotal,2024,2\n", {"n": [3, 2]}, "Kept 1 row"),
        (
            "r,c,n\nN,a,10\nN,b,20\nN Total,,30\nS,c,5\nS Total,,5\nGrand Total,,35\n",
            {"n": [10, 20, 5]},
            "totals: 'N Total', 'S Total', 'Grand Total'",
        ),
        (
            "t,n\n2025-02-01T00:15:00+01:00,100\n",
            {"t": [pd.Timestamp("2025-02-01 00:15")]},
            "time zone",
        ),
    ],
)
def test_each_guess_is_right_and_noted(saved, text, expected, note):
    table = read_table(saved(text))
    assert {name: table.frame[name].tolist() for name in expected} == expected
    assert note in " ".join(table.notes)


def test_a_guess_can_be_overruled(saved):
    file = saved('firm,n\nA,"1,5"\nB,2\nTotal,9\n')
    assert read_table(file, Options(decimal="comma", totals="skip")).frame["n"].tolist() == [1.5, 2]
    assert len(read_table(saved("a,n\nx,1\ny,2\nTotal,3\n"), Options(totals="keep")).frame) == 3


def test_the_header_na_and_time_zones_can_be_chosen(saved, workbook):
    file = saved("a,b\nland,t\nNA,2025-02-01T00:15:00+01:00\n")
    frame = read_table(file, Options(header="2", na="missing", zones="utc")).frame
    assert frame["land"].isna().all() and frame["t"][0] == pd.Timestamp("2025-01-31 23:15")
    file = workbook(One=[[], [None, "a", "b"], [None, "x", "n"], [None, "y", 1]])
    assert read_table(file, Options(header="3")).frame.to_dict("list") == {"x": ["y"], "n": [1]}
    for header, said in [("9", "Row 9 is empty"), ("1", "Row 1 is empty"), ("top", "a row from 1")]:
        with pytest.raises(WorkshopError, match=said):
            read_table(file, Options(header=header))


def test_a_choice_for_one_column_changes_no_other_silently(saved):
    notes = read_table(saved('s,d\n"45,000","1,3"\n'), Options(decimal="comma")).notes
    assert notes[0].startswith("s: 45,000 is ambiguous, and was read as 45.")


def test_a_workbooks_numbers_are_not_parsed_again_and_a_hidden_sheet_is_not_chosen(workbook):
    file = workbook(Shown=[["b"], [1.234], ["2,5"], [3.125]], Hidden=[["x"]] + [[1]] * 9)
    assert read_table(file).frame["b"].tolist() == [1.234, 2.5, 3.125]
    assert read_table(file, Options(decimal="comma")).frame["b"][0] == 1.234
    assert profile_of(file, sheet="Hidden")["rows"] == 9


def test_digits_tell_the_values_apart(saved):
    text = as_text("", profile_of(saved("a,b,c\n9999.6,51.5074,1\n9999.9,51.5076,2000000\n")))
    assert "mean 9999.75," in text and "mean 51.5075," in text and "1 to 2,000,000" in text


def test_an_ambiguous_date_order_is_named_and_not_guessed(saved, monkeypatch):
    file = saved("day,n\n01/02/2025,1\n03/04/2025,2\n")
    found = profile_of(file)
    assert found["columns"][0]["type"] == "text"
    assert "date order is ambiguous (01/02/2025" in found["notes"][0]
    assert profile_of(file, dates="day-first")["columns"][0]["max"] == "2025-04-03"
    monkeypatch.setenv("ANALYST_DATES", "month-first")
    assert profile(read_table(file))["columns"][0]["max"] == "2025-03-04"


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("d,n\n13/01/2025,1\n01/14/2025,2\n", "has the month first"),
        ("a;b\n0,5;1.200\n2;3\n", "1.200 is ambiguous, and was read as 1200"),
        ("a,b\nx,1\ny,2\nz,3\nw,about 4\n", "such as 'about 4', count as missing"),
        ("a,b\nx,1\ny,2\nz,3\nw,inf\n", "such as 'inf'"),
        ("a,b\nx,1\ny,many\n", "stays text"),
        ("a,b\nTea,1\ntea,2\n", "'Tea' and 'tea'"),
        ("date,n\n45670,1\n", "serial numbers"),
        ("1,2\n3,4\n", "If it is data"),
    ],
)
def test_doubts_are_noted(saved, text, note):
    assert note in " ".join(profile_of(saved(text))["notes"])


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        ("", "a.csv", "empty"),
        ("a,b\n", "a.csv", "no rows of data"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "a.csv", "Row 3 has 3 cells"),
        ("a,b\np,q\nr,s,t\nu,v\n", "a.csv", "Row 3 has 3 cells"),
        ('a,b\n1,"x\n2,y\n', "a.csv", "not closed"),
        ('[\n {"a": 1}]', "a.csv", "not a CSV or Excel file"),
        ("%PDF-1.7", "a.csv", "not a CSV or Excel file"),
        ("a,b\n1,2\n", "a.xlsx", "could not be read"),
        (",".join(["a"] * 501) + "\n1", "a.csv", "The limit is 500"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_files_name_the_cause(saved, text, name, cause):
    with pytest.raises(WorkshopError, match=cause):
        read_table(saved(text, name=name))


def test_a_file_past_the_limit_is_refused_unread(saved, workbook, monkeypatch):
    monkeypatch.setattr(cells, "MAX_MEGABYTES", 0.05)
    monkeypatch.setattr(cells, "_decoded", None)
    packed = workbook(One=[["a" * 100]] * 1000)
    assert packed.stat().st_size < 50_000
    for file in (saved("a\n" * 30_000), packed):
        with pytest.raises(WorkshopError, match="The limit is"):
            read_table(file)


@pytest.mark.parametrize("seed", range(5))
def test_statistics_agree_with_pandas(tmp_path, seed):
    draws = np.random.default_rng(seed)
    frame = pd.DataFrame(draws.standard_t(3, (20_000, 3)).round(4), columns=list("abc"))
    frame["b"] += frame["a"] + 1e6
    frame = frame.mask(draws.random(frame.shape) < 0.1 * seed).assign(same=0.1)
    dialect = random.Random(seed).choice([{}, {"sep": ";", "decimal": ","}])
    frame.to_csv(tmp_path / "t.csv", index=False, **dialect)
    found = profile_of(tmp_path / "t.csv")
    for column in found["columns"][:3]:
        values = frame[column["name"]]
        _, *expected = values.describe()
        facts = [column[key] for key in ("mean", "std", "min", "q1", "median", "q3", "max")]
        assert facts == pytest.approx(expected)
        low, high = values.quantile([0.25, 0.75])
        outside = (values < low - 1.5 * (high - low)) | (values > high + 1.5 * (high - low))
        assert (column["missing"], column["outliers"]) == (values.isna().sum(), outside.sum())
    assert [pair["columns"] for pair in found["correlations"]][0] == ["a", "b"]
    assert len(found["correlations"]) == 3
    for pair in found["correlations"]:
        assert pair["r"] == pytest.approx(frame.corr().loc[*pair["columns"]], abs=1e-4)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["1,Café,2\n", '1,"Café",2', '1, "Café",2\n', "1,Café\n"])
def test_a_long_file_whose_oddities_come_last(saved, encoding, end):
    text = "Sales\nid,name,n\n" + "0,Tea,1\n" * 40_000 + end
    frame = read_table(saved(text, encoding)).frame
    assert (list(frame), len(frame)) == (["id", "name", "n"], 40_001)
    assert frame["name"].iloc[-1] == "Café"


def test_a_long_file_with_an_open_quote(saved):
    with pytest.raises(WorkshopError, match="not closed"):
        read_table(saved("a,b\n" + "0,Tea\n" * 60_000 + '1,"x\n2,y\n'))


def test_a_long_table_with_free_text(saved):
    rows = "".join(f"A{n},{n % 7},{n}\n" for n in range(100_000))
    table = read_table(saved(f"id,n,zip\n{rows} ,1,007\n"))
    found = profile(table)
    assert [(c["type"], c["missing"]) for c in found["columns"]] == [
        ("text", 1),
        ("number", 0),
        ("text", 0),
    ]
    assert "nearly all different" in as_text("", found)


@pytest.mark.parametrize("text", [CLEAN, "$a^$,b,c\n$\\x$ 漢,1e20,\n", "d,n\n2025-01-01,7\n"])
def test_charts(saved, text):
    table = read_table(saved(text))
    assert draw(table.frame, profile(table)).startswith(b"\x89PNG")


def test_the_command(sales, tmp_path):
    command = [sys.executable, "-c", "from local_analyst.cli import main; main()", "profile"]
    done = subprocess.run(
        [*command, SAMPLE_TABLE, "--json", "--charts", tmp_path / "c.png"], capture_output=True
    )
    assert done.stdout.count(b"\n") == 1, done.stderr
    found = json.loads(done.stdout)
    known = [float(row["temperature_c"]) for row in sales if row["temperature_c"]]
    last = found["columns"][-1]
    assert (found["rows"], last["missing"]) == (len(sales), len(sales) - len(known))
    assert (last["type"], last["mean"]) == ("number", pytest.approx(statistics.mean(known)))
    assert (tmp_path / "c.png").read_bytes().startswith(b"\x89PNG")

    failed = subprocess.run([*command, "nowhere.csv", "--json"], capture_output=True, text=True)
    assert (failed.returncode, failed.stdout) == (1, "")
    assert failed.stderr == "Error: There is no file nowhere.csv.\n"
