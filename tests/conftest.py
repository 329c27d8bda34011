import os
import random
import shutil
import uuid
from pathlib import Path
from types import SimpleNamespace

import psycopg
import pytest
from hypothesis import settings as hypothesis_settings

from labeling.studies.lifecycle import create_study
from tests.builders import add_member
from tests.installation import Installation

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI provides everything, so a skip there means that something is broken."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"No test may skip in CI: {report.longrepr}"
    return report


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"db", "transactional_db"} & set(item.fixturenames) and "browser" not in item.fixturenames:
            item.add_marker("in_database")


def required(variable, what):
    return os.environ.get(variable) or pytest.skip(f"{variable} does not name {what}")


@pytest.fixture(scope="session")
def data_dir():
    return Path(required("GOLDFINCH_DATA", "the folder of public datasets"))


@pytest.fixture(autouse=True)
def scratch_files(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"


@pytest.fixture(autouse=True)
def repeatable_seeds(monkeypatch):
    """Studies and imports get the same random orders in every run."""
    monkeypatch.setattr("labeling.models.studies.secrets", SimpleNamespace(randbelow=random.Random(0).randrange))


@pytest.fixture(autouse=True)
def no_pulse_inside_a_transaction(request, monkeypatch):
    """A job's heartbeat has a connection of its own, which cannot see what such a test has not committed."""
    is_transactional = request.node.get_closest_marker("django_db") or "transactional_db" in request.fixturenames
    if "db" in request.fixturenames and not is_transactional:
        monkeypatch.setattr("labeling.jobs.pulse.HEARTBEAT_SECONDS", 3600)


@pytest.fixture
def write(tmp_path):
    def write(content, name="tweets.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def study(db):
    return create_study("demo", None)


@pytest.fixture
def manager(study):
    return add_member(study, "manager", "manager")


@pytest.fixture
def annotators(study):
    return [add_member(study, f"annotator{number}") for number in (1, 2, 3)]


@pytest.fixture
def postgres_url():
    """A new, empty database on a real server."""
    server = required("GOLDFINCH_TEST_POSTGRES", "a PostgreSQL server, as postgres://user@host:port")
    name = f"goldfinch_{uuid.uuid4().hex}"
    with psycopg.connect(f"{server}/postgres", autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        yield f"{server}/{name}"
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def installation(tmp_path):
    installed = Installation(tmp_path / "home")
    yield installed
    installed.stop()


@pytest.fixture(params=["sqlite", "postgresql"])
def installation_on_each_database(request, installation):
    if request.param == "postgresql":
        installation.env["DATABASE_URL"] = request.getfixturevalue("postgres_url")
    yield installation
    installation.stop()


@pytest.fixture
def browser(monkeypatch):
    from playwright.sync_api import sync_playwright

    # Playwright keeps an event loop in this thread, which Django takes for asynchronous code.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    path = shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path)
        yield chromium
        chromium.close()
