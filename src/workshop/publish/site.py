"""Laying out the site's sources, and having MkDocs build and link-check them."""

import logging
import re
import shutil
import subprocess
import tempfile
from html import escape
from pathlib import Path
from typing import Any

from workshop.classroom.tracks import Track, whole_course
from workshop.course.generate import SLIDE_MARK, learner_files
from workshop.errors import WorkshopError
from workshop.exercises.catalogue import (
    ASSIGNMENT,
    capstone_lessons,
    lesson_title,
    lessons,
)
from workshop.paths import SOLUTIONS, is_checks, module_names
from workshop.publish.capstone_pages import capstone_pages, page_name, readme_of
from workshop.publish.pages import lesson_page, script_page
from workshop.publish.slides import deck_page

ROOT = SOLUTIONS.parent
DOCS = ROOT / "docs"

_VENDORED = [
    "iframe-worker/shim/index.js",
    "mermaid/dist/mermaid.min.js",
    "reveal.js/dist/reveal.js",
    "reveal.js/dist/reveal.css",
    "reveal.js/dist/plugin/notes.js",
    "reveal.js/dist/plugin/highlight.js",
]


def build_site(target: Path, track: Track | None = None) -> None:
    # MkDocs empties its target first.
    if target.exists() and any(target.iterdir()) and not (target / "vendor/reveal.js").exists():
        raise WorkshopError(f"{target} has other files in it. Give a new or empty folder.")
    try:
        from mkdocs.commands.build import build
        from mkdocs.config import load_config
        from mkdocs.exceptions import Abort
    except ImportError:
        raise WorkshopError("Run: uv run --group authoring workshop site") from None
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "source")
        _write_sources(source, track or whole_course())
        config = load_config(
            str(ROOT / "mkdocs.yml"), docs_dir=str(source), site_dir=str(target.resolve())
        )
        config["nav"].insert(1, {"Lessons": _contents()})
        config["nav"].insert(2, {"Capstones": _capstone_contents()})
        # MkDocs only counts its warnings, unless something is there to print them.
        printer = logging.StreamHandler()
        logging.getLogger("mkdocs").addHandler(printer)
        try:
            build(config)
        except Abort:
            raise WorkshopError("The site has the broken links or pages listed above.") from None
        finally:
            logging.getLogger("mkdocs").removeHandler(printer)


def _write_sources(source: Path, track: Track) -> None:
    shutil.copytree(DOCS, source, ignore=shutil.ignore_patterns("node_modules", "package.json"))
    _vendor(source / "vendor")
    pages = {"index.md": (ROOT / "README.md").read_text(encoding="utf-8")}
    pages |= {page.name: page.read_text(encoding="utf-8") for page in DOCS.glob("*.md")}
    pages["CHANGELOG.md"] = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    files = {name: _relinked(text) for name, text in pages.items()}
    figures = (ROOT / "benchmarks/README.md").read_text(encoding="utf-8")
    files["benchmarks/README.md"] = figures.replace("](../docs/", "](../")
    for path in lessons():
        files[_page(path)] = lesson_page(path).replace(".py)", ".py.md)")
    for path in SOLUTIONS.glob("*/**/*.py"):
        if not is_checks(path.relative_to(SOLUTIONS)):
            files[f"{_page(path)}.md"] = script_page(path)
    files |= _slides(track)
    contents = {name: text.encode() for name, text in files.items()}
    for name, content in learner_files().items():
        if not name.endswith((".md", ".ipynb", ".py")):  # pictures and data that lessons link to
            contents[f"lessons/{name}"] = content
    for lesson in capstone_lessons():
        contents |= capstone_pages(lesson)
    for name, content in contents.items():
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_bytes(content)


def _vendor(folder: Path) -> None:
    """The site includes its JavaScript libraries, so that it works with no network."""
    packages = DOCS / "node_modules"
    if not all((packages / name).exists() for name in _VENDORED):
        npm = shutil.which("npm")
        if not npm or subprocess.run([npm, "install", "--silent"], cwd=DOCS).returncode:
            raise WorkshopError(
                "The first build needs Node and a network, for `npm install` in docs/."
            )
    folder.mkdir()
    for name in _VENDORED:
        package, file = name.partition("/")[0], Path(name).name
        shutil.copy(packages / name, folder / (f"{package}.js" if file == "index.js" else file))
        shutil.copy(packages / package / "LICENSE", folder / f"{package}.LICENSE.txt")


def _relinked(text: str) -> str:
    """Links that work in the repository, as links that work in the site."""
    text = re.sub(r"\]\((?:\.\./)?solutions/", "](lessons/", text)
    text = re.sub(r"\]\(\.\./(capstones/|benchmarks/|CHANGELOG)", r"](\1", text)
    return text.replace("](docs/", "](").replace(".ipynb)", ".md)")


def _page(path: Path) -> str:
    return f"lessons/{path.relative_to(SOLUTIONS).as_posix()}"


def _slides(track: Track) -> dict[str, str]:
    """A deck for each of the track's lessons that marks blocks for slides, and a list of them."""
    files, index = (
        {},
        ["# Slides", "", f"{escape(track.title)}. Press **S** for speaker notes.", ""],
    )
    for lesson in track.lessons:
        if lesson in lessons() and SLIDE_MARK.search(lesson.read_text(encoding="utf-8")):
            name = lesson.parent.name + (
                "" if lesson.stem.startswith("core") else f"_{lesson.stem}"
            )
            files[f"slides/{name}.html"] = deck_page(lesson)
            index.append(f"1. [{lesson_title(lesson)}]({name}.html)")
    return files | {"slides/index.md": "\n".join(index)}


def _contents() -> list[Any]:
    contents: list[Any] = [{"Welcome": "lessons/welcome.md"}]
    for module in module_names():
        core, *further = [lesson for lesson in lessons() if lesson.parent.name == module]
        pages = [{lesson_title(lesson).split(" · ")[-1]: _page(lesson)} for lesson in further]
        contents.append(
            {
                lesson_title(core): [
                    {f"Core: {lesson_title(core).split(' · ')[-1]}": _page(core)},
                    *pages,
                ]
            }
        )
    return [*contents, {lesson_title(ASSIGNMENT): _page(ASSIGNMENT)}]


def _capstone_contents() -> list[Any]:
    return [
        {
            lesson_title(readme_of(p)): [
                {"The app": page_name(readme_of(p))},
                {"The lesson": page_name(p)},
            ]
        }
        for p in capstone_lessons()
    ]
