from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone
from rest_framework.test import APIClient

from labeling.accounts.links import first_account_path, invitation_path, reset_path
from labeling.errors import Forbidden
from labeling.models import ApiToken, Link
from labeling.studies.lifecycle import create_study
from labeling.studies.members import change_member
from tests.builders import add_member, api_client, page_client

PASSWORD = "a long password"
NEW_PASSWORD = {"new_password1": "another long one", "new_password2": "another long one"}


def sign_up(path, name):
    return Client().post(path, {"username": name, "password1": PASSWORD, "password2": PASSWORD})


def sign_in(name, password=PASSWORD, **request):
    return Client().post("/sign-in/", {"username": name, "password": password}, **request)


def test_the_first_link_makes_the_owner_who_manages_the_studies_so_far(study):
    path, spare = first_account_path(), first_account_path()
    assert sign_up(path, "owner").status_code == 302
    assert study.members.get().role == "manager"
    assert User.objects.get().is_superuser
    assert (sign_up(path, "second").status_code, sign_up(spare, "second").status_code) == (410, 410)
    assert first_account_path() is None


def test_an_invitation_gives_its_role_once(study, manager):
    path = page_client(manager).post("/studies/demo/people/invite/", {"role": "reviewer"}).context["new_link"]
    assert Client().get(path).status_code == 200
    assert sign_up(path, "newcomer").url == "/studies/demo/"
    assert study.members.get(name="newcomer").role == "reviewer"
    assert sign_up(path, "gatecrasher").status_code == 410


def test_a_refused_form_does_not_spend_the_link(study, manager):
    path = invitation_path(study, "annotator", manager)
    assert "already exists" in sign_up(path, "MANAGER").text
    assert sign_up(path, "newcomer").status_code == 302


def test_someone_with_an_account_joins_with_it_and_keeps_a_higher_role(study, manager):
    other = create_study("other", None)
    for joined in (other, study):
        assert page_client(manager).post(invitation_path(joined, "annotator", None)).status_code == 302
    assert dict(manager.user.memberships.values_list("study__slug", "role")) == {
        "demo": "manager",
        "other": "annotator",
    }


def test_links_expire_can_be_revoked_and_die_with_their_managers_role(study, manager):
    second = add_member(study, "second", "manager")
    paths = [invitation_path(study, "manager", by) for by in (manager, manager, second)]
    expired, revoked, _ = Link.objects.order_by("pk")
    Link.objects.filter(pk=expired.pk).update(expires_at=timezone.now() - timedelta(seconds=1))
    assert api_client(manager).delete(f"/api/studies/demo/links/{revoked.pk}/").status_code == 204
    change_member(second, manager, role="annotator")
    assert [Client().get(path).status_code for path in paths] == [410] * 3


def test_a_reset_link_sets_the_password_and_ends_old_sessions_and_tokens(manager, annotators):
    old_session, old_token = page_client(annotators[0]), api_client(annotators[0])
    path = api_client(manager).post(f"/api/studies/demo/members/{annotators[0].pk}/reset/").json()["url"]
    assert Client().post(path, NEW_PASSWORD).status_code == 302
    assert sign_in("annotator1", "another long one").status_code == 302
    assert old_session.get("/studies/demo/").status_code == 302
    assert old_token.get("/api/studies/").status_code == 401
    assert Client().post(path, NEW_PASSWORD).status_code == 410


def test_a_manager_cannot_reset_the_owner(manager, annotators):
    annotators[0].user.is_superuser = True
    with pytest.raises(Forbidden, match="owner"):
        reset_path(annotators[0].user, manager)


def test_a_manager_cannot_reset_an_account_that_is_or_gets_into_another_study(manager, annotators):
    early = reset_path(annotators[0].user, manager)
    add_member(create_study("other", None), "annotator1")
    with pytest.raises(Forbidden, match="do not manage"):
        reset_path(annotators[0].user, manager)
    assert Client().post(early, NEW_PASSWORD).status_code == 403
    assert sign_in("annotator1").status_code == 302


def test_signing_in_ignores_the_names_case_and_signing_out_ends_the_session(manager):
    client = sign_in("Manager").client
    assert client.get("/").status_code == 200
    client.post("/sign-out/")
    assert client.get("/").status_code == 302


def test_guessing_passwords_is_throttled_from_any_address(manager, annotators):
    assert {sign_in("manager", "guess", REMOTE_ADDR=f"127.0.0.{n}").status_code for n in range(10)} == {200}
    assert sign_in("manager").status_code == 429
    assert sign_in("annotator1").status_code == 302


def test_changing_a_password_needs_the_old_one(manager):
    client = page_client(manager)
    assert client.post("/account/", {"old_password": "wrong", **NEW_PASSWORD}).status_code == 200
    assert client.post("/account/", {"old_password": PASSWORD, **NEW_PASSWORD}).status_code == 302
    assert sign_in("manager", "another long one").status_code == 302


def test_a_token_is_stored_hashed_and_can_be_revoked_by_its_owner_alone(manager, annotators):
    secret = page_client(manager).post("/account/tokens/", {"name": "script"}).context["secret"]
    token = ApiToken.objects.get()
    assert secret not in str(list(ApiToken.objects.values()))
    script = APIClient(headers={"Authorization": f"Token {secret}"})
    assert page_client(annotators[0]).post(f"/account/tokens/{token.pk}/revoke/").status_code == 404
    assert script.delete(f"/api/tokens/{token.pk}/").status_code == 204
    response = script.get("/api/studies/")
    assert (response.status_code, response.json()["error"]["code"]) == (401, "authentication_failed")


def test_a_manager_who_tries_an_invitation_does_not_spend_it(study, manager):
    path = invitation_path(study, "annotator", manager)
    assert "already in this study" in page_client(manager).post(path, follow=True).text
    assert sign_up(path, "newcomer").status_code == 302


def test_a_removed_member_loses_their_reset_link_and_can_be_invited_back(study, manager, annotators):
    reset = reset_path(annotators[0].user, manager)
    change_member(annotators[0], manager, state="removed")
    assert Client().get(reset).status_code == 410
    assert page_client(annotators[0]).post(invitation_path(study, "annotator", manager), follow=True).status_code == 200


def test_signing_in_ignores_case_beyond_ascii(study):
    add_member(study, "évaluateur")
    assert sign_in("Évaluateur").status_code == 302
