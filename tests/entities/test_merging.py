import pytest

from labeling.models import Abstention, Decision, Entity, Vote
from tests.builders import add_decision, add_tweets, add_votes, api_client, run_jobs

CHANGES = "/api/studies/demo/entities/changes/"


@pytest.fixture
def pair(study, listed):
    add_tweets(study, ["Barack is Obama"])
    return listed("Obama", "Barack")


def merge(manager, entities):
    job = api_client(manager).post(CHANGES, {"action": "merge", "ids": [entity.pk for entity in entities]}).json()
    run_jobs()
    assert manager.study.jobs.get(pk=job["id"]).state == "done"


def test_targets_votes_and_names_move_to_the_kept_entity(study, manager, annotators, listed):
    add_tweets(study, ["Barack spoke", "Obama spoke"])
    obama, barack = listed("Obama", "Barack")
    target = add_votes(barack.targets.get(), dict.fromkeys(annotators, "positive"))
    merge(manager, [obama, barack])
    assert list(study.entities.values_list("name", "aliases")) == [("Obama", ["Barack"])]
    assert (obama.targets.count(), obama.targets.get(pk=target.pk).state) == (2, "agreed")


@pytest.mark.parametrize("step", [1, -1])
def test_of_two_colliding_votes_the_later_counts_and_the_other_is_history(study, manager, annotators, pair, step):
    first, second = (entity.targets.get() for entity in pair[::step])
    add_votes(first, {annotators[0]: "negative", annotators[1]: "positive"})
    add_votes(second, {annotators[0]: "positive", annotators[2]: "positive"})
    merge(manager, pair)

    target = pair[0].targets.get()
    assert (target.state, target.spans, target.votes.count()) == ("agreed", [[0, 6], [10, 15]], 3)
    assert [past.label.name for past in Vote.objects.get(member=annotators[0]).history.all()] == ["negative"]
    assert pair[1].targets.get().merged_into == target
    assert not study.slots.exclude(question__entity=None).exists()
    assert list(Entity.objects.listed(study)) == pair[:1]


def test_the_later_decision_stands_and_abstentions_carry_over(study, manager, annotators, pair):
    kept, absorbed = (entity.targets.get() for entity in pair)
    add_decision(kept, "negative")
    add_decision(absorbed, "positive")
    Abstention.objects.create(question=absorbed, member=annotators[0], reason="revealed")
    merge(manager, pair)
    assert (kept.decisions.count(), Decision.objects.standing().get().label.name) == (2, "positive")
    assert kept.abstentions.get().member == annotators[0]


def test_a_card_dealt_before_the_merge_can_still_be_answered(study, manager, annotators, pair):
    client = api_client(annotators[0])
    card = client.post("/api/studies/demo/next/").json()
    merge(manager, pair)
    targets = {target["id"]: "positive" for target in card["targets"]}
    answer = client.post("/api/studies/demo/answers/", {"card": card["card"], "label": "neutral", "targets": targets})
    assert answer.status_code == 200
    assert pair[0].targets.get().votes.get().kind == "counted"


def test_the_kept_entity_can_take_the_absorbed_ones_name(study, manager, annotators, pair):
    add_votes(pair[1].targets.get(), {annotators[0]: "positive"})
    merge(manager, pair)
    assert api_client(manager).patch(f"/api/studies/demo/entities/{pair[0].pk}/", {"name": "Barack"}).status_code == 202
    assert Entity.objects.listed(study).get().names == ["Barack", "Obama"]


def test_a_merge_needs_two_entities_of_this_study(manager, pair):
    for ids in ([pair[0].pk], [pair[0].pk, 10**9]):
        assert api_client(manager).post(CHANGES, {"action": "merge", "ids": ids}).status_code == 400
