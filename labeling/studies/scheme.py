"""A study's labels: finding one by name, and changing the scheme without losing a vote."""

import itertools
import re
from collections.abc import Iterable

from django.db.models import QuerySet

from labeling.errors import Refusal
from labeling.models import NOT_THIS_ENTITY, Decision, Event, Label, Member, PastVote, Polarity, Study, Vote
from labeling.models.prepared import prepared

DEFAULT_LABELS = ("negative", "neutral", "positive", "mixed", "other")
MIN_LABELS, MAX_LABELS = 2, 30
MAX_NAME_LENGTH = 60

POLARITY_WORDS = {
    Polarity.NEGATIVE: {"negative", "neg", "very negative", "negativo", "negativa", "négatif", "negativ"},
    Polarity.NEUTRAL: {"neutral", "neu", "neutro", "neutra", "neutre"},
    Polarity.POSITIVE: {"positive", "pos", "very positive", "positivo", "positiva", "positif", "positiv"},
}


def label_key(name: str) -> str:
    """What two spellings of one label have in common."""
    return re.sub(r"[\s_]+|(?<=\w)-(?=\w)", " ", name).strip().casefold()


def polarity_of(name: str) -> str:
    return next((polarity.value for polarity, words in POLARITY_WORDS.items() if label_key(name) in words), "")


@prepared
def _labels_of(study: int) -> QuerySet[Label]:
    return Label.objects.filter(study=study)


class Scheme:
    """All of a study's labels, retired ones too, read once."""

    def __init__(self, study: Study) -> None:
        self.labels = _labels_of(study.pk)
        self.offered = [label for label in self.labels if not label.retired]
        self.by_id = {label.pk: label for label in self.labels}
        self._by_key = {label_key(name): label for label in self.labels for name in label.former_names}
        self._by_key |= {label_key(label.name): label for label in self.labels}

    def find(self, name: str) -> Label | None:
        return self._by_key.get(label_key(name))

    def require(self, name: str, *, for_target: bool = False) -> Label | None:
        """The label with this name; None for "not this entity", which only a target can get."""
        if for_target and label_key(name) == label_key(NOT_THIS_ENTITY):
            return None
        if label := self.find(name):
            return label
        raise Refusal(f'"{name}" is not a label in this study. Its labels are: {", ".join(map(str, self.offered))}.')


def check_names(names: Iterable[str]) -> None:
    names = list(names)
    if not MIN_LABELS <= len(names) <= MAX_LABELS:
        raise Refusal(f"A study needs between {MIN_LABELS} and {MAX_LABELS} labels.")
    keys = [label_key(name) for name in names]
    for name, key in zip(names, keys, strict=True):
        if not key or len(name) > MAX_NAME_LENGTH:
            raise Refusal(f"A label's name needs between 1 and {MAX_NAME_LENGTH} characters.")
        if key == label_key(NOT_THIS_ENTITY):
            raise Refusal(f'"{name}" is reserved for targets that were matched by mistake.')
        if keys.count(key) > 1:
            raise Refusal(f'There is already a label "{name}".')


def add_label(study: Study, name: str, by: Member | None, polarity: str | None = None) -> Label:
    """Add a label, or offer a retired one of that name again."""
    with study.locked():
        scheme = Scheme(study)
        check_names([*(label.name for label in scheme.offered), name])
        retired = (label for label in scheme.labels if label_key(label.name) == label_key(name))
        label = next(retired, None) or Label(study=study, name=name, polarity=polarity_of(name))
        label.retired, label.position = False, _position_after(scheme.labels)
        label.polarity = label.polarity if polarity is None else polarity
        label.save()
        Event.record(study, by, "settings", f'Added the label "{name}".')
        study.touch()
    return label


def change_label(label: Label, name: str, polarity: str, place: int | None, by: Member) -> None:
    """`place` counts from 0 among all the study's labels. None leaves the label where it is."""
    with by.study.locked():
        labels = Scheme(by.study).labels
        others = [other for other in labels if other != label]
        place = labels.index(label) if place is None else min(place, len(others))
        if (name, polarity, place) == (label.name, label.polarity, labels.index(label)):
            return
        if any(label_key(other.name) == label_key(name) for other in others):
            raise Refusal(f'There is already a label "{name}".')
        check_names([*(other.name for other in others if not other.retired), name])
        change = f'Changed the label "{label.name}" to "{name}", {polarity or "no"} polarity, place {place + 1}.'
        if name != label.name:
            label.former_names.append(label.name)
        label.name, label.polarity = name, polarity
        label.save()
        _put_in_order([*others[:place], label, *others[place:]])
        Event.record(by.study, by, "settings", change)
        by.study.touch()


def _put_in_order(labels: list[Label]) -> None:
    """Positions are left with gaps where that lets a label keep its colour, which people know it by."""
    positions = itertools.count()
    for label in labels:
        label.position = next(at for at in positions if Label(polarity=label.polarity, position=at).tone == label.tone)
    Label.objects.bulk_update(labels, ["position"])


def _position_after(labels: list[Label]) -> int:
    """The first that has a colour of its own, if one is left."""
    end, tones = labels[-1].position + 1, {label.tone for label in labels}
    return next((at for at in range(end, end + len(labels)) if Label(position=at).tone not in tones), end)


def remove_label(label: Label, by: Member) -> None:
    """Delete a label or, if anyone has used it, stop offering it."""
    study = by.study
    with study.locked():
        check_names(other.name for other in Scheme(study).offered if other != label)
        Event.record(study, by, "settings", f'Removed the label "{label.name}".')
        if any(model._default_manager.filter(label=label).exists() for model in (Vote, PastVote, Decision)):
            label.retired = True
            label.save()
        else:
            label.delete()
        study.touch()
