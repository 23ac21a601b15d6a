"""The gateway's hooks: who may use it, and how much. See docs/hosting.md."""

import os
import secrets
import sqlite3
import sys
from contextlib import closing, suppress
from pathlib import Path

import litellm
from fastapi import HTTPException, Request
from litellm.integrations.custom_logger import CustomLogger
from litellm.proxy._types import UserAPIKeyAuth

CLASS_KEY = os.environ["CLASS_KEY"]
DAILY_DOLLARS = float(os.environ.get("CLASS_BUDGET", 20))
LEDGER = Path(__file__).with_name("spent.db")


def token_prices() -> tuple[float, float]:
    """Dollars for one token of input, and for one of output. Without them, nothing is served."""
    with suppress(Exception):  # LiteLLM raises a bare Exception for a model that it does not know
        if given := os.environ.get("PROVIDER_PRICES"):
            prices = [float(price) / 1e6 for price in given.split(",")]
        else:
            known = litellm.get_model_info(os.environ["PROVIDER_MODEL"])
            prices = [known["input_cost_per_token"], known["output_cost_per_token"]]
        if len(prices) == 2 and min(prices) > 0:
            return prices[0], prices[1]
    sys.exit(
        "The budget needs this model's prices. Set PROVIDER_PRICES to the dollars for a million "
        "tokens of input and of output, such as 0.4,1.6"
    )


INPUT_PRICE, OUTPUT_PRICE = token_prices()


def run_sql(sql: str, *values: object) -> list[tuple]:
    # LiteLLM's own budget is in memory, so each restart would give the class a new one.
    with closing(sqlite3.connect(LEDGER, timeout=30)) as ledger, ledger:
        return ledger.execute(sql, values).fetchall()


run_sql("CREATE TABLE IF NOT EXISTS spent (at REAL, dollars REAL)")
run_sql("PRAGMA user_version = 1")


async def authenticate(request: Request, api_key: str) -> UserAPIKeyAuth:
    """Admits the class's key, and only to the chat route, where the budget applies."""
    if not CLASS_KEY or not secrets.compare_digest(api_key.encode(), CLASS_KEY.encode()):
        raise HTTPException(401, "That is not the class's key.")
    if request.scope["path"] != "/v1/chat/completions":
        raise HTTPException(403, "The class's key is only for /v1/chat/completions.")
    return UserAPIKeyAuth(api_key=api_key)


class Budget(CustomLogger):
    async def async_pre_call_hook(self, **_: object) -> None:
        [(spent,)] = run_sql("SELECT total(dollars) FROM spent WHERE at > julianday('now') - 1")
        if spent >= DAILY_DOLLARS:
            raise HTTPException(402, "The class's budget is spent.")  # on 429, clients would wait

    async def async_log_success_event(self, kwargs: dict, response_obj, **_: object) -> None:
        usage = response_obj.usage
        dollars = usage.prompt_tokens * INPUT_PRICE + usage.completion_tokens * OUTPUT_PRICE
        # LiteLLM's own figure is the higher one where a long prompt has a higher price.
        dollars = max(dollars, kwargs.get("response_cost") or 0)
        run_sql("INSERT INTO spent VALUES (julianday('now'), ?)", dollars)


budget = Budget()
