"""Every URL of the product, with the rule that it states."""

import re
from typing import NamedTuple

from django.urls import get_resolver

from labeling.models import Question


class Endpoint(NamedTuple):
    route: str
    method: str
    rule: str | None

    @property
    def in_study(self):
        return self.route.split("<slug:slug>/")[-1]


def endpoints(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(pattern.pattern)
        if hasattr(pattern, "url_patterns"):
            yield from endpoints(pattern.url_patterns, route)
            continue
        view = pattern.callback
        view_class = getattr(view, "cls", None)
        for method in [m for m in getattr(view, "actions", ["get", "post"]) if m != "head"]:
            rule = getattr(view, "rule", None) or getattr(view_class, "rule", None)
            if rule is None and hasattr(view_class, "rule_for"):
                rule = view_class.rule_for(method.upper())
            yield Endpoint(route, method, rule)


def address_of(endpoint, study, slug):
    """The route under that slug, filled in with ids of things that exist in the study."""
    questions = study.questions.filter(state=Question.State.DISPUTED)
    rows = {
        "labels": study.labels,
        "members": study.members.filter(name="colleague"),
        "people": study.members.filter(name="colleague"),
        "links": study.links,
        "jobs": study.jobs,
        "exports": study.jobs,
        "try": study.jobs,
        "imports": study.imports,
        "entities": study.entities,
        "proposals": study.proposals,
        "tweets": study.tweets,
        "targets": questions.exclude(entity=None),
        "review": questions,
        "comparisons": study.comparisons,
        "methods": study.comparisons,
        "cards": study.members.get(name="colleague").cards,
        "answers": study.members.get(name="colleague").cards,
        "tokens": study.members.get(name="colleague").user.api_tokens,
    }
    route = re.sub(r"<int:(number|version)>", "1", endpoint.route).replace("<slug:slug>", slug)
    route = re.sub(r"(\w+)/<int:\w+>", lambda part: f"{part[1]}/{rows[part[1]].order_by('pk').first().pk}", route)
    return "/" + re.sub(r"<\w+:\w+>", "tweet", route)
