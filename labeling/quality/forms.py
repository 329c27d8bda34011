from django import forms

from labeling.models import Member
from labeling.studies.forms import SettingsForm

SETTINGS = ["practice_cards", "check_percent"]


class QualityForm(SettingsForm):
    class Meta(SettingsForm.Meta):
        fields = SETTINGS
        labels = {"practice_cards": "Practice cards", "check_percent": "Hidden checks, in percent of cards"}
        help_texts = {
            "practice_cards": "Each member answers this many first, and sees the decision and its reason after each.",
            "check_percent": "They look like any other card, and give no feedback.",
        }


class StandingForm(forms.Form):
    state = forms.TypedChoiceField(
        choices=[(state, state) for state in (Member.State.ACTIVE, Member.State.PAUSED)],
        required=False,
        empty_value=None,
    )
    set_aside = forms.NullBooleanField()
