"""An MCP server for the weather, from Open-Meteo. It sends a place's name, and needs no key."""

from typing import Any

import httpx
from mcp.server.fastmcp import FastMCP

from workshop import WorkshopError
from workshop.settings import read_settings

mcp = FastMCP("weather", log_level="WARNING")

ADDRESSES = {
    "ANALYST_GEOCODING_URL": "https://geocoding-api.open-meteo.com/v1/search",
    "ANALYST_FORECAST_URL": "https://api.open-meteo.com/v1/forecast",
}
MEASURES = {"temperature_2m": "temperature", "precipitation": "rain", "wind_speed_10m": "wind"}


@mcp.tool()
async def get_weather(city: str) -> str:
    """Get the current weather in a city. Give its name alone, without the country."""
    try:
        places = (await _get("ANALYST_GEOCODING_URL", name=city[:100], count=1)).get("results")
        if not places:
            raise WorkshopError(f"Open-Meteo knows no place called {city!r}.")
        place = places[0]
        position = {key: place[key] for key in ("latitude", "longitude")}
        found = await _get("ANALYST_FORECAST_URL", **position, current=",".join(MEASURES))
        now, units = found["current"], found["current_units"]
        facts = ", ".join(f"{word} {now[key]} {units[key]}" for key, word in MEASURES.items())
        name = ", ".join(filter(None, [place["name"], place.get("country")]))
    except httpx.HTTPStatusError as error:
        raise WorkshopError(f"Open-Meteo answered {error.response.status_code}.") from None
    except httpx.HTTPError as error:
        raise WorkshopError(f"Open-Meteo did not answer ({type(error).__name__}).") from None
    except (KeyError, ValueError):
        raise WorkshopError("Open-Meteo's answer could not be read.") from None
    return f"{name}: {facts}. (Weather data by Open-Meteo.com)"


async def _get(setting: str, **params: Any) -> dict[str, Any]:
    async with httpx.AsyncClient(timeout=20) as client:
        response = await client.get(
            read_settings().get(setting) or ADDRESSES[setting], params=params
        )
    return response.raise_for_status().json()


if __name__ == "__main__":
    mcp.run()
