import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data_dir():
    if not os.environ.get("GOLDFINCH_DATA"):
        pytest.skip("GOLDFINCH_DATA does not name the folder of public datasets")
    return Path(os.environ["GOLDFINCH_DATA"])
