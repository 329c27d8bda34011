import pytest

from labeling.compare import scoring
from labeling.compare.held_out import read_files
from labeling.compare.planning import plan_comparison
from labeling.compare.report import report
from labeling.compare.running import start_comparison
from labeling.compare.tables import as_latex, table
from labeling.errors import Conflict, Refusal
from labeling.jobs.running import run_queued
from labeling.models import Tweet
from labeling.reading.choices import Choices
from learning.methods import nltk_data
from tests.builders import add_decision, run_jobs

QUICK = ["label-propagation", "char-ngrams"]


def finished(comparison):
    run_jobs()
    comparison.refresh_from_db()
    return comparison


def test_only_one_method_waits_in_the_queue_at_a_time(study, manager, tweets):
    start_comparison(manager, QUICK, [], [])
    for name in QUICK:
        job = study.jobs.active().get(kind="compare")
        assert job.params["method"] == name
        run_queued(job.pk)
    assert not study.jobs.active().filter(kind="compare").exists()


def test_labels_that_arrive_meanwhile_reach_no_method(study, manager, tweets):
    comparison = start_comparison(manager, QUICK, [], [])
    run_queued(study.jobs.get(kind="compare").pk)
    for tweet in tweets[36:]:
        add_decision(tweet, "mixed")
    methods = report(finished(comparison))["methods"]
    assert [(method["labels"], list(method["label_f1"])) for method in methods] == 2 * [
        (29, ["negative", "neutral", "positive"])
    ]
    assert comparison.inputs is None


def test_only_the_random_sample_is_scored_unless_it_is_too_small(study, tweets):
    Tweet.objects.filter(pk__in=[tweet.pk for tweet in tweets[:6]]).update(in_sample=False)
    comparison = plan_comparison(study)
    assert (comparison.basis, comparison.scored, comparison.labelled) == ("sample", 30, 36)
    Tweet.objects.filter(pk=tweets[6].pk).update(in_sample=False)
    comparison = plan_comparison(study)
    assert (comparison.basis, comparison.scored) == ("all", 36)


def test_no_copy_of_a_test_tweet_is_learned_from(study, tweets, write_csv):
    test = write_csv("test.csv", [(f"RT @someone: {tweets[0].text}", "NEGATIVE"), ("Unseen", "positive"), ("None", "")])
    comparison = plan_comparison(study, tests=read_files(study, [test]))
    assert (comparison.withheld, comparison.labelled, comparison.scored) == (1, 35, 2)
    assert tweets[0].pk not in comparison.inputs["tweets"]


def test_a_test_file_of_votes_is_scored_by_each_tweets_votes(study, tweets, tmp_path):
    path = tmp_path / "votes.csv"
    path.write_text("id,text,annotator,label\n1,Fine,a,positive\n1,Fine,b,neutral\n2,Bad,a,negative\n")
    [test] = plan_comparison(study, tests=read_files(study, [path])).inputs["tests"]
    assert test == {"texts": ["Fine", "Bad"], "votes": [[0, 1, 1, 0, 0], [1, 0, 0, 0, 0]]}


@pytest.mark.parametrize(("label", "cause"), [("", "No tweet in it has a label"), ("spam", "spam")])
def test_a_test_file_without_the_studys_labels_is_refused(study, write_csv, label, cause):
    with pytest.raises(Refusal, match=cause):
        read_files(study, [write_csv("test.csv", [("Some text", label)])])


def test_a_test_file_is_read_as_import_reads_it(study, write):
    study.labels.filter(name="other").update(name="off topic", former_names=["other"])
    path, told = write("text,label\nSpam,Other\n,4\nGood,4\nGrr,angry\n"), []
    [test] = read_files(study, [path], Choices(map={"4": "positive"}, labels=["angry"]), told.append)
    assert (test.texts, test.labels) == (["Spam", "Good"], [["off topic"], ["positive"]])
    assert "line 3: It has no text." in told[0]
    assert "the study lacks" in told[1]


def test_a_study_with_too_few_labels_is_told_how_many_it_needs(study):
    with pytest.raises(Refusal, match="needs 10 different labelled tweets, and this study has 0"):
        plan_comparison(study)


@pytest.mark.parametrize("share", [0, 5, -1, float("nan")])
def test_a_share_must_be_a_fraction(study, share):
    with pytest.raises(Refusal, match="5% of the labels"):
        plan_comparison(study, shares=[share])


def test_an_unavailable_method_is_named_with_its_remedy_and_gets_no_score(manager, tweets, monkeypatch):
    monkeypatch.setattr(nltk_data, "folders", list)
    scores = report(finished(start_comparison(manager, ["svm", "char-ngrams"], [], [])))
    assert [method["name"] for method in scores["methods"]] == ["char-ngrams"]
    assert scores["unavailable"] == [{"name": "svm", "reason": "It needs NLTK's data. Run: goldfinch fetch-nltk"}]


def test_a_method_that_fails_is_reported_and_the_next_still_runs(manager, tweets, monkeypatch):
    def evaluate(name, *arguments, real=scoring.evaluate, **options):
        if name == QUICK[0]:
            raise MemoryError("No room.")
        return real(name, *arguments, **options)

    monkeypatch.setattr(scoring, "evaluate", evaluate)
    comparison = finished(start_comparison(manager, QUICK, [], []))
    assert comparison.obstacles == {QUICK[0]: "It failed. MemoryError: No room."}
    assert list(comparison.results) == [QUICK[1]]


def test_deleting_a_comparison_stops_it_and_makes_room_for_another(study, manager, tweets):
    first = start_comparison(manager, QUICK, [], [])
    with pytest.raises(Conflict):
        start_comparison(manager, QUICK, [], [])
    first.delete()
    assert list(finished(start_comparison(manager, QUICK[1:], [], [])).results) == QUICK[1:]
    assert study.jobs.filter(kind="compare").count() == 2


def test_a_labels_name_stays_text_in_the_tables(study, manager, tweets):
    study.labels.filter(name="neutral").update(name=r"=1+1 & \input{x}_%")
    rows = table(finished(start_comparison(manager, QUICK[:1], [1, 0.5], [])))
    assert [row[:3] for row in rows[1:]] == [[QUICK[0], "50%", "15"], [QUICK[0], "100%", "29"]]
    assert not any(cell.startswith("=") for cell in rows[0])
    assert r"F1 =1+1 \& \textbackslash{}input\{x\}\_\% &" in as_latex(rows)
