from collections import Counter

from labeling.entities.drawing import clear_draw, make_draw
from labeling.entities.recipe import Recipe
from labeling.models import Import, Member, Question, Route, Slot, Tweet, Vote
from labeling.queue.blindness import reveal_every_tweet
from labeling.queue.dealing import MAX_STARTS, change_pass
from labeling.queue.lineup import line_up_uncertain, pick
from labeling.queue.settling import settle_all
from labeling.queue.starting import catch_up
from labeling.studies.lifecycle import change_study
from labeling.studies.members import change_member
from tests.builders import add_decision, add_member, add_target, add_tweets, add_votes
from tests.gold.exports import export, rows
from tests.labelling import Labeller


def texts(cards):
    return [card["tweet"]["text"] for card in cards]


def in_random_order(tweets):
    return sorted(tweets, key=lambda tweet: tweet.position)


def test_tweets_come_in_the_imports_seeded_order(study, annotators):
    tweets = add_tweets(study, 10)
    assert texts(Labeller(annotators[0]).work()) == [tweet.text for tweet in in_random_order(tweets)]


def test_started_tweets_are_finished_first_and_nobody_waits(study, annotators):
    add_tweets(study, 20)
    fast, slow = Labeller(annotators[0]), Labeller(annotators[1])
    first = fast.work(8)
    assert texts(slow.work(8)) == texts(first)
    assert len(fast.work()) == 12


def test_slots_exist_only_for_started_tweets(study, annotators):
    add_tweets(study, 50)
    Labeller(annotators[0]).work(2)
    assert Slot.objects.count() == 3 * 3


def test_the_same_card_is_served_until_it_is_answered_and_ahead_leases_the_next(study, annotators):
    add_tweets(study, 2)
    labeller = Labeller(annotators[0])
    first, second = labeller.next(), labeller.next(ahead=1)
    assert (labeller.next(), labeller.next(ahead=1), labeller.next(ahead=2)) == (first, second, None)
    assert labeller.answer(first)["next"] == second != first


def test_after_the_random_start_the_routes_mix_by_their_share(study, annotators):
    change_study(study, None, overlap=1, random_start=10)
    tweets = add_tweets(study, 100)
    line_up_uncertain(study, [tweet.pk for tweet in in_random_order(tweets)[::-1]], run=7)
    Labeller(annotators[0]).work(30)
    votes = list(Vote.objects.order_by("pk").values_list("route", "run"))
    assert votes[:10] == [("random", None)] * 10
    assert Counter(votes[10:]) == {("random", None): 6, ("uncertain", 7): 14}
    assert not Tweet.objects.filter(route="uncertain", in_sample=True).exists()


def test_a_tweet_that_the_model_picked_joins_the_sample_when_the_order_reaches_it(study, annotators):
    change_study(study, None, overlap=1, random_start=0)
    first, second, *_ = in_random_order(add_tweets(study, 10))
    line_up_uncertain(study, [first.pk], run=1)
    labeller = Labeller(annotators[0])
    card = labeller.next()
    assert not Tweet.objects.filter(in_sample=True).exists()
    labeller.answer(card)
    assert set(Tweet.objects.filter(in_sample=True).values_list("pk", "route")) == {
        (first.pk, "uncertain"),
        (second.pk, "random"),
    }


def test_joining_the_sample_tops_a_question_on_demand_up_to_the_overlap(study, annotators):
    change_study(study, None, votes_on_demand=True, random_start=0)
    (tweet,) = add_tweets(study, 1)
    line_up_uncertain(study, [tweet.pk], run=1)
    card = Labeller(annotators[0]).next()
    assert Slot.objects.count() == 2
    Labeller(annotators[0]).answer(card)
    assert Slot.objects.count() == 3


def test_imports_are_sampled_in_proportion_to_their_size(study, annotators):
    add_tweets(study, 20)
    add_tweets(study, 60)
    Labeller(annotators[0]).work(19)
    assert list(study.imports.order_by("pk").values_list("sampled", flat=True)) == [5, 15]


def test_copies_excluded_tweets_and_those_outside_the_draw_are_not_served(study, annotators):
    served, copy, excluded, _ = add_tweets(study, 4)
    Tweet.objects.filter(pk__in=[served.pk, copy.pk, excluded.pk]).update(drawn=True)
    Tweet.objects.filter(pk=copy.pk).update(is_copy=True)
    Tweet.objects.filter(pk=excluded.pk).update(excluded=True)
    change_study(study, None, draw={"seed": 1})
    assert texts(Labeller(annotators[0]).work()) == [served.text]


def test_a_question_that_came_with_labels_is_served_only_when_a_manager_asks(study, annotators):
    decided, voted, plain = add_tweets(study, 3)
    add_decision(decided, "negative")
    add_votes(voted, {add_member(study, "elsewhere"): "negative"}, route=Route.IMPORTED)
    labeller = Labeller(annotators[0])
    assert texts(labeller.work()) == [plain.text]
    pick(study, [voted.pk])
    assert texts(labeller.work()) == [voted.text]
    assert Question.objects.get(tweet=voted).complete


def test_the_targets_of_a_tweet_that_came_labelled_are_still_asked(study, annotators):
    (tweet,) = add_tweets(study, ["Lisbon is lovely"])
    add_decision(tweet, "positive")
    labeller = Labeller(annotators[0])
    assert labeller.next() is None
    add_target(tweet, "Lisbon")
    catch_up(study)
    card = labeller.next()
    assert (card["ask_tweet"], len(card["targets"])) == (False, 1)


def test_a_study_of_targets_passes_over_tweets_without_one(study, annotators):
    change_study(study, None, asks_tweets=False)
    tweets = add_tweets(study, 10)
    labeller = Labeller(annotators[0])
    assert labeller.next() is None
    assert not Tweet.objects.filter(in_sample=True).exists()
    add_target(tweets[4], "number")
    catch_up(study)
    assert [(card["tweet"]["text"], card["ask_tweet"]) for card in labeller.work()] == [(tweets[4].text, False)]


def test_a_question_that_nobody_can_answer_is_stuck_until_someone_joins(study, annotators):
    add_tweets(study, 1)
    first, second, third = map(Labeller, annotators)
    first.work()
    second.work()
    third.answer(third.next(), skip=True)
    assert Question.objects.get().state == "stuck"
    newcomer = add_member(study, "annotator4")
    assert Question.objects.get().state == "open"
    Labeller(newcomer).work()
    assert Question.objects.get().state == "agreed"


def test_changing_the_overlap_completes_or_reopens_questions(study, annotators):
    add_tweets(study, 2)
    Labeller(annotators[0]).work()
    change_study(study, None, overlap=1)
    assert set(Question.objects.values_list("complete", flat=True)) == {True}
    assert Labeller(annotators[1]).next() is None
    change_study(study, None, overlap=2)
    assert len(Labeller(annotators[1]).work()) == 2


def test_votes_set_aside_are_asked_for_again_and_can_come_back(study, annotators, manager):
    change_study(study, None, overlap=1)
    add_tweets(study, 1)
    Labeller(annotators[0]).work()
    change_member(annotators[0], manager, set_aside=True)
    assert (Vote.objects.counted().count(), Question.objects.get().state) == (0, "open")
    change_member(annotators[0], manager, set_aside=False)
    assert (Vote.objects.counted().count(), Question.objects.get().state) == (1, "agreed")
    assert Labeller(annotators[1]).next() is None


def test_a_pass_over_rare_targets_does_not_end_early(study, annotators):
    tweets = in_random_order(add_tweets(study, MAX_STARTS + 10))
    add_target(tweets[-1], "number")
    change_pass(annotators[0], Member.Pass.TARGETS)
    assert Labeller(annotators[0]).next()["tweet"]["text"] == tweets[-1].text
    assert not Tweet.objects.get(pk=tweets[-1].pk).in_sample


def test_a_question_on_demand_is_topped_up_in_the_sample_after_the_setting_is_turned_off(study, annotators):
    change_study(study, None, votes_on_demand=True, random_start=0)
    first, last = in_random_order(add_tweets(study, 2))
    pick(study, [first.pk])
    Labeller(annotators[0]).next()
    change_study(study, None, votes_on_demand=False)
    assert Labeller(annotators[0]).next(ahead=1)["tweet"]["text"] == last.text
    assert Slot.objects.filter(question__tweet=first).count() == 3


def test_a_question_left_only_to_someone_who_holds_the_predictions_is_stuck(study, annotators):
    add_tweets(study, 1)
    for member in annotators[:2]:
        Labeller(member).work()
    reveal_every_tweet(annotators[2])
    assert Question.objects.get().state == "stuck"


def test_an_imported_question_whose_votes_are_all_set_aside_does_not_wait_for_more(study, manager):
    imported = Member.objects.create(study=study, name="first")
    add_votes(add_tweets(study, 1)[0], {imported: "positive"}, Route.IMPORTED)
    change_member(imported, manager, set_aside=True)
    assert Question.objects.get().state == "closed"
    change_member(imported, manager, set_aside=False)
    assert Question.objects.get().state == "agreed"


def test_a_run_cannot_line_up_tweets_of_an_import_that_is_being_undone(study, annotators):
    (tweet,) = add_tweets(study, 1)
    study.imports.update(state=Import.State.UNDOING)
    line_up_uncertain(study, [tweet.pk], run=1)
    assert Labeller(annotators[0]).next() is None


def test_after_a_draw_is_cleared_its_tweets_are_in_the_sample_only_in_their_turn(study, annotators):
    add_decision(add_tweets(study, ["labelled"])[0], "positive")
    tweets = in_random_order(add_tweets(study, 5))
    for place in (0, 2, 4):
        add_target(tweets[place], "number")
    make_draw(study, Recipe(without_entities=0), None)
    labeller = Labeller(annotators[0])
    labeller.work()

    def sampled():
        in_sample = Tweet.objects.filter(in_sample=True)
        return [place for place, tweet in enumerate(tweets) if tweet in in_sample]

    assert sampled() == [0, 2, 4]
    clear_draw(study, None)
    assert sampled() == [0]
    assert Tweet.objects.get(text="labelled").in_sample
    labeller.work(1)
    assert sampled() == [0, 1, 2, 3]


def test_targets_picked_on_a_labelled_file_join_the_sample_only_when_the_order_gets_there(study, manager, tmp_path):
    change_study(study, None, overlap=1)
    tweets = in_random_order(add_tweets(study, 4))
    for tweet in tweets:
        add_decision(tweet, "neutral")
    targets = [add_target(tweet, "tweet") for tweet in tweets]
    catch_up(study)
    pick(study, [tweets[2].pk])

    def sampled_targets():
        return set(Question.objects.in_sample(study).exclude(entity=None).filter(complete=True))

    labeller = Labeller(manager)
    assert texts(labeller.work(2)) == [tweets[2].text, tweets[0].text]
    assert sampled_targets() == {targets[0]}
    assert Question.objects.in_sample(study).filter(entity=None).count() == 4
    assert [row["in_sample"] for row in rows(export(study, tmp_path) / "targets.jsonl")].count(True) == 1

    labeller.work(1)
    assert sampled_targets() == set(targets[:3])


def test_questions_that_open_together_are_served_in_their_order_wherever_their_rows_lie(study, annotators):
    tweets = add_tweets(study, 20)
    Tweet.objects.update(started=True, route=Route.RANDOM)
    questions = Question.objects.bulk_create(Question(study=study, tweet=tweet) for tweet in tweets)
    for question in reversed(questions):  # PostgreSQL moves each row that it updates.
        Question.objects.filter(pk=question.pk).update(route=Route.RANDOM, state=Question.State.OPEN)

    settle_all(study, study.questions.all())

    assert texts(Labeller(annotators[0]).work()) == [tweet.text for tweet in tweets]
