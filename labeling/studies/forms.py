from typing import Any

from django import forms

from labeling.models import Polarity, Study
from labeling.studies.guidelines import MAX_LENGTH
from labeling.studies.lifecycle import RANGES
from labeling.studies.scheme import DEFAULT_LABELS

BASICS = ["name", "language", "overlap", "asks_tweets", "asks_targets"]
SETTINGS = [*BASICS, "ordered_labels", "votes_on_demand", "max_votes", "random_start", "random_percent"]


class SettingsForm(forms.ModelForm):
    class Meta:
        model = Study
        fields = SETTINGS
        labels = {
            "asks_tweets": "Label tweets",
            "asks_targets": "Label targets",
            "ordered_labels": "The labels are a scale",
            "max_votes": "Most votes on demand",
            "random_start": "Random tweets at the start",
            "random_percent": "Random tweets after that, in percent",
        }
        help_texts = {
            "language": "A code such as en, es or pt-BR. It chooses the model's encoder.",
            "overlap": "How many people answer each question. Use 1 if you work alone.",
            "asks_tweets": "One label for the tweet as a whole.",
            "asks_targets": "One label for each entity that the tweet mentions.",
            "ordered_labels": "They run from one end to the other, so ordinal alpha is reported too.",
            "votes_on_demand": "Outside the random sample, ask until one label leads by two.",
            "random_percent": "The rest are those that the model is least sure of. Figures come from the random ones.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in RANGES.keys() & self.fields.keys():
            self.fields[name].widget.attrs.update(zip(("min", "max"), RANGES[name], strict=True))


class NewStudyForm(SettingsForm):
    labels = forms.CharField(
        initial=", ".join(DEFAULT_LABELS), help_text="Separated by commas. You can add and rename labels later."
    )
    guidelines = forms.CharField(
        widget=forms.Textarea(attrs={"rows": 8}), max_length=MAX_LENGTH, required=False, help_text="In Markdown."
    )

    field_order = ["name", "language", "labels"]

    class Meta(SettingsForm.Meta):
        fields = BASICS

    def clean_labels(self) -> list[str]:
        return [name.strip() for name in self.cleaned_data["labels"].split(",") if name.strip()]


class LabelForm(forms.Form):
    name = forms.CharField()
    polarity = forms.ChoiceField(choices=Polarity.choices, required=False)
    place = forms.IntegerField(min_value=1, max_value=1000, required=False)


class GuidelinesForm(forms.Form):
    text = forms.CharField(
        label="Guidelines, in Markdown",
        widget=forms.Textarea(attrs={"rows": 28}),
        max_length=MAX_LENGTH,
        help_text="Saving publishes a new version. Each vote records the version that it was cast under.",
    )
