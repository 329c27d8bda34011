"""`goldfinch web`: the web server."""

import ipaddress
import signal
import socket
from typing import Any

import click
import waitress
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.urls import get_resolver

from annotator.processes import exit_with_supervisor
from annotator.startup import loading_code
from annotator.supervisor import listen, server_options
from labeling.accounts.links import first_account_path

THREADS = 8
MAX_REQUEST_BYTES = 4 * 2**30


@click.command()
@server_options
def web(host: str, port: int, demo: bool) -> None:
    """Start the web server alone."""
    exit_with_supervisor()
    if demo:
        from labeling.demo.study import add_demo

        add_demo()
    with loading_code():
        application = get_wsgi_application()
        get_resolver().check()  # Imports every view now, so that the first visitor does not wait for it.

    listener = listen(host, port)
    bound = ipaddress.ip_address(listener.getsockname()[0])
    if not settings.PUBLIC_URL:
        # Colleagues may know this computer by any name. On loopback a fixed list keeps other sites' scripts out.
        settings.ALLOWED_HOSTS.append(_url_host(host) if bound.is_loopback else "*")
    server = waitress.create_server(application, sockets=[listener], **_server_settings())
    name = socket.gethostname() if bound.is_unspecified else _url_host(host)
    _announce(settings.PUBLIC_URL or f"http://{name}:{listener.getsockname()[1]}", exposed=not bound.is_loopback)
    connection.close()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Waitress ends its running requests on an interrupt.
    server.run()


def _url_host(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _server_settings() -> dict[str, Any]:
    options = {
        "threads": THREADS,
        "max_request_body_size": MAX_REQUEST_BYTES,
        "connection_limit": 500,
        "asyncore_use_poll": True,
        "ident": "",
    }
    if settings.PUBLIC_URL.startswith("https://"):
        return {**options, "trusted_proxy": "*", "trusted_proxy_headers": "x-forwarded-proto x-forwarded-for"}
    return options


def _announce(url: str, exposed: bool) -> None:
    path = first_account_path()
    welcome = f"\nCreate the first account with this link, which works once:\n  {url}{path}" if path else ""
    if exposed and url.startswith("http://"):
        click.echo(
            "Warning: this is plain HTTP, so others on the network can read passwords and tweets. "
            "Use it on a network that you trust, or put it behind HTTPS (docs/deployment.md).",
            err=True,
        )
    click.echo(f"Goldfinch is running at {url}/{welcome}")
