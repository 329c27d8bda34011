import pytest

from labeling.models import Decision, Entity, Member, Question, Route, Tweet, Vote
from labeling.queue.settling import settle_all
from labeling.queue.starting import ask
from labeling.studies.guidelines import revise_guidelines
from labeling.studies.lifecycle import change_study
from labeling.studies.scheme import add_label, change_label
from tests.builders import add_decision, add_member, add_target, add_tweets, add_votes
from tests.gold.exports import AWKWARD


@pytest.fixture
def team(study):
    return [add_member(study, f"username{number}") for number in (1, 2, 3, 4)]


@pytest.fixture
def worked(study, team, manager):
    """A study with a question in every state, a vote of every kind, and something private in every free field."""
    one, two, three, four = team
    change_study(study, manager, language="pt-BR", max_votes=5, random_percent=40)
    change_label(study.labels.get(name="other"), "Other", "", 4, manager)
    add_label(study, "<b>odd</b>, {{ x }}", manager)
    revise_guidelines(manager, "Ask username1 about secretword.")
    tweets = add_tweets(study, [*AWKWARD, *(f"secretword {number} about Acme" for number in range(10))])
    for tweet in tweets[: len(AWKWARD)]:
        add_votes(tweet, dict.fromkeys([one, two, three], "positive"))
    disputed, unfinished, decided, on_demand, imported, excluded, closed, untouched, erased, _ = tweets[len(AWKWARD) :]
    Tweet.objects.filter(pk=tweets[0].pk).update(external_id="1234567890123456789")
    Tweet.objects.filter(pk=disputed.pk).update(
        author="secretword", extra={"by": "username2"}, language="pt", posted_at="2020-01-02T03:04:05Z"
    )

    add_votes(disputed, {one: "positive", two: "positive", three: "<b>odd</b>, {{ x }}", four: "negative"})
    Vote.objects.filter(question__tweet=disputed, member=four).update(kind=Vote.Kind.SURPLUS, note="=secretword")
    add_votes(unfinished, {one: "negative", two: "negative"})
    add_votes(decided, {one: "negative", two: "neutral", three: "mixed"}, Route.UNCERTAIN)
    add_decision(decided, "neutral")
    Decision.objects.update(member=manager, reason="secretword, says username3", is_example=True)
    asked = add_votes(on_demand, {two: "negative", one: "mixed", three: "negative", four: "negative"}, Route.UNCERTAIN)
    Question.objects.filter(pk=asked.pk).update(on_demand=True)
    namesake = Member.objects.create(study=study, name="username1")
    careless = Member.objects.create(study=study, name="username5", set_aside=True)
    add_votes(imported, {namesake: "Other", careless: "positive"}, Route.IMPORTED)
    for tweet in (excluded, erased):
        add_votes(tweet, dict.fromkeys([one, two, three], "negative"))
    Tweet.objects.filter(pk=excluded.pk).update(excluded=True)
    Tweet.objects.filter(pk=erased.pk).update(excluded=True, erased=True, text="")
    Question.objects.filter(pk=add_votes(closed, {one: "mixed"}).pk).update(closed=True)
    Tweet.objects.filter(pk=untouched.pk).update(started=True, route=Route.RANDOM, in_sample=True)
    untouched.refresh_from_db()
    ask(study, untouched)

    add_votes(add_target(tweets[0], "Acme Corp"), dict.fromkeys([one, two, three], "negative"))
    add_votes(add_target(disputed, "Acme"), dict.fromkeys([one, two, three], "neutral"))
    add_votes(add_target(unfinished, "Acme"), {one: None, two: None, three: "positive"})
    add_votes(add_target(closed, "Acme"), {one: None, two: "positive", three: "positive"})
    add_target(tweets[-1], "Acme")
    Entity.objects.filter(name="Acme").update(concept="Company", aliases=["@username4"])
    Vote.objects.exclude(route=Route.IMPORTED).update(guidelines_version=2, seconds=1.5)
    settle_all(study, study.questions.all())
    study.refresh_from_db()
    return study
