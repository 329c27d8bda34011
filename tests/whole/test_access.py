"""Walk every URL as each kind of visitor."""

from django.test import Client

from labeling.models import Role
from labeling.studies.lifecycle import create_study
from labeling.web.access import ANYONE, SIGNED_IN
from tests.builders import add_member, page_client
from tests.labelling import Labeller
from tests.whole.urls import address_of, endpoints

# Written out here, so that opening anything further to them has to be done twice, on purpose.
FOR_ANYONE = {"healthz", "sign-in/", "sign-out/", "join/<slug:secret>/", "api/schema/", "api/docs/"}
FOR_ANNOTATORS = {
    *("", "label/", "labels/", "guidelines/", "guidelines/<int:version>/", "answers/", "answers/<int:card_id>/"),
    *("next/", "hand/", "pass/", "cards/<int:pk>/targets/"),
}


def request(client, endpoint, study, slug="busy"):
    address = address_of(endpoint, study, slug)
    body = {"data": "{}", "content_type": "application/json"} if address.startswith("/api/") else {}
    return client.generic(endpoint.method.upper(), address, **body)


def test_every_url_states_a_rule_and_only_the_known_ones_are_open():
    every = list(endpoints())
    assert [endpoint for endpoint in every if endpoint.rule not in (ANYONE, SIGNED_IN, *Role.values)] == []
    assert [e for e in every if "<slug:slug>" in e.route and e.rule not in Role.values] == []
    assert {endpoint.route for endpoint in every if endpoint.rule == ANYONE} == FOR_ANYONE
    assert {endpoint.in_study for endpoint in every if endpoint.rule == Role.ANNOTATOR} == FOR_ANNOTATORS


def test_every_url_holds_to_its_rule(busy):
    study = busy.study
    annotator, reviewer = add_member(study, "annotator1"), add_member(study, "reviewer", "reviewer")
    outsider = page_client(add_member(create_study("other", None), "outsider", "manager"))
    members = {member: page_client(member) for member in (annotator, reviewer)}
    faults = []

    def expect(statuses, client, endpoint, who, slug="busy"):
        response = request(client, endpoint, study, slug)
        is_sent_to_sign_in = response.status_code == 302 and response.url.startswith("/sign-in/")
        # A progress bar whose job is not there only tells its page to reload.
        status = 404 if "HX-Refresh" in response and not response.content else response.status_code
        if ("sign-in" if is_sent_to_sign_in else status) not in statuses:
            faults.append((who, endpoint, response.status_code))

    for endpoint in endpoints():
        if endpoint.rule != ANYONE:
            expect({"sign-in", 401}, Client(), endpoint, "stranger")
        if endpoint.rule not in Role.values:
            continue
        expect({404}, outsider, endpoint, "another study's manager")
        if "<int:" in endpoint.route and "<int:version>" not in endpoint.route:
            expect({400, 404, 405}, outsider, endpoint, "this study's id under another study's address", "other")
        for member, client in members.items():
            if not member.may_act_as(endpoint.rule):
                expect({403}, client, endpoint, member.role)
    assert faults == []


def test_every_page_opens_for_a_manager_under_a_strict_policy(busy):
    client = page_client(busy)
    for endpoint in endpoints():
        if endpoint.method == "get":
            response = request(client, endpoint, busy.study)
            assert response.status_code < 500, endpoint
            if response["Content-Type"].startswith("text/html"):
                assert "default-src 'self'" in response["Content-Security-Policy"], endpoint
                assert "unsafe" not in response["Content-Security-Policy"], endpoint


def test_nothing_that_an_annotator_can_open_shows_anothers_vote_or_a_models_opinion(busy):
    annotator = add_member(busy.study, "annotator1")
    Labeller(annotator).work(5, label="other")
    client = page_client(annotator)
    for endpoint in endpoints():
        if endpoint.rule == Role.ANNOTATOR:
            text = request(client, endpoint, busy.study).text
            for secret in ("A private doubt", "sim-1", "colleague<", '"colleague"', "confidence", '"votes"', '"kind"'):
                assert secret not in text, (endpoint, secret)
