import re

import pytest

from labeling.agreement.headline import current_headline
from labeling.models import Abstention, Decision, Member, Question, Route, Vote
from labeling.queue.lineup import pick
from labeling.review.flags import send_to_review
from labeling.studies.lifecycle import change_study
from labeling.studies.scheme import add_label
from tests.builders import add_decision, add_member, add_target, add_tweets, add_votes, api_client, page_client
from tests.labelling import Labeller

PAGE, API = "/studies/demo/review/", "/api/studies/demo/review/"
SPLIT = ["positive", "positive", "negative"]


@pytest.fixture
def reviewer(study):
    return add_member(study, "reviewer", "reviewer")


@pytest.fixture
def api(reviewer):
    return api_client(reviewer)


@pytest.fixture
def disputed(study, annotators):
    return [add_votes(tweet, dict(zip(annotators, SPLIT, strict=True))) for tweet in add_tweets(study, 3)]


@pytest.fixture
def unfinished(study, annotators):
    add_tweets(study, 1)
    labeller = Labeller(annotators[0])
    labeller.answer(labeller.next(), "mixed", note="Sarcasm, I think")
    return study.questions.get()


def queue(api, name, level=""):
    return [row["id"] for row in api.get(API, {"queue": name, "level": level}).json()["results"]]


def post(api, question, step, **body):
    return api.post(f"{API}{question.pk}/{step}/", body)


def test_each_kind_of_question_waits_in_its_own_queue(study, annotators, api):
    tweets = add_tweets(study, 4)
    agreed = add_votes(tweets[0], dict.fromkeys(annotators, "neutral"))
    split = add_votes(tweets[1], dict(zip(annotators, SPLIT, strict=True)))
    doubtful = add_votes(add_target(tweets[2], "Acme"), dict(zip(annotators, ["mixed", "mixed", None], strict=True)))
    add_votes(add_target(tweets[3], "Acme"), dict(zip(annotators, ["mixed", None, None], strict=True)))
    send_to_review(study, [agreed.pk, split.pk], Question.Flag.DOUBTED)
    send_to_review(study, [split.pk])
    assert send_to_review(study, [split.pk], Question.Flag.DOUBTED) == 0
    assert (queue(api, "disputed", "tweet"), queue(api, "disputed", "target")) == ([split.pk], [doubtful.pk])
    assert (queue(api, "doubted"), queue(api, "flagged")) == ([agreed.pk], [split.pk])
    assert not Abstention.objects.exists()


def test_the_models_opinion_is_shown_only_where_it_sent_the_question(study, disputed, reviewer, api):
    doubts = [{"question": question.pk, "label": 0, "confidence": 0.9} for question in disputed]
    study.runs.create(number=1, labels=[[1, "neutral"]], workings={"tweet": {"doubts": doubts}})
    send_to_review(study, [disputed[0].pk], Question.Flag.DOUBTED)
    assert "neutral, with a probability of 90%" in page_client(reviewer).get(f"{PAGE}?queue=doubted", follow=True).text
    assert api.get(f"{API}{disputed[1].pk}/").json()["opinion"] is None


def test_a_question_that_everyone_skipped_is_stuck_and_shows_why(study, reviewer, api):
    add_tweets(study, 1)
    labeller = Labeller(reviewer)
    labeller.answer(labeller.next(), skip=True, note="Not English")
    (stuck,) = queue(api, "stuck")
    assert api.get(f"{API}{stuck}/").json()["skips"] == [{"annotator": "reviewer", "note": "Not English"}]


def test_a_decision_records_who_and_why_and_changes_no_vote_or_alpha(study, disputed, api):
    before = list(Vote.objects.order_by("pk").values()), current_headline(study)
    decision = post(api, disputed[0], "decision", label="Negative", reason="Irony").json()["decision"]
    assert (decision["label"], decision["by"], decision["reason"]) == ("negative", "reviewer", "Irony")
    assert (list(Vote.objects.order_by("pk").values()), current_headline(study)) == before
    assert (queue(api, "decided"), len(queue(api, "disputed"))) == ([disputed[0].pk], 2)
    assert study.events.get(subject="decisions").text == f"Decided tweet {disputed[0].tweet.external_id}."


def test_undo_goes_back_one_decision_at_a_time(disputed, api):
    for label in ("negative", "mixed", "mixed"):
        post(api, disputed[0], "decision", label=label)
    assert post(api, disputed[0], "undo").json()["decision"]["label"] == "negative"
    case = post(api, disputed[0], "undo").json()
    assert (case["decision"], case["question"]["state"], len(case["decisions"])) == (None, "disputed", 2)
    assert post(api, disputed[0], "undo").status_code == 409


def test_an_imported_label_can_be_overruled_but_is_never_lost(study, api):
    question = add_decision(add_tweets(study, 1)[0], "neutral")
    post(api, question, "decision", label="positive")
    assert post(api, question, "undo").json()["decision"]["label"] == "neutral"
    assert post(api, question, "undo").status_code == 400


def test_a_colleagues_decision_is_not_replaced_unseen(disputed, api, manager):
    theirs = post(api_client(manager), disputed[0], "decision", label="mixed").json()["decision"]["id"]
    assert post(api, disputed[0], "decision", label="positive", replaces=0).status_code == 409
    assert post(api, disputed[0], "decision", label="positive", replaces=theirs).status_code == 200


@pytest.mark.parametrize(
    "body", [{}, {"label": "happy"}, {"label": "not-this-entity"}, {"label": "mixed", "reason": "x" * 2001}]
)
def test_a_bad_decision_changes_nothing(disputed, api, body):
    assert post(api, disputed[0], "decision", **body).status_code == 400
    assert not Decision.objects.exists()


def test_a_target_can_be_decided_not_to_be_the_entity(study, annotators, api):
    target = add_votes(add_target(add_tweets(study, ["apple pie"])[0], "apple"), {annotators[0]: "positive"})
    assert post(api, target, "decision", label="not-this-entity").json()["decision"]["label"] == "not-this-entity"


def test_annotators_and_other_studies_are_kept_out(disputed, annotators, api):
    assert post(api_client(annotators[0]), disputed[0], "decision", label="mixed").status_code == 403
    assert api.get(f"{API}{disputed[-1].pk + 1}/").status_code == 404


def test_the_page_reveals_only_the_question_that_it_shows(disputed, reviewer):
    page = page_client(reviewer).get(PAGE, follow=True).text
    assert disputed[0].tweet.text in page
    assert disputed[1].tweet.text not in page
    assert list(reviewer.abstentions.values_list("question", flat=True)) == [disputed[0].pk]


def test_opening_an_unfinished_question_shows_no_vote_and_leaves_it_to_answer(unfinished, reviewer, api):
    page = page_client(reviewer).get(PAGE, follow=True).text
    assert unfinished.tweet.text in page
    assert "Sarcasm" not in page
    assert "annotator1" not in page
    assert api.get(f"{API}{unfinished.pk}/").json()["votes"] == []
    assert Labeller(reviewer).next()


@pytest.mark.parametrize(("step", "body"), [("show-votes", {}), ("decision", {"label": "mixed"})])
def test_seeing_its_votes_takes_a_question_out_of_the_reviewers_hands(unfinished, reviewer, api, step, body):
    assert post(api, unfinished, step, **body).json()["votes"][0]["note"] == "Sarcasm, I think"
    assert Labeller(reviewer).next() is None


def test_a_decision_on_an_unfinished_question_is_hidden_from_colleagues(unfinished, api, manager):
    post(api, unfinished, "decision", label="mixed")
    assert api_client(manager).get(f"{API}{unfinished.pk}/").json()["decision"] is None


def test_a_reviewers_own_vote_is_locked_once_they_have_seen_the_others(study, annotators, reviewer, api):
    change_study(study, None, overlap=2)
    add_tweets(study, 1)
    Labeller(annotators[0]).work(label="negative")
    labeller = Labeller(reviewer)
    (card,) = labeller.work()
    api.get(f"{API}{queue(api, 'disputed')[0]}/")
    assert labeller.send(card, "negative").status_code == 409


def test_listing_a_dispute_locks_the_vote_that_the_reviewer_has_in_it(study, annotators, reviewer, api):
    change_study(study, None, overlap=2)
    add_tweets(study, 1)
    Labeller(annotators[0]).work(label="negative")
    labeller = Labeller(reviewer)
    (card,) = labeller.work()
    assert queue(api, "disputed")
    assert labeller.send(card, "negative").status_code == 409


def test_a_flag_is_dismissed_without_a_decision(study, unfinished, api):
    post(api, unfinished, "dismiss")
    assert queue(api, "flagged") == []
    post(api, unfinished, "flag")
    assert queue(api, "flagged") == [unfinished.pk]
    assert study.events.filter(subject="decisions").count() == 2


def test_a_manager_closes_and_reopens_a_question(unfinished, annotators, manager, api):
    assert post(api, unfinished, "close").status_code == 403
    assert post(api_client(manager), unfinished, "close").json()["question"]["complete"]
    assert Labeller(annotators[1]).next() is None
    post(api_client(manager), unfinished, "reopen")
    assert Labeller(annotators[1]).next()


def test_an_example_is_in_the_guidelines_and_is_neither_served_nor_revised(study, unfinished, annotators, api):
    change_study(study, None, practice_cards=1)
    assert post(api, unfinished, "make-example").status_code == 409
    post(api, unfinished, "decision", label="negative", reason="Praise that mocks")
    post(api, unfinished, "make-example")
    assert "Praise that mocks" in page_client(annotators[1]).get("/studies/demo/guidelines/").text
    assert Labeller(annotators[1]).next() is None
    first = Labeller(annotators[0])
    assert first.send({"card": first.member.cards.get().pk, "targets": []}, "negative").status_code == 409
    post(api, unfinished, "undo")
    assert "Praise that mocks" not in page_client(annotators[1]).get("/studies/demo/guidelines/").text


@pytest.mark.parametrize("step", ["drop-example", "undo"])
@pytest.mark.parametrize("page", ["guidelines", "label"])
def test_whoever_was_shown_an_example_stays_locked_when_it_is_one_no_longer(unfinished, annotators, api, page, step):
    post(api, unfinished, "decision", label="negative")
    post(api, unfinished, "make-example")
    for member in annotators[:2]:
        page_client(member).get(f"/studies/demo/{page}/")
    post(api, unfinished, step)
    voter, reader, absent = map(Labeller, annotators)
    assert voter.send({"card": voter.member.cards.get().pk, "targets": []}, "negative").status_code == 409
    assert reader.next() is None
    assert absent.next()


def test_deciding_on_the_page_moves_on_and_comes_round_to_what_was_passed(disputed, reviewer):
    client = page_client(reviewer)
    shown = client.post(f"{PAGE}{disputed[2].pk}/decision/?queue=disputed", {"label": "mixed"}, follow=True)
    assert shown.context["question"] == disputed[0]
    assert "Undo that" in shown.text


def test_undoing_a_decision_brings_back_the_flag_that_it_cleared(unfinished, api):
    post(api, unfinished, "decision", label="mixed")
    post(api, unfinished, "decision", label="other")
    post(api, unfinished, "undo")
    assert queue(api, "flagged") == []
    post(api, unfinished, "undo")
    assert queue(api, "flagged") == [unfinished.pk]


def test_imported_votes_stay_hidden_while_a_manager_has_asked_for_more(study, reviewer, api):
    (tweet,) = add_tweets(study, 1)
    question = add_votes(tweet, {Member.objects.create(study=study, name="first"): "mixed"}, Route.IMPORTED)
    pick(study, [tweet.pk])
    card = Labeller(reviewer).next()
    assert api.get(f"{API}{question.pk}/").json()["hidden"]
    assert Labeller(reviewer).next() == card


def test_labels_past_the_ninth_have_keys_of_their_own(study, disputed, reviewer):
    for number in range(25):
        add_label(study, f"extra {number}", None)
    page = page_client(reviewer).get(f"{PAGE}{disputed[0].pk}/?queue=disputed").text
    keys = re.findall(r'data-key="(.)"', page)
    assert len(keys) == len(set(keys))
    assert len(re.findall(r'name="label" value="[^"]+" data-key="."', page)) == 30
