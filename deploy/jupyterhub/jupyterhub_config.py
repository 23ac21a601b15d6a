"""A JupyterHub for one class, on a Linux machine of its own. See docs/hosting.md.

Run it as root. Each name that signs in gets a Linux account, with a fresh course in it.
"""

import asyncio
import os
import pwd
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

c = get_config()  # noqa: F821 (JupyterHub supplies it)
PROGRAMS = Path(sys.executable).parent


def with_prefix(authenticator, handler, authentication):
    """Without this, someone could sign in as root."""
    return {**authentication, "name": f"learner-{authentication['name']}"}


def prepare_account(name):
    try:
        pwd.getpwnam(name)
    except KeyError:
        subprocess.run(["useradd", "--create-home", "--shell", "/bin/bash", name], check=True)
    account = pwd.getpwnam(name)
    home = Path(account.pw_dir)
    home.chmod(0o700)
    if not (home / "course").exists():
        as_learner = {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
        command = [PROGRAMS / "workshop", "init", "course"]
        subprocess.run(command, cwd=home, env={"HOME": str(home)}, check=True, **as_learner)


async def before_spawn(spawner):
    await asyncio.to_thread(prepare_account, spawner.user.name)


c.JupyterHub.bind_url = os.environ.get("HUB_URL", "http://127.0.0.1:8000")
c.JupyterHub.authenticator_class = "shared-password"
c.SharedPasswordAuthenticator.user_password = os.environ["CLASS_PASSWORD"]
c.Authenticator.allow_all = True
c.Authenticator.username_pattern = r"^(learner-)?[a-z][a-z0-9-]{0,23}$"
c.Authenticator.post_auth_hook = with_prefix

c.Spawner.pre_spawn_hook = before_spawn
c.Spawner.cmd = [str(PROGRAMS / "jupyterhub-singleuser")]
c.Spawner.environment = {
    "PATH": f"{PROGRAMS}:/usr/local/bin:/usr/bin:/bin",
    "JUPYTER_CONFIG_PATH": str(files("workshop") / "cli/jupyter"),  # no pop-up about news
}
c.Spawner.notebook_dir = "~/course"
c.Spawner.default_url = "/lab/tree/modules/welcome.ipynb"
c.Spawner.args = [
    "--ContentsManager.allow_hidden=True",  # so that .env can be edited
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
# A whole room signs in within a minute, and each server is slower to start for it.
c.Spawner.http_timeout = 180
c.Spawner.start_timeout = 180
