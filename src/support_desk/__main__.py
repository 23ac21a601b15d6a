"""python -m support_desk [serve | eval]. README.md lists the settings."""

import argparse
import asyncio
import contextlib
import json
import os
import sys
from pathlib import Path

from langchain.chat_models import init_chat_model
from langchain_core.language_models import BaseChatModel
from sqlalchemy.exc import ArgumentError, OperationalError

from support_desk.app import running
from support_desk.evaluation import evaluate, summarize
from support_desk.middleware import reason
from support_desk.resources import SetupError
from support_desk.settings import Settings
from support_desk.shop.scenarios import SPLITS


async def serve(model: BaseChatModel, args: argparse.Namespace) -> None:
    pairs = (pair.partition("=") for pair in os.environ.get("DESK_URLS", "").split(",") if pair)
    settings = Settings(
        data=Path(os.environ.get("DESK_DATA") or "data"),
        database=os.environ.get("DESK_DATABASE", "").strip(),
        host=args.host,
        port=args.port,
        demo=args.demo or args.host == "127.0.0.1" and not args.no_demo,
        urls={name.strip(): url.strip() for name, _, url in pairs},
    )
    async with running(model, settings) as desk:
        print(f"The desk is at {desk.url}", flush=True)
        await asyncio.Event().wait()


async def score(model: BaseChatModel, args: argparse.Namespace) -> None:
    results = []
    async for result in evaluate(model, SPLITS[args.split], max(1, args.trials)):
        print(json.dumps(result), flush=True)
        results.append(result)
    print(json.dumps(summarize(results)))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m support_desk")
    parser.add_argument("command", nargs="?", choices=["serve", "eval"], default="serve")
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--demo", action="store_true", help="the page, on any host")
    parser.add_argument("--no-demo", action="store_true", help="no page, even on 127.0.0.1")
    parser.add_argument("--split", choices=list(SPLITS), default="all")
    parser.add_argument("--trials", type=int, default=1)
    args = parser.parse_args()
    if not (name := os.environ.get("DESK_MODEL", "").strip()):
        sys.exit("Set DESK_MODEL to provider:model, and set that provider's key.")
    try:
        model = init_chat_model(name)
    except Exception as error:
        sys.exit(f"DESK_MODEL={name} cannot be used: {reason(error)}")
    if sys.platform == "win32":  # PostgreSQL's driver cannot use Windows' default event loop
        asyncio.set_event_loop_policy(asyncio.WindowsSelectorEventLoopPolicy())
    try:
        with contextlib.suppress(KeyboardInterrupt):
            asyncio.run((serve if args.command == "serve" else score)(model, args))
    except (ArgumentError, OperationalError) as error:
        sys.exit(f"The database cannot be opened. Check DESK_DATABASE. {reason(error)}")
    except SetupError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
