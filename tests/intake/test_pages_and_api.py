import re
from collections import defaultdict
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from labeling.models import Decision, Import, Tweet, Vote
from tests.builders import api_client, page_client, run_jobs

PAGE, API = "/studies/demo/imports/", "/api/studies/demo/imports/"
CODED = b"id,text,label\n1,Good <b>day</b>,4\n2,Spam,junk\n3,,4\n"
MEANINGS = {"value": ["4", "junk"], "meaning": ["label:positive", "new"]}


def file(content=CODED, name="tweets.csv"):
    return SimpleUploadedFile(name, content)


def form_of(page):
    """The ticked and the recognised columns, as a browser would send them."""
    form = defaultdict(list)
    for name, value, is_ticked in re.findall(r'name="(\w+)" value="(\w+)"( checked)?', page.text):
        if is_ticked or name.startswith("recognised"):
            form[name].append(value)
    return form


def stored_files(settings):
    return list(Path(settings.MEDIA_ROOT, "imports").rglob("*"))


@pytest.fixture
def client(manager):
    return page_client(manager)


def test_the_preview_stores_nothing_and_waits_for_unknown_labels(client):
    url = client.post(PAGE, {"file": file()}).url
    page = client.post(url, {"start": ""})
    assert "Good &lt;b&gt;day&lt;/b&gt;" in page.text
    assert "First say what “4”, “junk” mean" in page.text
    assert "Line 4 will be left out" in page.text
    run_jobs()
    assert not Tweet.objects.exists()


def test_corrections_are_used_and_the_upload_is_then_deleted(client, settings):
    url = client.post(PAGE, {"file": file()}).url
    client.post(url, {"start": "", **MEANINGS})
    client.post(url, {"start": "", **MEANINGS})
    run_jobs()
    assert sorted(Decision.objects.values_list("label__name", flat=True)) == ["junk", "positive"]
    assert "It has no text." in client.get(url).text
    assert stored_files(settings) == []


def test_unticking_the_label_column_imports_the_tweets_alone(client):
    client.post(client.post(PAGE, {"file": file()}).url, {"start": "", "recognised_label": "label"})
    run_jobs()
    assert (Tweet.objects.count(), Decision.objects.count()) == (2, 0)


def test_unticking_one_annotator_keeps_the_gold_and_the_tweets_own_label(client):
    content = b"text,entity,sentiment,target_a,target_b,target_gold\nOn Acme,Acme,mixed,pos,neg,neu\n"
    url = client.post(PAGE, {"file": file(content)}).url
    form = form_of(client.get(url))
    form["label"].remove("target_b")
    client.post(url, {"start": "", **form})
    run_jobs()
    assert list(Vote.objects.values_list("member__name", flat=True)) == ["target_a"]
    assert dict(Decision.objects.values_list("question__entity__name", "label__name")) == {
        None: "mixed",
        "Acme": "neutral",
    }


def test_import_reads_no_column_that_the_preview_did_not(client):
    url = client.post(PAGE, {"file": file(b"text,mood,entity,entity_sentiment\nOn Acme,neg,Acme,pos\n")}).url
    assert "“mood” are not read" in client.get(url).text
    client.post(url, {"start": "", "value": "pos", "meaning": "label:positive"})
    run_jobs()
    assert Decision.objects.count() == 1


def test_a_doubtful_encoding_is_chosen_in_the_preview(client):
    url = client.post(PAGE, {"file": file("text\nПривет\n".encode("cp1251"))}).url
    assert "encoding cannot be told" in client.get(url).text
    assert "Привет" in client.post(url, {"encoding": "windows-1251"}).text


def test_a_discarded_upload_is_gone(client, settings):
    client.post(client.post(PAGE, {"file": file()}).url + "remove/")
    assert (Import.objects.count(), stored_files(settings)) == (0, [])


def test_the_list_takes_the_same_queries_however_long(client, load, django_assert_max_num_queries):
    for number in range(8):
        load(f"text\nTweet {number}\n")
    with django_assert_max_num_queries(6):
        assert client.get(PAGE).text.count("tweets.csv") == 8


def test_only_a_manager_imports(annotators):
    assert page_client(annotators[0]).post(PAGE, {"file": file()}).status_code == 403
    assert api_client(annotators[0]).post(API, {"file": file()}, format="multipart").status_code == 403
    assert not Import.objects.exists()


def test_the_api_imports_reports_and_undoes(manager):
    api = api_client(manager)
    content = b"id,text,a,b\n1,Good,1,2\n2,,1,1\n"
    started = api.post(API, {"file": file(content), "label": ["a", "b"], "map": "1=pos,2=neg"}, format="multipart")
    assert (started.status_code, started.data["state"]) == (202, "loading")
    url = f"{API}{started.data['id']}/"
    assert api.delete(url).status_code == 409
    run_jobs()
    assert api.get(url).data["report"]["votes"] == Vote.objects.count() == 2
    assert api.get(url + "left-out/").data["results"] == [
        {"file": "tweets.csv", "line": 3, "reason": "It has no text."}
    ]
    assert api.delete(url).status_code == 202
    run_jobs()
    assert (api.get(API).data["results"], Tweet.objects.count()) == ([], 0)


def test_a_failed_upload_is_previewed_and_started_again(manager):
    api = api_client(manager)
    url = f"{API}{api.post(API, {'file': file()}, format='multipart').data['id']}/"
    run_jobs()
    assert "label code “4”" in api.get(url).data["error"]
    preview = api.post(url + "preview/", {"map": "4=positive"}).json()
    assert [(value["value"], value["label"]) for value in preview["labels"]] == [("4", "positive"), ("junk", None)]
    assert preview["files"][0]["roles"]["text"] == "text"
    assert api.post(url + "start/", {"map": "4=positive,junk=other"}).status_code == 202
    run_jobs()
    assert api.get(url).data["report"]["decisions"] == 2


def test_uploads_work_on_a_storage_without_paths(client, settings):
    settings.STORAGES = {**settings.STORAGES, "default": {"BACKEND": "django.core.files.storage.InMemoryStorage"}}
    client.post(client.post(PAGE, {"file": file()}).url, {"start": "", **MEANINGS})
    run_jobs()
    assert Import.objects.get().report["decisions"] == 2
