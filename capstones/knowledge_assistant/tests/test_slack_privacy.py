import json
import shutil

import pytest

from knowledge_assistant import library
from knowledge_assistant.passages import Passage
from knowledge_assistant.paths import data_folder
from knowledge_assistant.search import index as index_module
from knowledge_assistant.search.indexing import update

pytestmark = pytest.mark.usefixtures("keywords_only")

ASKED = "1778576400.000100"  # on 12 May 2026
PRIVATE = ["D0123", "mpdm-ana--bo-1", "layoffs"]


@pytest.fixture
def export(tmp_path):
    files = {
        "org_users.json": [{"id": "U1", "name": "ana", "real_name": "Ana Li"}],
        "channels.json": [{"id": "C1", "name": "general"}],
        "groups.json": [{"id": "G1", "name": "layoffs"}],
        "general/2026-05-12.json": [{"user": "U1", "ts": ASKED, "text": "When is the picnic?"}],
        "general/2026-05-20.json": [{"ts": "1779267600.1", "thread_ts": ASKED, "text": "Friday."}],
        **{f"{name}/2026-05-12.json": [{"ts": ASKED, "text": "swordfish"}] for name in PRIVATE},
        "D0123/files/attached.txt": "swordfish",
    }
    for name, content in files.items():
        (path := tmp_path / "export" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(content))
    shutil.make_archive(tmp_path / "export", "zip", tmp_path / "export")
    return tmp_path / "export"


def found(query):
    return {passage.text for passage in library.own_index().by_keywords(query)}


@pytest.mark.parametrize("suffix", ["", ".zip"])
def test_only_public_channels_are_read_and_a_late_reply_keeps_its_thread(export, suffix):
    update(library.own_index(), export.with_suffix(suffix))
    assert found("swordfish") == set()
    assert found("Friday") == {"Ana Li: When is the picnic?\nSomeone: Friday."}


@pytest.mark.parametrize("part", ["D0123", "D0123/files", "layoffs/2026-05-12.json"])
def test_naming_a_private_part_does_not_read_it(export, part):
    assert update(library.own_index(), export / part).indexed == 0


def test_a_channel_that_becomes_private_leaves_the_index(export):
    update(library.own_index(), export)
    (export / "channels.json").write_text("[]")
    assert len(update(library.own_index(), export).private) == 4 and found("picnic") == set()


def test_an_index_of_format_1_loses_its_private_messages_and_nothing_else(export, monkeypatch):
    def as_indexed(path, channel, text):
        return Passage("slack", str(path), f"Slack #{channel} › 2026-05-12", text)

    texts = {"general": "picnic", **dict.fromkeys(PRIVATE, "swordfish")}
    old = [Passage("document", "a.txt", "a", "picnic rules")]
    old.append(as_indexed(export / "moved.zip", "general", "swordfish"))
    for name, text in texts.items():
        old.append(as_indexed(export / name / "2026-05-12.json", name, text))
        old.append(as_indexed(export.with_suffix(".zip"), name, f"zipped {text}"))
    with monkeypatch.context() as patch:
        schema = index_module._SCHEMA.with_metadata({"format": "1"})
        patch.setattr(index_module, "_SCHEMA", schema)
        index = library.own_index()
        index.replace({passage.path: "digest" for passage in old}, old)
        index.tidy()
        assert len(index.by_keywords("swordfish", 20)) == 7

    assert found("swordfish") == set()
    assert found("picnic") == {"picnic", "zipped picnic", "picnic rules"}
    stored = [path for path in (data_folder() / "own").rglob("*") if path.is_file()]
    assert [path for path in stored if b"swordfish" in path.read_bytes()] == []
