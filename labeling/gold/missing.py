"""Why a study has no gold yet, and what to do about it."""

from collections import Counter
from collections.abc import Iterable, Mapping

from labeling.gold.rules import Outcome, Rule
from labeling.models import Study, Tweet


def what_is_missing(study: Study, outcomes_by_level: Iterable[Mapping[str, int]], rule: Rule) -> str:
    """Empty where there is gold."""
    outcomes: Counter[str] = sum(map(Counter, outcomes_by_level), Counter())
    if outcomes[Outcome.DECISION] or outcomes[Outcome.VOTES]:
        return ""
    reasons = []
    if count := outcomes[Outcome.UNFINISHED]:
        reasons.append(f"{_questions(count)} not complete: {_wanted(study)}")
    if count := outcomes[Outcome.DISPUTED]:
        looser = ", or choose a looser rule" if rule in (Rule.UNANIMOUS, Rule.TWO_THIRDS) else ""
        reasons.append(f"{_questions(count)} disputed under the {rule} rule: decide them in review{looser}.")
    if count := outcomes[Outcome.DISMISSED]:
        reasons.append(f'{_questions(count)} marked "not this entity".')
    return " ".join(["There is no gold yet.", *(reasons or [_first_step(study)])])


def _questions(count: int) -> str:
    return "1 question is" if count == 1 else f"{count:,} questions are"


def _wanted(study: Study) -> str:
    team = study.members.labelling().count()
    if team < study.overlap:
        return f"each needs {study.overlap} votes, and {team} can label. Invite more people, or lower the overlap."
    return f"each needs {study.overlap} votes. Keep labelling, or lower the overlap."


def _first_step(study: Study) -> str:
    if not Tweet.objects.included(study).exists():
        return "The study has no tweets: import some first."
    return f"No tweet has a vote that counts: {_wanted(study)}"
