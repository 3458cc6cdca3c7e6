"""Studies. Each is a function that asks the one runner for trials and sums them up.

To add one, name it in `settings/study.py` and add its function to `_STUDIES`.
"""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace

from workbench.data.dataset import Dataset
from workbench.errors import WorkbenchError
from workbench.experiments.assessing import measure_of
from workbench.experiments.defaults import preview
from workbench.experiments.run import now
from workbench.experiments.stored import dataset_of
from workbench.experiments.studies.bagging import bag
from workbench.experiments.studies.cross_validation import cross_validate
from workbench.experiments.studies.curves import learning_curve, validation_curve
from workbench.experiments.studies.fixes import try_fixes
from workbench.experiments.studies.runner import Runner
from workbench.experiments.studies.search import search
from workbench.progress import Progress
from workbench.project import Project
from workbench.results import Study
from workbench.settings import Settings, StudyPlan

_STUDIES: dict[str, Callable[[Runner], None]] = {
    "cv": cross_validate,
    "validation_curve": validation_curve,
    "learning_curve": learning_curve,
    "search": search,
    "ensemble": bag,
    "fixes": try_fixes,
}


def run_study(
    dataset: Dataset,
    settings: Settings,
    plan: StudyPlan,
    project: Project,
    progress: Progress,
    executor: Executor | None = None,
    start_run: int | None = None,
) -> Study:
    """Publishes Study records as it goes. After Stop it returns the study so far, which can be resumed."""
    resolved = preview(dataset, settings)[0].changed(engine=settings.engine)  # the study picks the engine for its plan
    snapshot = dataset.source.fingerprint
    study = Study(
        0, plan, resolved, dataset.summary, snapshot, dataset.split_key, measure_of(dataset), now(), start_run=start_run
    )
    return Runner(dataset, study, project, progress, executor).carry_out(_STUDIES[plan.kind])


def fix_run(
    project: Project, number: int | None, plan: StudyPlan, progress: Progress, executor: Executor | None = None
) -> Study:
    """Try the remedies for a run's verdict."""
    run = project.run(number)
    if run.final:
        run = project.run(run.final.source_run)
    if not run.replayable:
        raise WorkbenchError(
            f"Run {run.number} is a fold or an average. Train its settings as a run, and try fixes on that."
        )
    return run_study(
        dataset_of(project, run), run.settings, plan.changed(kind="fixes"), project, progress, executor, run.number
    )


def keep_going(project: Project, number: int, progress: Progress) -> Study:
    """Go on with a Try fixes study on a fresh budget, applying what helps. Its trials so far are reused."""
    study = project.study(number)
    study = replace(study, plan=study.plan.changed(keep_going=True))
    return Runner(dataset_of(project, study), study, project, progress, None).carry_out(try_fixes)


def resume_study(project: Project, number: int, progress: Progress, executor: Executor | None = None) -> Study:
    """The study's plan is followed again from the top, and the trials that it already has come back at once."""
    study = project.study(number)
    if study.status == "finished":
        raise WorkbenchError(f"Study {number} is finished, so there is nothing to resume.")
    return Runner(dataset_of(project, study), study, project, progress, executor).carry_out(_STUDIES[study.plan.kind])
