"""A board on loopback, and learners who talk to it."""

import csv
import io
import json
import subprocess
from contextlib import contextmanager

import httpx
import nbformat

from support.processes import WORKSHOP, running
from workshop.exercises.catalogue import exercises

CORE = "modules/01_agent_loop/core_agent_loop.ipynb"
CHAT = exercises()["chat"].solution
FORGETFUL_CHAT = CHAT.replace("history.append(reply)", "pass")

http = httpx.Client(trust_env=False, timeout=60)


def rows_of(table):
    return {row["name"]: row for row in csv.DictReader(io.StringIO(table.lstrip("\ufeff")))}


def results(board):
    return rows_of(http.get(board["results"]).text)


def send(method, board, who, **body):
    headers = {"Authorization": f"Bearer {who:-<16}"}
    return http.request(method, board["join"], json={"format": 1, **body}, headers=headers)


def join(board, who, name=None):
    return send("POST", board, who, name=who if name is None else name)


def report(board, who, revision=1, **results):
    results = {k: {"status": v} if isinstance(v, str) else v for k, v in results.items()}
    return send("PUT", board, who, revision=revision, results=results)


@contextmanager
def board_command(*args, **options):
    command = [*WORKSHOP, "class", "--json", *args]
    with running(command, stdout=subprocess.PIPE, **options) as process:
        yield json.loads(process.stdout.readline())


def write_answer(course, name, code):
    notebook = nbformat.read(course / CORE, 4)
    [cell] = [cell for cell in notebook.cells if f"\ndef {name}(" in f"\n{cell.source}"]
    cell.source = code
    nbformat.write(notebook, course / CORE)
