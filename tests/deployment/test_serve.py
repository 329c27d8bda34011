import re
import signal
import socket
import stat

import httpx
import psutil
import pytest

from tests.deployment.servers import is_gone
from tests.installation import wait_for


def children_of(process):
    """By their last argument: the port for the web server, and the queue for each worker."""
    try:
        return {child.cmdline()[-1]: child for child in psutil.Process(process.pid).children() if child.cmdline()}
    except psutil.Error:
        return {}


def all_three(process):
    return wait_for(lambda: len(found := children_of(process)) == 3 and {"general", "learning"} < {*found} and found)


def answers(url):
    try:
        return httpx.get(f"{url}/healthz", timeout=30).status_code == 200
    except httpx.TransportError:
        return False


def test_a_first_start_is_private_and_says_only_where_to_go(installation):
    server = installation.serve()
    assert answers(installation.url)
    assert httpx.get(installation.first_link).status_code == 200
    wait_for((installation.home / "broker.sqlite3").exists)
    assert re.fullmatch(
        r"Goldfinch is running at http://127.0.0.1:\d+/\nCreate .*\n  http\S+\n", server.log.read_text()
    )
    assert httpx.get(installation.url, headers={"Host": "another.example"}).status_code == 400
    for name in ("secret-key", "goldfinch.sqlite3"):
        assert stat.S_IMODE((installation.home / name).stat().st_mode) == 0o600

    second = installation.run("serve", "--port", 0, check=False)
    assert (second.returncode, second.stderr.count("\n")) == (1, 1)
    assert "already running" in second.stderr


def test_there_is_no_first_link_once_the_installation_has_an_owner(installation):
    installation.run("migrate")
    installation.python("User.objects.create_superuser('owner')")
    installation.serve(command="web")
    assert installation.first_link is None


def test_dead_children_come_back_at_the_same_address(installation):
    server = installation.serve()
    before = all_three(server)
    for child in before.values():
        child.kill()
    wait_for(lambda: not {*all_three(server).values()} & {*before.values()})
    wait_for(lambda: answers(installation.url))


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGKILL, signal.SIGHUP], ids=lambda sent: sent.name)
def test_no_process_outlives_the_server(installation, signal_number):
    server = installation.serve()
    children = all_three(server).values()
    server.send_signal(signal_number)
    assert server.wait(60) == (0 if signal_number == signal.SIGINT else -signal_number)
    wait_for(lambda: all(map(is_gone, children)), 60)
    assert "Traceback" not in server.log.read_text()


def test_host_lets_colleagues_in_by_any_name_and_warns_about_plain_http(installation):
    server = installation.serve("--host", "0.0.0.0")
    port = installation.url.rsplit(":", 1)[1]
    assert httpx.get(f"http://127.0.0.1:{port}/sign-in/", headers={"Host": f"lab-computer:{port}"}).status_code == 200
    assert "plain HTTP" in server.log.read_text()


def test_a_port_in_use_is_told_in_one_line(installation):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = installation.run("serve", "--port", port, check=False)
    assert result.returncode == 1
    assert result.stderr == (
        f"goldfinch: Cannot listen on 127.0.0.1 port {port}: Address already in use. Try another --port or --host.\n"
    )


def test_a_database_that_cannot_be_reached_is_told_in_one_line(installation):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        installation.env["DATABASE_URL"] = f"postgres://goldfinch:hush@127.0.0.1:{closed.getsockname()[1]}/goldfinch"
        result = installation.run("serve", "--port", 0, check=False)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "DATABASE_URL" in result.stderr and "hush" not in result.stderr
