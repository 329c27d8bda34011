from django import forms

from labeling.gold.export.options import MAX_SEED, Contents, Format
from labeling.gold.rules import MEANINGS

FORMATS = {
    Format.JSONL: "JSON Lines",
    Format.CSV: "CSV",
    Format.XLSX: "Excel workbooks",
    Format.PARQUET: "Parquet",
    Format.STS_GOLD: "STS-Gold's three files",
}
CONTENTS = {
    Contents.ALL: "Gold, votes and all tweets",
    Contents.LABELLED: "Gold, votes and labelled tweets",
    Contents.GOLD: "Gold alone",
}


class RuleForm(forms.Form):
    rule = forms.ChoiceField(choices={rule.value: rule.capitalize() for rule in MEANINGS})


class SharingForm(RuleForm):
    ids_only = forms.BooleanField(
        required=False, help_text="Text hashes in place of texts, and no names or notes: for sharing under X's terms."
    )
    names = forms.BooleanField(
        required=False, label="Name the annotators", help_text="Otherwise each gets a pseudonym."
    )


class ExportForm(SharingForm):
    format = forms.ChoiceField(choices={format.value: name for format, name in FORMATS.items()})
    contents = forms.ChoiceField(choices={contents.value: name for contents, name in CONTENTS.items()})
    exact = forms.BooleanField(
        required=False,
        label="Exact CSV",
        help_text="Do not put an apostrophe before a text that a spreadsheet would run as a formula.",
    )


class ReleaseForm(SharingForm):
    seed = forms.IntegerField(min_value=0, max_value=MAX_SEED, initial=0, label="Seed of the splits")
