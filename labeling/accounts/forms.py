from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, UserCreationForm

from labeling.accounts.lookup import account_named
from labeling.accounts.throttle import count_attempt
from labeling.models import Member, Role


class SignInForm(AuthenticationForm):
    error_messages = {**AuthenticationForm.error_messages, "invalid_login": "That name and password do not match."}

    def clean_username(self) -> str:
        typed = self.cleaned_data["username"]
        account = account_named(typed)
        return account.username if account else typed

    def clean(self) -> dict[str, Any]:
        assert self.request is not None
        attempt = count_attempt(self.cleaned_data.get("username", ""), self.request.META.get("REMOTE_ADDR", ""))
        cleaned = super().clean()
        attempt.delete()
        return cleaned


class NewAccountForm(UserCreationForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].help_text = "Letters, digits and @ . + - _"
        self.fields["password1"].help_text = "At least 8 characters, and not a common one."
        self.fields["password2"].help_text = ""


class InvitationForm(forms.Form):
    role = forms.ChoiceField(choices=Role.choices)


class MemberForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, required=False, empty_value=None)
    state = forms.TypedChoiceField(choices=Member.State.choices, required=False, empty_value=None)
    set_aside = forms.NullBooleanField()


class TokenForm(forms.Form):
    name = forms.CharField(max_length=80)
