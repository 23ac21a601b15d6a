"""Starting the whole team on a data folder. The command, the lesson and the tests all begin here."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from company_scout.config import read_config
from company_scout.replies import in_words, read_reply
from company_scout.sample_web import server as sample_web
from company_scout.score import read_acquirer
from company_scout.sources.addresses import SAMPLE_VARIABLE
from company_scout.store.catalogue import Catalogue
from workshop.a2a import RemoteAgent, connect
from workshop.app import serve_in_thread
from workshop.errors import WorkshopError
from workshop.processes import Server, spawn
from workshop.settings import home, read_settings

PACKAGE = Path(__file__).parent


@dataclass(frozen=True)
class Team:
    folder: Path
    sample: str
    """The invented web's address, or blank on the real web."""
    host: Server
    coordinator: RemoteAgent

    @property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.folder)

    async def ask(self, request: str) -> str:
        """The coordinator's reply, question or refusal, in words."""
        answer = await self.coordinator.ask(request)
        if answer.state == "failed":
            raise WorkshopError(answer.text)
        return in_words(read_reply(answer.text)) if answer.state == "completed" else answer.text


def on_the_real_web() -> bool:
    web = (read_settings().get("SCOUT_WEB") or "sample").lower()
    if web not in ("sample", "real"):
        raise WorkshopError(f"SCOUT_WEB is {web!r}. Set it to sample or real.")
    return web == "real"


def data_folder(real: bool) -> Path:
    """Invented companies and real ones never share a catalogue."""
    return prepare(home("company_scout", "real" if real else "sample"), real)


def prepare(folder: Path, real: bool = False) -> Path:
    """Give the folder each editable file that it lacks."""
    folder.mkdir(parents=True, exist_ok=True)
    files = {path.name: path.read_bytes() for path in (PACKAGE / "defaults").glob("*.toml")}
    if not real:
        files["team.toml"] += sample_web.directory_settings().encode()
        files["staff_history.csv"] = sample_web.staff_export(sample_web.load()).encode()
    for name, content in files.items():
        if not (folder / name).exists():
            (folder / name).write_bytes(content)
    return folder


@cache
def invented_web() -> str:
    return serve_in_thread(lambda _: sample_web.build_app(sample_web.load())).url


async def start_team(folder: Path, sample: str, scheduled: bool = False) -> Team:
    """Starting a folder's team again replaces it, so an edited team.toml takes effect."""
    for read in (read_config, read_acquirer, lambda folder: Catalogue(folder).stages()):
        read(folder)  # an error in a file is clearer from here than from a child process
    host = spawn(
        PACKAGE / "agents/host.py",
        str(folder.resolve()),
        *["--scheduled"] * scheduled,
        name=f"scout-{folder.name}",
        env={SAMPLE_VARIABLE: sample},
    )
    await host.ready()
    return Team(folder, sample, host, await connect(f"{host.url}/coordinator/"))
