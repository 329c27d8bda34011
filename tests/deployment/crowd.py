"""Simulated annotators who label through the API, and repeat each request until it is acknowledged."""

import itertools
import json
import random
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx

from tests.installation import wait_for

LABELS = ["negative", "neutral", "positive"]

SET_UP = """
import json
from labeling.studies.lifecycle import create_study
from tests.builders import add_tweets, issue_token, join
study = create_study("demo", None, overlap=3)
add_tweets(study, {tweets})
roles = {{"manager": "manager", **{{f"annotator{{n}}": "annotator" for n in range({annotators})}}}}
members = [join(study, User.objects.create(username=name), role, None) for name, role in roles.items()]
print(json.dumps({{member.name: issue_token(member.user, "tests")[1] for member in members}}))
"""
VOTE_FIELDS = ("member__name", "question__tweet__external_id", "label__name", "kind")
STORED_VOTES = f"Vote.objects.filter(study__slug='demo').values_list(*{VOTE_FIELDS})"


def set_up_study(installation, tweets, annotators):
    """Returns the manager's token, and the annotators' tokens by name."""
    installation.run("migrate")
    tokens = json.loads(installation.python(SET_UP.format(tweets=tweets, annotators=annotators)))
    return tokens.pop("manager"), tokens


class Caller:
    """Calls the study's API, on each of its web servers in turn."""

    def __init__(self, urls, token, base="/api/studies/demo/"):
        self.urls = itertools.cycle(url + base for url in urls)
        self.statuses = set()
        self.client = httpx.Client(
            headers={"Authorization": f"Token {token}"}, timeout=60, verify=False, trust_env=False
        )

    def once(self, method, path, **options):
        return self.client.request(method, next(self.urls) + path, **options)

    def __call__(self, method, path, **options):
        """Only a lost connection, "unavailable" and "disk full" are worth another try. Any other error is a fault."""

        def attempt():
            try:
                response = self.once(method, path, **options)
            except httpx.TransportError:
                return None
            self.statuses.add(response.status_code)
            return None if response.status_code in (503, 507) else response

        response = wait_for(attempt, 120)
        assert response.is_success, response.text
        return response.json() if response.content else None


class Crowd:
    """Labels slowly within its `with` block, then at full speed until nothing is left."""

    def __init__(self, urls, tokens, pause=1.0):
        self.callers = {name: Caller(urls, token) for name, token in tokens.items()}
        self.pause = pause
        self.acknowledged = []
        self.hurry = threading.Event()
        self.given_up = False

    def __enter__(self):
        self.threads = ThreadPoolExecutor(len(self.callers))
        self.labelling = [self.threads.submit(self._label, *caller) for caller in self.callers.items()]
        return self

    def __exit__(self, error, *details):
        self.given_up = error is not None
        self.hurry.set()
        self.threads.shutdown()
        for annotator in self.labelling:
            annotator.result()

    def _label(self, name, call):
        rng = random.Random(name)
        card = call("POST", "next/")
        while card and not self.given_up:
            self.hurry.wait(rng.uniform(0, 2 * self.pause))
            label = rng.choice(LABELS)
            receipt = call("POST", "answers/", json={"card": card["card"], "label": label})
            self.acknowledged.append([name, card["tweet"]["id"], label, "counted"])
            card = receipt["next"]

    def wait_for_more_votes(self):
        before = len(self.acknowledged)
        wait_for(lambda: len(self.acknowledged) >= before + 10)

    def check_votes(self, installation, tweets):
        """The stored votes are exactly the acknowledged ones, and each tweet has three."""
        stored = installation.value(STORED_VOTES)
        assert sorted(stored) == sorted(self.acknowledged)
        assert Counter(Counter(tweet for _, tweet, _, _ in stored).values()) == {3: tweets}
        assert installation.value("PastVote.objects.count()") == 0
