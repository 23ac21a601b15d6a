"""What differs on other people's computers, brought about on this one."""

import mimetypes
import os
import re
import runpy
import subprocess
import sys
import zipfile

import pytest
from starlette.applications import Starlette
from starlette.responses import FileResponse
from starlette.staticfiles import StaticFiles

from workshop.app.serving import serve_in_thread
from workshop.paths import SOLUTIONS

ROOT = SOLUTIONS.parent


@pytest.fixture
def registry_calls_js_plain_text(monkeypatch):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")
    assert FileResponse("page.js").media_type == "text/plain"


@pytest.mark.filterwarnings("ignore:.*found in sys.modules")
def test_the_desks_scripts_are_sent_as_javascript(registry_calls_js_plain_text):
    static = runpy.run_module("support_desk.web")["STATIC"]
    assert {FileResponse(path).media_type for path in static.glob("*.js")} == {"text/javascript"}


@pytest.mark.extras
def test_the_scouts_scripts_are_sent_as_javascript(registry_calls_js_plain_text):
    web = pytest.importorskip("company_scout.web.app")
    sent = {web.static(path.name).media_type for path in web.STATIC.glob("*.js")}
    assert sent == {"text/javascript"}


def uv(*args, cwd, **variables):
    env = os.environ | variables
    return subprocess.run(["uv", *map(str, args)], cwd=cwd, env=env, capture_output=True, text=True)


@pytest.mark.downloads
def test_the_advice_for_a_mirror_that_gives_no_upload_times(tmp_path):
    (folder := tmp_path / "mirror/bell").mkdir(parents=True)
    name = "bell-1-py3-none-any.whl"
    (folder / "index.html").write_text(f'<a href="{name}">{name}</a>')
    with zipfile.ZipFile(folder / name, "w") as wheel:
        wheel.writestr("bell-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: bell\nVersion: 1")
    (tmp_path / "pyproject.toml").write_text(
        'project = {name = "course", version = "1", dependencies = ["bell"]}\n'
        'tool.uv.exclude-newer = "2026-12-25T00:00:00Z"'
    )
    (app := Starlette()).mount("/", StaticFiles(directory=folder.parent, html=True))
    mirror = serve_in_thread(lambda _: app)
    lock = ["lock", "--no-cache", "--python", sys.executable, "--default-index", mirror.url]
    try:
        refused = uv(*lock, cwd=tmp_path)
        advised = uv(*lock, cwd=tmp_path, UV_EXCLUDE_NEWER="false")
    finally:
        mirror.stop()
    assert refused.returncode and "is missing an upload date" in refused.stderr
    assert advised.returncode == 0, advised.stderr


@pytest.mark.downloads
def test_the_course_installs_beside_the_traitlets_that_colabs_kernel_is_using(tmp_path):
    (colab := tmp_path / "colab.txt").write_text("traitlets==5.7.1")
    resolved = uv("pip", "compile", "pyproject.toml", "--constraints", colab, cwd=ROOT)
    assert "traitlets==5.7.1" in resolved.stdout, resolved.stderr


@pytest.mark.downloads
def test_the_python_that_we_advise_for_windows_on_arm_exists_and_has_every_wheel():
    guide = (ROOT / "docs/install.md").read_text("utf-8")
    advised, version, processor = re.search(
        r"--python (cpython-([\d.]+)-windows-(\w+)-none)", guide
    ).groups()
    everywhere = ["--all-platforms", "--all-arches", "--only-downloads", "--offline"]
    assert f"-windows-{processor}-" in uv("python", "list", *everywhere, advised, cwd=ROOT).stdout
    wheels = [
        "pip",
        "compile",
        "pyproject.toml",
        "--all-extras",
        "--no-build",
        "--constraints",
        "constraints.txt",
    ]
    target = ["--python-version", version, "--python-platform", f"{processor}-pc-windows-msvc"]
    resolved = uv(*wheels, *target, cwd=ROOT)
    assert resolved.returncode == 0, resolved.stderr
