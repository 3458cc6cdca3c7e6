import threading
import time
from types import SimpleNamespace

from workbench import progress
from workbench.errors import WorkbenchError
from workbench.ui.state.jobs import Job, Jobs


def drain(jobs):
    while jobs.all():
        time.sleep(0.001)
        jobs.poll()


def test_a_superseded_job_delivers_neither_its_result_nor_its_problem():
    release = threading.Event()

    def refuse(_):
        release.wait()
        raise WorkbenchError("late")

    for slow in (lambda _: release.wait(), refuse):
        arrived = []
        release.clear()
        jobs = Jobs(arrived.append)
        jobs.replace("lane", Job(slow, arrived.append))
        jobs.replace("lane", Job(lambda _: "new", arrived.append))
        release.set()
        drain(jobs)
        assert arrived == ["new"]


def test_finishing_carries_out_queued_edits_and_drops_disposable_work():
    done, jobs = [], Jobs(print)
    for number in range(3):
        jobs.queue("edits", Job(lambda _, number=number: done.append(number), done=lambda _: done.append("shown")))
    jobs.replace("view", Job(lambda _: done.append("drawn"), delay=60))
    assert jobs.finish(grace=60)
    assert done == [0, 1, 2]


def test_a_job_draws_on_the_polling_thread():
    arrived = []
    jobs = Jobs(arrived.append)
    jobs.queue("lane", Job(lambda progress: jobs.call_in_poll(threading.current_thread, progress), arrived.append))
    drain(jobs)
    assert arrived == [threading.current_thread()]


def test_workers_give_way_only_while_the_window_is_a_little_late(monkeypatch):
    def pauses(within, on_worker=True):
        slept = []
        monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=lambda: 100 + sum(slept), sleep=slept.append))
        (way := progress.RightOfWay()).claim(within)
        worker = threading.Thread(target=way.give)
        (worker.start(), worker.join()) if on_worker else way.give()
        return sum(slept)

    assert 0.2 < pauses(-0.05) < 0.3, "it waits, but not for ever"
    assert not any([pauses(0.02), pauses(-5), pauses(-0.05, on_worker=False)])
