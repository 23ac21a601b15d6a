"""Course folders to update: installed ones, and clones whose upstream is a folder."""

import shutil
import subprocess

import pytest

from workshop.course.restore import write_files


def git(folder, *args):
    if not shutil.which("git"):
        pytest.skip("It needs git.")
    who = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    return subprocess.run(["git", *who, *args], cwd=folder, check=True, capture_output=True).stdout


def publish(upstream, files):
    write_files(upstream, files)
    git(upstream, "add", "--all")
    git(upstream, "commit", "-m", "A new version")


def cloned(tmp_path, files):
    git(tmp_path, "init", "upstream")
    clone_files = {"src/workshop/__init__.py": b"", ".gitignore": b".workshop/\nbackups/\n"}
    publish(tmp_path / "upstream", clone_files | files)
    git(tmp_path, "clone", "upstream", "my café")
    return tmp_path / "my café"
