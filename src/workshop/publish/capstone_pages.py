"""Each capstone's part of the site: its README, its lesson, and the files that those link to."""

import re
from pathlib import Path

from workshop.paths import CAPSTONES
from workshop.publish.outputs import fenced
from workshop.publish.pages import lesson_page

_ROOT = CAPSTONES.parent.resolve()
_RELATIVE_LINK = re.compile(r"\]\((?![a-z]+:)([^)#\s]+)")


def capstone_pages(lesson: Path) -> dict[str, bytes]:
    """The site's files by name, which is their place in the repository."""
    files: dict[str, bytes] = {}
    readme = readme_of(lesson)
    for page, text in [(readme, readme.read_text(encoding="utf-8")), (lesson, lesson_page(lesson))]:
        files[page_name(page)] = _with_linked_files(text, page.parent, lesson, files).encode()
    return files


def readme_of(lesson: Path) -> Path:
    return lesson.parents[1] / "README.md"


def page_name(path: Path) -> str:
    return path.resolve().relative_to(_ROOT).as_posix()


def _with_linked_files(text: str, folder: Path, lesson: Path, files: dict[str, bytes]) -> str:
    """The text with links that work in the site. What they lead to is added to `files`."""

    def relinked(link: re.Match[str]) -> str:
        target = (folder / link[1]).resolve()
        if target.suffix == ".ipynb" and target.stem == lesson.stem:
            return f"](solution/{lesson.name}"
        if target.suffix == ".md" or not target.is_file():
            return link[0].replace("../docs/", "../")
        if target.suffix in (".png", ".svg"):
            files[page_name(target)] = target.read_bytes()
            return link[0]
        code = fenced(target.read_text(encoding="utf-8"), target.suffix[1:])
        files[f"{page_name(target)}.md"] = f"# {target.name}\n\n{code}\n".encode()
        return f"{link[0]}.md"

    return _RELATIVE_LINK.sub(relinked, text)
