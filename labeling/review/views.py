from typing import Any
from urllib.parse import urlencode

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from labeling.models import Decision, Member, Question, Role
from labeling.review.cases import Case, counts, open_case, question_or_404
from labeling.review.deciding import ACTIONS, MAX_REASON, decide
from labeling.review.forms import DecisionForm, PlaceForm
from labeling.review.queues import ReviewQueue, neighbour, queue_sizes, waiting_in
from labeling.studies.scheme import Scheme
from labeling.web.access import POST, for_members
from labeling.web.forms import cleaned

# Digits first, then the letters that the page has no other use for, then marks that share no key with a digit.
LABEL_KEYS = "1234567890qwtyiopasghlzbnm,.;:"


class Place:
    """The queue that a reviewer is working through, which every link and form carries along."""

    def __init__(self, request: HttpRequest, member: Member) -> None:
        self.member, self.given = member, cleaned(PlaceForm(request.GET))
        self.queue, self.level = self.given["queue"], self.given["level"]

    @property
    def query(self) -> str:
        return urlencode({name: value for name in ("queue", "level") if (value := getattr(self, name))})

    def go_to(self, question_id: int | None, decided: int | None = None) -> HttpResponse:
        slug = self.member.study.slug
        path = reverse("review-question", args=[slug, question_id]) if question_id else reverse("review", args=[slug])
        return redirect(f"{path}?{self.query}{f'&decided={decided}' if decided else ''}")

    def next_after(self, question_id: int, *, backwards: bool = False) -> int | None:
        questions = waiting_in(self.member.study, self.queue or ReviewQueue.DISPUTED, self.level)
        return neighbour(questions, question_id, backwards=backwards)

    def context(self) -> dict[str, Any]:
        mine = Decision.objects.standing().filter(member=self.member, question=self.given["decided"] or 0)
        sizes = queue_sizes(self.member.study, self.level)
        return {"place": self, "sizes": sizes, "last": mine.select_related("label").first()}


@for_members(Role.REVIEWER)
def review(request: HttpRequest, member: Member) -> HttpResponse:
    """Moves on to a question's own address, so that a reload or a refused form comes back to the same one."""
    place = Place(request, member)
    if not place.queue:
        to_do = (queue for queue in ReviewQueue.values[:-1] if waiting_in(member.study, queue, place.level).exists())
        place.queue = next(to_do, ReviewQueue.DISPUTED)
    before, after = place.given["before"], place.given["after"]
    if question_id := place.next_after(before or after or 0, backwards=bool(before)):
        return place.go_to(question_id, place.given["decided"])
    return render(request, "review/review.html", place.context())


@for_members(Role.REVIEWER)
def question(request: HttpRequest, member: Member, question_id: int) -> HttpResponse:
    case = open_case(member, question_or_404(member, question_id))
    others = Question.objects.included(member.study).filter(tweet=case.question.tweet_id).exclude(pk=question_id)
    context = {
        "case": case,
        "question": case.question,
        "sides": _sides(case),
        "keyed_labels": zip(LABEL_KEYS, Scheme(member.study).offered, strict=False),
        "others": others.select_related("entity").order_by("pk"),
        "max_reason": MAX_REASON,
    }
    return render(request, "review/review.html", Place(request, member).context() | context)


def _sides(case: Case) -> list[dict[str, Any]]:
    """The votes for each label, the strongest first."""
    sides: dict[int | None, dict[str, Any]] = {}
    for vote in case.votes:
        side = sides.setdefault(vote.label_id, {"label": vote.label, "votes": [], "count": 0})
        side["votes"].append(vote)
        side["count"] += counts(vote)
    return sorted(sides.values(), key=lambda side: -side["count"])


@for_members(Role.REVIEWER, POST)
def decision(request: HttpRequest, member: Member, question_id: int) -> HttpResponse:
    place = Place(request, member)
    decide(member, question_or_404(member, question_id), **cleaned(DecisionForm(request.POST)))
    return place.go_to(place.next_after(question_id) if place.queue else question_id, decided=question_id)


@for_members(Role.REVIEWER, POST)
def act(request: HttpRequest, member: Member, question_id: int, action: str) -> HttpResponse:
    if action not in ACTIONS:
        raise Http404
    place = Place(request, member)
    ACTIONS[action](member, question_or_404(member, question_id))
    moves_on = place.queue and action in ("dismiss", "close")
    return place.go_to(place.next_after(question_id) if moves_on else question_id)
