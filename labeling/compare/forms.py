from django import forms

from labeling.compare.learners import NAMES


class ComparisonForm(forms.Form):
    methods = forms.MultipleChoiceField(
        choices=[(name, name) for name in NAMES], error_messages={"required": "Tick at least one."}
    )
    curve = forms.BooleanField(required=False)
