"""From a file of labelled tweets to a release, through the API. It needs `pip install httpx`.

Usage: python file_to_release.py SERVER TOKEN FILE
"""

import sys
import time
from pathlib import Path
from typing import Any

import httpx

server, token, path = sys.argv[1:]
client = httpx.Client(base_url=f"{server}/api/", headers={"Authorization": f"Token {token}"}, timeout=60)


def call(method: str, url: str, **body: Any) -> httpx.Response:
    response = client.request(method, url, **body)
    if response.is_error:
        sys.exit(response.json()["error"]["message"])
    return response


def finished(url: str) -> dict[str, Any]:
    """Poll a job or an import until it ends."""
    while (work := call("GET", url).json())["state"] not in ("done", "failed"):
        time.sleep(0.2)
    return work if work["state"] == "done" else sys.exit(work["error"])


study = "studies/" + call("POST", "studies/", json={"name": Path(path).stem, "overlap": 1}).json()["slug"]

with Path(path).open("rb") as file:
    upload = call("POST", f"{study}/imports/", files={"file": file}).json()
print("Imported", finished(f"{study}/imports/{upload['id']}/")["report"]["tweets"], "tweets")

# Tweets that came without labels are dealt as cards. A real client would ask a person; this one skips them.
dealt = call("POST", f"{study}/next/")
card = dealt.json() if dealt.status_code == 200 else None
while card:
    print("Not labelled:", card["tweet"]["text"])
    card = call("POST", f"{study}/answers/", json={"card": card["card"], "skip": True}).json()["next"]

print("Alpha:", call("GET", f"{study}/agreement/").json()["tweet"]["alpha"])

job = call("POST", f"{study}/releases/", json={"rule": "majority"}).json()
number = finished(f"{study}/jobs/{job['id']}/")["result"]["number"]
Path("release.zip").write_bytes(call("GET", f"{study}/releases/{number}/download/").content)
print("Wrote release.zip")
