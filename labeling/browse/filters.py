"""The filters that the pages and the API share, and the conditions that they stand for."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Abs
from django.db.models.lookups import Exact, GreaterThan
from django.http import QueryDict
from rest_framework import serializers

from labeling.browse.labels import FINISHED, gold_label, tweets_gold_label
from labeling.browse.search import search_condition
from labeling.errors import Refusal
from labeling.models import Decision, Question, Route, Study, Vote
from labeling.studies.scheme import Scheme

State = Question.State
Filters = dict[str, Any]

# These pick questions by how people voted, and so look only at finished ones.
TELLING = {"label", "gold", "disagree", "differs"}
ON_QUESTIONS = {*TELLING, "level", "entity", "annotator", "voted", "version", "since", "until"}


def _id(help_text: str = "") -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=2**63 - 1, required=False, help_text=help_text)


def _switch(help_text: str) -> serializers.BooleanField:
    return serializers.BooleanField(required=False, help_text=help_text)


class FilterSerializer(serializers.Serializer[Any]):
    q = serializers.CharField(required=False, max_length=500, help_text='Words, "a phrase", from:author or id:123.')
    ids = serializers.RegexField(r"^[0-9]{1,18}(,[0-9]{1,18}){0,199}$", required=False, help_text="Keys of tweets.")
    source = _id("An import.")  # type: ignore[assignment]
    copies = _id("The key of a tweet: it and its retweets and near-duplicates.")
    sample = _switch("In the random sample.")
    drawn = _switch("In the draw.")
    route = serializers.ChoiceField(Route.values, required=False)
    state = serializers.ChoiceField(State.values, required=False)
    level = serializers.ChoiceField(["tweet", "target"], required=False)
    entity = _id()
    label = serializers.ListField(  # type: ignore[assignment]
        child=serializers.CharField(), max_length=2, required=False, help_text="A vote or the decision has each."
    )
    gold = serializers.CharField(required=False, help_text="The label by decision or unanimous votes.")
    differs = _switch("A target whose gold label is not its tweet's.")
    annotator = serializers.ListField(child=_id(), max_length=2, required=False, help_text="Each has a vote on it.")
    disagree = _switch("Votes differ; with two annotators, theirs do.")
    voted = _switch("It has a vote.")
    version = _id("It has a vote under this version of the guidelines.")
    since = _id("The id of its last vote is at least this.")
    until = _id("The id of its last vote is at most this.")


def read_filters(query: QueryDict, reader: type[FilterSerializer] = FilterSerializer) -> Filters:
    """Those that are set. A form sends its empty fields too."""
    given = QueryDict(mutable=True)
    for name, values in query.lists():
        if filled := [value for value in values if value.strip()]:
            given.setlist(name, filled)
    serializer = reader(data=given)
    if not serializer.is_valid():
        raise Refusal(f'The filter "{next(iter(serializer.errors))}" cannot have that value.')
    return {name: value for name, value in serializer.validated_data.items() if value is not False and value != []}


def is_on_questions(filters: Filters) -> bool:
    """A tweet that waits or is excluded may have no question that says so."""
    return bool(filters.keys() & ON_QUESTIONS) or filters.get("state") not in (None, State.WAITING, State.EXCLUDED)


def tweet_conditions(study: Study, filters: Filters) -> Iterator[Q]:
    if "ids" in filters:
        yield Q(pk__in=filters["ids"].split(","))
    if "source" in filters:
        # The sum keeps SQLite from fetching and sorting the whole import through its index.
        yield Q(Exact(F("source") + 0, filters["source"]))
    if "copies" in filters:
        yield Q(group__in=list(study.tweets.filter(pk=filters["copies"]).values_list("group", flat=True)))
    if "sample" in filters:
        yield Q(in_sample=True)
    if "drawn" in filters or ("sample" in filters and study.draw):
        yield Q(drawn=True)
    if "q" in filters:
        yield search_condition(filters["q"])


def tweet_state_conditions(filters: Filters) -> Iterator[Q]:
    """Route and state, where no filter is about a question."""
    if "route" in filters:
        yield Q(route=filters["route"])
    if "state" in filters:
        yield Q(excluded=True) if filters["state"] == State.EXCLUDED else Q(route="", excluded=False)


def question_conditions(study: Study, filters: Filters) -> Iterator[Q]:
    yield Q(state__in=_states(filters))
    if filters.get("state") == State.EXCLUDED:
        yield Q(merged_into=None)
    if filters.keys() & TELLING:
        yield FINISHED
    if "sample" in filters:
        yield Q(out_of_turn=False)
    if "level" in filters:
        yield Q(entity__isnull=filters["level"] == "tweet")
    yield Q(**{name: filters[name] for name in ("entity", "route") if name in filters})
    yield from _label_conditions(Scheme(study), filters)
    yield from _vote_conditions(filters)


def _states(filters: Filters) -> list[str]:
    """Naming as few as can fit lets an index pass over the many questions that wait."""
    if "state" in filters:
        return [filters["state"]]
    if filters.keys() & TELLING:
        votes_differ = "disagree" in filters or len(set(filters.get("label", []))) > 1
        return [State.DISPUTED, State.DISMISSED, State.DECIDED, *([] if votes_differ else [State.AGREED])]
    unvoted = [State.WAITING] if filters.keys() & ON_QUESTIONS - {"level", "entity"} else []
    return [state for state in State if state not in (State.EXCLUDED, *unvoted)]


def _label_conditions(scheme: Scheme, filters: Filters) -> Iterator[Q]:
    for name in filters.get("label", []):
        label = scheme.require(name, for_target=True)
        decided = Decision.objects.standing().filter(question=OuterRef("pk"), label=label)
        yield Q(Exists(_votes(label=label))) | Q(Exists(decided), state=State.DECIDED)
    if "gold" in filters and (label := scheme.require(filters["gold"])):
        yield Q(Exact(gold_label(), label.pk))
    if "differs" in filters:
        # Where either is null, so is the difference.
        yield Q(GreaterThan(Abs(gold_label() - tweets_gold_label()), 0), entity__isnull=False)


def _vote_conditions(filters: Filters) -> Iterator[Q]:
    annotators = filters.get("annotator", [])
    for annotator in annotators:
        yield Q(Exists(_votes(member=annotator)))
    if "voted" in filters and filters.keys().isdisjoint({"annotator", "version", "since", "until", "disagree"}):
        yield Q(Exists(_votes()))
    if "version" in filters:
        yield Q(Exists(_votes(guidelines_version=filters["version"])))
    ends = {"since": "pk__gte", "until": "pk__lte"}
    if period := {lookup: filters[end] for end, lookup in ends.items() if end in filters}:
        yield Q(Exists(_votes(**period)))
    if "until" in filters:
        yield ~Q(Exists(_votes(pk__gt=filters["until"])))
    if "disagree" in filters:
        whose = {"member__in": annotators} if len(annotators) == 2 else {}
        others = Vote.objects.counted().filter(question=OuterRef("question"), label__gt=OuterRef("label"), **whose)
        yield Q(Exists(_votes(**whose).filter(Exists(others))))


def _votes(**conditions: Any) -> QuerySet[Vote]:
    return Vote.objects.counted().filter(question=OuterRef("pk"), **conditions)
