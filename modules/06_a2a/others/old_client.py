"""A client on version 0.3 of the A2A SDK: python old_client.py URL TEXT"""

import asyncio
import sys

import httpx
from a2a.client import ClientConfig, ClientFactory, create_text_message_object


async def main(url: str, text: str) -> None:
    async with httpx.AsyncClient(timeout=300) as http:
        client = await ClientFactory.connect(url, ClientConfig(httpx_client=http))
        events = client.send_message(create_text_message_object(content=text))
        task, _ = [event async for event in events][-1]
    print(
        task.status.state.value, [artifact.parts[0].root.text for artifact in task.artifacts or []]
    )


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
