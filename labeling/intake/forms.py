from typing import Any

from django import forms
from django.http import QueryDict

from labeling.reading.choices import LABEL_ROLES, Choices, parse_map
from labeling.web.forms import cleaned

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "windows-1252": "Western (Windows-1252)",
    "latin-1": "Western (Latin-1)",
    "mac-roman": "Western (Mac)",
    "windows-1250": "Central European",
    "windows-1251": "Cyrillic",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic",
    "gb18030": "Chinese, simplified",
    "big5": "Chinese, traditional",
    "cp932": "Japanese",
    "cp949": "Korean",
}
COLUMN_ROLES = {"text": "Text", "id": "Id", "target": "Target", "annotator": "Annotator"}


class Texts(forms.Field):
    """Every value given under one name."""

    widget = forms.MultipleHiddenInput

    def clean(self, value: Any) -> list[str]:
        return [forms.CharField(required=False, strip=False).clean(text) for text in value or []]


class ChoicesForm(forms.Form):
    """The preview's controls. The template draws them, since their options come from the file."""

    text = forms.CharField(required=False)
    id = forms.CharField(required=False)
    target = forms.CharField(required=False)
    annotator = forms.CharField(required=False)
    encoding = forms.CharField(required=False)
    separator = forms.CharField(required=False)
    sheet = forms.CharField(required=False, strip=False)
    no_header = forms.BooleanField(required=False)
    label = Texts()
    gold = Texts()
    tweet_label = Texts()
    # While the ticks are the ones that were recognised, they follow the file when it is read another way.
    label_is_chosen = forms.BooleanField(required=False)
    recognised_label = Texts()
    recognised_gold = Texts()
    recognised_tweet_label = Texts()
    # Each label value, and its meaning: "label:NAME", "new", or nothing yet.
    value = Texts()
    meaning = Texts()
    more_codes = forms.CharField(required=False)


def choices_from(data: QueryDict) -> Choices:
    given = cleaned(ChoicesForm(data))
    ticks = {role: given.pop(role) for role in LABEL_ROLES}
    changed = [role for role in LABEL_ROLES if set(given.pop(f"recognised_{role}")) != set(ticks[role])]
    if given.pop("label_is_chosen") or changed:
        given |= {role: [column for column in ticks[role] if column in ticks["label"]] for role in LABEL_ROLES}
        given["ignore_labels"] = not ticks["label"]
    meanings = dict(zip(given.pop("value"), given.pop("meaning"), strict=False))
    mapped = {value: meaning.removeprefix("label:") for value, meaning in meanings.items() if ":" in meaning}
    new = [" ".join(value.split()) for value, meaning in meanings.items() if meaning == "new"]
    return Choices(map=mapped | parse_map(given.pop("more_codes")), labels=new, **given)
