"""Each member's practice and check votes, held against the decisions that stand now."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce

from labeling.agreement.alpha import Z_95
from labeling.models import Decision, Member, Vote


@dataclass(frozen=True)
class Score:
    right: int = 0
    answered: int = 0

    @property
    def share(self) -> float | None:
        return self.right / self.answered if self.answered else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """Wilson's 95% interval, which stays honest for a handful of answers."""
        if not self.answered:
            return None
        total = self.answered + Z_95**2
        centre = (self.right + Z_95**2 / 2) / total
        margin = Z_95 * (self.right * (self.answered - self.right) / self.answered + Z_95**2 / 4) ** 0.5 / total
        return max(centre - margin, 0), min(centre + margin, 1)


@dataclass(frozen=True)
class Results:
    member: Member
    practice: Score
    checks: Score


def results_of(members: Sequence[Member]) -> list[Results]:
    # "Not this entity" has no label, and must still equal itself.
    decided = Decision.objects.standing().filter(question=OuterRef("question")).values(key=Coalesce("label", 0))
    votes = (
        Vote.objects.visible()
        .filter(member__in=members, kind__in=[Vote.Kind.PRACTICE, Vote.Kind.CHECK])
        .alias(decided=Subquery(decided))
        .filter(decided__isnull=False)
        .values_list("member", "kind")
        .annotate(right=Count("pk", filter=Q(decided=Coalesce("label", 0))), answered=Count("pk"))
    )
    scores = {(member, kind): Score(right, answered) for member, kind, right, answered in votes}
    return [
        Results(member, *(scores.get((member.pk, kind), Score()) for kind in (Vote.Kind.PRACTICE, Vote.Kind.CHECK)))
        for member in members
    ]
