import codecs

import pytest
from support.provider import provider

from workshop import WorkshopError, chat_model, home, scripted
from workshop.settings import read_settings

TEXT = "# café\nWORKSHOP_MODEL=openai:m\nWORKSHOP_API_KEY=k\n"


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
        TEXT.replace("\n", "\r").encode(),
        b"export WORKSHOP_MODEL = \"openai:m\"  # mine\n  WORKSHOP_API_KEY='k' ",
    ],
)
def test_env_as_people_save_it(course, saved):
    (course / ".env").write_bytes(saved)
    assert (read_settings().model, read_settings().get("WORKSHOP_API_KEY")) == ("openai:m", "k")


def test_env_in_a_legacy_encoding_names_the_cause(course):
    (course / ".env").write_bytes(TEXT.encode("cp1252"))
    with pytest.raises(WorkshopError, match="as UTF-8"):
        read_settings()


def test_the_environment_wins_and_a_key_alone_changes_nothing(course, monkeypatch):
    (course / ".env").write_text("WORKSHOP_API_KEY=k\nOPENAI_API_KEY=k")
    assert read_settings().model == "practice"
    (course / ".env").write_text(TEXT, encoding="utf-8")
    monkeypatch.setenv("WORKSHOP_MODEL", "practice")
    assert read_settings().model == "practice"


def test_home_is_the_same_from_any_folder(course, monkeypatch):
    monkeypatch.delenv("WORKSHOP_HOME")
    monkeypatch.delenv("WORKSHOP_COURSE")
    monkeypatch.chdir(course / "modules" / "05_mcp")
    assert home() == course / ".workshop"


def test_an_edit_reaches_a_compatible_server_with_no_restart(course):
    with provider() as server:
        for key in ("first-key", "second-key"):
            (course / ".env").write_text(
                f"WORKSHOP_MODEL=openai:m\nWORKSHOP_BASE_URL={server.url}\nWORKSHOP_API_KEY={key}"
            )
            assert "Ada" in chat_model(script=["Unused."]).invoke("My name is Ada.").text
            assert server.seen[-1].headers["authorization"] == f"Bearer {key}"
        assert scripted(["Mine."]).invoke("Hi").text == "Mine."
        assert len(server.seen) == 2
