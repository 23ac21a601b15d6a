"""The gateway's two hooks: who may use it, and what they are told when the budget is spent."""

import os
import secrets

from fastapi import HTTPException, Request
from litellm.integrations.custom_logger import CustomLogger
from litellm.proxy._types import UserAPIKeyAuth

CLASS_KEY = os.environ["CLASS_KEY"]


async def authenticate(request: Request, api_key: str) -> UserAPIKeyAuth:
    """Admits the class's key, and only to the chat route, where the budget applies."""
    if not CLASS_KEY or not secrets.compare_digest(api_key.encode(), CLASS_KEY.encode()):
        raise HTTPException(401, "That is not the class's key.")
    if request.scope["path"] != "/v1/chat/completions":
        raise HTTPException(403, "The class's key is only for /v1/chat/completions.")
    return UserAPIKeyAuth(api_key=api_key)


class BudgetMessage(CustomLogger):
    """LiteLLM reports a spent budget as a rate limit, on which clients wait and try again."""

    async def async_post_call_failure_hook(self, original_exception: Exception, **_: object):
        if "crossed budget" in str(original_exception):
            return HTTPException(402, "The class's budget is spent.")
        return None


budget_message = BudgetMessage()
