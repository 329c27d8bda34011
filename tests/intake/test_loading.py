from datetime import UTC, datetime

import pytest

from labeling.entities.catalogue import Entry, add_entities
from labeling.errors import Refusal
from labeling.intake.commands import import_paths
from labeling.intake.loading import load as load_files
from labeling.models import Decision, Import, Question, Study, Tweet, Vote, bulk
from labeling.queue.settling import settle_all
from labeling.queue.starting import start_next_tweet
from labeling.reading.choices import Choices

VOTES = "id,text,annotator,label\n1,Good,first,pos\n1,Good,second,neg\n2,Bad,first,neg\n2,Bad,second,neg\n"
LONG = "The new timetable is a real improvement for everyone who lives north of the river"


def counts(source, *keys):
    return [source.report[key] for key in keys]


def served(study):
    return sorted(tweet.external_id for tweet in iter(lambda: start_next_tweet(study), None))


def test_text_ids_and_other_columns_are_stored_as_they_came(load):
    load(
        'id,text,user,lang,created_at,topic\n1450000000000000001," NA &amp;\r\n👩‍🔧",ann,en,2021-03-04T10:00+01:00,cars'
    )
    tweet = Tweet.objects.get()
    assert (tweet.external_id, tweet.text) == ("1450000000000000001", " NA &amp;\r\n👩‍🔧")
    assert (tweet.author, tweet.language, tweet.extra) == ("ann", "en", {"topic": "cars"})
    assert tweet.posted_at == datetime(2021, 3, 4, 9, tzinfo=UTC)


def test_dates_are_read_unless_they_could_mean_two_days(load):
    dates = ["Mon Apr 06 22:19:45 +0000 2009", "Mon Apr 06 15:19:45 PDT 2009", "1239056385000", "6/4/09"]
    load("text,date\n" + "".join(f"Tweet {n},{date}\n" for n, date in enumerate(dates)))
    moment = datetime(2009, 4, 6, 22, 19, 45, tzinfo=UTC)
    stored = list(Tweet.objects.order_by("pk").values_list("posted_at", "extra"))
    assert stored == [*[(moment, None)] * 3, (None, {"date": "6/4/09"})]


@pytest.mark.parametrize("content", [VOTES, "text,label\nGood,pos\nBad,neg\n", "text,target\nI like Acme,Acme\n"])
def test_a_repeated_import_adds_nothing(load, content):
    load(content)
    again = load(content)
    assert counts(again, "tweets", "targets", "votes", "decisions", "skipped") == [0] * 5
    assert again.report["already_there"] == content.count("\n") - 1


def test_conflicts_are_reported_and_the_first_stays(load):
    source = load(VOTES + "1,Other text,third,pos\n2,Bad,FIRST,pos\n")
    assert [(row.line, row.reason) for row in source.left_out.order_by("line")] == [
        (6, "The id “1” already belongs to a different text."),
        (7, "“FIRST” already has a different vote on it."),
    ]
    assert counts(source, "tweets", "votes", "already_there") == [2, 4, 0]


@pytest.mark.parametrize("rounded", ["1.4E+18", "1400000000000000000"])
def test_rounded_ids_keep_tweets_apart_and_the_user_is_told(load, rounded):
    content = f"id,text\n{rounded},One\n{rounded},Two\n"
    source = load(content)
    assert source.report["tweets"] == 2
    assert "rounded" in source.report["notes"][0]
    assert load(content).report["tweets"] == 0


def test_imported_votes_are_complete_in_the_sample_and_not_served(load, study, annotators):
    load(VOTES.replace("first", "annotator1"))
    standing = Question.objects.order_by("pk").values_list("state", "complete", "tweet__in_sample")
    assert list(standing) == [("disputed", True, True), ("agreed", True, True)]
    assert not Vote.objects.filter(member__user__isnull=False).exists()
    assert served(study) == []


def test_an_empty_label_leaves_its_tweet_to_be_served(load, study, annotators):
    load("id,text,label\n1,Good,pos\n2,Unread,\n")
    assert not Tweet.objects.filter(in_sample=True).exists()
    assert served(study) == ["2"]


def test_decided_questions_are_written_as_settling_would_leave_them(load, study):
    load("text,target,label\nI like Acme,,pos\nI like Acme,Acme,pos\nAnd Zeta,Zeta,\n")
    written = list(Question.objects.order_by("pk").values_list("state", "complete"))
    settle_all(study, Question.objects.all())
    assert written == list(Question.objects.order_by("pk").values_list("state", "complete"))
    assert [state for state, _ in written] == ["decided", "decided", "waiting"]


def test_labels_for_earlier_tweets_need_only_their_ids(load, study):
    load("id,text\n1,I like Lady Gaga\n2,Rain\n")
    source = load('"tweet_id";"entity";"entity_sentiment"\n"1";"lady_gaga";"4"\n"9";"rain";"0"\n')
    decision = Decision.objects.get()
    assert (decision.question.spans, decision.label.name) == ([[7, 16]], "positive")
    assert "no tweet with the id “9”" in source.left_out.get().reason
    load("id,label\n2,negative\n")
    assert set(Tweet.objects.values_list("route", "in_sample")) == {("imported", True)}


def test_files_that_bring_texts_are_read_before_those_that_name_them(study, write):
    paths = [write("tweet_id,annotator,label\n1,first,pos\n", "a.csv"), write("id,text\n1,Good\n", "b.csv")]
    assert counts(import_paths("demo", paths, Choices()), "tweets", "votes", "skipped") == [1, 1, 0]


@pytest.mark.parametrize("chunk", [1, 100])
def test_mentions_of_one_entity_make_one_target_and_nested_names_do_not_move(load, monkeypatch, chunk):
    monkeypatch.setattr(bulk.chunks, "__defaults__", (chunk,))
    text = "👍🏽 New York Times &amp;  new york"
    load(f"text,target,start,end\n{text},New York,3,11\n{text},New York Times,3,17\n{text},new york,25,33\n")
    mentions = [[text[start:end] for start, end in target.spans] for target in Question.objects.order_by("pk")]
    assert mentions == [["New York", "new york"], ["New York Times"]]


def test_a_renamed_label_is_found_by_its_former_name(load, study):
    study.labels.filter(name="other").update(name="off topic", former_names=["other"])
    load("text,label\nSpam,Other\n")
    assert Decision.objects.get().label.name == "off topic"


def test_another_tools_labels_join_a_new_study_only(study, write):
    path = write('{"text": "Grr", "label": ["Anger"]}', "a.jsonl")
    with pytest.raises(Refusal, match="unknown label"):
        import_paths("demo", [path], Choices())
    assert import_paths("new", [path], Choices()).decisions.get().label.name == "Anger"


def test_one_tweet_of_a_group_is_served_across_imports(load, study, annotators):
    load(f"id,text\n1,RT @a: {LONG[:60]}…\n2,tweet 17\n3,tweet 18\n")
    source = load(f"id,text\n4,{LONG}\n5,RT @b: {LONG}\n6,TWEET 17!\n")
    assert source.report["copies"] == 3
    assert len(set(Tweet.objects.filter(external_id__in="145").values_list("group"))) == 1
    assert served(study) == ["1", "2", "3"]


def test_the_whole_text_is_served_rather_than_a_cut_one(load, study, annotators):
    load(f"id,text\n1,RT @a: {LONG[:60]}…\n2,{LONG}\n")
    assert served(study) == ["2"]


def test_an_erased_text_does_not_come_back(load):
    load("id,text\n1,Private\n")
    Tweet.objects.update(text="", erased=True)
    assert counts(load("id,text\n1,Private\n"), "already_there", "skipped") == [1, 0]
    assert Tweet.objects.get().text == ""


def test_nothing_is_seen_until_the_import_is_done(study, annotators, write):
    source = study.imports.create(name="a", state=Import.State.LOADING)
    load_files(source, [write(VOTES + "3,Unread,,\n")], lambda *_: None, is_new_study=False)
    assert Tweet.objects.count() == 3
    assert not (Tweet.objects.visible(study) or Question.objects.visible(study) or Vote.objects.counted())
    assert served(study) == []


def test_a_study_made_for_a_bad_file_goes_with_it(db, write):
    with pytest.raises(Refusal, match=r"No row can be imported.*line 2: It has no text"):
        import_paths("new", [write("id,text\n1,\n")], Choices())
    assert not Study.objects.exists()


def test_a_bad_setting_is_refused_before_anything_is_imported(study, write):
    with pytest.raises(Refusal, match="language"):
        import_paths("demo", [write(VOTES)], Choices(), language="Klingon")
    assert not Import.objects.exists()


def test_the_studys_entities_are_found_in_new_tweets_and_known_by_their_aliases(load, study):
    add_entities(study, [Entry("Acme", "Company", aliases=["AC Motors"])], by=None)
    load("text,target,label\nI like AC Motors,acme,pos\nAcme again,,\n")
    found = Question.objects.order_by("pk").values_list("entity__name", "spans", "marked")
    assert list(found) == [("Acme", [[7, 16]], True), ("Acme", [[0, 4]], False)]


def test_exported_gold_is_a_decision_only_without_its_votes(study, write):
    gold = write("id,text,label,reached\n1,Good,pos,votes\n2,Bad,neg,votes\n3,Hm,neu,decision\n")
    votes = write("tweet_id,annotator,label,counted\n1,a,pos,true\n3,a,pos,true\n2,a,pos,false\n", "votes.csv")
    assert counts(import_paths("demo", [votes, gold], Choices()), "votes", "skipped") == [2, 1]
    assert list(Question.objects.order_by("pk").values_list("state", flat=True)) == ["agreed", "decided", "decided"]
    assert counts(import_paths("demo", [gold], Choices()), "decisions", "already_there") == [0, 3]


def test_files_beside_an_export_are_not_silently_ignored(study, write, tmp_path):
    (tmp_path / "export").mkdir()
    with pytest.raises(Refusal, match="restored by itself"):
        import_paths("demo", [write("{}", "export/study.json").parent, write(VOTES)], Choices())


def test_labels_for_an_excluded_tweet_or_entity_stay_out_of_gold(study, load):
    load("id,text\n1,I like Acme\n2,Rain\n")
    study.tweets.filter(external_id="2").update(excluded=True)
    study.entities.create(name="Acme", excluded=True)
    load("id,text,target,label\n1,I like Acme,Acme,pos\n2,Rain,,neg\n")
    assert list(Question.objects.values_list("state", flat=True)) == ["excluded", "excluded"]


def test_one_row_labels_a_tweet_and_a_target(load):
    content = "id,text,label,entity,entity_label\n1,Acme beats Zeta,mix,Acme,pos\n1,Acme beats Zeta,mix,Zeta,neg\n"
    assert counts(load(content), "decisions", "already_there", "skipped") == [3, 0, 0]
    decided = Decision.objects.values_list("question__entity__name", "label__name")
    assert set(decided) == {(None, "mixed"), ("Acme", "positive"), ("Zeta", "negative")}


def test_a_gold_column_decides_and_the_votes_beside_it_count(load):
    source = load("text,first,second,final\nGood,pos,neu,pos\nBad,neg,neg,\n")
    assert counts(source, "votes", "decisions") == [4, 1]
    assert list(Question.objects.order_by("pk").values_list("state", flat=True)) == ["decided", "agreed"]


def test_the_report_names_the_columns_used_and_the_labels_not_read(load):
    report = load("My tweets\ntext,label,vader\nGood,pos,neg\n").report
    assert report["columns"] == [
        "Columns of tweets.csv: text “text”; tweet decisions “label”; also kept “vader”. "
        "Rows above the table that were taken for its title: 1."
    ]
    assert "“vader” are not read" in report["notes"][0]


def test_a_chosen_column_need_be_in_only_one_file(study, write):
    paths = [write("id,who,answer\n1,first,pos\n", "a.csv"), write("id,review,sentiment\n1,Good,neg\n", "b.csv")]
    with pytest.raises(Refusal, match="No file has a column “reply”"):
        import_paths("demo", paths, Choices(label=["reply"]))
    source = import_paths("demo", paths, Choices(text="review", label=["answer"], annotator="who"))
    assert counts(source, "tweets", "votes", "decisions", "skipped") == [1, 1, 0, 0]


@pytest.mark.parametrize(("second_text", "voters"), [("Hi", ["first", "second"]), ("Bye", [])])
def test_doccanos_files_of_the_same_texts_are_each_an_annotators(study, write, second_text, voters):
    files = [
        write('{"text": "Hi", "label": ["positive"]}', "first.jsonl"),
        write(f'{{"text": "{second_text}", "label": ["negative"]}}', "second.jsonl"),
    ]
    assert import_paths(study.slug, files, Choices()).report["skipped"] == 0
    assert sorted(Vote.objects.values_list("member__name", flat=True)) == voters
