from django.contrib import auth, messages
from django.contrib.auth import views as auth_views
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from labeling.accounts.forms import NewAccountForm, SignInForm, TokenForm
from labeling.accounts.links import redeem, usable_link
from labeling.accounts.tokens import issue_token
from labeling.models import Link, Member, Role
from labeling.web.access import FORM, POST, for_anyone, for_users
from labeling.web.forms import cleaned

sign_in = for_anyone(FORM)(auth_views.LoginView.as_view(form_class=SignInForm, template_name="accounts/sign_in.html"))
sign_out = for_anyone(POST)(auth_views.LogoutView.as_view(next_page="sign-in"))


@for_anyone(FORM)
def open_link(request: HttpRequest, secret: str) -> HttpResponse:
    """Opening a link only shows a form, so a chat app's preview does not spend it."""
    link = usable_link(secret)
    if link.purpose == Link.Purpose.INVITATION and isinstance(request.user, User):
        member = Member.objects.present().filter(study=link.study, user=request.user).first()
        if member and member.may_act_as(Role(link.role)):
            messages.info(
                request, f"You are already in this study as {member}, so the link still works for someone else."
            )
            return _after(link)
        if request.method != "POST":
            return render(request, "accounts/link.html", {"link": link})
        redeem(link, request.user)
        return _after(link)

    form = SetPasswordForm(link.user, request.POST or None) if link.user else NewAccountForm(request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/link.html", {"link": link, "form": form})
    user = form.save(commit=False)
    redeem(link, user)
    auth.login(request, user)
    return _after(link)


def _after(link: Link) -> HttpResponse:
    return redirect("home", link.study.slug) if link.study else redirect("studies")


@for_users(FORM)
def account(request: HttpRequest, user: User) -> HttpResponse:
    form = PasswordChangeForm(user, request.POST or None)
    if form.is_valid():
        auth.update_session_auth_hash(request, form.save())
        messages.success(request, "Password changed.")
        return redirect("account")
    return _account_page(request, user, form)


@for_users(POST)
def new_token(request: HttpRequest, user: User) -> HttpResponse:
    _, secret = issue_token(user, cleaned(TokenForm(request.POST))["name"])
    return _account_page(request, user, PasswordChangeForm(user), secret)


@for_users(POST)
def revoke_token(request: HttpRequest, user: User, token_id: int) -> HttpResponse:
    get_object_or_404(user.api_tokens, pk=token_id).delete()
    messages.success(request, "Token revoked.")
    return redirect("account")


def _account_page(request: HttpRequest, user: User, form: PasswordChangeForm, secret: str = "") -> HttpResponse:
    form.fields["old_password"].widget.attrs.pop("autofocus")
    return render(request, "accounts/account.html", {"form": form, "tokens": user.api_tokens.all(), "secret": secret})
