from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.csrf import ensure_csrf_cookie

from labeling.annotate.cards import finished_cards, present_with_answers
from labeling.annotate.serializers import MAX_NOTE_LENGTH
from labeling.models import Card, Member, Role
from labeling.queue.dealing import check_is_labelling
from labeling.studies.guidelines import show_examples
from labeling.studies.scheme import Scheme
from labeling.web.access import for_members
from labeling.web.paging import page_of

# Digits first, then the letters that the screen does not use for anything else.
LABEL_KEYS = "1234567890qwertyiopdfhjklzcvbm"
MODULES = [f"label/{name}.js" for name in ("screen", "api", "deck", "outbox", "picker", "text", "view")]
CARDS_TO_GO_BACK = 20


@for_members(Role.ANNOTATOR)
@ensure_csrf_cookie
def label(request: HttpRequest, member: Member, card_id: int | None = None) -> HttpResponse:
    """The labelling screen. With a card, it revises that one and returns to the list of answers."""
    check_is_labelling(member)
    study, finished = member.study, finished_cards(member)
    history = (
        [get_object_or_404(finished, pk=card_id)] if card_id else list(finished.order_by("-pk")[:CARDS_TO_GO_BACK])
    )
    guidelines = study.guidelines.latest()
    setup = {
        "api": reverse("api-study", args=[study.slug]),
        "answers": reverse("answers", args=[study.slug]),
        # Ids start again in a new installation at the same address; the moment of joining does not.
        "storage": f"goldfinch:{member.pk}:{member.joined_at.timestamp():.0f}:",
        "asks_targets": study.asks_targets,
        "guidelines": guidelines.version,
        "done": member.cards.filter(state=Card.State.ANSWERED).count(),
        "history": present_with_answers(member, history[::-1]),
        "revise": card_id,
    }
    context = {
        "setup": setup,
        "modules": MODULES,
        "keyed_labels": zip(LABEL_KEYS, Scheme(study).offered, strict=False),
        "passes": Member.Pass.choices,
        "has_tweets": study.imports.finished().exists(),
        "max_note_length": MAX_NOTE_LENGTH,
        "shown": guidelines,
        "examples": show_examples(member),
    }
    return render(request, "annotate/label.html", context)


@for_members(Role.ANNOTATOR)
def answers(request: HttpRequest, member: Member) -> HttpResponse:
    scheme = Scheme(member.study)
    page = page_of(request, _matching(member, request.GET.get("q", ""), request.GET.get("show", "")))
    context = {
        "page": page,
        "cards": [_for_list(card, scheme) for card in present_with_answers(member, page.rows)],
        "choices": [("skipped", "skipped"), ("noted", "with a note"), *((str(x.pk), x.name) for x in scheme.labels)],
    }
    return render(request, "annotate/answers.html", context)


def _matching(member: Member, text: str, show: str) -> QuerySet[Card]:
    cards = finished_cards(member).filter(tweet__text__icontains=text) if text else finished_cards(member)
    if show.isdecimal() and len(show) < 19:
        return cards.filter(Exists(member.votes.filter(question__tweet=OuterRef("tweet"), label=int(show))))
    return {"skipped": cards.filter(state=Card.State.SKIPPED), "noted": cards.exclude(note="")}.get(show, cards)


def _for_list(card: dict[str, Any], scheme: Scheme) -> dict[str, Any]:
    names = [(None, card["answer"]["label"])]
    names += [(target["entity"], card["answer"]["targets"].get(target["id"])) for target in card["targets"]]
    return card | {
        "given": [(subject, scheme.require(name, for_target=True)) for subject, name in names if name],
        "spans": [span for target in card["targets"] for span in target["spans"]],
    }
