"""Finding an agent's card, from the agent's address or from the card's own."""

from urllib.parse import urlsplit

import httpx
from a2a.client import A2ACardResolver
from a2a.types import AgentCard
from a2a.utils.errors import A2AError

from support_desk.interop import InteropError

BINDINGS = ["JSONRPC", "HTTP+JSON"]
_CARD_PATHS = [".well-known/agent-card.json", ".well-known/agent.json"]  # the second, before 0.3


async def fetch_card(http: httpx.AsyncClient, url: str, headers: dict[str, str]) -> AgentCard:
    base, paths = url, _CARD_PATHS
    if urlsplit(url).path.endswith(".json"):
        base, _, name = url.rpartition("/")
        paths = [name]
    for path in paths:
        try:
            card = await A2ACardResolver(http, base, path).get_agent_card(
                None, {"headers": headers}
            )
        except (A2AError, httpx.InvalidURL) as error:
            if isinstance(error.__cause__ or error, httpx.RequestError | httpx.InvalidURL):
                raise InteropError(f"No A2A agent answers at {url}. Is it running?") from error
            status = getattr(error, "status_code", None)
            found = f"status {status}" if status else "something else"
            if status in (401, 403):
                break
        else:
            return _usable(card, url)
    raise InteropError(f"A server answers at {url}, but gives {found} for an Agent Card.")


def _usable(card: AgentCard, url: str) -> AgentCard:
    offered = sorted({interface.protocol_binding for interface in card.supported_interfaces})
    if set(offered).isdisjoint(BINDINGS):
        raise InteropError(
            f"The card at {url} offers {', '.join(offered) or 'no address'}, and this client "
            f"speaks {' and '.join(BINDINGS)}."
        )
    return card
