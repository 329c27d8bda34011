"""Create, find and change studies."""

import itertools
import re
from collections.abc import Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.text import slugify

from labeling.errors import Refusal
from labeling.models import Event, Label, Member, Role, Study
from labeling.queue.tasks import refresh_queue
from labeling.studies.guidelines import default_guidelines
from labeling.studies.members import join
from labeling.studies.scheme import DEFAULT_LABELS, check_names, polarity_of

RANGES = {
    "overlap": (1, 50),
    "max_votes": (2, 50),
    "random_start": (0, 1_000_000),
    "random_percent": (5, 100),
    "practice_cards": (0, 100),
    "check_percent": (0, 50),
}
QUEUE_SETTINGS = {"overlap", "max_votes", "votes_on_demand", "asks_tweets", "asks_targets"}


def create_study(
    name: str, by: User | None, *, labels: Sequence[str] = DEFAULT_LABELS, guidelines: str = "", **settings: Any
) -> Study:
    """A study managed by its creator. One made by a command is managed by the installation's owner, if any."""
    study = Study(name=name.strip(), **settings)
    _check(study)
    check_names(labels)
    with transaction.atomic():
        study.slug = _free_slug(study.name)
        study.save()
        Label.objects.bulk_create(
            Label(study=study, name=label, polarity=polarity_of(label), position=place)
            for place, label in enumerate(labels)
        )
        study.guidelines.create(version=1, text=guidelines or default_guidelines(), author=by.username if by else "")
        if manager := by or User.objects.filter(is_superuser=True).first():
            join(study, manager, Role.MANAGER, None, by_themselves=by is not None)
    return study


def find_study(name: str) -> Study | None:
    """The study that a command names, by its address or its name."""
    return (
        Study.objects.filter(slug=name).first()
        or Study.objects.filter(name__iexact=name.strip()).order_by("pk").first()
    )


def require_study(name: str) -> Study:
    if study := find_study(name):
        return study
    known = ", ".join(Study.objects.order_by("slug").values_list("slug", flat=True)[:20])
    hint = f"There are: {known}." if known else "`goldfinch import` creates one."
    raise Refusal(f'There is no study "{name}". {hint}')


def change_study(study: Study, by: Member | None, **settings: Any) -> None:
    changes = {field: value for field, value in settings.items() if getattr(study, field) != value}
    if not changes:
        return
    summary = "; ".join(
        f"{field.replace('_', ' ')} from {getattr(study, field)} to {changes[field]}" for field in changes
    )
    for field, value in changes.items():
        setattr(study, field, value)
    _check(study)
    with study.locked():
        study.save(update_fields=list(changes))
        if not (study.asks_tweets and study.asks_targets):
            study.members.update(current_pass=Member.Pass.BOTH, caught_up_to=None)
        Event.record(study, by, "settings", f"Changed {summary}.")
        study.touch()
    if QUEUE_SETTINGS & changes.keys():
        refresh_queue(study)


def _check(study: Study) -> None:
    if not 0 < len(study.name) <= 120:
        raise Refusal("A study's name needs between 1 and 120 characters.")
    if not re.fullmatch(r"[a-z]{2,3}(-[A-Za-z0-9]{2,8})?", study.language):
        raise Refusal(f'"{study.language}" is not a language code. Use one such as en, es or pt-BR.')
    if not (study.asks_tweets or study.asks_targets):
        raise Refusal("A study labels tweets, targets or both. Choose at least one.")
    for field, (low, high) in RANGES.items():
        if not low <= getattr(study, field) <= high:
            raise Refusal(f"The {field.replace('_', ' ')} must be between {low} and {high:,}.")


def _free_slug(name: str) -> str:
    # A name that already works as an address is kept as it is, because scripts use it in the API.
    base = (name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else slugify(name))[:70] or "study"
    candidates = itertools.chain([base], (f"{base}-{number}" for number in itertools.count(2)))
    return next(slug for slug in candidates if not Study.objects.filter(slug__iexact=slug).exists())
