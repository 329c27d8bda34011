"""A study's gold tweets in the STS-Gold paper's figures, and several studies side by side."""

from collections import Counter
from dataclasses import asdict
from statistics import StatisticsError, correlation
from typing import NamedTuple

from django.db.models import QuerySet

from labeling.gold.export.cases import Gold
from labeling.gold.export.description import describe
from labeling.gold.export.loading import StoredCases
from labeling.gold.export.options import Contents, Options
from labeling.gold.export.tables import Row
from labeling.gold.rules import Rule
from labeling.jobs.kinds import Progress
from labeling.models import Member, Polarity, Role, Snapshot, Study

# Any two points lie on a line.
MIN_STUDIES = 3
# The pairs that the paper reports.
PAIRS = [
    *(("tweets", "vocabulary"), ("tweets", "sparsity"), ("vocabulary", "sparsity")),
    *(("sparsity", "accuracy"), ("sparsity", "f_average")),
]


class GoldTweet(NamedTuple):
    text: str
    label: str
    polarity: str
    group: str


def gold_tweets(study: Study, rule: Rule, progress: Progress) -> list[GoldTweet]:
    """Inside `one_view`."""
    options = Options(rule=rule, contents=Contents.GOLD)
    summary = describe(study, options)
    polarities = {label["name"]: label["polarity"] for label in summary["labels"]}
    rows = (row for table, row in Gold(summary, rule).rows(StoredCases(study, options, progress)) if table == "tweets")
    return [GoldTweet(row["text"], row["label"], polarities[row["label"]], row["group"]) for row in rows]


def statistics_of(tweets: list[GoldTweet], progress: Progress) -> Row:
    from learning.statistics import maxent_baseline, vocabulary_of

    progress("Counting words")
    vocabulary = vocabulary_of(tweet.text for tweet in tweets)
    progress("Scoring the MaxEnt baseline")
    polar = [tweet for tweet in tweets if tweet.polarity in (Polarity.POSITIVE, Polarity.NEGATIVE)]
    baseline = maxent_baseline(
        [tweet.text for tweet in polar],
        [tweet.polarity == Polarity.POSITIVE for tweet in polar],
        [tweet.group for tweet in polar],
    )
    return {
        "tweets": len(tweets),
        "labels": Counter(tweet.label for tweet in tweets).most_common(),
        "vocabulary": vocabulary.size,
        "sparsity": vocabulary.sparsity,
        "maxent": asdict(baseline) if baseline else None,
    }


def snapshot_name(rule: Rule) -> str:
    return f"statistics-{rule}"


def managers_like(member: Member) -> QuerySet[Member]:
    """The member's account in each study that it manages."""
    return Member.objects.present().filter(user=member.user_id, role=Role.MANAGER).select_related("study")


def side_by_side(member: Member, rule: Rule, slugs: list[str] | None = None) -> Row:
    """The stored statistics of the studies that the member manages, and their correlations over those in `slugs`."""
    studies = [manager.study for manager in managers_like(member).order_by("study__name", "pk")]
    snapshots = {one.study_id: one for one in Snapshot.objects.filter(study__in=studies, name=snapshot_name(rule))}
    rows = [_row(study, snapshots.get(study.pk), not slugs or study.slug in slugs) for study in studies]
    points = [(row["statistics"]["maxent"] or {}) | row["statistics"] for row in rows if _counts(row)]
    return {"rule": rule, "studies": rows, "correlations": [_correlation(points, *pair) for pair in PAIRS]}


def _row(study: Study, snapshot: Snapshot | None, is_chosen: bool) -> Row:
    return {
        "slug": study.slug,
        "name": study.name,
        "chosen": is_chosen,
        "current": snapshot is not None and snapshot.revision == study.revision,
        "statistics": snapshot.data if snapshot else None,
    }


def _counts(row: Row) -> bool:
    return bool(row["chosen"] and row["statistics"] and row["statistics"]["tweets"])


def _correlation(points: list[Row], first: str, second: str) -> Row:
    pairs = [(point[first], point[second]) for point in points if None not in (point.get(first), point.get(second))]
    try:
        pearson = correlation([x for x, _ in pairs], [y for _, y in pairs]) if len(pairs) >= MIN_STUDIES else None
    except StatisticsError:  # One of the two is the same in every study.
        pearson = None
    return {"first": first, "second": second, "pearson": pearson, "studies": len(pairs)}
