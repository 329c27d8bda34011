"""The product's settings, in a scratch home. GOLDFINCH_TEST_DATABASE_URL runs the suite on PostgreSQL."""

import atexit
import os
import shutil
import tempfile

os.environ["GOLDFINCH_HOME"] = tempfile.mkdtemp(prefix="goldfinch-tests-")
atexit.register(shutil.rmtree, os.environ["GOLDFINCH_HOME"], ignore_errors=True)
os.environ["DATABASE_URL"] = os.environ.get("GOLDFINCH_TEST_DATABASE_URL", "")
os.environ.setdefault("GOLDFINCH_MODEL_CACHE", os.path.join(tempfile.gettempdir(), "goldfinch-test-models"))  # noqa: PTH118
os.environ["GOLDFINCH_ENCODER"] = "none"  # The tests that need an encoder name one.

from annotator.settings import *  # noqa: F403
from annotator.settings import DATABASE_URL, DATABASES, HOME

if not DATABASE_URL:
    # A file, not memory, because jobs send their heartbeats from a second connection.
    DATABASES["default"]["TEST"] = {"NAME": HOME / "tests.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
