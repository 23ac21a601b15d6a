"""Taking a port, with a message if it cannot be had."""

import errno
import socket

from workshop.errors import WorkshopError

LOOPBACK = "127.0.0.1"


def listen(host: str = LOOPBACK, port: int = 0) -> socket.socket:
    """Port 0 is any free one."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise WorkshopError(f"Port {port} is taken. Choose another with --port.") from None
        if error.errno == errno.EADDRNOTAVAIL:
            raise WorkshopError(f"{host} is not an address of this machine.") from None
        raise WorkshopError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
    # asyncio sets this only on sockets that it made; without it, small replies wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def available_port(host: str = LOOPBACK, port: int = 0) -> int:
    """For a framework that insists on binding by itself."""
    with listen(host, port) as trial:
        return int(trial.getsockname()[1])


def browser_url(host: str, port: int) -> str:
    """Where a browser on this machine finds a server that listens there."""
    host = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
