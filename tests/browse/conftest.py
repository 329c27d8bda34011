import pytest

from tests.builders import add_decision, add_target, add_tweets, add_votes


@pytest.fixture
def tweets(study, manager, annotators):
    """By the first word of each text."""
    texts = ["agreed on Obama", "disputed about Obama", "open for Obama", "decided AT&amp;T", "waiting ÉCOLE 100%"]
    tweets = {tweet.text.split()[0]: tweet for tweet in add_tweets(study, texts)}
    for word, on_tweet, on_target in [
        ("agreed", ["positive"] * 3, ["negative"] * 3),
        ("disputed", ["positive", "positive", "mixed"], ["positive"] * 3),
        ("open", ["other", "mixed"], ["other"]),
    ]:
        add_votes(tweets[word], dict(zip(annotators, on_tweet, strict=False)))
        add_votes(add_target(tweets[word], "Obama"), dict(zip(annotators, on_target, strict=False)))
    add_decision(tweets["decided"], "negative")
    return tweets
