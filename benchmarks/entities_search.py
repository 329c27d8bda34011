"""Time the pages that browse the study "bench". Runs inside an installation, through Django's test client."""

from functools import partial

from django.db import connection

from benchmarks.agreement_speed import fetch, report
from labeling.browse.tasks import build_index
from labeling.jobs.running import run_now
from labeling.models import Member, Tweet
from tests.builders import page_client


def measure() -> None:
    manager = Member.objects.get(study__slug="bench", name="manager")
    entity, last = manager.study.entities.earliest("pk").pk, Tweet.objects.latest("pk")
    client = page_client(manager)
    report(
        "tweets/?q=no-such-text, before the index", partial(fetch, client, "/studies/bench/tweets/?q=no-such-text"), 1
    )
    report("Indexing", partial(run_now, build_index, manager.study), 1)
    if connection.vendor == "postgresql":
        # What its autovacuum does within a minute of the import.
        connection.cursor().execute("VACUUM ANALYZE")
    searches = [
        "",
        "love",
        "love brandak",
        last.text.split()[-2],
        "no-such-text",
        "école",
        "from:nobody",
        f"id:{last.external_id}",
    ]
    filters = [
        *(f"entity={entity}", "label=positive", "label=mixed", f"entity={entity}&label=negative&q=hate", "differs=1"),
        *(
            "route=picked",
            f"source={last.source_id}",
            "state=disputed",
            "state=open",
            f"annotator={manager.pk}&disagree=1",
            f"copies={last.pk}",
        ),
    ]
    queries = [*(f"q={words}" for words in searches), *filters]
    pages = [*(f"tweets/?{query}" for query in queries), f"tweets/{last.pk}/", "entities/", f"entities/{entity}/"]
    calls = [
        "tweets/",
        "targets/",
        f"targets/?entity={entity}",
        "targets/?state=open",
        "votes/",
        f"votes/?entity={entity}",
    ]
    for page in pages:
        report(page, partial(fetch, client, f"/studies/bench/{page}"), 3)
    for call in calls:
        report(f"API {call}", partial(fetch, client, f"/api/studies/bench/{call}"), 3)
