import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from labeling.compare.learners import NAMES
from labeling.compare.running import start_comparison
from tests.builders import add_member, api_client, page_client, run_jobs

PAGE, API = "/studies/demo/methods/", "/api/studies/demo/"


def test_the_page_runs_a_comparison_and_offers_its_charts_and_tables(study, manager, tweets):
    client = page_client(manager)
    assert "Start with a comparison" in client.get(PAGE).text
    running = client.post(PAGE, {"methods": ["default", "char-ngrams"], "curve": "on"}, follow=True)
    assert "Still to run: default, char-ngrams." in running.text
    run_jobs()
    comparison = study.comparisons.get()
    page = client.get(PAGE).text
    assert f"<strong>{comparison.results['default'][-1]['f1']:.1f}</strong>" in page
    assert "without its sentence encoder" in page
    for chart, has_methods in {"ranking": True, "survey-curves": False, "other-curves": True}.items():
        assert (f"{chart}.svg" in page) == has_methods
        assert "<svg" in client.get(f"{PAGE}{comparison.pk}/{chart}.svg").text
    assert len(client.get(f"{PAGE}{comparison.pk}/table.csv").text.splitlines()) == 1 + 2 * 6
    client.post(f"{PAGE}{comparison.pk}/delete/")
    assert not study.comparisons.exists()


def test_the_page_says_why_it_cannot_compare(manager):
    client = page_client(manager)
    assert "Tick at least one." in client.post(PAGE, {}).text
    assert "needs 10 different labelled tweets" in client.post(PAGE, {"methods": ["default"]}).text


def test_the_pages_queries_do_not_grow_with_its_history(manager, tweets, django_assert_max_num_queries):
    for _ in range(4):
        start_comparison(manager, ["char-ngrams"], [], [])
        run_jobs()
    client = page_client(manager)
    with django_assert_max_num_queries(6):
        assert client.get(PAGE).status_code == 200


def test_a_manager_makes_a_method_the_studys_learner(study, manager):
    page_client(manager).post(f"{PAGE}learner/", {"learner": "perceptron"})
    client = api_client(manager)
    assert [method["name"] for method in client.get(f"{API}methods/").json() if method["in_use"]] == ["perceptron"]
    assert client.put(f"{API}learner/", {"learner": "rules"}, format="json").json() == {"learner": "rules"}
    study.refresh_from_db()
    assert study.learner == "rules"


@pytest.mark.parametrize("name", ["rules", "no-such-method"])
def test_a_method_that_cannot_run_cannot_be_the_learner(study, manager, name):
    study.language = "es"
    study.save()
    assert page_client(manager).post(f"{PAGE}learner/", {"learner": name}).status_code == 400
    assert api_client(manager).put(f"{API}learner/", {"learner": name}, format="json").status_code == 400


def test_only_managers_compare(study, tweets):
    reviewer = add_member(study, "reviewer", "reviewer")
    assert page_client(reviewer).post(PAGE, {"methods": ["default"]}).status_code == 403
    assert api_client(reviewer).post(f"{API}comparisons/", {}, format="json").status_code == 403


def test_the_api_compares_on_an_uploaded_test_file(manager, tweets, make_rows, write_csv):
    client = api_client(manager)
    upload = SimpleUploadedFile("cinema.csv", write_csv("test.csv", make_rows(9, "Cinema")).read_bytes())
    started = client.post(f"{API}comparisons/", {"methods": ["char-ngrams"], "tests": [upload]}, format="multipart")
    assert (started.status_code, started.json()["pending"]) == (202, ["char-ngrams"])
    run_jobs()
    url = f"{API}comparisons/{started.json()['id']}/"
    scores = client.get(url).json()
    assert (scores["pending"], scores["tests"], scores["methods"][0]["f1"]) == ([], ["cinema.csv"], 100)
    assert r"char-ngrams & 100\% & 36 & 100.0" in client.get(f"{url}table.tex").text
    assert client.delete(url).status_code == 204


def test_the_command_scores_every_method_in_points(installation, make_rows, write_csv):
    installation.run("import", "demo", write_csv("train.csv", make_rows(60)))
    test = write_csv("test.csv", make_rows(9, "Cinema"))
    output = installation.run("compare", "demo", "--test", test, "--share", "0.5", "--json").stdout
    methods = {method["name"]: method for method in json.loads(output)["methods"]}
    assert set(methods) == set(NAMES)
    assert (methods["svm"]["f1"], methods["svm"]["accuracy"], methods["svm"]["labels"]) == (100, 100, 30)
    assert all(method["seconds"] > 0 for method in methods.values())
    assert "in place" in installation.run("fetch-nltk").stderr
