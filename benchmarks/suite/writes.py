"""One example of each API call that writes. No worker is running, so a call that starts a job is timed alone."""

from benchmarks.suite.report import going_on_after_failure
from benchmarks.suite.routes import API, Stopwatch

TWEETS = {"file": ("tweets.csv", b"id,text\n1,A tweet about Brandak\n")}


def time_writes(watch: Stopwatch) -> None:
    for group in (_label, _review, _tweets, _people, _scheme, _files, _entities, _proposals, _learning):
        with going_on_after_failure(group.__name__):
            group(watch)


def _listed(watch: Stopwatch, path: str) -> list[int]:
    return [row["id"] for row in watch.client.get(API + path).json()["results"]]


def _label(watch: Stopwatch) -> None:
    watch.write("POST", "hand/")
    card = watch.write("POST", "next/")
    first_word = card["tweet"]["text"].split()[0]
    card = watch.write("POST", f"cards/{card['card']}/targets/", json={"start": 0, "end": len(first_word)})
    targets = {target["id"]: "neutral" for target in card["targets"]}
    watch.write("POST", "answers/", json={"card": card["card"], "label": "neutral", "targets": targets})
    watch.write("PUT", "pass/", json={"questions": "both"})


def _review(watch: Stopwatch) -> None:
    question = _listed(watch, "review/")[0]
    watch.write("POST", f"review/{question}/decision/", json={"label": "neutral"})
    watch.write("POST", f"review/{question}/undo/")


def _tweets(watch: Stopwatch) -> None:
    tweets = [row["key"] for row in watch.client.get(f"{API}tweets/").json()["results"]]
    watch.write("POST", "tweets/actions/", json={"ids": tweets, "action": "exclude"})
    watch.write("PUT", f"targets/{_listed(watch, 'targets/')[-1]}/", json={"excluded": True})


def _people(watch: Stopwatch) -> None:
    member = _listed(watch, "members/")[-1]
    watch.write("PATCH", f"members/{member}/", json={"state": "paused"})
    watch.write("POST", f"members/{member}/reset/")
    watch.write("POST", "links/", json={})
    watch.write("DELETE", f"links/{_listed(watch, 'links/')[0]}/")
    token = watch.write("POST", "/api/tokens/", json={"name": "benchmark"})
    watch.write("DELETE", f"/api/tokens/{token['id']}/")


def _scheme(watch: Stopwatch) -> None:
    watch.write("POST", "/api/studies/", json={"name": "another"})
    watch.write("PATCH", "", json={"overlap": 4})
    watch.write("POST", "guidelines/", json={"text": "Label the author's mood."})
    label = watch.write("POST", "labels/", json={"name": "ironic"})
    watch.write("PATCH", f"labels/{label['id']}/", json={"name": "sarcastic"})
    watch.write("DELETE", f"labels/{label['id']}/")


def _files(watch: Stopwatch) -> None:
    first, second = (watch.write("POST", "imports/", files=TWEETS, data={"hold": "true"})["id"] for _ in range(2))
    watch.write("POST", f"imports/{first}/preview/", json={})
    watch.write("POST", f"imports/{first}/start/", json={})
    watch.write("DELETE", f"imports/{second}/")
    watch.write("POST", "exports/", json={})
    watch.write("POST", "releases/", json={})
    watch.write("DELETE", "releases/1/")
    watch.write("POST", "statistics/", json={})


def _entities(watch: Stopwatch) -> None:
    watch.write("POST", "draw/preview/", json={})
    watch.write("POST", "draw/", json={})
    watch.write("DELETE", "draw/")
    watch.write("POST", "entities/", json={"entities": [{"name": "Brandzz"}]})
    watch.write("POST", "entities/file/", files={"file": ("entities.csv", b"entity\nBrandyy\n")})
    entity = _listed(watch, "entities/")[0]
    watch.write("PATCH", f"entities/{entity}/", json={"concept": "Product"})
    watch.write("POST", "entities/changes/", json={"ids": [entity], "action": "exclude"})


def _proposals(watch: Stopwatch) -> None:
    ids = _listed(watch, "proposals/")[:2]
    watch.write("PATCH", f"proposals/{ids[0]}/", json={"concept": "Company"})
    for step in ("reject", "restore", "merge"):
        watch.write("POST", f"proposals/{step}/", json={"ids": ids})
    watch.write("POST", "proposals/accept/", json={"ids": _listed(watch, "proposals/")[:1]})
    watch.write("POST", "proposals/", json={"use_model": False})


def _learning(watch: Stopwatch) -> None:
    watch.write("POST", "runs/", json={})
    watch.write("POST", "model/doubts/", json={"questions": _listed(watch, "review/")[:1]})
    watch.write("POST", "predictions/", json={"texts": [{"text": "What a day"}]})
    watch.write("POST", "predictions/export/", json={"stop_labelling": True})
    watch.write("POST", "comparisons/", data={"methods": ["lexicon"]}, files={"unused": ("", b"")})
    watch.write("DELETE", f"comparisons/{_listed(watch, 'comparisons/')[0]}/")
    watch.write("PUT", "learner/", json={"learner": "default"})
