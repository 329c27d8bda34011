"""`goldfinch serve`: one small process that keeps the web server and the workers running."""

import ipaddress
import os
import socket
from collections.abc import Callable
from typing import Any

import click

from annotator.home import home_folder, sole_use
from annotator.processes import supervise
from labeling.errors import Refusal


def server_options(command: Callable[..., Any]) -> Callable[..., Any]:
    host = click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets other computers join.")
    port = click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))
    demo = click.option("--demo", is_flag=True, help="Add a study of model-written tweets to try things on.")
    return host(port(demo(command)))


@click.command()
@server_options
def serve(host: str, port: int, demo: bool) -> int:
    """Start the web server and the workers."""
    home = home_folder()
    with sole_use(home):
        # Port 0 is settled here, so that a restarted web server keeps its address.
        with listen(host, port) as trial:
            address, port = trial.getsockname()[:2]
        # Job rows are the truth, so the embedded broker can start empty instead of growing for ever.
        for leftover in home.glob("broker.sqlite3*"):
            leftover.unlink()
        web = ["web", "--host", host, "--port", str(port), *(["--demo"] if demo else [])]
        workers = [["worker", "--queue", queue] for queue in ("general", "learning")]
        return supervise([web, *workers], first_is_ready=lambda: _is_listening(address, port))


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise Refusal(f"Cannot listen on {host} port {port}: {cause}. Try another --port or --host.") from None


def _is_listening(address: str, port: int) -> bool:
    if ipaddress.ip_address(address).is_unspecified:
        address = "::1" if ":" in address else "127.0.0.1"
    try:
        socket.create_connection((address, port), timeout=1).close()
    except OSError:
        return False
    return True
