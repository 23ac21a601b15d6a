"""A JupyterHub for one class, on a Linux machine of its own. See docs/hosting.md.

Run it as root. Each name that enrols gets a Linux account, with a fresh course in it.
"""

import asyncio
import dbm
import os
import pwd
import secrets
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

from firstuseauthenticator import FirstUseAuthenticator
from jupyterhub import orm
from jupyterhub.utils import new_token
from tornado.web import HTTPError

sys.path.insert(0, str(Path(__file__).parent))
from accounts import account_name, has_account, keep_learners_apart

c = get_config()  # noqa: F821 (JupyterHub supplies it)
PROGRAMS = Path(sys.executable).parent
CLASS_PASSWORD = os.environ.get("CLASS_PASSWORD", "")
if len(CLASS_PASSWORD) < 8:
    sys.exit("Set CLASS_PASSWORD to eight or more characters.")
try:
    keep_learners_apart()
except (OSError, subprocess.CalledProcessError):
    sys.exit("The hub needs nft, to keep learners apart. Install nftables, and run it as root.")
MAX_PASSWORD_BYTES = 72  # bcrypt's limit
PASSWORD_RULE = "Choose a password of 8 to 72 characters that is not the class's."


class ClassAuthenticator(FirstUseAuthenticator):
    """A learner chooses a password at the first sign-in, which also needs the class's password.

    An account that has files but no password needs a code from reset_password.py instead.
    """

    def normalize_username(self, username):
        return account_name(username)

    async def authenticate(self, handler, data):
        name, password = self.normalize_username(data["username"]), data["password"]
        if not self.validate_username(name):
            raise HTTPError(403, "A name needs a letter or a digit.")
        if self.stored(name):
            fits = len(password.encode()) <= MAX_PASSWORD_BYTES
            return await super().authenticate(handler, data) if fits else None
        needed = self.stored(f"code:{name}") if has_account(name) else CLASS_PASSWORD.encode()
        if not needed or not secrets.compare_digest(data.get("otp", "").encode(), needed):
            if has_account(name):
                raise HTTPError(403, "That name is taken. If it is yours, ask for a reset code.")
            raise HTTPError(403, "The first sign-in needs the class's password too.")
        if not self._validate_password(password):
            raise HTTPError(403, PASSWORD_RULE)
        self.reset_password(name, password)
        return name

    def _validate_password(self, password):
        fits = len(password) >= 8 and len(password.encode()) <= MAX_PASSWORD_BYTES
        return fits and password != CLASS_PASSWORD

    def reset_password(self, username, new_password):
        """Store the password, use up any reset code, and end the account's open sessions."""
        if not self._validate_password(new_password):
            return PASSWORD_RULE
        if user := orm.User.find(self.db, username):
            user.cookie_id = new_token()
            # A running server needs its own token to talk to the hub.
            user.api_tokens = [t for t in user.api_tokens if self.is_servers_token(user, t)]
            self.db.commit()
        with dbm.open(self.dbm_path, "c", 0o600) as passwords:
            if f"code:{username}" in passwords:
                del passwords[f"code:{username}"]
        return super().reset_password(username, new_password)

    def is_servers_token(self, user, token):
        spawners = self.parent.users[user].spawners.values()
        return any(spawner.api_token and token.match(spawner.api_token) for spawner in spawners)

    async def refresh_user(self, user, handler=None):
        """Without a password there is no session, not even one that began before a reset."""
        return bool(self.stored(user.name))

    def get_handlers(self, app):
        """Keep JupyterHub's own sign-in page. FirstUseAuthenticator's cannot show these errors."""
        return [route for route in super().get_handlers(app) if route[0] != "/login"]

    def stored(self, key):
        with dbm.open(self.dbm_path, "c", 0o600) as passwords:
            return passwords.get(key)


def prepare_account(name):
    if not has_account(name):
        subprocess.run(["useradd", "--create-home", "--shell", "/bin/bash", name], check=True)
    account = pwd.getpwnam(name)
    home = Path(account.pw_dir)
    home.chmod(0o700)
    if not (home / "course/modules").exists():
        as_learner = {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
        command = [PROGRAMS / "workshop", "init", "course"]
        subprocess.run(command, cwd=home, env={"HOME": str(home)}, check=True, **as_learner)


async def before_spawn(spawner):
    await asyncio.to_thread(prepare_account, spawner.user.name)
    keep_learners_apart()  # not in a thread, where an older list of accounts could be loaded last


c.JupyterHub.bind_url = os.environ.get("HUB_URL", "http://127.0.0.1:8000")
c.JupyterHub.authenticator_class = ClassAuthenticator
c.Authenticator.allow_all = True
c.Authenticator.username_pattern = r"^learner-.+$"
c.Authenticator.auth_refresh_strict = True  # refresh_user applies to tokens, not only to cookies
# JupyterHub's sign-in form has an optional third field, meant for one-time codes.
c.Authenticator.request_otp = True
c.Authenticator.otp_prompt = "First sign-in only: the class's password, or your reset code"
# That check is for an old fault of FirstUseAuthenticator's, and would take a code for a name.
c.FirstUseAuthenticator.check_passwords_on_startup = False
dbm.open("passwords.dbm", "c", 0o600).close()  # reset_password.py looks for it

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
