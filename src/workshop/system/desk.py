"""The support desk as the course runs it, and as a project to take away."""

from pathlib import Path

from langchain_core.language_models import BaseChatModel

import support_desk
from workshop import patches
from workshop.course.restore import write_files
from workshop.environment import prepare_environment
from workshop.errors import WorkshopError
from workshop.models.factory import chat_model
from workshop.paths import PROJECT_TEMPLATE


def configured_model() -> BaseChatModel:
    """The course's model, in a process that is ready to run the desk."""
    prepare_environment()
    patches.stop_fastmcp_reading_env_file()
    return chat_model()


def write_project(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise WorkshopError(f"{folder} is not empty. Name a new folder.")
    package = _files_in(Path(support_desk.__file__).parent)
    source = {f"support_desk/{name}": content for name, content in package.items()}
    write_files(folder, _files_in(PROJECT_TEMPLATE) | source)


def _files_in(tree: Path) -> dict[str, bytes]:
    return {
        path.relative_to(tree).as_posix(): path.read_bytes()
        for path in tree.rglob("*")
        if path.is_file() and path.parent.name != "__pycache__"
    }
