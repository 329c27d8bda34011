import errno
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.utils import timezone

from labeling.errors import Refusal
from labeling.jobs.pulse import Pulse, Superseded
from labeling.jobs.running import OUT_OF_TRIES, hand_back_jobs, recover_dead_jobs, run_now, run_queued
from labeling.models import Job
from tests.builders import page_client
from tests.installation import wait_for


def raising(error):
    def work(job, progress):
        raise error

    return work


def mark_running(job, silent_for=0, attempt=1):
    then = timezone.now() - timedelta(seconds=silent_for)
    Job.objects.filter(pk=job.pk).update(state="running", attempt=attempt, started_at=then, heartbeat_at=then)
    return fresh(job)


def fresh(job):
    return Job.objects.get(pk=job.pk)


def test_a_repeated_message_runs_the_job_once(study, kind):
    calls = []
    job = kind(lambda job, progress: calls.append(job.params) or {"rows": 2}).enqueue(study, size=5)
    run_queued(job.pk)
    run_queued(job.pk)
    assert calls == [{"size": 5}]
    assert (fresh(job).state, fresh(job).result) == ("done", {"rows": 2})


def test_of_eight_workers_given_one_message_only_one_runs_it(transactional_db, study, kind):
    calls = []
    job = kind(lambda job, progress: calls.append(job.pk)).enqueue(study)

    def receive(_):
        run_queued(job.pk)
        connection.close()

    with ThreadPoolExecutor(8) as workers:
        list(workers.map(receive, range(8)))
    assert calls == [job.pk]


@pytest.mark.parametrize(("lock", "state"), [("tweets", "queued"), ("", "done")])
def test_jobs_wait_for_each_other_only_when_they_share_a_lock(study, kind, lock, state):
    mark_running(kind(name="first", lock=lock).enqueue(study))
    second = kind(name="second", lock=lock).enqueue(study)
    run_queued(second.pk)
    assert fresh(second).state == state


@pytest.mark.parametrize(
    ("error", "shown"),
    [
        (Refusal("No such column."), "No such column."),
        (ZeroDivisionError("by zero"), "ZeroDivisionError: by zero"),
        (OSError(errno.ENOSPC, "No space"), "disk is full"),
    ],
)
def test_the_manager_sees_why_a_job_failed(study, manager, kind, error, shown):
    run_queued(kind(raising(error)).enqueue(study).pk)
    assert shown in page_client(manager).get("/studies/demo/jobs/").text


def test_a_result_that_cannot_be_stored_fails_the_job(transactional_db, study, kind):
    job = kind(lambda job, progress: object()).enqueue(study)
    run_queued(job.pk)
    assert fresh(job).state == "failed"


def test_a_failed_job_cleans_up_before_it_frees_its_lock(study, kind):
    seen = []
    failing = kind(raising(Refusal("No.")), clean_up=lambda job: seen.append((job.error, fresh(job).state)))
    run_queued(failing.enqueue(study).pk)
    assert seen == [("No.", "running")]


def test_a_job_that_loses_the_database_gets_three_tries(study, kind):
    job = kind(raising(OperationalError())).enqueue(study)
    states = [run_queued(job.pk) or fresh(job).state for _ in range(3)]
    assert states == ["queued", "queued", "failed"]


@pytest.mark.parametrize(
    ("silent_for", "attempt", "state"), [(5, 1, "running"), (60, 1, "queued"), (60, 2, "queued"), (60, 3, "failed")]
)
def test_a_silent_job_is_requeued_until_its_third_try(study, kind, silent_for, attempt, state):
    cleaned = []
    job = mark_running(kind(clean_up=cleaned.append).enqueue(study), silent_for, attempt)
    recover_dead_jobs(Job.objects.all())
    assert fresh(job).state == state
    assert (cleaned, fresh(job).error) == (([job], OUT_OF_TRIES) if state == "failed" else ([], ""))


def test_a_death_on_this_host_shows_without_waiting_for_silence(transactional_db, study, kind):
    job = mark_running(kind().enqueue(study), silent_for=2)
    with Pulse(job).lock:
        recover_dead_jobs(Job.objects.all())
        assert fresh(job).state == "running"
    recover_dead_jobs(Job.objects.all())
    assert fresh(job).state == "queued"


def test_heartbeats_carry_the_progress(transactional_db, study, kind):
    def work(job, progress):
        progress("Reading", 3, 10)
        wait_for(lambda: fresh(job).heartbeat_at > job.started_at, 10)
        return [fresh(job).step, fresh(job).done, fresh(job).total]

    assert run_now(kind(work), study) == ["Reading", 3, 10]


def test_a_job_that_was_taken_over_stops_and_leaves_the_new_run_alone(transactional_db, study, kind):
    def work(job, progress):
        mark_running(job, attempt=2)
        wait_for(lambda: progress("Stalled"), 10)

    with pytest.raises(Superseded):
        run_now(kind(work, clean_up=lambda job: pytest.fail("It cleaned up under the new run.")), study)
    assert Job.objects.get().state == "running"


def test_handing_a_job_back_does_not_use_up_a_try(study, kind):
    job = kind(lambda job, progress: hand_back_jobs()).enqueue(study)
    for _ in range(5):
        run_queued(job.pk)
    assert (fresh(job).state, fresh(job).attempt) == ("queued", 0)


def test_a_command_clears_up_after_a_killed_one_and_then_runs(study, kind):
    order = []
    working = kind(lambda job, progress: order.append("run"), clean_up=lambda job: order.append("clean up"))
    mark_running(working.enqueue(study), silent_for=60, attempt=3)
    run_now(working, study)
    assert order == ["clean up", "run"]
    assert list(Job.objects.order_by("pk").values_list("state", flat=True)) == ["failed", "done"]


def test_a_waiting_command_leaves_nothing_for_a_worker_to_take(study, kind):
    working = kind()
    holder = mark_running(working.enqueue(study))

    def finish_the_holder(step):
        assert list(Job.objects.all()) == [holder]
        Job.objects.update(state="done")

    run_now(working, study, show=finish_the_holder)
    assert Job.objects.filter(state="done").count() == 2


def test_ctrl_c_fails_a_commands_job_and_cleans_up(study, kind):
    cleaned = []
    with pytest.raises(KeyboardInterrupt):
        run_now(kind(raising(KeyboardInterrupt()), clean_up=cleaned.append), study)
    assert cleaned == [Job.objects.get(state="failed")]
