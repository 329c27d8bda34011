import pytest

from tests.whole.busy import make_busy_study


@pytest.fixture
def busy(transactional_db):
    return make_busy_study()
