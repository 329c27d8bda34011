import pytest

from labeling.entities.catalogue import Entry, add_entities
from labeling.entities.tasks import match
from tests.builders import run_jobs


@pytest.fixture
def listed(study):
    """Lists entities, given as names or entries, and finds their targets."""

    def add(*entries):
        entities = add_entities(study, [Entry(one) if isinstance(one, str) else one for one in entries], None)
        match.enqueue(study)
        run_jobs()
        return entities

    return add
