import subprocess

import pytest
from support.processes import eventually, running

from knowledge_assistant import library
from knowledge_assistant.search import index as index_module
from knowledge_assistant.search import indexing
from knowledge_assistant.search.indexing import update
from workshop import WorkshopError

pytestmark = pytest.mark.usefixtures("keywords_only")


@pytest.fixture
def folder(tmp_path):
    for name in ["otter", "heron", "it's a badger"]:
        (tmp_path / f"{name}.txt").write_text(f"The {name} lives here.")
    return tmp_path


def found(query):
    return [passage.text for passage in library.search("document", query)]


def test_only_changes_are_handled(folder):
    index = library.own_index()
    assert update(index, folder).indexed == 3
    (folder / "otter.txt").write_text("The beaver lives here.")
    (folder / "it's a badger.txt").unlink()
    (folder / "heron.txt").touch()

    report = update(index, folder)

    assert (report.indexed, report.unchanged, report.removed) == (1, 1, 1)
    assert (found("beaver"), found("badger"), len(index)) == (["The beaver lives here."], [], 2)


def test_another_folder_stays(folder, tmp_path_factory):
    other = tmp_path_factory.mktemp("other")
    (other / "a.txt").write_text("A lynx.")
    update(library.own_index(), folder)
    assert update(library.own_index(), other).removed == 0
    assert found("otter") and found("lynx")


def test_own_documents_hide_the_sample(folder):
    assert found("annual leave")
    update(library.own_index(), folder)
    assert found("annual leave") == []


def test_unreadable_files_are_named_and_the_rest_is_read(folder):
    (folder / "torn.pdf").write_bytes(b"%PDF-1.7 torn")
    (folder / "old.docx").write_bytes(b"\xd0\xcf\x11\xe0")
    (folder / "binary.txt").write_bytes(bytes(range(256)))
    (folder / "empty.md").touch()
    (folder / "photo.png").touch()
    (folder / "~$lock.docx").touch()
    with (folder / "huge.txt").open("wb") as file:
        file.truncate(indexing.MAX_FILE_BYTES + 1)

    report = update(library.own_index(), folder)

    bad = ["torn.pdf", "old.docx", "binary.txt", "empty.md", "huge.txt"]
    assert set(report.skipped) == {str(folder / name) for name in bad}
    assert "over 50 MB" in report.skipped[str(folder / "huge.txt")]
    assert "no real .docx file" in report.skipped[str(folder / "old.docx")]
    assert report.skipped[str(folder / "empty.md")] == "it has no text"
    assert (report.indexed, report.other_types) == (3, {".png": 1})


def test_a_file_that_breaks_keeps_its_passages(folder):
    update(library.own_index(), folder)
    (folder / "otter.txt").write_bytes(bytes(range(256)))
    assert update(library.own_index(), folder).skipped and found("otter")


def test_too_many_files_are_refused_before_any_is_read(folder, monkeypatch):
    monkeypatch.setattr(indexing, "MAX_FILES", 2)
    with pytest.raises(WorkshopError, match="over 2 documents"):
        update(library.own_index(), folder)
    assert library.uses_sample()


def test_vectors_are_added_once_the_model_is_there(folder, monkeypatch):
    update(library.own_index(), folder)
    monkeypatch.delenv("KNOWLEDGE_EMBEDDINGS")
    assert found("otter") == ["The otter lives here."]
    assert update(library.own_index(), folder).indexed == 3
    assert "heron" in library.own_index().by_meaning("a wading bird")[0].text


def test_a_newer_index_is_refused(monkeypatch):
    library.own_index()
    monkeypatch.setattr(index_module, "FORMAT", 0)
    with pytest.raises(WorkshopError, match="newer version"):
        library.own_index()


@pytest.mark.parametrize("query", ['"otter', "otter AND (", "otter'; DROP TABLE passages; --drop"])
def test_a_query_is_only_words(folder, query):
    update(library.own_index(), folder)
    assert library.own_index().by_keywords(query)[0].text == "The otter lives here."


def test_a_kill_leaves_the_index_usable_and_the_work_goes_on(folder, command):
    index = library.own_index()
    update(index, folder)
    for number in range(3000):
        (folder / f"note{number}.txt").write_text(f"Filler {number}.")

    with running([*command, "index", folder], stderr=subprocess.DEVNULL):
        assert eventually(lambda: len(index) > 3, 120)

    assert found("otter") == ["The otter lives here."]
    report = update(index, folder)
    assert report.unchanged > 3 and len(index) == report.unchanged + report.indexed == 3003


def test_a_linked_folder_is_named(folder, tmp_path_factory):
    try:
        (folder / "shared").symlink_to(tmp_path_factory.mktemp("shared"), target_is_directory=True)
    except OSError:
        pytest.skip("This account may not make links.")
    assert "it is a link" in update(library.own_index(), folder).skipped[str(folder / "shared")]
