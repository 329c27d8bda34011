from django import forms

from labeling.entities.catalogue import MAX_CONCEPT_LENGTH, Entry
from labeling.entities.directory import MAX_NAME_LENGTH
from labeling.entities.discovery import SAMPLE, SAMPLE_RANGE
from labeling.entities.lists import split_names
from labeling.entities.recipe import LIMITS, Recipe


class NewEntityForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME_LENGTH)
    concept = forms.CharField(
        max_length=MAX_CONCEPT_LENGTH, required=False, widget=forms.TextInput({"list": "concepts"})
    )
    aliases = forms.CharField(required=False)

    def entry(self) -> Entry:
        given = self.cleaned_data
        return Entry(given["name"], given["concept"], split_names(given["aliases"]))


class LinesField(forms.CharField):
    def to_python(self, value: str | None) -> str:
        # Browsers send CRLF, which would make an untouched field count as changed.
        return (super().to_python(value) or "").replace("\r\n", "\n")


class EntityForm(NewEntityForm):
    aliases = LinesField(required=False, widget=forms.Textarea({"rows": 4}), help_text="One a line.")
    case_sensitive = LinesField(
        label="Case-sensitive names",
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text='Those of the names above that match only as written, one a line. "US" then does not match "us".',
    )
    matched = forms.BooleanField(
        label="Search every tweet for it",
        required=False,
        help_text="Otherwise its only targets are those that a person or a file marked, and those with labels.",
    )

    def entry(self) -> Entry:
        given = self.cleaned_data
        aliases, sensitive = (list(filter(str.strip, given[key].splitlines())) for key in ("aliases", "case_sensitive"))
        return Entry(given["name"], given["concept"], aliases, sensitive)


class DiscoveryForm(forms.Form):
    sample = forms.IntegerField(
        label="Tweets to read", min_value=SAMPLE_RANGE[0], max_value=SAMPLE_RANGE[1], initial=SAMPLE
    )
    use_model = forms.BooleanField(label="Use the named-entity model", required=False, initial=True)


def _number(name: str, label: str) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=0, max_value=LIMITS[name], initial=getattr(Recipe, name))


class RecipeForm(forms.Form):
    concepts = _number("concepts", "Top concepts")
    frequent = _number("frequent", "Frequent entities")
    mid_frequent = _number("mid_frequent", "Mid-frequent ones")
    per_entity = _number("per_entity", "Tweets for each")
    without_entities = _number("without_entities", "Tweets with none")
    seed = _number("seed", "Seed")
