import threading

import psutil
from distributed import LocalCluster

from tests.making import line, study_on
from workbench.experiments.cluster import ClusterExecutor
from workbench.progress import Progress

PLAN = {"kind": "search", "space": {"l2": "0,1e-3,1e-2,1e-1", "dropout": "0,0.3"}, "folds": 3}


def test_a_cluster_that_loses_a_worker_gives_the_same_results():
    progress, killed = Progress(), []
    options = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "worker_dashboard_address": "127.0.0.1:0",
        "silence_logs": 60,
    }
    scheduler = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
    with LocalCluster(n_workers=2, threads_per_worker=1, scheduler_kwargs=scheduler, **options) as cluster:

        def kill_a_worker_midway():
            while not progress.stopped and (progress.partial is None or len(progress.partial.trials) < 3):
                threading.Event().wait(0.005)
            psutil.Process(cluster.workers[0].pid).kill()
            killed.append(len(progress.partial.trials))

        (killer := threading.Thread(target=kill_a_worker_midway)).start()
        try:
            with ClusterExecutor(cluster.scheduler_address) as executor:
                remote = study_on(line(), PLAN, progress=progress, executor=executor)
        finally:
            progress.stop()
            killer.join()
    assert killed[0] < 24
    assert [one.metrics for one in remote.candidates] == [one.metrics for one in study_on(line(), PLAN).candidates]
