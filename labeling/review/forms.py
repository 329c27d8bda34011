from django import forms

from labeling.review.deciding import MAX_REASON
from labeling.review.queues import ReviewQueue

MAX_ID = 2**62


class PlaceForm(forms.Form):
    """Where a reviewer is: the queue, and the question that they decided last."""

    queue = forms.ChoiceField(choices=ReviewQueue.choices, required=False)
    level = forms.ChoiceField(choices=[("tweet", "Tweets"), ("target", "Targets")], required=False)
    after = forms.IntegerField(min_value=0, max_value=MAX_ID, required=False)
    before = forms.IntegerField(min_value=0, max_value=MAX_ID, required=False)
    decided = forms.IntegerField(min_value=0, max_value=MAX_ID, required=False)


class DecisionForm(forms.Form):
    label = forms.CharField()
    reason = forms.CharField(max_length=MAX_REASON, required=False)
    replaces = forms.IntegerField(required=False)
