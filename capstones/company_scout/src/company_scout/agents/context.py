"""What every agent is given when it is built."""

from dataclasses import dataclass
from pathlib import Path

from company_scout.config import Config
from company_scout.llm import Llm, configured_llm
from company_scout.store.catalogue import Catalogue


@dataclass(frozen=True)
class AgentContext:
    folder: Path
    config: Config
    address: str = ""
    """This process's address. Each agent is served at a path with its name."""
    scheduled: bool = False
    """Whether the scheduled refresh runs. It is off for a one-off command."""

    @property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.folder)

    def address_of(self, agent: str) -> str:
        member = self.config.agents.get(agent)
        return member.url if member and member.url else f"{self.address}/{agent}/"

    def llm(self) -> Llm | None:
        return configured_llm(self.config.model_prices)
