from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from labeling.jobs import dispatch
from labeling.jobs.kinds import Queue
from labeling.jobs.running import run_queued
from labeling.models import Job, Study
from tests.builders import api_client, page_client


def messages():
    sent = []
    dispatch.send_due_jobs(lambda job_id, queue: sent.append((job_id, queue)))
    return sent


def let_pass(seconds):
    earlier = timedelta(seconds=seconds)
    Job.objects.update(**{name: F(name) - earlier for name in ("run_after", "sent_at", "started_at", "finished_at")})
    Study.objects.update(changed_at=F("changed_at") - earlier)


def follow_up():
    dispatch.enqueue_follow_ups()
    queued = list(Job.objects.filter(state="queued"))
    for job in queued:
        run_queued(job.pk)
    return len(queued)


def test_a_job_is_sent_to_its_queue_once_and_again_if_nobody_takes_it(study, kind):
    job = kind(queue=Queue.LEARNING).enqueue(study)
    assert [messages(), messages()] == [[(job.pk, Queue.LEARNING)], []]
    let_pass(60)
    assert messages() == [(job.pk, Queue.LEARNING)]
    dispatch.forget_sent_messages()
    assert messages() == [(job.pk, Queue.LEARNING)]


def test_a_delayed_job_waits_until_someone_asks_for_it_now(study, manager, kind):
    working = kind()
    job = working.enqueue(study, delay=60)
    assert messages() == []
    assert working.enqueue(study, manager) == job
    assert len(messages()) == 1
    assert Job.objects.get().created_by == manager


def test_a_job_is_not_sent_while_its_lock_is_held(study, kind):
    working = kind()
    holder, waiting = working.enqueue(study, part=1), working.enqueue(study, part=2)
    Job.objects.filter(pk=holder.pk).update(state="running")
    assert messages() == []
    Job.objects.filter(pk=holder.pk).update(state="done")
    assert messages() == [(waiting.pk, Queue.GENERAL)]


def test_jobs_that_share_a_lock_are_sent_one_by_one_in_their_order(study, kind):
    working, unlocked = kind(), kind(name="unlocked", lock="")
    first, second, *others = (one.enqueue(study, part=part).pk for one in (working, unlocked) for part in (1, 2))
    assert ([job for job, _ in messages()], messages()) == ([first, *others], [])
    run_queued(first)
    assert messages() == [(second, Queue.GENERAL)]


def test_a_kind_from_another_release_does_not_hold_up_the_rest(study, kind):
    Job.objects.create(study=study, kind="unknown")
    job = kind().enqueue(study)
    assert messages() == [(job.pk, Queue.GENERAL)]


def test_a_burst_of_changes_gives_one_follow_up_after_a_pause(study, kind):
    kind(debounce=10)
    assert follow_up() == 0
    study.touch()
    assert follow_up() == 1
    for _ in range(3):
        let_pass(5)
        study.touch()
        assert follow_up() == 0
    let_pass(11)
    assert follow_up() == 1
    let_pass(1000)
    assert follow_up() == 0


def test_a_study_that_never_pauses_still_gets_its_follow_up(study, kind):
    kind(debounce=10)
    study.touch()
    follow_up()
    let_pass(10 * dispatch.PATIENCE)
    study.touch()
    assert follow_up() == 1


def test_a_slow_follow_up_rests_longer_than_it_ran(study, kind):
    kind(debounce=1)
    study.touch()
    follow_up()
    Job.objects.update(started_at=timezone.now() - timedelta(seconds=100))
    study.touch()
    let_pass(100)
    assert follow_up() == 0
    let_pass(101)
    assert follow_up() == 1


def test_old_follow_ups_do_not_pile_up(study, kind):
    kind(debounce=1)
    for _ in range(4):
        study.touch()
        let_pass(100)
        follow_up()
    assert Job.objects.count() == 1


def test_a_page_shows_progress_and_reloads_when_the_job_is_over(study, manager, kind):
    job, client = kind().enqueue(study), page_client(manager)
    address = f"/studies/demo/jobs/{job.pk}/"
    assert "Waiting for a worker" in client.get(address).text
    run_queued(job.pk)
    assert client.get(address).headers["HX-Refresh"] == "true"
    assert api_client(manager).get(f"/api{address}").json()["state"] == "done"
