"""Things are killed while 20 annotators label. Each test ends by checking every vote."""

import io
import time
from zipfile import ZipFile

import psutil
import pytest

from benchmarks.suite.corpus import write_tweets
from tests.deployment.crowd import Caller, Crowd, set_up_study
from tests.deployment.gate import Gate
from tests.deployment.servers import PostgreSQL, Redis, kill_with_children
from tests.installation import Installation, free_port, wait_for

TWEETS = 400
BULK = 55_000  # Enough for an export to be a job.


class Deployment:
    """The annotators label one study, while its manager runs jobs in a second."""

    def __init__(self, installation):
        self.installation = installation
        installation.env["GOLDFINCH_ENCODER"] = "none"
        self.manager_token, self.tokens = set_up_study(installation, TWEETS, annotators=20)

    def open(self, urls):
        self.manager = Caller(urls, self.manager_token, "/api/studies/")
        self.manager("POST", "", json={"name": "bulk"})
        return Crowd(urls, self.tokens, pause=6)

    def upload(self, path):
        return self.manager("POST", "bulk/imports/", files={"file": (path.name, path.read_bytes())})["job"]

    def job(self, number, study="bulk"):
        return self.manager("GET", f"{study}/jobs/{number}/")

    def running(self, number):
        """Waits until the job has reported some progress."""
        job = wait_for(lambda: (job := self.job(number))["step"] + job["error"] + (job["finished_at"] or "") and job)
        assert job["state"] == "running", job
        return job

    def training(self):
        """Waits for the run that new labels set off."""

        def under_way():
            jobs = self.manager("GET", "bulk/jobs/")["results"]
            return [job for job in jobs if (job["kind"], job["state"]) == ("train", "running") and job["step"]]

        return wait_for(under_way)[0]

    def restarted(self, job):
        wait_for(lambda: self.job(job["id"])["started_at"] != job["started_at"], 25)  # Sooner than by silence.

    def ended(self, number):
        return wait_for(lambda: (job := self.job(number))["finished_at"] and job, 300)


def child(server, last_argument):
    [found] = [
        process for process in psutil.Process(server.pid).children() if process.cmdline()[-1:] == [last_argument]
    ]
    return found


@pytest.fixture(scope="module")
def bulk_file(tmp_path_factory):
    return write_tweets(tmp_path_factory.mktemp("bulk") / "tweets.csv", BULK)


@pytest.fixture
def gate(tmp_path):
    return Gate(tmp_path / "gate")


@pytest.fixture
def labelled_file(tmp_path):
    return write_tweets(tmp_path / "labelled.csv", 3000, seed=1, labelled=True)


def test_an_embedded_installation_loses_nothing_when_it_is_killed(installation, gate, bulk_file, labelled_file):
    installation.env["GOLDFINCH_STORAGE"] = gate.setting
    team, port = Deployment(installation), free_port()
    server = installation.serve(port=port)
    with team.open([installation.url]) as crowd:
        crowd.wait_for_more_votes()
        child(server, str(port)).kill()

        with gate.shut("imports/"):
            job = team.running(team.upload(bulk_file))
            child(server, "general").kill()
            team.restarted(job)
        assert team.ended(job["id"])["result"]["tweets"] == BULK

        bulk = installation.value("Study.objects.get(slug='bulk').pk")
        with gate.shut(f"models/{bulk}/"):
            team.ended(team.upload(labelled_file))
            job = team.training()
            child(server, "learning").kill()
            team.restarted(job)
        assert team.ended(job["id"])["result"]["run"]

        with gate.shut("exports/"):
            job = team.running(team.manager("POST", "bulk/exports/", json={})["id"])
            kill_with_children(server)
        installation.serve(port=port)
        team.restarted(job)
        assert team.ended(job["id"])["state"] == "done"
        with ZipFile(io.BytesIO(team.manager.once("GET", f"bulk/exports/{job['id']}/").content)) as export:
            assert export.read("votes.jsonl").count(b"\n") == 3000
    crowd.check_votes(installation, TWEETS)
    assert installation.value("Tweet.objects.count()") == TWEETS + BULK + 3000


def test_a_team_installation_loses_nothing_when_redis_postgresql_and_its_hosts_are_killed(tmp_path, gate, bulk_file):
    with PostgreSQL() as postgres, Redis() as redis:
        shared = {
            "DATABASE_URL": postgres.url,
            "BROKER_URL": redis.url,
            "GOLDFINCH_FILES": str(tmp_path / "files"),
            "GOLDFINCH_STORAGE": gate.setting,
            "GOLDFINCH_ENCODER": "none",
            "GOLDFINCH_JOB_STALE_SECONDS": "8",
        }
        hosts = [Installation(tmp_path / f"host{number}", **shared) for number in range(2)]
        try:
            _kill_the_teams_servers(hosts, postgres, redis, gate, bulk_file)
        finally:
            for host in hosts:
                host.stop()


def _kill_the_teams_servers(hosts, postgres, redis, gate, bulk_file):
    team = Deployment(hosts[0])
    webs = [host.serve(command="web") for host in hosts]
    worker = hosts[0].start("worker", "--queue", "general")
    with team.open([host.url for host in hosts]) as crowd:
        redis.kill()
        number = team.upload(bulk_file)
        crowd.wait_for_more_votes()
        assert team.job(number)["state"] == "queued"

        with gate.shut("imports/"):
            redis.start()
            job = team.running(number)
            for process in (worker, webs[0]):
                process.kill()
        hosts[1].start("worker")
        team.restarted(job)

        postgres.kill()
        refused = Caller([hosts[1].url], team.manager_token).once("POST", "next/")
        assert (refused.status_code, refused.json()["error"]["code"]) == (503, "unavailable")
        time.sleep(2)
        postgres.start()
        crowd.wait_for_more_votes()
        assert team.ended(number)["result"]["tweets"] == BULK
    crowd.check_votes(hosts[1], TWEETS)
    assert hosts[1].value("Tweet.objects.count()") == TWEETS + BULK


def test_stopping_the_server_costs_a_job_no_try_but_three_kills_fail_it_visibly(installation, tmp_path):
    long_file = write_tweets(tmp_path / "long.csv", 300_000)  # Each try is ended long before it has read this.
    team, port = Deployment(installation), free_port()
    server = installation.serve(port=port)
    team.open([installation.url])
    job = team.running(team.upload(long_file))
    server.terminate()
    server.wait()
    assert installation.value("Job.objects.values_list('state', 'attempt').get(kind='import')") == ["queued", 0]

    server = installation.serve(port=port)
    for _ in range(3):
        team.restarted(job)
        job = team.running(job["id"])
        child(server, "general").kill()
    assert "no tries left" in team.ended(job["id"])["error"]
    assert installation.value("Tweet.objects.count()") == TWEETS
