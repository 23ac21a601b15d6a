import csv
import zipfile
from collections import Counter
from itertools import combinations
from xml.sax.saxutils import escape

import pytest

from local_analyst.graph.articles import Article
from local_analyst.graph.store import build_graph
from local_analyst.paths import SAMPLE_ARTICLES, SAMPLE_TABLE

OFFICE = "http://schemas.openxmlformats.org"


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8", name="table.csv"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.fixture
def workbook(tmp_path):
    """Writes an .xlsx file. A tuple holds a date, as Excel counts days."""

    def cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        if isinstance(value, tuple):
            return f'<c s="1"><v>{value[0]}</v></c>'
        return "<c/>" if value is None else f"<c><v>{value}</v></c>"

    def state(name):
        return "hidden" if name == "Hidden" else "visible"

    def save(**sheets):
        links = f"{OFFICE}/officeDocument/2006/relationships"
        relations = f'<Relationships xmlns="{OFFICE}/package/2006/relationships">%s</Relationships>'
        link = f'<Relationship Id="%s" Type="{links}/%s" Target="%s"/>'
        listed = "".join(
            f'<sheet name="{name}" r:id="{name}" state="{state(name)}"/>' for name in sheets
        )
        parts = {
            "_rels/.rels": relations % (link % ("book", "officeDocument", "xl/workbook.xml")),
            "xl/workbook.xml": f'<workbook xmlns:r="{links}"><sheets>{listed}</sheets></workbook>',
            "xl/_rels/workbook.xml.rels": relations
            % "".join(link % (name, "worksheet", f"worksheets/{name}.xml") for name in sheets),
            "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs>'
            "</styleSheet>",
        }
        for name, rows in sheets.items():
            data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
            parts[f"xl/worksheets/{name}.xml"] = (
                f"<worksheet><sheetData>{data}</sheetData></worksheet>"
            )
        with zipfile.ZipFile(tmp_path / "book.xlsx", "w", zipfile.ZIP_DEFLATED) as packed:
            for name, text in parts.items():
                packed.writestr(name, text)
        return tmp_path / "book.xlsx"

    return save


@pytest.fixture
def database():
    return build_graph(
        [
            Article("Sediment load; a set of calls", 2020, ["Ann", "Bo"], ["Rivers"]),
            Article("It's // not a comment", None, ["Ann"], []),
        ]
    )


def rows_of(file):
    with file.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))


@pytest.fixture
def sales():
    """The sample table, read without pandas or the app."""
    return rows_of(SAMPLE_TABLE)


@pytest.fixture
def listed_articles():
    return rows_of(SAMPLE_ARTICLES)


@pytest.fixture
def close_pairs(listed_articles):
    teams = (sorted(row["authors"].split("; ")) for row in listed_articles)
    counts = Counter(pair for team in teams for pair in combinations(team, 2))
    return sorted([*pair, count] for pair, count in counts.items() if count > 3)
