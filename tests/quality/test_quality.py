import pytest
from scipy.stats import binomtest

from labeling.agreement.headline import current_headline
from labeling.models import Card, Question, Vote
from labeling.quality.results import Score
from labeling.queue.blindness import reveal
from labeling.queue.dealing import give_back_cards
from labeling.studies.lifecycle import change_study
from labeling.studies.scheme import remove_label
from tests.builders import add_decision, add_member, add_target, add_tweets, add_votes, api_client, page_client
from tests.labelling import Labeller

PAGE = "/studies/demo/quality/"


@pytest.fixture
def always_checking(study, monkeypatch):
    change_study(study, None, check_percent=1)
    monkeypatch.setattr("labeling.queue.checks.random.randrange", lambda _: 0)


def add_known(study, labels):
    return [add_decision(tweet, label) for tweet, label in zip(add_tweets(study, len(labels)), labels, strict=True)]


def results(manager, member):
    rows = api_client(manager).get("/api/studies/demo/quality/").json()["results"]
    row = next(row for row in rows if row["member"]["id"] == member.pk)
    return {kind: (row[kind]["right"], row[kind]["answered"]) for kind in ("practice", "checks")}


def test_the_page_saves_its_settings_and_refuses_too_many_checks(study, manager):
    client = page_client(manager)
    assert "No question has a decision yet" in client.get(PAGE).text
    client.post(PAGE, {"practice_cards": 4, "check_percent": 10})
    assert "between 0 and 50" in client.post(PAGE, {"practice_cards": 1, "check_percent": 51}).text
    study.refresh_from_db()
    assert (study.practice_cards, study.check_percent) == (4, 10)


def test_practice_comes_first_gives_feedback_and_stays_out_of_alpha(study, manager, annotators):
    add_known(study, ["positive", "negative", "neutral"])
    add_tweets(study, 1)
    change_study(study, manager, practice_cards=2)
    for labeller in map(Labeller, annotators[:2]):
        first = labeller.next()
        second = labeller.answer(first)["next"]
        receipt = labeller.answer(second)
        assert (first["practice"], second["practice"], "practice" in receipt["next"]) == (True, True, False)
        assert [(row["yours"], row["decided"]) for row in receipt["feedback"]] == [("positive", "negative")]
        assert labeller.send(second, "negative").status_code == 409
    assert results(manager, annotators[0]) == {"practice": (1, 2), "checks": (0, 0)}
    assert current_headline(study)["tweet"]["units"] == 0
    assert "1 of 2" in page_client(manager).get(PAGE).text


def test_hidden_checks_look_like_other_cards_and_stay_out_of_alpha(study, manager, annotators):
    known = add_known(study, ["positive", "negative"])
    add_tweets(study, 40)
    change_study(study, manager, check_percent=50)
    for labeller in map(Labeller, annotators[:2]):
        cards = labeller.work()
        assert len(cards) == 42
        assert len({(*card, card["ask_tweet"]) for card in cards}) == 1
    assert results(manager, annotators[0]) == {"practice": (0, 0), "checks": (1, 2)}
    assert current_headline(study)["tweet"]["units"] == 40
    api_client(manager).post(f"/api/studies/demo/review/{known[1].pk}/decision/", {"label": "positive"})
    assert results(manager, annotators[0])["checks"] == (2, 2)


def test_a_check_is_dealt_only_while_there_is_regular_work(study, manager, always_checking):
    add_known(study, ["positive"])
    labeller = Labeller(manager)
    assert labeller.next() is None
    add_tweets(study, 1)
    labeller.work()
    assert list(Card.objects.order_by("pk").values_list("kind", flat=True)) == ["check", "regular"]


def test_a_check_asks_all_that_a_regular_card_would(study, manager, annotators, always_checking):
    waiting, only_target, whole = add_tweets(study, ["Acme waits", "Acme alone", "Acme is whole"])
    add_decision(waiting, "positive")
    add_target(waiting, "Acme")
    add_decision(add_target(only_target, "Acme"), "positive")
    add_decision(whole, "positive")
    add_votes(add_target(whole, "Acme"), dict.fromkeys(annotators, "neutral"))
    cards = Labeller(manager).work()
    assert (cards[0]["tweet"]["text"], cards[0]["ask_tweet"], len(cards[0]["targets"])) == (whole.text, True, 1)
    assert list(Card.objects.order_by("pk").values_list("kind", flat=True)) == ["check", "regular", "regular"]
    assert results(manager, manager)["checks"] == (1, 1)


@pytest.mark.parametrize("practice_cards", [0, 1])
def test_a_decision_with_a_retired_label_is_no_practice_or_check(study, manager, always_checking, practice_cards):
    change_study(study, manager, practice_cards=practice_cards)
    add_known(study, ["mixed"])
    add_tweets(study, ["regular"])
    labeller = Labeller(manager)
    assert labeller.next()["tweet"]["text"] != "regular"
    remove_label(study.labels.get(name="mixed"), manager)
    assert [card["tweet"]["text"] for card in labeller.work()] == ["regular"]
    assert page_client(manager).get(PAGE).context["known"] == 0


@pytest.mark.parametrize("skip", [False, True])
def test_a_check_that_was_answered_on_an_earlier_card_leaves_the_hand(study, manager, always_checking, skip):
    add_known(study, ["positive"])
    add_tweets(study, ["regular"])
    labeller = Labeller(manager)
    earlier = labeller.next()
    give_back_cards(manager)
    assert labeller.next()["tweet"] == earlier["tweet"]
    assert labeller.answer(earlier, skip=skip)["next"]["tweet"]["text"] == "regular"


def test_a_paused_annotator_gets_no_card_until_resumed(study, manager, annotators):
    add_tweets(study, 2)
    labeller, address = Labeller(annotators[0]), f"{PAGE}members/{annotators[0].pk}/"
    labeller.work(1)
    page_client(manager).post(address, {"state": "paused"})
    assert labeller.post("next/").status_code == 403
    assert Vote.objects.counted().count() == 1
    page_client(manager).post(address, {"state": "active"})
    assert labeller.next()


def test_votes_set_aside_leave_alpha_free_their_slots_and_can_come_back(study, manager, annotators):
    add_tweets(study, 2)
    for member, label in zip(annotators, ["positive", "positive", "negative"], strict=True):
        Labeller(member).work(label=label)
    before, address = current_headline(study), f"{PAGE}members/{annotators[2].pk}/"
    page_client(manager).post(address, {"set_aside": "true"})
    assert current_headline(study)["tweet"]["alpha"] is None
    assert Labeller(manager).next()
    page_client(manager).post(address, {"set_aside": "false"})
    assert current_headline(study) == before
    assert Labeller(manager).next() is None


def test_the_page_does_not_bring_back_a_removed_member(manager, annotators):
    api_client(manager).patch(f"/api/studies/demo/members/{annotators[0].pk}/", {"state": "removed"})
    assert page_client(manager).post(f"{PAGE}members/{annotators[0].pk}/", {"state": "active"}).status_code == 400


@pytest.mark.parametrize(("labels", "asked"), [("++---", 2), ("+-++-", 4), ("+-+-+-", 5)])
def test_votes_on_demand_stop_at_a_lead_of_two_and_alpha_uses_the_first_two(study, manager, labels, asked):
    change_study(study, manager, votes_on_demand=True, max_votes=5, random_start=0, random_percent=5)
    (tweet,) = add_tweets(study, 1)
    study.lineup.create(tweet=tweet, route="picked")
    study.imports.update(reached=1)  # Keeps the random route from drawing it into the sample.
    team = [add_member(study, f"annotator{number}") for number in range(len(labels))]
    for member, sign in zip(team, labels, strict=True):
        Labeller(member).work(label={"+": "positive", "-": "negative"}[sign])
    assert (Vote.objects.counted().count(), Question.objects.get().complete) == (asked, True)
    assert current_headline(study)["tweet"]["observed"] == (None if asked == 2 else 0)


def test_turning_votes_on_demand_off_stops_at_the_overlap_and_alpha_still_uses_the_first_two(study, manager):
    change_study(study, manager, votes_on_demand=True)
    (tweet,) = add_tweets(study, 1)
    study.lineup.create(tweet=tweet, route="picked")
    study.imports.update(reached=1)
    team = [Labeller(add_member(study, f"annotator{number}")) for number in range(4)]
    team[0].work(label="negative")
    change_study(study, manager, votes_on_demand=False)
    assert [len(labeller.work()) for labeller in team[1:]] == [1, 1, 0]
    assert current_headline(study)["tweet"]["observed"] == 0


def test_the_random_sample_keeps_its_fixed_overlap_under_votes_on_demand(study, manager, annotators):
    change_study(study, manager, votes_on_demand=True)
    add_tweets(study, 1)
    assert [len(Labeller(member).work()) for member in [*annotators, manager]] == [1, 1, 1, 0]


@pytest.mark.parametrize(("right", "answered"), [(0, 3), (7, 10), (40, 40)])
def test_a_scores_interval_is_wilsons(right, answered):
    expected = binomtest(right, answered).proportion_ci(method="wilson")
    assert Score(right, answered).interval == pytest.approx(tuple(expected), abs=1e-9)


def test_a_practice_card_whose_answer_the_member_has_seen_meanwhile_is_taken_back(study, manager):
    seen, other = add_known(study, ["positive", "negative"])
    change_study(study, manager, practice_cards=1)
    labeller = Labeller(manager)
    assert labeller.next()["tweet"]["text"] == seen.tweet.text
    reveal(manager, [seen.pk])
    assert labeller.next()["tweet"]["text"] == other.tweet.text


def test_the_vote_on_a_target_added_to_a_practice_card_counts(study, manager):
    add_known(study, ["positive"])
    change_study(study, manager, practice_cards=1)
    labeller = Labeller(manager)
    card = labeller.post(f"cards/{labeller.next()['card']}/targets/", {"start": 0, "end": 5}).json()
    labeller.answer(card)
    assert dict(Vote.objects.values_list("question__entity__name", "kind")) == {None: "practice", "tweet": "counted"}
