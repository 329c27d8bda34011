from collections import Counter
from datetime import timedelta

import pytest
from django.db import transaction
from django.db.models import Count, Q
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from labeling.models import Question, Slot, Vote
from labeling.queue.standing import missing_on_demand
from labeling.studies.lifecycle import change_study
from tests.builders import add_target, add_tweets
from tests.labelling import Labeller

moves = st.tuples(st.integers(0, 2), st.sampled_from(["deal", "ahead", "answer", "skip", "revise", "expire"]))


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(overlap=st.integers(1, 3), script=st.lists(moves, min_size=8, max_size=25))
def test_whatever_people_do_overlap_is_exact_and_no_acknowledged_vote_is_lost(study, annotators, overlap, script):
    with transaction.atomic():
        study.refresh_from_db()
        change_study(study, None, overlap=overlap)
        add_target(add_tweets(study, 3)[0], "number")
        team = [Labeller(member) for member in annotators]
        acknowledged = play(script, team)
        for labeller in team * 2:
            labeller.work()

        counted = Count("votes", filter=Q(votes__kind="counted"))
        for question in Question.objects.annotate(counted=counted):
            assert question.counted == overlap or (question.counted < overlap and question.state == "stuck")
            assert question.slots.count() == overlap
        stored = Vote.objects.exclude(kind="withdrawn").filter(question__entity=None)
        assert acknowledged.items() <= {(v.member.name, v.question.tweet.text): v.label.name for v in stored}.items()
        transaction.set_rollback(True)


def play(script, team):
    cards = {labeller: [] for labeller in team}
    acknowledged = {}
    for who, move in script:
        labeller = team[who]
        if move == "expire":
            leased = Slot.objects.filter(member=labeller.member, free_from__isnull=False)
            leased.update(free_from=timezone.now() - timedelta(seconds=1))
        elif move in ("deal", "ahead") or not cards[labeller]:
            cards[labeller] += filter(None, [labeller.next(ahead=int(move == "ahead"))])
        else:
            card, label = (cards[labeller][0], "negative") if move == "revise" else (cards[labeller][-1], "mixed")
            cards[labeller] += filter(None, [labeller.answer(card, label, skip=move == "skip")["next"]])
            key = (labeller.member.name, card["tweet"]["text"])
            if card["ask_tweet"]:
                acknowledged.pop(key, None)
                acknowledged |= {} if move == "skip" else {key: label}
    return acknowledged


@given(st.lists(st.sampled_from("abc"), min_size=9, max_size=9), st.integers(2, 9))
def test_votes_on_demand_stop_at_the_first_lead_of_two(votes, max_votes):
    asked = 0
    while missing := missing_on_demand(votes[:asked], max_votes):
        asked += missing

    def is_won(count):
        top = [n for _, n in Counter(votes[:count]).most_common(2)]
        return top[0] - sum(top[1:]) >= 2

    assert asked == next((count for count in range(1, max_votes) if is_won(count)), max_votes)


@pytest.mark.parametrize("size", [5, 500])
def test_an_answer_takes_the_same_few_queries_in_any_study(study, annotators, size, django_assert_max_num_queries):
    add_tweets(study, size)
    labeller = Labeller(annotators[0])
    card = labeller.next()
    with django_assert_max_num_queries(50):
        labeller.answer(card)
