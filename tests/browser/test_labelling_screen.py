"""The labelling screen in Chromium, against a live server."""

from unittest.mock import patch

import pytest
from django.db import OperationalError
from playwright.sync_api import expect

from labeling.models import Card, Question, Tweet, Vote
from labeling.queue.blindness import reveal
from labeling.studies.lifecycle import change_study
from labeling.studies.members import change_member
from labeling.studies.scheme import add_label, remove_label
from tests.browser.visiting import press, sign_in_as, visit, wait_until_saved
from tests.builders import add_decision, add_target, add_tweets

pytestmark = pytest.mark.django_db(transaction=True)

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}


@pytest.fixture
def open_screen(live_server, study, annotators, browser):
    pages = []

    def open_with(texts, targets=(), **options):
        for place, tweet in enumerate(add_tweets(study, texts), start=1):
            Tweet.objects.filter(pk=tweet.pk).update(position=place / 100)
            for name in targets:
                if name in tweet.text:
                    add_target(tweet, name)
        page = visit(browser, **options)
        sign_in_as(page, annotators[0], live_server.url)
        page.goto(f"{live_server.url}/studies/demo/label/")
        expect(page.locator("#tweet")).to_be_visible()
        pages.append(page)
        return page

    yield open_with
    for page in pages:
        page.context.close()
        assert page.problems == []


def votes():
    rows = Vote.objects.counted().order_by("pk")
    return [(vote.question.entity and vote.question.entity.name, vote.label and vote.label.name) for vote in rows]


def marked_mentions():
    return [
        q.tweet.text[start:end] for q in Question.objects.exclude(entity=None).order_by("pk") for start, end in q.spans
    ]


def test_a_tweet_with_two_targets_takes_three_keys_and_each_question_is_announced(open_screen):
    page = open_screen(["Love the iPhone, hate Verizon", "second"], targets=["iPhone", "Verizon"])
    expect(page.locator("#announcer")).to_contain_text("Love the iPhone")
    press(page, "4")
    expect(page.locator("#announcer")).to_contain_text("feel about iPhone?")
    expect(page.locator("#labels [aria-pressed=true]")).to_have_count(0)
    press(page, "3", "x")
    expect(page.locator("#tweet")).to_have_text("second")
    wait_until_saved(page)
    assert sorted(votes(), key=str) == [("Verizon", None), ("iPhone", "positive"), (None, "mixed")]


@pytest.mark.parametrize("key", ["1", "s"])
def test_a_key_pressed_three_times_or_held_down_answers_one_card(open_screen, key):
    page = open_screen(["first", "second", "third", "fourth"])
    # All three bear one time, so they are one burst however slowly they are made and handled.
    page.evaluate(
        """key => [1, 2, 3]
            .map(() => new KeyboardEvent('keydown', {key, bubbles: true}))
            .map((event, _, [first]) => Object.defineProperty(event, 'timeStamp', {value: first.timeStamp}))
            .forEach(event => document.body.dispatchEvent(event))""",
        key,
    )
    expect(page.locator("#tweet")).to_have_text("second")
    for _ in range(3):
        press(page)
        page.keyboard.down(key)
    expect(page.locator("#tweet")).to_have_text("third")
    wait_until_saved(page)
    assert Card.objects.exclude(state="open").count() == 2


def test_the_end_is_clear_and_going_back_still_changes_an_answer_after_a_reload(open_screen):
    page = open_screen(["only"])
    press(page, "n")
    page.keyboard.type("sarcasm 123?")
    page.keyboard.press("Enter")
    press(page, "1")
    expect(page.get_by_text("Nothing is left for you to label")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Nothing is left for you to label")).to_be_visible()
    press(page, "u")
    expect(page.locator("#labels [aria-pressed=true]")).to_contain_text("negative")
    press(page, "3")
    expect(page.get_by_text("Nothing is left for you to label")).to_be_visible()
    assert (votes(), Vote.objects.get().note) == ([(None, "positive")], "sarcasm 123?")
    expect(page.locator("#done")).to_have_text("1")

    page.get_by_role("link", name="Look over your answers").click()
    page.get_by_role("link", name="Change").click()
    expect(page.locator("#tweet")).to_have_text("only")
    press(page, "2")
    expect(page.get_by_role("heading", name="My answers")).to_be_visible()
    assert votes() == [(None, "neutral")]


def test_each_change_to_an_earlier_card_is_saved_at_once_and_a_button_goes_on(open_screen):
    page = open_screen(["Acme rocks", "second"], targets=["Acme"], **PHONE)
    press(page, "1", "1", "u", "u", "3")
    wait_until_saved(page)
    expect(page.locator("#tweet")).to_have_text("Acme rocks")
    assert sorted(votes(), key=str) == [("Acme", "negative"), (None, "positive")]
    page.get_by_role("button", name="Go on").tap()
    expect(page.locator("#tweet")).to_have_text("second")


def test_a_skipped_card_that_is_half_answered_is_not_called_saved(open_screen):
    page = open_screen(["Acme rocks", "second"], targets=["Acme"])
    press(page, "s", "u", "3")
    expect(page.locator("#saving")).to_have_text("Answer the rest to save")
    press(page, "1")
    wait_until_saved(page)
    assert sorted(votes(), key=str) == [("Acme", "positive"), (None, "negative")]


def test_the_screen_says_which_answer_was_not_taken_and_shows_no_tweet_twice(open_screen, annotators):
    page = open_screen(["Acme first", "Acme second"], targets=["Acme"])
    reveal(annotators[0], Question.objects.filter(entity=None).values_list("pk", flat=True))
    press(page, "1", "3")
    expect(page.locator("#told")).to_contain_text("“Acme first”: Your answer on the tweet was not taken")
    press(page, "1", "2")
    expect(page.get_by_text("Nothing is left for you to label")).to_be_visible()
    assert votes() == [("Acme", "positive"), ("Acme", "neutral")]


def test_a_locked_answer_is_not_offered_to_be_given_again(open_screen, annotators):
    page = open_screen(["only"])
    reveal(annotators[0], [Question.objects.get().pk])
    press(page, "1")
    expect(page.locator("#refusal")).to_contain_text("Your answer on the tweet is locked")
    expect(page.get_by_role("button", name="Answer again")).to_be_hidden()


def test_a_failed_save_is_in_sight_on_a_phone_however_long_the_tweet(open_screen):
    page = open_screen(["first", "A tweet that runs well past the fold. " * 12], **PHONE)
    page.route("**/answers/?ahead=*", lambda route: route.abort())
    press(page, "1")
    expect(page.locator("#trouble")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Skip").scroll_into_view_if_needed()
    expect(page.locator("#trouble")).to_be_in_viewport(ratio=1)


def test_answers_that_could_not_be_saved_are_shown_kept_over_a_reload_and_sent_later(open_screen):
    page = open_screen(["first", "second", "third"])
    page.on("dialog", lambda dialog: dialog.accept())
    # On the server, since a request that outlives the reload could slip past a route in the browser.
    with patch("labeling.annotate.api.record_answer", side_effect=OperationalError("The database is away.")):
        press(page, "1")
        press(page, "3")
        expect(page.locator("#saving")).to_have_text("2 not saved")
        page.reload()
        expect(page.locator("#saving")).to_have_text("2 not saved")
        expect(page.locator("#tweet")).to_have_text("third")
        assert votes() == []
    wait_until_saved(page)
    assert votes() == [(None, "negative"), (None, "positive")]
    assert page.evaluate("localStorage.length") == 0


def test_a_refused_answer_stays_until_it_is_given_again(open_screen, study, manager):
    page = open_screen(["first", "second"])
    remove_label(study.labels.get(name="other"), manager)
    press(page, "5")
    expect(page.locator("#refusal")).to_contain_text('"other" is not a label')
    page.get_by_role("button", name="Answer again").click()
    expect(page.locator("#tweet")).to_have_text("first")
    press(page, "2")
    wait_until_saved(page)
    assert votes() == [(None, "neutral")]


def test_targets_added_by_keyboard_tap_and_drag_slice_out_their_mention(open_screen):
    page = open_screen(["👩🏽‍💻 Tom &amp; Jerry  <3\r\n<b>New York</b> {{ x }} beats Boston"])
    expect(page.locator("#tweet")).to_have_text("👩🏽‍💻 Tom & Jerry <3 <b>New York</b> {{ x }} beats Boston")
    press(page, "a", "n", "Shift+ArrowRight", "Enter")
    expect(page.locator("#trail button")).to_have_count(2)

    page.locator("#tweet span", has_text="Boston").click()
    page.get_by_role("button", name="Add target").click()
    expect(page.locator("#trail button")).to_have_count(3)

    page.locator("#tweet span", has_text="Tom").drag_to(page.locator("#tweet span", has_text="Jerry"))
    press(page, "Enter")
    expect(page.locator("#trail button")).to_have_count(4)
    assert marked_mentions() == ["New York", "Boston", "Tom &amp; Jerry"]
    press(page, "1", "2", "3", "4")
    wait_until_saved(page)
    assert len(votes()) == 4


def test_a_target_in_arabic_text_leaves_the_words_in_their_order(open_screen):
    words = ["أحب", "مدينة", "دبي", "كثيرا"]
    page = open_screen([" ".join(words)], targets=["دبي"])
    press(page, "3")
    expect(page.locator("#tweet .asked")).to_have_text("دبي")
    lefts = [page.locator("#tweet span", has_text=word).bounding_box()["x"] for word in words]
    assert lefts == sorted(lefts, reverse=True)


def test_a_phone_gets_thumb_sized_buttons_and_a_label_name_stays_text(open_screen, study, manager):
    add_label(study, "<b>{{ x }}</b>", manager)
    page = open_screen(["first", "second"], **PHONE)
    button = page.get_by_role("button", name="<b>{{ x }}</b>")
    assert button.bounding_box()["height"] >= 44
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    button.tap()
    expect(page.locator("#tweet")).to_have_text("second")
    wait_until_saved(page)
    assert votes() == [(None, "<b>{{ x }}</b>")]


def test_a_practice_card_stays_on_screen_with_the_decided_answer(open_screen, study):
    add_decision(add_tweets(study, ["for practice"])[0], "positive")
    change_study(study, None, practice_cards=1)
    page = open_screen(["for real"])
    expect(page.locator("#remark")).to_have_text("Practice")
    press(page, "1")
    expect(page.locator("#feedback")).to_contain_text("positive. You said negative.")
    press(page, "2", "s")
    expect(page.locator("#tweet")).to_have_text("for practice")
    press(page, "Enter")
    expect(page.locator("#feedback")).to_be_hidden()
    expect(page.locator("#tweet")).to_have_text("for real")
    assert votes() == []


def second_tab(page):
    tab = page.context.new_page()
    tab.route("**/answers/?ahead=*", lambda route: route.abort())
    tab.goto(page.url)
    expect(tab.locator("#tweet")).to_be_visible()
    return tab


def test_a_key_pressed_while_a_new_target_is_on_its_way_answers_nothing_else(open_screen):
    page = open_screen(["Acme rocks", "second"])

    def press_meanwhile(route):
        page.keyboard.press("3")
        route.continue_()

    page.route("**/targets/", press_meanwhile)
    press(page, "a", "Enter")
    expect(page.locator("#trail")).to_contain_text("Acme")
    press(page, "2", "3")
    expect(page.locator("#tweet")).to_have_text("second")
    wait_until_saved(page)
    assert sorted(votes(), key=str) == [("Acme", "positive"), (None, "neutral")]


def test_coming_back_to_a_tab_passes_over_the_card_that_was_answered_in_another(open_screen):
    page = open_screen(["first", "second"])
    tab = second_tab(page)
    press(page, "1")
    wait_until_saved(page)
    tab.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(tab.locator("#tweet")).to_have_text("second")


def test_a_second_tab_does_not_send_an_answer_that_the_first_has_since_changed(open_screen):
    page = open_screen(["first", "second"])
    page.route("**/answers/?ahead=*", lambda route: route.abort())
    press(page, "1")
    tab = second_tab(page)
    press(page, "u", "3")
    page.unroute("**/answers/?ahead=*")
    wait_until_saved(page)
    # It cannot reach the server, so it says this only by giving up its own copy.
    wait_until_saved(tab)
    assert votes() == [(None, "positive")]


def test_someone_who_is_paused_while_labelling_is_told_so(open_screen, annotators, manager):
    page = open_screen(["first", "second"])
    change_member(annotators[0], manager, state="paused")
    press(page, "1")
    expect(page.locator("#told")).to_contain_text("A manager has paused your labelling")


def test_an_answer_given_after_the_session_ended_is_saved_on_signing_in_again(open_screen, annotators, live_server):
    page = open_screen(["first", "second"])
    page.context.clear_cookies(name="goldfinch_session")
    press(page, "1")
    expect(page.locator("#trouble")).to_contain_text("You are signed out")
    sign_in_as(page, annotators[0], live_server.url)
    wait_until_saved(page)
    assert votes() == [(None, "negative")]
