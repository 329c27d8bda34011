"""Carry errors between Django's forms and Goldfinch's refusals."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.forms import BaseForm

from labeling.errors import Refusal


def cleaned(form: BaseForm) -> dict[str, Any]:
    """The values of a small form that has no page of its own, or its first problem as a refusal."""
    if form.is_valid():
        return form.cleaned_data
    name, problems = next(iter(form.errors.items()))
    raise Refusal(f"{form[name].label}: {problems[0]}" if name in form.fields else str(problems[0]))


@contextmanager
def showing_refusals(form: BaseForm) -> Iterator[None]:
    """Show a refusal on the form, so that what the user typed stays there."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(None, str(refusal))
