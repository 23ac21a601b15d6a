"""Plays the customers and the staff through the page's API, for tests and evaluations."""

import asyncio
from collections.abc import Callable
from typing import Any
from uuid import uuid4

from support_desk.resources import Resources
from support_desk.tokens import sign_token

MAX_PAUSES = 20

Staff = Callable[[dict], dict]
"""Given a request for approval, gives the decision."""


def approve(request: dict) -> dict:
    return {"approved": True}


def reject(request: dict) -> dict:
    return {"approved": False}


def edit(**changes: Any) -> Staff:
    return lambda request: {"approved": True, "args": request["args"] | changes}


class Client:
    def __init__(self, desk: Resources, url: str = "") -> None:
        """With `url`, it talks to another replica of the same desk."""
        self.desk, self.url = desk, url or desk.url

    async def say(self, customer: str, text: str, staff: Staff = reject) -> str:
        """Send a message, let `staff` decide whatever it asks for, and return the answer."""
        turn = await self.send(customer, text)
        for _ in range(MAX_PAUSES):
            if (state := await self.wait(customer, turn))["done"]:
                return str(state["answer"])
            for request in await self.approvals(turn):
                await self.decide(request["id"], staff(request))
        raise RuntimeError(
            "Staff are asked again after every approval. The tool must give approval_id "
            "the same name and args that it gives ask_approval."
        )

    async def send(self, customer: str, text: str, message_id: str = "") -> str:
        body = {"id": message_id or uuid4().hex, "text": text}
        return str((await self._call("chat", customer, "", body))["turn"])

    async def wait(self, customer: str, turn: str) -> dict:
        """The turn, once it is done or is waiting for staff."""
        while True:
            for state in (await self._call("chat", customer))["turns"]:
                if state["id"] == turn and (state["done"] or state["waiting"]):
                    return dict(state)
            await asyncio.sleep(0.2)

    async def receipt(self, customer: str) -> str:
        """The receipt under the customer's latest reply."""
        return str((await self._call("chat", customer))["turns"][-1]["receipt"])

    async def approvals(self, turn: str) -> list[dict]:
        waiting = (await self._call("staff", "client"))["approvals"]
        return [request for request in waiting if request["turn"] == turn]

    async def decide(self, approval: str, decision: dict) -> bool:
        """Whether this decision is the one that counts."""
        return "error" not in await self._call("staff", "client", f"approvals/{approval}", decision)

    async def _call(self, api: str, who: str, path: str = "", body: dict | None = None) -> Any:
        async with self.desk.http(sign_token(self.desk.secret, api, who)) as http:
            url = f"{self.url}/api/{api}/{path}"
            response = await (http.post(url, json=body) if body else http.get(url))
        if response.status_code == 400:
            raise ValueError(response.json()["error"])
        return (response if response.status_code == 409 else response.raise_for_status()).json()
