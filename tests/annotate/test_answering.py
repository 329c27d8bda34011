from datetime import timedelta

import pytest
from django.utils import timezone

from labeling.browse.actions import act_on_tweets, set_target_excluded
from labeling.models import Card, PastVote, Question, Slot, Vote
from labeling.queue.blindness import reveal, reveal_every_tweet
from labeling.studies.guidelines import revise_guidelines
from labeling.studies.lifecycle import change_study
from labeling.studies.members import change_member
from labeling.studies.scheme import change_label, remove_label
from tests.builders import add_decision, add_target, add_tweets, page_client
from tests.labelling import Labeller


@pytest.fixture
def team(study, annotators):
    (tweet,) = add_tweets(study, ["Love the iPhone, hate Verizon"])
    add_target(tweet, "Verizon")
    add_target(tweet, "iPhone")
    return [Labeller(member) for member in annotators]


def labels_of(member):
    return dict(member.votes.counted().values_list("question__entity__name", "label__name"))


def expire_leases():
    past = timezone.now() - timedelta(seconds=1)
    Slot.objects.filter(free_from__isnull=False, member__isnull=False).update(free_from=past)
    Card.objects.update(leased_until=past)


def test_a_card_lists_its_targets_in_reading_order_and_nothing_else(team):
    team[1].work(label="negative")
    card = team[0].next()
    assert card.keys() == {"card", "tweet", "ask_tweet", "targets"}
    assert [(target["entity"], target["spans"]) for target in card["targets"]] == [
        ("iPhone", [[9, 15]]),
        ("Verizon", [[22, 29]]),
    ]


def test_the_tweet_and_each_target_get_their_own_label(team):
    card = team[0].next()
    iphone, verizon = (target["id"] for target in card["targets"])
    receipt = team[0].answer(card, "Mixed", targets={iphone: "positive", verizon: "not-this-entity"})
    assert receipt == {"next": None}
    assert labels_of(team[0].member) == {None: "mixed", "iPhone": "positive", "Verizon": None}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"targets": {}}, "is missing"),
        ({"label": None}, "the tweet is missing"),
        ({"label": "happy"}, '"happy" is not a label'),
        ({"label": "not-this-entity"}, "is not a label"),
        ({"targets": {"999999": "positive"}}, "not on this card"),
    ],
)
def test_an_incomplete_or_unknown_answer_writes_nothing(team, fields, cause):
    card = team[0].next()
    complete = {"card": card["card"], "label": "positive", "targets": {t["id"]: "positive" for t in card["targets"]}}
    response = team[0].post("answers/", complete | fields)
    assert response.status_code == 400
    assert cause in response.json()["error"]["message"]
    assert not Vote.objects.exists()
    assert team[0].next() == card


def test_nobody_answers_a_colleagues_card(team):
    assert team[1].send(team[0].next()).status_code == 404


@pytest.mark.parametrize("fields", [{}, {"skip": True}])
def test_a_repeated_answer_or_skip_changes_nothing(study, team, fields):
    card = team[0].next()
    team[0].answer(card, **fields)
    study.refresh_from_db()
    before = (study.revision, list(Vote.objects.values()), list(Slot.objects.values()))
    team[0].answer(card, **fields)
    team[0].answer(card, **fields)
    study.refresh_from_db()
    assert (study.revision, list(Vote.objects.values()), list(Slot.objects.values())) == before
    assert not PastVote.objects.exists()


def test_a_changed_answer_replaces_the_vote_and_keeps_the_history(team):
    cards = [labeller.work()[0] for labeller in team]
    team[0].answer(cards[0], "negative")
    assert set(labels_of(team[0].member).values()) == {"negative"}
    assert Vote.objects.count() == 9
    assert list(PastVote.objects.values_list("label__name", flat=True)) == ["positive"] * 3
    assert set(Question.objects.values_list("state", flat=True)) == {"disputed"}


def test_a_skip_frees_the_slot_for_someone_else(study, team):
    change_study(study, None, overlap=1)
    card = team[0].next()
    assert team[1].next() is None
    assert team[0].answer(card, skip=True) == {"next": None}
    assert len(team[1].work()) == 1


def test_a_skipped_card_can_still_be_answered_and_an_answer_withdrawn(team):
    card = team[0].next()
    team[0].answer(card, skip=True)
    team[0].answer(card)
    assert len(labels_of(team[0].member)) == 3
    team[0].answer(card, skip=True)
    assert labels_of(team[0].member) == {}
    assert Slot.objects.filter(member=None).count() == 9
    team[0].answer(card, "negative")
    assert set(labels_of(team[0].member).values()) == {"negative"}


def test_a_late_answer_takes_any_open_slot(study, team):
    change_study(study, None, overlap=1)
    late = team[0].next()
    expire_leases()
    team[1].answer(team[1].next(), skip=True)
    assert "surplus" not in team[0].answer(late)
    assert Vote.objects.counted().count() == 3


def test_a_late_answer_with_no_slot_is_kept_as_surplus_and_the_annotator_is_told(study, team):
    change_study(study, None, overlap=1)
    late = team[0].next()
    expire_leases()
    team[1].work(label="negative")
    assert team[0].next() is None
    assert team[0].answer(late)["surplus"] == [None, "iPhone", "Verizon"]
    assert (Vote.objects.count(), Vote.objects.counted().count()) == (6, 3)
    assert set(Question.objects.values_list("state", flat=True)) == {"agreed"}


def test_only_the_question_that_took_no_more_votes_is_called_surplus(team, manager):
    card = team[0].next()
    set_target_excluded(manager, Question.objects.get(entity__name="iPhone"), True)
    assert team[0].answer(card)["surplus"] == ["iPhone"]
    assert page_client(team[0].member).get("/studies/demo/answers/").text.count("too late to count") == 1


def test_an_answer_handed_in_during_a_pause_counts_once_the_member_is_resumed(team, manager):
    card = team[0].next()
    change_member(team[0].member, manager, state="paused")
    team[0].answer(card)
    add_decision(Question.objects.get(entity=None), "mixed")
    assert labels_of(team[0].member) == {}
    change_member(team[0].member, manager, state="active")
    assert len(labels_of(team[0].member)) == 3
    assert [len(labeller.work()) for labeller in [*team, Labeller(manager)]] == [0, 1, 1, 0]
    assert (Vote.objects.counted().count(), Slot.objects.count()) == (9, 9)


def test_an_answer_on_an_excluded_tweet_counts_once_it_is_included_again(study, team, manager):
    card, ids = team[0].next(), [study.tweets.get().pk]
    act_on_tweets(manager, "exclude", ids)
    team[0].answer(card)
    assert labels_of(team[0].member) == {}
    act_on_tweets(manager, "include", ids)
    assert len(labels_of(team[0].member)) == 3


def test_a_raised_overlap_counts_the_oldest_surplus_votes_and_no_more(study, team):
    change_study(study, None, overlap=1)
    late = {}
    for labeller in team[:2]:
        late[labeller] = labeller.next()
        expire_leases()
    team[2].work()
    for labeller in team[1::-1]:
        labeller.answer(late[labeller])
    change_study(study, None, overlap=2)
    assert [len(labels_of(labeller.member)) for labeller in team] == [0, 3, 3]
    assert list(Slot.objects.values_list("free_from", flat=True)) == [None] * 6
    assert set(Question.objects.values_list("state", flat=True)) == {"agreed"}


def test_a_surplus_vote_takes_no_colleagues_lease_but_counts_when_they_skip(study, team):
    change_study(study, None, overlap=1)
    late = team[0].next()
    expire_leases()
    held = team[1].next()
    assert team[0].answer(late)["surplus"]
    assert team[1].next() == held
    team[1].answer(held, skip=True)
    assert len(labels_of(team[0].member)) == 3


def test_coming_back_renews_a_lease_that_nobody_took(study, team):
    change_study(study, None, overlap=1)
    card = team[0].next()
    expire_leases()
    assert team[0].next() == card
    assert team[1].next() is None


def test_a_note_reaches_the_reviewers(team):
    team[0].answer(team[0].next(), note="<b>sarcasm?</b>")
    assert set(Vote.objects.values_list("note", "question__flag")) == {("<b>sarcasm?</b>", "noted")}
    assert "&lt;b&gt;sarcasm?" in page_client(team[0].member).get("/studies/demo/answers/").text


def test_a_vote_records_the_guidelines_that_were_at_hand(team, manager):
    card = team[0].next()
    revise_guidelines(manager, "Be kind.")
    team[0].answer(card, guidelines=1)
    team[1].work()
    assert set(Vote.objects.values_list("member__name", "guidelines_version")) == {("annotator1", 1), ("annotator2", 2)}


def test_an_answer_on_its_way_survives_a_renamed_label(study, team, manager):
    card = team[0].next()
    change_label(study.labels.get(name="positive"), "glad", "positive", 2, manager)
    team[0].answer(card, "positive")
    assert set(labels_of(team[0].member).values()) == {"glad"}


def test_a_removed_label_keeps_its_votes_but_gets_no_more(study, team, manager):
    team[0].work(label="other")
    remove_label(study.labels.get(name="other"), manager)
    assert set(labels_of(team[0].member).values()) == {"other"}
    assert team[1].send(team[1].next(), "other").status_code == 400
    assert labels_of(team[1].member) == {}


def test_a_removed_member_keeps_their_votes_and_loses_access(team, manager):
    team[0].work()
    change_member(team[0].member, manager, state="removed")
    assert Vote.objects.counted().count() == 3
    assert team[0].post("next/").status_code == 404


def test_a_paused_members_cards_go_to_others(study, team, manager):
    change_study(study, None, overlap=1)
    team[0].next()
    change_member(team[0].member, manager, state="paused")
    assert team[0].post("next/").status_code == 403
    assert len(team[1].work()) == 1


@pytest.mark.parametrize("change", [{"state": "paused"}, {"set_aside": True}])
def test_a_member_who_is_stopped_can_repeat_an_answer_but_not_change_it(team, manager, change):
    (card,) = team[0].work()
    change_member(team[0].member, manager, **change)
    before = list(Vote.objects.values())
    attempts = [{}, {"label": "negative"}, {"skip": True}, {"note": "second thoughts"}]
    assert [team[0].send(card, **fields).status_code for fields in attempts] == [200, 409, 409, 409]
    assert list(Vote.objects.values()) == before


def test_a_question_that_was_locked_meanwhile_does_not_cost_the_cards_other_answers(team):
    card = team[0].next()
    reveal(team[0].member, [Question.objects.get(entity__name="iPhone").pk])
    for label in ("positive", "positive", "negative"):
        assert team[0].answer(card, label) == {"next": None, "locked": ["iPhone"]}
        assert labels_of(team[0].member) == {None: label, "Verizon": label}


def test_a_card_that_is_wholly_locked_is_refused(team):
    card = team[0].next()
    reveal(team[0].member, Question.objects.values_list("pk", flat=True))
    assert team[0].send(card).status_code == 409
    assert not Vote.objects.exists()


def test_seeing_others_votes_locks_ones_own(team):
    (card,) = team[0].work()
    reveal(team[0].member, Question.objects.values_list("pk", flat=True))
    assert team[0].send(card, "negative").status_code == 409
    assert team[0].send(card, skip=True).status_code == 409
    assert team[0].send(card, "positive").status_code == 200
    assert set(labels_of(team[0].member).values()) == {"positive"}


def test_a_revealed_question_leaves_the_members_card(team):
    team[0].next()
    reveal(team[0].member, [Question.objects.get(entity=None).pk])
    card = team[0].next()
    assert (card["ask_tweet"], len(card["targets"])) == (False, 2)


def test_taking_all_predictions_ends_labelling_of_those_tweets_only(study, team):
    reveal_every_tweet(team[0].member)
    assert team[0].next() is None
    add_tweets(study, ["a later tweet"])
    assert [card["tweet"]["text"] for card in team[0].work()] == ["a later tweet"]


def test_tweets_and_targets_can_be_taken_as_separate_passes(team):
    shapes = []
    for questions in ("tweets", "targets"):
        assert team[0].client.put(team[0].base + "pass/", {"questions": questions}).status_code == 204
        shapes += [(card["ask_tweet"], len(card["targets"])) for card in team[0].work()]
    assert shapes == [(True, 0), (False, 2)]


def test_an_added_target_is_asked_of_those_who_already_did_the_tweet(team):
    team[1].work()
    card = team[0].next()
    card = team[0].post(f"cards/{card['card']}/targets/", {"start": 1, "end": 3}).json()
    assert [target["spans"] for target in card["targets"]] == [[[0, 4]], [[9, 15]], [[22, 29]]]
    assert team[0].answer(card) == {"next": None}
    again = team[1].next()
    assert (again["ask_tweet"], [target["entity"] for target in again["targets"]]) == (False, ["Love"])


def test_ones_own_answers_are_listed_and_can_be_filtered(study, team):
    team[0].work(label="negative")
    team[1].work(label="positive")
    (listed,) = team[0].client.get(team[0].base + "answers/").json()["results"]
    assert (listed["answer"]["label"], set(listed["answer"]["targets"].values())) == ("negative", {"negative"})
    pages = page_client(team[0].member)
    for name, is_shown in [("negative", True), ("positive", False)]:
        page = pages.get("/studies/demo/answers/", {"show": study.labels.get(name=name).pk})
        assert ("Love the" in page.text) is is_shown
