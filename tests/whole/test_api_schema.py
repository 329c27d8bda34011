import schemathesis
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error

from labeling.accounts.tokens import issue_token
from labeling.models import Member
from tests.browser.visiting import visit

EXAMPLES_PER_CALL = 10


def test_the_schema_is_valid_and_describes_every_call(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")
    assert "/api/studies/{slug}/answers/" in (tmp_path / "schema.yml").read_text()


def test_the_reference_renders_under_the_content_security_policy(live_server, browser):
    page = visit(browser)
    page.goto(live_server.url + "/api/docs/")
    expect(page.get_by_text("/api/studies/{slug}/next/")).to_be_visible()
    assert page.problems == []


def test_schemathesis_finds_no_server_error(busy):
    schema = schemathesis.openapi.from_wsgi("/api/schema/?format=json", get_wsgi_application())
    operations = [result.ok() for result in schema.get_all_operations()]
    reached = [fuzz(operation, busy) for operation in sorted(operations, key=lambda o: o.method.lower() == "delete")]
    assert sum(reached) > len(operations) / 2


def fuzz(operation, manager):
    """Returns whether any of the calls succeeded, which shows that they get past the guards."""
    # Fresh for each call, since the one before may have revoked the token or demoted its owner.
    headers = {"Authorization": f"Token {issue_token(manager.user, 'fuzzing')[1]}"}
    Member.objects.filter(pk=manager.pk).update(role="manager", state="active", set_aside=False)
    statuses = []

    @settings(max_examples=EXAMPLES_PER_CALL, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode]), st.integers(0, 9))
    def call(case, small_id):
        for name in case.path_parameters or {}:
            if name == "slug":
                case.path_parameters[name] = "busy"
            elif small_id and name in ("id", "number"):
                case.path_parameters[name] = small_id
        response = case.call(headers=headers)
        case.validate_response(response, checks=[not_a_server_error])
        statuses.append(response.status_code)

    call()
    return min(statuses) < 300
