"""The questions behind a figure. A link names them as `?behind=level:tweet,basis:sample,label:3`."""

import re
from collections.abc import Iterator
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse

from labeling.errors import Refusal
from labeling.models import Question, Route, Study, Vote

NUMBERED = "label|versus|annotator|partner|entity|version|since|until|split"
TERM = re.compile(
    rf"level:(tweet|target)|basis:(sample|all)|route:({'|'.join(Route.values)})|({NUMBERED}):[0-9]{{1,9}}"
)
# A list that is filtered by these says how people voted.
TELLING = {"label", "versus", "split"}


def link_to_tweets(study: Study, **terms: Any) -> str:
    return f"{reverse('tweets', args=[study.slug])}?behind={','.join(f'{key}:{terms[key]}' for key in terms)}"


def questions_behind(study: Study, text: str) -> tuple[QuerySet[Question], str]:
    """The questions, and a sentence that describes them. Those picked by their votes are all complete."""
    if not all(TERM.fullmatch(term) for term in text.split(",")):
        raise Refusal("This link names no figure. Follow one from the agreement page.")
    terms = dict(term.split(":") for term in text.split(","))
    conditions = list(_conditions(study, terms))
    questions = (
        Question.objects.in_sample(study) if terms.get("basis") == "sample" else Question.objects.included(study)
    )
    kind = {"tweet": "Tweets", "target": "Targets"}.get(terms.get("level", ""), "Questions")
    sentence = " ".join([kind, ", ".join(words for _, words in conditions if words)]).strip() + "."
    if TELLING & terms.keys():
        questions = questions.filter(complete=True)
        sentence += " Those that still collect votes are left out."
    return questions.filter(*(condition for condition, _ in conditions)), sentence


def _conditions(study: Study, terms: dict[str, str]) -> Iterator[tuple[Q, str]]:
    def name(rows: Any, key: str) -> str:
        return str(rows.filter(pk=terms[key]).first() or "(deleted)")

    yield Q(~Q(route=""), _voted()), "in the random sample" if terms.get("basis") == "sample" else ""
    if "level" in terms:
        yield Q(entity__isnull=terms["level"] == "tweet"), ""
    if "entity" in terms:
        yield Q(entity=terms["entity"]), f"about {name(study.entities, 'entity')}"
    if "route" in terms:
        yield Q(route=terms["route"]), f"from the {terms['route']} route"
    if "version" in terms:
        yield Q(_voted(guidelines_version=terms["version"])), f"labelled under version {terms['version']}"
    if "since" in terms and "until" in terms:
        yield Q(_voted(pk__range=(terms["since"], terms["until"])), ~_voted(pk__gt=terms["until"])), "from one period"
    for key in ("label", "versus"):
        if key in terms:
            yield Q(_voted(label=terms[key])), f'with a vote for "{name(study.labels, key)}"'
    for key in ("annotator", "partner"):
        if key in terms:
            yield Q(_voted(member=terms[key])), f"answered by {name(study.members, key)}"
    if "split" in terms:
        yield Q(_split(terms)), "where they disagree" if "partner" in terms else "where votes differ"


def _votes(**filters: Any) -> QuerySet[Vote]:
    return Vote.objects.counted().filter(label__isnull=False, **filters)


def _voted(**filters: Any) -> Exists:
    return Exists(_votes(question=OuterRef("pk"), **filters))


def _split(terms: dict[str, str]) -> Exists:
    ours, theirs = ({"member": terms[key]} if key in terms else {} for key in ("annotator", "partner"))
    others = _votes(question=OuterRef("question"), **theirs).exclude(label=OuterRef("label"))
    return Exists(_votes(question=OuterRef("pk"), **ours).filter(Exists(others)))
