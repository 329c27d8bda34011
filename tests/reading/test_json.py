import json

import pytest

from labeling.errors import Refusal
from labeling.reading import limits
from labeling.reading.records import LeftOut

ROWS = [{"id": 1450000000000000001, "text": "One"}, {"id": 2, "text": "Two"}]
LINES = "\n".join(map(json.dumps, ROWS))
FORMS = {
    "lines": LINES,
    "array": json.dumps(ROWS, indent=2),
    "an array, then more": json.dumps(ROWS[:1]) + json.dumps(ROWS[1]),
    "wrapped": json.dumps({"count": 2, "tweets": ROWS}, indent=2),
    "wrapped on one line": json.dumps({"data": ROWS}),
    "objects in a row": "\n".join(json.dumps(row, indent=2) for row in ROWS),
    "by column": json.dumps({key: [row[key] for row in ROWS] for key in ROWS[0]}),
    "data frame": json.dumps({key: dict(enumerate(row[key] for row in ROWS)) for key in ROWS[0]}),
    "by id": json.dumps({row["id"]: {"text": row["text"]} for row in ROWS}),
    "UTF-16": LINES.encode("utf-16"),
    "account archive": "window.YTD.tweets.part0 = "
    + json.dumps([{"tweet": {"id_str": str(row["id"]), "full_text": row["text"]}} for row in ROWS]),
}


@pytest.mark.parametrize("content", FORMS.values(), ids=FORMS)
def test_every_form_of_json_gives_exact_ids_whatever_the_file_is_called(read, content):
    assert [(row.id, row.text) for row in read(content, "a.txt")] == [("1450000000000000001", "One"), ("2", "Two")]


def test_a_broken_line_is_reported_and_the_rest_is_read(read):
    rows = read('{"text": \n' + LINES + '\n{"text": "half \\ud83d"}', "a.jsonl")
    assert [isinstance(row, LeftOut) and row.line for row in rows] == [1, False, False, 4]


def test_an_array_that_is_cut_short_is_refused(read):
    with pytest.raises(Refusal, match="line 6"):
        read(FORMS["array"][:-8], "a.json")


@pytest.mark.parametrize("wrap", [list, lambda rows: {"data": rows}])
def test_an_array_longer_than_the_buffer_is_streamed(read, monkeypatch, wrap):
    monkeypatch.setattr(limits, "RECORD_CHARACTERS", 200)
    rows = read(json.dumps(wrap([{"id": n, "text": f"Tweet {n}"} for n in range(99)])), "a.json")
    assert [row.id for row in rows] == [str(n) for n in range(99)]


def test_a_label_that_first_appears_late_is_not_lost(read):
    lines = [json.dumps({"text": f"Tweet {n}"}) for n in range(600)] + ['{"text": "Last", "label": "pos"}']
    assert read("\n".join(lines), "a.jsonl")[-1].label == "positive"


def test_v1_gives_the_whole_text_of_a_retweet(read):
    original = {"id_str": "1", "text": "The…", "extended_tweet": {"full_text": "The whole text"}}
    tweet = {"id_str": "2", "text": "RT @source: The…", "user": {"screen_name": "fan"}, "retweeted_status": original}
    (row,) = read(json.dumps(tweet), "a.json")
    assert (row.text, row.cells["author"], row.cells["retweet_of"]) == ("RT @source: The whole text", "fan", "1")


def test_v2_pages_and_flattened_tweets_read_alike(read):
    original = {"id": "1", "text": "The…", "note_tweet": {"text": "The whole text"}}
    user, reference = {"id": "9", "username": "fan"}, {"type": "retweeted", "id": "1"}
    tweet = {"id": "2", "text": "RT @source: The…", "author_id": "9"}
    page = {"data": [tweet | {"referenced_tweets": [reference]}], "includes": {"tweets": [original], "users": [user]}}
    flat = tweet | {"author": user, "referenced_tweets": [reference | original]}
    rows = read("\n".join(map(json.dumps, [page, {"meta": {"result_count": 0}}, flat])), "a.jsonl")
    assert [(row.text, row.cells["author"]) for row in rows] == [("RT @source: The whole text", "fan")] * 2


def test_a_doccano_span_tag_is_a_label_if_the_study_has_it_and_else_a_concept(read):
    rows = read('{"text": "Acme beats Zeta", "label": [[0, 4, "Positive"], [11, 15, "ORG"]]}', "a.jsonl")
    assert [(row.target, row.spans, row.label, row.concept) for row in rows[1:]] == [
        ("Acme", ((0, 4),), "positive", ""),
        ("Zeta", ((11, 15),), "", "ORG"),
    ]


def test_label_studio_gives_votes_but_not_predictions_or_cancelled_work(read):
    span = {"id": "r", "value": {"start": 3, "end": 7, "text": "Acme", "labels": ["ORG"]}}
    of_span = {"id": "r", "value": {"start": 3, "end": 7, "text": "Acme", "choices": ["Negative"]}}
    of_tweet = {"value": {"choices": ["Mixed"]}}
    annotations = [
        {"completed_by": {"email": "one@example.org"}, "result": [of_tweet, span, of_span]},
        {"completed_by": 2, "was_cancelled": True, "result": [of_tweet]},
    ]
    task = {"id": 1, "data": {"text": "🎉 Acme"}, "annotations": annotations, "predictions": [{"result": [of_tweet]}]}
    assert [(row.spans, row.votes) for row in read(json.dumps([task]), "a.json") if row.votes] == [
        ((), (("one@example.org", "mixed"),)),
        (((2, 6),), (("one@example.org", "negative"),)),
    ]


@pytest.mark.parametrize("depth", [limits.NESTING + 1, 200_000])
def test_deep_nesting_is_refused(read, depth):
    with pytest.raises(Refusal, match="nested deeper"):
        read('{"text": "Hi", "x": ' + "[" * depth + "]" * depth + "}", "a.jsonl")


@pytest.mark.parametrize("lists", [{"entities": ["Acme"]}, {"entities": []}, {"labels": ["news"]}])
@pytest.mark.parametrize("label", [{"label": "positive"}, {"label": 1}, {"sentiment": "pos"}])
def test_a_list_beside_the_label_is_not_doccanos(read, label, lists):
    (row,) = read(json.dumps({"text": "On Acme"} | label | lists), "a.jsonl", map={"1": "positive"})
    assert (row.label, row.target) == ("positive", "")


def test_a_users_own_keys_in_a_platforms_tweet_are_kept(read):
    own = {"target": "Acme", "worker": "first", "polarity": "pos"}
    (row,) = read(json.dumps({"id": "1", "text": "On Acme", "public_metrics": {}, "source": "web"} | own), "a.jsonl")
    assert (row.target, row.votes, "source" in row.cells) == ("Acme", (("first", "positive"),), False)


def test_a_row_with_the_chosen_text_is_not_a_wrapper(read):
    (row,) = read(json.dumps({"review": "Good", "urls": [{"url": "a"}]}), "a.jsonl", text="review")
    assert row.text == "Good"


def test_label_studios_short_form_keeps_the_tweets_label_beside_its_spans(read):
    span = {"start": 3, "end": 7, "text": "Acme", "labels": ["Negative"]}
    rows = read(json.dumps([{"text": "On Acme", "sentiment": "Positive", "label": [span], "annotator": 1}]))
    assert [(row.target, row.votes) for row in rows] == [("", (("1", "positive"),)), ("Acme", (("1", "negative"),))]


def test_a_label_studio_task_with_only_predictions_is_an_unlabelled_tweet(read):
    (row,) = read(
        json.dumps([{"data": {"text": "Hi"}, "predictions": [{"result": [{"value": {"choices": ["pos"]}}]}]}])
    )
    assert (row.text, row.is_labelled) == ("Hi", False)
