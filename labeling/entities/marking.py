"""A target that an annotator adds."""

import re

from labeling.entities.directory import MAX_NAME_LENGTH, Directory
from labeling.entities.spelling import as_typed
from labeling.entities.words import overlaps, snap
from labeling.errors import Refusal
from labeling.models import Entity, Question, Study, Tweet
from labeling.queue.settling import settle
from labeling.queue.starting import ask

_AROUND_A_NAME = re.compile(r"""^["“‘'(\[#@]+|(?:['’][sS])?["”’')\].,;:!?…]*$""")


def mark_target(study: Study, tweet: Tweet, start: int, end: int, name: str = "") -> Question:
    """Make the selected words a target that is open for everyone. Call it inside `study.locked()`."""
    if not study.asks_targets:
        raise Refusal("This study does not label targets.")
    span = snap(tweet.text, start, end) if 0 <= start < end <= len(tweet.text) else None
    if span is None:
        raise Refusal("Select the words of the tweet that name the target.")
    if span[1] - span[0] > MAX_NAME_LENGTH:
        raise Refusal(f"A mention may have {MAX_NAME_LENGTH} characters at most. Select only the name.")
    directory = Directory(study)
    entity = directory.resolve(name) if name.strip() else _named_by(directory, as_typed(tweet.text[slice(*span)]))
    target = Question.objects.filter(tweet=tweet, entity=entity).first()
    target = target or Question(study=study, tweet=tweet, entity=entity)
    if entity.excluded or (target.excluded and target.spans):
        raise Refusal(f'A manager has excluded "{entity}" here, so it is not labelled.')
    if not overlaps(span, target.spans):
        target.spans = sorted([*target.spans, list(span)])
    target.marked, target.excluded = True, False
    target.save()
    settle(study, [target.pk])
    ask(study, tweet)
    study.touch()
    target.refresh_from_db()
    return target


def _named_by(directory: Directory, mention: str) -> Entity:
    bare = _AROUND_A_NAME.sub("", mention).strip() or mention
    known = directory.find(mention) or directory.find(bare)
    if known is None and " " not in bare:
        known = directory.find_tag(bare)
    return known or directory.resolve(bare)
