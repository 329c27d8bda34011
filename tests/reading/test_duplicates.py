import pytest

from labeling.reading.duplicates import complete, group_of, stem_of

TEXT = "The new timetable is a real improvement for everyone who lives north of the river"


@pytest.mark.parametrize(
    "copy",
    [
        f"RT @transit: {TEXT}",
        f"RT @a: RT @b: {TEXT}",
        f"@one @two {TEXT}",
        f"{TEXT} https://t.co/abc",
        f"{TEXT} via @paper",
        f"“{TEXT.upper()}!!!”",
        TEXT.replace(" for ", ",\n for ") + ".",
        TEXT.replace("river", "#river"),
    ],
)
def test_a_retweet_or_near_duplicate_shares_the_group(copy):
    assert group_of(copy) == group_of(TEXT)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("tweet 17", "tweet 18"),
        (f"{TEXT} 17", f"{TEXT} 18"),
        ("Rated 3.5 today", "Rated 35 today"),
        ("Candidate +3", "Candidate -3"),
        (f"{TEXT} :)", f"{TEXT} :("),
        (f"{TEXT} :)", f"{TEXT} ;)"),
        (f"{TEXT} 🙂", f"{TEXT} 🙃"),
        (TEXT, TEXT.replace("is a", "is not a")),
        ("I will always fly with @north", "I will always fly with @south"),
        ("@north is awful", "@south is awful"),
        ("https://t.co/abc", "https://t.co/xyz"),
        ("!!!", "???"),
        ("很好", "不好"),
    ],
)
def test_different_tweets_stay_apart(one, other):
    assert group_of(one) != group_of(other)


def completed(*texts):
    stems = {group_of(text): stem for text in texts if (stem := stem_of(text))}
    return complete(stems, [(group_of(text), text) for text in texts])


def test_texts_cut_at_different_places_join_the_whole_one():
    short, long = f"RT @a_long_name: {TEXT[:50]}...", f"{TEXT[:63]}… https://t.co/abc"
    assert completed(short, TEXT, long) == {group_of(short): group_of(TEXT), group_of(long): group_of(TEXT)}


def test_a_cut_text_that_two_tweets_continue_joins_neither():
    assert completed(f"{TEXT}…", f"{TEXT} and I love it", f"{TEXT} but I hate it") == {}


def test_a_thought_that_trails_off_is_not_cut():
    assert completed(f"{TEXT}...", f"{TEXT}... not") == {}
