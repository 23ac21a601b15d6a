"""Deciding which machine a URL may reach, before any connection is opened."""

import asyncio
import ipaddress
import os
import socket

import httpx

SAMPLE_VARIABLE = "SCOUT_SAMPLE_ADDRESS"
"""Where the invented web is served. team.py sets it for its children; blank means the real web."""

_TRANSLATED = ipaddress.ip_network("64:ff9b::/96")  # IPv6 addresses that a gateway turns into IPv4


class FetchError(Exception):
    """Why a page was not read."""


def sample_address() -> str:
    return os.environ.get(SAMPLE_VARIABLE, "")


async def destination(url: httpx.URL) -> httpx.URL:
    """The URL with its host replaced by an address that has been checked.

    Connecting to that very address means that a name cannot pass the check and then change.
    """
    if url.scheme not in ("http", "https") or not url.host or url.userinfo:
        raise FetchError(f"{url} is not a plain web address.")
    if sample := sample_address():
        if not url.host.endswith(".example"):
            raise FetchError(f"{url.host} is not on the invented web. Set SCOUT_WEB=real.")
        return httpx.URL(sample).copy_with(raw_path=url.raw_path)
    addresses = await resolve(url.raw_host.decode())
    if not all(map(is_public, addresses)):
        raise FetchError(f"{url.host} is a private address, so it was refused.")
    return url.copy_with(host=min(addresses, key=lambda address: ":" in address))  # IPv4 first


async def resolve(host: str) -> list[str]:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (socket.gaierror, UnicodeError):
        raise FetchError(f"{host} was not found.") from None
    return [str(address[0]) for *_, address in found]


def is_public(text: str) -> bool:
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv6Address):
        if address in _TRANSLATED:
            address = ipaddress.IPv4Address(address.packed[-4:])
        elif address.is_site_local:
            return False
        else:
            address = address.ipv4_mapped or address.sixtofour or address
    return address.is_global and not (address.is_multicast or address.is_reserved)
