import pytest

from labeling.errors import Refusal
from labeling.reading.choices import Choices
from labeling.reading.tweets import read_tweets

BINARY = {"map": {"0": "neg", "1": "pos"}}


@pytest.mark.parametrize(
    ("header", "cells", "given", "voters", "decision"),
    [
        ("label,label.1", "pos,neg", {}, ["label", "label.1"], ""),
        ("label,label.1,label.2", "pos,neg,neg", {}, ["label", "label.1", "label.2"], ""),
        ("sentiment,sentiment", "pos,neg", {}, ["sentiment", "sentiment 2"], ""),
        ("first,second,label", "pos,neg,neu", {}, ["first", "second"], "neutral"),
        ("annotator1,annotator2,gold", "pos,neg,neu", {}, ["annotator1", "annotator2"], "neutral"),
        ("first,second,final", "pos,neg,neu", {}, ["first", "second"], "neutral"),
        ("annotator,label,gold", "first,pos,neu", {}, ["first"], "neutral"),
        ("Coder A,Coder B,Notes", "pos,,", {}, ["Coder A"], ""),
        ("first,gold", "pos,neg", {"label": ["first", "gold"]}, ["first", "gold"], ""),
        ("who,answer", "first,pos", {"annotator": "who"}, ["first"], ""),
        ("score", "1", BINARY, [], "positive"),
        ("vader_score", "1", BINARY, [], ""),
        ("human,is_retweet,hasUrl", "1,0,0", BINARY, [], "positive"),
        ("label,sarcasm,spam", "1,0,0", BINARY, [], "positive"),
        ("label,label_text", "1,positive", BINARY, [], "positive"),
        ("rater1,rater2,sarcasm", "1,0,0", BINARY, ["rater1", "rater2"], ""),
        ("target,sarcasm", "1,0", BINARY, [], "positive"),
        ("target,sentiment", "0,positive", {}, [], "positive"),
        ("label,day,hour", "4,0,4", {"map": {"0": "neg", "4": "pos"}}, [], "positive"),
        ("label,sarcasm,spam", "yes,no,yes", {"scheme": ["yes", "no"]}, [], "yes"),
        ("ann1,ann2", "1,0", BINARY, ["ann1", "ann2"], ""),
        ("albert,robert,bert_label", "pos,neg,neg", {}, ["albert", "robert"], ""),
        ("mood", "pos", {"map": {"pos": "positive"}}, [], ""),
        ("first,second,third", "pos,neg,neu", {"gold": ["third"]}, ["first", "second"], "neutral"),
        ("annotator,label,gold", "first,pos,neu", {"label": ["-"], "gold": ["gold"]}, [], "neutral"),
    ],
)
def test_no_label_column_is_lost_or_invented(read, header, cells, given, voters, decision):
    (row,) = read(f"text,{header}\nHi,{cells}\n", **given)
    assert ([who for who, _ in row.votes], row.label, row.target) == (voters, decision, "")


@pytest.mark.parametrize(
    ("content", "given", "cause"),
    [
        ("text,first,second,third\na,pos,pos,spam\nb,neg,neg,spam\nc,neu,neu,neu\n", {}, "unknown label “spam”"),
        ("text,first,sarcasm\na,1,0\n", BINARY, "as votes or as flags.*--label"),
        ("text,a,b\na,pos,pos\n", {"gold": ["a", "b"]}, "Only one of “a”, “b”"),
        ("text,who,answer\na,first,7\n", {"annotator": "who"}, "No column is plainly the label"),
    ],
)
def test_doubtful_label_columns_are_refused_with_the_cause(read, content, given, cause):
    with pytest.raises(Refusal, match=cause):
        read(content, **given)


def test_an_annotator_whose_first_cells_are_na_is_not_lost(read):
    rows = read("text,first,second,third\n" + "Hi,pos,neg,NA\n" * 600 + "Bye,NA,NA,neu\n")
    assert rows[-1].votes == (("third", "neutral"),)


@pytest.mark.parametrize("header", ["sentiment,entity,entity_sentiment", "tweet_label,target,target_label"])
def test_a_tweet_and_its_targets_each_get_their_own_label(write, header):
    path = write(f"text,{header}\nAcme beats Zeta,mixed,Acme,pos\nAcme beats Zeta,mixed,Zeta,neg\nRain,neg,,\n")
    assert [(row.target, row.label) for row in read_tweets(path, Choices())] == [
        ("", "mixed"),
        ("Acme", "positive"),
        ("Zeta", "negative"),
        ("", "negative"),
    ]


def test_na_is_a_text_but_no_target_offset_or_concept(read):
    rows = read("text,target,start,end,concept\nNA,NA,NA,NA,NA\nOn Acme,Acme,NA,NA,NA\nNA is down,NA,0,2,Place\n")
    assert [(row.text, row.target, row.spans, row.concept) for row in rows] == [
        ("NA", "", (), ""),
        ("On Acme", "Acme", ((3, 7),), ""),
        ("NA is down", "NA", ((0, 2),), "Place"),
    ]


def test_na_is_a_target_where_the_text_or_goldfinch_says_so(read):
    rows = read("text,target,label\nNA is down,NA,neg\nNASA is up,NA,pos\nNone of it,None,neg\n")
    assert [row.target for row in rows] == ["NA", "", ""]
    assert read("tweet_id,entity,annotator,label,counted\n1,NA,first,neg,true\n")[0].target == "NA"


def test_an_annotator_whose_initials_are_na_keeps_their_votes(read):
    assert read("text,annotator,label\nHi,NA,pos\n")[0].votes == (("NA", "positive"),)


def test_a_number_that_the_text_mentions_is_a_target(read):
    (row,) = read("text,target,label\nI love 1989,1989,pos\n")
    assert (row.target, row.label) == ("1989", "positive")


def test_a_targets_id_is_not_its_label(read):
    (row,) = read("text,target,target_id,label\nOn Acme,Acme,0,1\n", **BINARY)
    assert (row.label, row.of_tweet) == ("positive", None)


def test_the_tweets_label_column_can_be_named(read):
    (row,) = read("text,target,label,overall\nOn Acme,Acme,pos,neg\n", tweet_label=["overall"])
    assert (row.label, row.of_tweet.label) == ("positive", "negative")


def test_a_crowds_votes_go_by_their_unit(read):
    rows = read("_unit_id,_id,_worker_id,sentiment,text\n10,901,first,pos,Hi\n10,902,second,neg,Hi\n")
    assert [row.id for row in rows] == ["10", "10"]


def test_an_id_that_may_number_the_votes_is_read_only_as_the_user_says(read):
    votes = [(who, n) for who in ("first", "second") for n in range(600)]
    header = "id,annotator,text,label\n"
    by_tweet = header + "".join(f"{n},{who},Tweet {n},pos\n" for who, n in votes)
    by_row = header + "".join(f"{row},{who},Tweet {n},pos\n" for row, (who, n) in enumerate(votes))

    def tweets_in(content, **given):
        return len({row.id for row in read(content, **given)})

    with pytest.raises(Refusal, match="--id -"):
        read(by_row)
    assert (tweets_in(by_tweet), tweets_in(by_row, id="-"), tweets_in(by_row, id="id")) == (600, 600, 1200)
    assert tweets_in(by_row, ignore_labels=True) == 1200


def test_a_few_equal_texts_keep_their_ids(read):
    rows = read("id,annotator,text,label\n1,first,Hi,pos\n2,second,Hi,pos\n3,first,A,pos\n4,first,B,pos\n")
    assert [row.id for row in rows] == ["1", "2", "3", "4"]
