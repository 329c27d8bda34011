"""Every table, one file for each subject."""

from labeling.models.accounts import *  # noqa: F403
from labeling.models.comparisons import *  # noqa: F403
from labeling.models.entities import *  # noqa: F403
from labeling.models.imports import *  # noqa: F403
from labeling.models.jobs import *  # noqa: F403
from labeling.models.members import *  # noqa: F403
from labeling.models.questions import *  # noqa: F403
from labeling.models.queue import *  # noqa: F403
from labeling.models.releases import *  # noqa: F403
from labeling.models.runs import *  # noqa: F403
from labeling.models.search import *  # noqa: F403
from labeling.models.studies import *  # noqa: F403
from labeling.models.tweets import *  # noqa: F403
from labeling.models.votes import *  # noqa: F403
