"""A study in which every capability has been used."""

from django.core.files.uploadedfile import SimpleUploadedFile

from labeling.demo.study import add_demo
from labeling.models import Question, Study
from tests.builders import add_member, api_client, run_jobs
from tests.labelling import Labeller


def make_busy_study():
    """Returns its manager."""
    add_demo()
    Study.objects.update(slug="busy")
    study = Study.objects.get()
    manager = add_member(study, "manager", "manager")
    colleague = Labeller(add_member(study, "colleague"))
    for _ in range(70):
        card = colleague.next()
        question = Question.objects.get(tweet__external_id=card["tweet"]["id"], entity=None)
        colleague.answer(card, question.votes.first().label.name, note="" if question.pk % 9 else "A private doubt")
    Labeller(manager).work(2)

    api = api_client(manager)
    disputed = study.questions.filter(state="disputed").first()
    for path, body in [
        ("links/", {}),
        ("guidelines/", {"text": "Judge the author's feeling."}),
        (f"review/{disputed.pk}/decision/", {"label": "mixed", "reason": "Both feelings are there."}),
        ("runs/", {}),
        ("proposals/", {"use_model": False}),
        ("comparisons/", {"methods": ["char-ngrams"]}),
        ("releases/", {}),
        ("statistics/", {}),
    ]:
        response = api.post(f"/api/studies/busy/{path}", body)
        assert response.status_code < 300, (path, response.content)
    for hold in (False, True):
        upload = SimpleUploadedFile("more.csv", b"id,text\n1,One more tweet about Lisbon\n2,\n")
        assert api.post("/api/studies/busy/imports/", {"file": upload, "hold": hold}, "multipart").status_code < 300
    run_jobs()
    assert not study.jobs.filter(state="failed").values_list("error")
    return manager
