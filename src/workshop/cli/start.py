import os
import shutil
from pathlib import Path

import typer

from workshop.errors import WorkshopError
from workshop.paths import ENV_EXAMPLE, course_folder


def start(context: typer.Context) -> None:
    """Open the course in JupyterLab. Other options, such as --port, go to JupyterLab."""
    folder = course_folder()
    if not (folder / "modules").is_dir():
        raise WorkshopError("There is no course here. Make one with: workshop init my-course")
    if not (folder / ".env").exists():  # all comments: something to open and edit in JupyterLab
        shutil.copyfile(ENV_EXAMPLE, folder / ".env")
    # A "python3" kernel that another project installed for the user must not win over ours.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    # This folder's settings keep away a pop-up about Jupyter's news, and a quiz's source.
    config = [str(Path(__file__).with_name("jupyter")), os.environ.get("JUPYTER_CONFIG_PATH")]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, config))
    from jupyterlab.labapp import LabApp

    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={folder}",
            "--ContentsManager.allow_hidden=True",
            "--LabApp.default_url=/lab/tree/modules/welcome.ipynb",
            # These three would call the internet.
            "--LabApp.news_url=None",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
            *["--allow-root"] * as_root,
            *context.args,
        ]
    )
