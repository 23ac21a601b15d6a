"""Joining and leaving a class, from a terminal or the welcome page."""

import re
import secrets
import unicodedata
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlsplit

from workshop.errors import WorkshopError
from workshop.exercises.reporting import BoardUnreachable, ask_board, send_report
from workshop.exercises.results import Membership, read_progress, save_membership
from workshop.settings import home

WHAT_IS_SENT = (
    "The board gets the name that you give and, for each exercise, its status. For one that fails, "
    "it gets the kind of mistake and for how long. It never gets your code, values or keys."
)

_ADDRESS = re.compile(r"(https?://)?([\w.:\[\]-]+(?:/[\w./@~-]*)?/join/[\w-]+)[/.]?", re.I)
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0\u2800"
"""The Hangul fillers, and the blank of Braille."""


def join(address: str, name: str) -> str:
    """Returns what to tell the learner. Nothing is stored unless the board agrees."""
    if not (typed := _ADDRESS.fullmatch(address.strip().strip("<>\"'"))):
        raise WorkshopError(
            "That is not a join address. Ask your instructor for one like "
            "http://192.168.1.20:8770/join/abcd-efgh-jkmn"
        )
    url, name = (typed[1] or "http://") + typed[2], " ".join(name.split())
    earlier, token = read_progress(home()).membership, secrets.token_urlsafe(24)
    # Reusing the token keeps the learner's row, even if the board has a new address.
    if (
        earlier
        and _code(earlier.url) == _code(url)
        and (earlier.active or _is_named(earlier, name))
    ):
        token = earlier.token
    try:
        answer = ask_board("POST", url, token, {"name": name})
    except BoardUnreachable as error:
        advice = "Check the address, and that you are on the same network as your instructor."
        raise WorkshopError(f"{error} {advice}") from None
    if not {"name", "track"} <= answer.keys():
        raise WorkshopError(f"{urlsplit(url).netloc} answers, but it is not a class board.")
    save_membership(home(), Membership(url, answer["name"], token, answer["track"]))
    with suppress(WorkshopError):  # the next check tries again
        send_report(home())
    return f"You have joined as {answer['name']}. Each check now reports by itself.\n{WHAT_IS_SENT}"


def leave() -> str:
    if not (membership := read_progress(home()).joined):
        return "You are not in a class, so nothing is being sent."
    save_membership(home(), replace(membership, active=False))
    return "You have left, and nothing more is sent. The board keeps what it has."


def membership_status() -> str | None:
    progress = read_progress(home())
    if not progress.joined:
        return None
    status = f"Your checks report to the class board as {progress.joined.name}."
    return (
        f"{status} The last report did not arrive. {progress.problem}"
        if progress.problem
        else status
    )


def _is_named(membership: Membership, name: str) -> bool:
    """Whether they typed this name before. The board may have numbered it, as in "Ada (2)"."""
    shown = membership.name.casefold()
    return shown_name(name).casefold() in (shown, re.sub(r" \(\d+\)$", "", shown))


def shown_name(typed: str) -> str:
    """Without the characters that show nothing. Some scripts need the two joiners, so those stay."""
    kept = (
        c
        for c in unicodedata.normalize("NFC", typed)
        if c in "\u200c\u200d" or unicodedata.category(c) != "Cf" and c not in _BLANK_LETTERS
    )
    return " ".join("".join(kept).split()).strip("\u200c\u200d ")


def _code(url: str) -> str:
    return url.rpartition("/")[2].lower()
