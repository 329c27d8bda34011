"""What the workers have stored about a study's runs. Light enough for the web process."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.core.files.storage import default_storage
from django.db.models import Max, QuerySet

from labeling.errors import Conflict
from labeling.models import Job, Label, Run, Study
from labeling.training.levels import Level

# A prediction that started under the run before the latest still finds its file.
FULL_RUNS = 2


@dataclass(frozen=True)
class Summary:
    """The last good run's score, if there is one, and the newest run's error, if it failed."""

    number: int
    error: str
    level: str = ""
    labelled: int = 0
    f1: float | None = None
    low: float | None = None
    high: float | None = None
    basis: str = ""


def latest_summary(study: Study) -> Summary | None:
    newest = study.runs.only("study", "number", "error").order_by("number").last()
    if newest is None:
        return None
    good = _with_models(study).defer("figures", "workings").first()
    if good is None:
        return Summary(newest.number, newest.error) if newest.error else None
    level = levels_of(good)[0]
    scores = {name: good.scores[level][name] for name in ("labelled", "f1", "low", "high", "basis")}
    return Summary(good.number, newest.error, level.value, **scores)


def levels_of(run: Run) -> list[Level]:
    return [level for level in Level if level in run.scores]


def latest_model(study: Study) -> Run | None:
    return _with_models(study).first()


def _with_models(study: Study) -> QuerySet[Run]:
    return study.runs.filter(has_model=True).order_by("-number")


def require_model(study: Study, levels: Iterable[Level] = ()) -> Run:
    run = latest_model(study)
    if run is None:
        raise Conflict(f"{study} has no model yet. Label some tweets, and then run `goldfinch train {study.slug}`.")
    if missing := set(levels) - set(run.scores):
        raise Conflict(f"{study} has no model of {min(missing)}s, because none was labelled when it was last trained.")
    return run


def labels_of(run: Run) -> list[Label]:
    """The labels of its columns, as they are named now. One that was deleted since is named as it was then."""
    present = run.study.labels.in_bulk()
    return [present.get(pk) or Label(name=name, position=0) for pk, name in run.labels]


def next_number(study: Study) -> int:
    return study.runs.aggregate(last=Max("number", default=0))["last"] + 1


def record_failure(job: Job) -> None:
    Run.objects.create(study=job.study, number=next_number(job.study), learner=job.study.learner, error=job.error)


def prune_runs(study: Study, keep: int = FULL_RUNS) -> None:
    """Older runs keep their scores, because votes name them, but lose their files and figures."""
    for run in _with_models(study)[keep:]:
        for workings in run.workings.values():
            default_storage.delete(workings["file"])
        study.runs.filter(pk=run.pk).update(has_model=False, figures={}, workings={})
