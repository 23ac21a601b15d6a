"""python -m support_desk [serve | eval | invite]. README.md lists the settings."""

import argparse
import asyncio
import contextlib
import json
import os
import sys
from pathlib import Path
from typing import Any

from sqlalchemy.exc import ArgumentError, OperationalError

from support_desk.app import running
from support_desk.evaluation import evaluate, summarize
from support_desk.middleware import reason
from support_desk.model import configured_model
from support_desk.resources import open_resources
from support_desk.settings import Settings, SetupError
from support_desk.shop import data
from support_desk.shop.scenarios import SPLITS
from support_desk.tokens import sign_token

PAGES = {"customer": "chat", "staff": "staff"}
"""Each role's page, which is also its token's audience."""


def read_settings(args: argparse.Namespace) -> Settings:
    pairs = (pair.partition("=") for pair in os.environ.get("DESK_URLS", "").split(",") if pair)
    public_url = os.environ.get("DESK_PUBLIC_URL", "").strip()
    if public_url and not public_url.startswith(("http://", "https://")):
        raise SetupError("DESK_PUBLIC_URL must start with https:// or http://.")
    return Settings(
        data=Path(os.environ.get("DESK_DATA") or "data"),
        database=os.environ.get("DESK_DATABASE", "").strip(),
        host=args.host,
        port=args.port,
        public_url=public_url,
        demo=args.demo,
        urls={name.strip(): url.strip() for name, _, url in pairs},
    )


async def serve(args: argparse.Namespace) -> None:
    async with running(configured_model(), read_settings(args)) as desk:
        print(f"The desk is at {desk.url if args.demo else desk.public_url}", flush=True)
        if not args.demo:
            print("For a link to it, run this command with: invite customer NAME", flush=True)
        await asyncio.Event().wait()


async def score(args: argparse.Namespace) -> None:
    results = []
    async for result in evaluate(configured_model(), SPLITS[args.split], max(1, args.trials)):
        print(json.dumps(result), flush=True)
        results.append(result)
    print(json.dumps(summarize(results)))


async def invite(args: argparse.Namespace) -> None:
    if not (args.role and args.name.strip() and 0 < args.days <= 365):
        raise SetupError("Use: invite customer NAME, or invite staff NAME. --days is at most 365.")
    no_model: Any = None
    url, page = f"http://127.0.0.1:{args.port}", PAGES[args.role]
    async with open_resources(no_model, read_settings(args), url) as desk:
        if args.role == "customer" and not data.rows_for_staff(desk.db, args.name):
            print(f"The database has nothing of {args.name!r} yet.", file=sys.stderr)
        token = sign_token(desk.secret, page, args.name, args.days * 24 * 3600)
        print(f"{desk.public_url}/{page}#{token}")


COMMANDS = {"serve": serve, "eval": score, "invite": invite}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m support_desk")
    parser.add_argument("command", nargs="?", choices=list(COMMANDS), default="serve")
    parser.add_argument("role", nargs="?", choices=list(PAGES), help="whom to invite")
    parser.add_argument("name", nargs="?", default="")
    parser.add_argument("--days", type=float, default=7, help="how long the link works")
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument(
        "--demo",
        action=argparse.BooleanOptionalAction,
        default=False,
        help="a page at 127.0.0.1 that lets anyone be staff or any customer",
    )
    parser.add_argument("--split", choices=list(SPLITS), default="all")
    parser.add_argument("--trials", type=int, default=1)
    args = parser.parse_args()
    if sys.platform == "win32":  # PostgreSQL's driver cannot use Windows' default event loop
        asyncio.set_event_loop_policy(asyncio.WindowsSelectorEventLoopPolicy())
    try:
        with contextlib.suppress(KeyboardInterrupt):
            asyncio.run(COMMANDS[args.command](args))
    except (ArgumentError, OperationalError) as error:
        sys.exit(f"The database cannot be opened. Check DESK_DATABASE. {reason(error)}")
    except SetupError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
