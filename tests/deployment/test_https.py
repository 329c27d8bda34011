"""The nginx block of docs/deployment.md, in front of a real server."""

import re
import signal
import ssl
import subprocess

import httpx

from tests.deployment.servers import Server, program
from tests.installation import PASSWORD, ROOT, free_port

CERTIFICATE = "req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1"


class Nginx(Server):
    quit_signal = signal.SIGTERM

    def __init__(self, upstream_port):
        super().__init__()
        files = ["-out", "labels.pem", "-keyout", "labels.key"]
        subprocess.run(
            [program("openssl"), *CERTIFICATE.split(), *files], cwd=self.folder, check=True, capture_output=True
        )
        block = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/deployment.md").read_text(), re.DOTALL)[1]
        block = block.replace("443", f"127.0.0.1:{self.port}").replace(":8000", f":{upstream_port}")
        scratch = "".join(f"{use}_temp_path {use};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        http = f"access_log off; {scratch} {block.replace('/etc/ssl/', '')}"
        (self.folder / "nginx.conf").write_text(f"daemon off; master_process off; pid pid; events {{}} http {{{http}}}")

    def command(self):
        return [program("nginx"), "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"]


def test_the_owner_signs_up_and_invites_through_https(installation):
    port = free_port()
    with Nginx(port) as proxy:
        url = installation.env["GOLDFINCH_URL"] = f"https://127.0.0.1:{proxy.port}"
        server = installation.serve(command="web", port=port)
        trust = ssl.create_default_context(cafile=proxy.folder / "labels.pem")
        browser = httpx.Client(base_url=url, verify=trust, headers={"Origin": url}, timeout=60)

        assert "max-age" in browser.get(installation.first_link).headers["Strict-Transport-Security"]
        browser.headers["X-CSRFToken"] = browser.cookies["csrftoken"]
        browser.post(installation.first_link, data={"username": "owner", "password1": PASSWORD, "password2": PASSWORD})
        assert {cookie.name: cookie.secure for cookie in browser.cookies.jar}["goldfinch_session"]
        browser.headers["X-CSRFToken"] = browser.cookies["csrftoken"]
        browser.post("/api/studies/", json={"name": "demo"})
        assert browser.post("/api/studies/demo/links/", json={}).json()["url"].startswith(f"{url}/join/")
        assert browser.get("/static/theme.css").status_code == 200

    assert httpx.get(f"http://127.0.0.1:{port}/sign-in/").headers["Location"].startswith("https://")
    assert httpx.get(f"http://127.0.0.1:{port}/healthz").status_code == 200
    assert "Warning" not in server.log.read_text()


def test_the_deployment_check_is_clean(installation):
    installation.env["GOLDFINCH_URL"] = "https://labels.example.org"
    assert "no issues (0 silenced)" in installation.run("check", "--deploy", "--fail-level", "WARNING").stdout


def test_the_page_lists_every_setting():
    sources = (ROOT / "annotator/settings.py").read_text() + (ROOT / "annotator/home.py").read_text()
    listed = re.findall(r"^\| `([A-Z_]+)` \|", (ROOT / "docs/deployment.md").read_text(), re.MULTILINE)
    assert set(listed) == set(re.findall(r'environ\.get\("(\w+)"', sources))
