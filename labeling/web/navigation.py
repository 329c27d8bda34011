"""The menu beside every page of a study."""

from typing import Any

from django.http import HttpRequest
from django.urls import reverse

from labeling.models import Role

MENU = {
    "": [
        ("home", "Overview", Role.ANNOTATOR),
        ("label", "Label", Role.ANNOTATOR),
        ("answers", "My answers", Role.ANNOTATOR),
        ("guidelines", "Guidelines", Role.ANNOTATOR),
    ],
    "Data": [
        ("imports", "Import", Role.MANAGER),
        ("tweets", "Tweets", Role.REVIEWER),
        ("entities", "Entities", Role.MANAGER),
    ],
    "Results": [
        ("agreement", "Agreement", Role.REVIEWER),
        ("review", "Review", Role.REVIEWER),
        ("model", "Model", Role.MANAGER),
        ("model-shares", "Label shares", Role.MANAGER),
        ("compare", "Methods", Role.MANAGER),
        ("gold", "Gold", Role.MANAGER),
    ],
    "Study": [
        ("people", "People", Role.MANAGER),
        ("quality", "Quality", Role.MANAGER),
        ("settings", "Settings", Role.MANAGER),
        ("log", "Log", Role.MANAGER),
        ("jobs", "Jobs", Role.MANAGER),
    ],
}


def study_context(request: HttpRequest) -> dict[str, Any]:
    member = getattr(request, "member", None)
    if member is None:
        return {}

    def menu() -> dict[str, list[dict[str, Any]]]:
        urls = {name: reverse(name, args=[member.study.slug]) for items in MENU.values() for name, _, _ in items}
        current = max((url for url in urls.values() if request.path.startswith(url)), key=len, default=None)
        return {
            heading: [
                {"url": urls[name], "title": title, "current": urls[name] == current}
                for name, title, role in items
                if member.may_act_as(role)
            ]
            for heading, items in MENU.items()
        }

    return {"member": member, "study": member.study, "menu": menu}
