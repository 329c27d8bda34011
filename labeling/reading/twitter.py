"""Tweets as the X/Twitter API (v1.1 and v2) and an account archive give them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

Json = dict[str, Any]

# What the platform itself writes. Any other key was added by the user, and is kept.
_PLATFORMS_KEY = re.compile(
    r"id(_str)?|(full_)?text|created_at|lang|user|author(_id)?|source|truncated|entities|geo|coordinates|place|scopes"
    r"|contributors|filter_level|timestamp_ms|metadata|matching_rules|attachments|context_annotations|__twarc|article"
    r"|(conversation|community)_id|referenced_tweets|is_quote_status|favorited|retweeted|card_uri|media_metadata"
    r"|(in_reply_to|quoted?|retweet(ed)?|favorite|reply|extended|display_text|edit|note)_(status|user|screen|count"
    r"|settings|tweet|post|entities|range|info|history|controls)\w*|(possibly_sensitive|withheld)\w*|\w+_metrics"
)


def is_v1(item: Json) -> bool:
    has_parts = isinstance(item.get("user"), dict) or isinstance(item.get("entities"), dict)
    is_extended = any(isinstance(item.get(key), dict) for key in ("extended_tweet", "retweeted_status"))
    return is_extended or ("id_str" in item and has_parts)


def from_v1(tweet: Json) -> Iterator[Json]:
    original = tweet.get("retweeted_status") or {}
    text = _v1_text(tweet)
    if original:
        text = _retweet(text, (original.get("user") or {}).get("screen_name"), _v1_text(original))
    yield {
        "id": tweet.get("id_str") or tweet.get("id"),
        "text": text,
        "author": (tweet.get("user") or {}).get("screen_name"),
        "date": tweet.get("created_at"),
        "language": tweet.get("lang"),
        "retweet_of": original.get("id_str") or original.get("id"),
        "in_reply_to": tweet.get("in_reply_to_status_id_str"),
        "retweet_count": tweet.get("retweet_count"),
        "like_count": tweet.get("favorite_count"),
        **_added_by_hand(tweet),
    }


def _v1_text(tweet: Json) -> str:
    return (tweet.get("extended_tweet") or {}).get("full_text") or tweet.get("full_text") or tweet.get("text") or ""


def is_archived(item: Json) -> bool:
    return len(item) == 1 and isinstance(item.get("tweet"), dict)


def from_archive(item: Json) -> Iterator[Json]:
    return from_v1(item["tweet"])


def is_v2(item: Json) -> bool:
    marks = ("referenced_tweets", "note_tweet", "public_metrics", "edit_history_tweet_ids", "__twarc")
    return "text" in item and any(isinstance(item.get(mark), list | dict) for mark in marks)


def is_v2_page(item: Json) -> bool:
    if "data" not in item:
        return isinstance(item.get("meta"), dict) and "result_count" in item["meta"]
    first = item["data"][0] if isinstance(item["data"], list) and item["data"] else item["data"]
    is_tweet = isinstance(first, dict) and "id" in first and "text" in first
    return is_tweet and (is_v2(first) or "author_id" in first or "includes" in item or "matching_rules" in item)


def from_v2_page(page: Json) -> Iterator[Json]:
    includes, data = page.get("includes") or {}, page.get("data") or []
    users = {user["id"]: user for user in includes.get("users", [])}
    tweets = {tweet["id"]: tweet for tweet in includes.get("tweets", [])}
    for tweet in data if isinstance(data, list) else [data]:
        references = [tweets.get(ref["id"], {}) | ref for ref in tweet.get("referenced_tweets") or []]
        yield from from_v2(tweet | {"author": users.get(tweet.get("author_id")), "referenced_tweets": references})


def from_v2(tweet: Json) -> Iterator[Json]:
    """A flattened tweet, which holds its author and the tweets that it refers to."""
    references = {reference["type"]: reference for reference in tweet.get("referenced_tweets") or []}
    original, metrics = references.get("retweeted", {}), tweet.get("public_metrics") or {}
    text = _v2_text(tweet)
    if "text" in original:
        text = _retweet(text, (original.get("author") or {}).get("username"), _v2_text(original))
    author = tweet.get("author") or {}
    yield {
        "id": tweet.get("id"),
        "text": text,
        "author": author if isinstance(author, str) else author.get("username") or tweet.get("author_id"),
        "date": tweet.get("created_at"),
        "language": tweet.get("lang"),
        "retweet_of": original.get("id"),
        "in_reply_to": references.get("replied_to", {}).get("id"),
        "retweet_count": metrics.get("retweet_count"),
        "like_count": metrics.get("like_count"),
        **_added_by_hand(tweet),
    }


def _v2_text(tweet: Json) -> str:
    return (tweet.get("note_tweet") or tweet.get("note_post") or {}).get("text") or tweet.get("text") or ""


def _retweet(short: str, author: str | None, whole: str) -> str:
    """A retweet's own text is cut short, so it is rebuilt from the original's."""
    if short.startswith("RT @") and ": " in short:
        return f"{short.partition(': ')[0]}: {whole}"
    return f"RT @{author}: {whole}" if author else whole


def _added_by_hand(tweet: Json) -> Json:
    return {key: value for key, value in tweet.items() if _is_users(key)}


@lru_cache(maxsize=1024)
def _is_users(key: str) -> bool:
    return not _PLATFORMS_KEY.fullmatch(key)
