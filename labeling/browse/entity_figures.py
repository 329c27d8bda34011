"""One entity's labels and agreement. Only finished targets are counted, so nothing tells of an open one."""

from collections import Counter
from typing import Any

from django.db.models import Case, Count, Exists, OuterRef, When

from labeling.agreement.stored import report_snapshot
from labeling.browse.labels import gold_label, tweets_gold_label
from labeling.models import Entity, Question, Study
from labeling.queue.blindness import still_asked

State = Question.State


def figures_of(study: Study, entity: Entity) -> dict[str, Any]:
    states = [state for state in State if state != State.EXCLUDED]
    targets = Question.objects.visible(study).filter(entity=entity)
    by_state = dict(targets.filter(state__in=states).values_list("state").annotate(count=Count("*")))
    with_gold = targets.filter(state__in=[State.AGREED, State.DECIDED]).exclude(still_asked())
    tweet_is_asked = Exists(Question.objects.filter(still_asked(), tweet=OuterRef("tweet"), entity=None))
    pairs = Counter(with_gold.values_list(gold_label(), Case(When(~tweet_is_asked, then=tweets_gold_label()))))
    names = dict(study.labels.values_list("pk", "name"))
    compared = {pair: count for pair, count in pairs.items() if None not in pair}
    return {
        "targets": sum(by_state.values()),
        "states": {state.value: by_state[state] for state in states if state in by_state},
        "labels": {name: sum(n for (own, _), n in pairs.items() if own == pk) for pk, name in names.items()},
        "compared": sum(compared.values()),
        "differing": sum(count for (own, tweets), count in compared.items() if own != tweets),
        "agreement": _agreement(study, entity),
    }


def _agreement(study: Study, entity: Entity) -> dict[str, Any] | None:
    """The agreement page's own figure. None while there are too few targets for one."""
    snapshot = report_snapshot(study)
    details = snapshot.data["target"] if snapshot else None
    if details is None:
        return None
    row = next((row for row in details["entities"] if row["entity"] == entity.pk), None)
    return row and {name: row[name] for name in ("alpha", "low", "high", "units")} | {"basis": details["basis"]}
