"""How far a study's labelling has come. No count here grows with the tweets that nobody has started."""

from dataclasses import dataclass

from django.db.models import Count, Sum

from labeling.models import Question, Study
from labeling.queue.sample import is_all_asked

State = Question.State

UNDER_WAY = {State.OPEN, State.STUCK}
FINISHED = {State.AGREED, State.DISPUTED, State.DISMISSED, State.CLOSED, State.DECIDED}


@dataclass(frozen=True)
class Progress:
    # The tweets that can be served: one of each duplicate group, within the draw.
    tweets: int
    # Those, and any others that were asked or labelled.
    tweets_in_all: int
    tweets_finished: int
    targets_finished: int
    under_way: int
    disputed: int
    stuck: int
    all_asked: bool

    @property
    def finished(self) -> int:
        return self.tweets_finished + self.targets_finished

    @property
    def is_labelled(self) -> bool:
        return self.finished > 0 and self.all_asked and not self.under_way


def progress_of(study: Study) -> Progress:
    started = Question.objects.visible(study).filter(state__in=UNDER_WAY | FINISHED)
    rows = list(started.values_list("state").annotate(all=Count("*"), targets=Count("entity")))
    by_state = {state: count for state, count, _ in rows}
    targets_finished = sum(targets for state, _, targets in rows if state in FINISHED)
    tweets_finished = sum(by_state.get(state, 0) for state in FINISHED) - targets_finished
    sizes = study.imports.finished().aggregate(tweets=Sum("size", default=0), others=Sum("besides", default=0))
    return Progress(
        tweets=sizes["tweets"],
        # A copy that a manager has just queued is not yet among the others.
        tweets_in_all=max(sizes["tweets"] + sizes["others"], tweets_finished),
        tweets_finished=tweets_finished,
        targets_finished=targets_finished,
        under_way=sum(by_state.get(state, 0) for state in UNDER_WAY),
        disputed=by_state.get(State.DISPUTED, 0),
        stuck=by_state.get(State.STUCK, 0),
        all_asked=is_all_asked(study),
    )
