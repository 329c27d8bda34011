import pytest

from labeling.browse import listing
from labeling.browse.labels import gold_label
from labeling.gold.lookup import gold_of
from labeling.models import Import, SearchSlice, Vote
from labeling.studies.lifecycle import create_study
from tests.builders import add_target, add_tweets, add_votes, api_client, page_client, run_jobs

API = "/api/studies/demo/"


def found(member, query):
    return " ".join(row["text"].split()[0] for row in api_client(member).get(f"{API}tweets/?{query}").json()["results"])


@pytest.mark.parametrize("few", [listing.FEW, 1])
def test_each_filter_finds_its_tweets_in_a_small_and_a_large_study(
    study, manager, annotators, tweets, monkeypatch, few
):
    monkeypatch.setattr(listing, "FEW", few)
    add_tweets(create_study("other", None), ["stranger Obama"])
    study.tweets.filter(pk=tweets["open"].pk).update(author="Someone")
    first, second, third = (f"annotator={member.pk}" for member in annotators)
    obama, last_vote = study.entities.get().pk, Vote.objects.latest("pk").pk
    expected = {
        "q=&label=&entity=": "agreed disputed open decided waiting",
        "q=OBAMA": "agreed disputed open",
        "q=obama+about": "disputed",
        'q="for obama"': "open",
        'q="obama for"': "",
        "q=at%26t": "decided",
        "q=école": "waiting",
        "q=%25": "waiting",
        "q=_": "",
        "q=from:@someone": "open",
        f"q=id:{tweets['decided'].external_id}": "decided",
        f"ids={tweets['open'].pk},{tweets['waiting'].pk}": "open waiting",
        f"copies={tweets['open'].pk}": "open",
        f"source={tweets['open'].source_id}&q=obama": "agreed disputed open",
        "source=0": "",
        "sample=1": "agreed disputed open decided",
        "route=imported": "decided",
        "state=waiting": "waiting",
        "state=open": "open",
        "state=agreed&level=tweet": "agreed",
        f"entity={obama}": "agreed disputed open",
        f"entity={obama}&label=Positive": "disputed",
        "label=negative": "agreed decided",
        "label=positive&label=mixed": "disputed",
        "label=positive&label=negative": "",
        "gold=positive&level=tweet": "agreed",
        "differs=1": "agreed",
        third: "agreed disputed",
        f"{first}&disagree=1": "disputed",
        f"{first}&{second}&disagree=1": "",
        f"{first}&{third}&disagree=1": "disputed",
        "voted=1": "agreed disputed open",
        f"since={last_vote}&until={last_vote}": "open",
        "version=9": "",
    }
    assert {query: found(manager, query) for query in expected} == expected
    run_jobs()
    assert SearchSlice.objects.exists() == (few == 1)
    searches = {query: tweets for query, tweets in expected.items() if query.startswith("q=")}
    assert {query: found(manager, query) for query in searches} == searches


@pytest.mark.parametrize(
    "query", ["label=happy", "entity=x", f"entity={2**70}", "state=x", "ids=1,,2", "q=" + "a+" * 11]
)
def test_a_bad_filter_is_refused(manager, query):
    assert api_client(manager).get(f"{API}tweets/?{query}").status_code == 400
    assert page_client(manager).get(f"/studies/demo/tweets/?{query}").status_code == 400


def test_an_unfinished_import_stays_unseen(study, manager, tweets):
    study.imports.update(state=Import.State.LOADING)
    assert found(manager, "") == ""


def test_pages_follow_one_another_and_take_the_same_queries(study, manager, annotators, django_assert_max_num_queries):
    for tweet in add_tweets(study, 60):
        add_votes(add_target(tweet, "tweet"), dict.fromkeys(annotators, "neutral"))
    client = page_client(manager)
    with django_assert_max_num_queries(25):
        first = client.get("/studies/demo/tweets/?label=neutral").context["page"]
    second = client.get(f"/studies/demo/tweets/?label=neutral&after={first.next_after}").context["page"]
    assert first.rows + second.rows == list(study.tweets.order_by("pk"))


def test_the_gold_that_browsing_uses_is_the_unanimous_rules(study, tweets):
    by_rule = {pk: verdict.label for pk, verdict in gold_of(study.questions.all()).items()}
    assert dict(study.questions.values_list("pk", gold_label())) == by_rule


def test_an_entitys_figures_count_its_finished_targets(study, manager, tweets):
    obama = study.entities.get()
    figures = api_client(manager).get(f"{API}entities/{obama.pk}/figures/").json()
    assert figures["labels"] == {"negative": 1, "neutral": 0, "positive": 1, "mixed": 0, "other": 0}
    assert (figures["states"], figures["compared"], figures["differing"]) == ({"open": 1, "agreed": 2}, 1, 1)
    page = page_client(manager).get(f"/studies/demo/entities/{obama.pk}/?differs")
    assert page.context["page"].rows == [tweets["agreed"]]


def test_an_entitys_alpha_is_that_of_its_own_targets(study, manager, annotators):
    for number, tweet in enumerate(add_tweets(study, 12)):
        labels = ["positive", "negative"][:: 1 if number % 2 else -1]
        add_votes(add_target(tweet, "tweet"), dict.fromkeys(annotators, labels[0]))
        add_votes(add_target(tweet, "number"), dict(zip(annotators, labels, strict=False)))
    pages = {one.name: page_client(manager).get(f"/studies/demo/entities/{one.pk}/") for one in study.entities.all()}
    assert pages["tweet"].context["figures"]["agreement"]["alpha"] == 1
    assert pages["number"].context["figures"]["agreement"]["alpha"] == pytest.approx(1 - 23 / 12)


@pytest.mark.parametrize("author", ["Élodie", "@Élodie"])
def test_an_author_is_found_and_shown_however_the_file_wrote_the_handle(study, manager, tweets, author):
    study.tweets.filter(pk=tweets["open"].pk).update(author=author)
    assert [found(manager, f"q=from:{name}") for name in ("élodie", "@ÉLODIE", "lodie")] == ["open", "open", ""]
    assert "<bdi>@Élodie</bdi>" in page_client(manager).get("/studies/demo/tweets/").text
