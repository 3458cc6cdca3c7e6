"""Work that trains networks. One such job runs at a time."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from workbench.data.dataset import Dataset
from workbench.errors import WorkbenchError
from workbench.experiments import derived_runs, studies
from workbench.experiments.final import finalize
from workbench.experiments.run import train
from workbench.experiments.stored import check_gradients
from workbench.progress import Progress
from workbench.project import Project
from workbench.results import LiveRun, Run, Study, TriedRemedy
from workbench.settings import STUDY_TITLES, Settings, StudyPlan
from workbench.training import runtime
from workbench.ui.state.jobs import Job

if TYPE_CHECKING:
    from workbench.ui.state.workspace import Workspace

TRAINING, TENSORFLOW = "training", "tensorflow"
_Work = Callable[[Project, Progress], Any]


class Training:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace, self._jobs = workspace, workspace.jobs
        self.makes = ""  # "run" or "study", for the job in progress
        self.is_watched = False  # the window follows the job, and will select what it makes
        self.study_problem: WorkbenchError | None = None
        self._waiting: Callable[[Dataset, Settings], object] | None = None
        self._listed: object = None

    @property
    def job(self) -> Job | None:
        return self._jobs.current(TRAINING)

    @property
    def is_busy(self) -> bool:
        return bool(self.job or self._waiting)

    @property
    def is_making_run(self) -> bool:
        return self.is_busy and self.makes == "run"

    @property
    def live_run(self) -> LiveRun | None:
        partial = self.job and self.job.progress.partial
        return partial if isinstance(partial, LiveRun) and self.is_watched else None

    @property
    def live_study(self) -> Study | None:
        partial = self.job and self.job.progress.partial
        return partial if isinstance(partial, Study) and self.is_watched else None

    def warm_up(self) -> None:
        if not runtime.is_loaded() and not self._jobs.current(TENSORFLOW):
            self._jobs.replace(TENSORFLOW, Job(runtime.load))

    def look_away(self) -> None:
        """The user has turned to another run or other data, which the run in progress mustn't displace."""
        if self.makes == "run":
            self.is_watched = False

    def look_at_study(self, number: int) -> None:
        if self.makes == "study" and (job := self.job):
            self.is_watched = getattr(job.progress.partial, "number", None) == number
        self._workspace.ledger.select_study(None if self.live_study else number)

    def watch(self) -> None:
        self.is_watched = True
        self._workspace.ledger.select([])
        self._workspace.go_to("Training")

    def cancel_waiting(self) -> None:
        self._waiting = None

    def stop(self) -> None:
        self.cancel_waiting()
        self._jobs.stop(TRAINING)

    def train(self, remark: str = "") -> None:
        def begin(dataset: Dataset, settings: Settings) -> None:
            self._make_run("Training", lambda project, progress: train(dataset, settings, project, progress))
            if remark:
                self._workspace.notices.say(remark)

        self._with_draft("run", begin)

    def apply(self, study: Study, remedy: TriedRemedy) -> None:
        self._make_run(
            f"Applying {remedy.name}",
            lambda project, progress: derived_runs.apply_remedy(project, study.number, remedy, progress),
            into_form=True,
        )

    def open_trial(self, study: Study, key: str) -> None:
        self._make_run(
            "Training the trial", lambda project, job: derived_runs.open_trial(project, study.number, key, job)
        )

    def average(self, numbers: Sequence[int]) -> None:
        self._make_run("Averaging", lambda project, job: derived_runs.average_runs(project, numbers, job), "Results")

    def final_test(self, number: int) -> None:
        self._make_run("Final test", lambda project, progress: finalize(project, number, progress), "Results")

    def check_gradients(self, number: int) -> None:
        ledger = self._workspace.ledger
        self._start(
            "",
            "Checking gradients",
            lambda project, progress: check_gradients(project, number, progress),
            lambda _: ledger.edit(lambda _: ledger.project.run(number)),
        )

    def study(self, plan: StudyPlan) -> None:
        def begin(dataset: Dataset, settings: Settings) -> None:
            self._make_study(plan.kind, lambda project, job: studies.run_study(dataset, settings, plan, project, job))

        self._with_draft("study", begin)

    def cross_validate(self) -> None:
        self.study(StudyPlan(kind="cv"))

    def try_fixes(self, number: int, plan: StudyPlan) -> None:
        self._make_study("fixes", lambda project, progress: studies.fix_run(project, number, plan, progress))

    def keep_going(self, study: Study) -> None:
        self._make_study("fixes", lambda project, job: studies.keep_going(project, study.number, job))

    def resume(self, study: Study) -> None:
        self._make_study(study.plan.kind, lambda project, job: studies.resume_study(project, study.number, job))

    def _with_draft(self, makes: str, begin: Callable[[Dataset, Settings], object]) -> None:
        """The form may have changed a moment ago, so this waits until it has been checked."""
        if not self.is_busy:
            self.makes, self._waiting = makes, begin
            self.poll()

    def poll(self) -> None:
        workspace, draft = self._workspace, self._workspace.draft
        if self._waiting and not draft.is_busy:
            begin, self._waiting = self._waiting, None
            if problem := next(iter(draft.problems.values()), None):
                workspace.notices.say(f"Nothing was trained. {problem}", "error", about=draft.revision)
            elif draft.checked.dataset:
                begin(draft.checked.dataset, draft.values)
        if (notice := workspace.notices.current) and notice.about not in (None, draft.revision):
            workspace.notices.clear()
        if job := self.job:
            job.progress.is_watched = self.is_watched and workspace.tab == "Training"
            # A study adds itself and its runs to the project as it goes.
            if isinstance(study := job.progress.partial, Study) and self._listed != (study.number, study.best_run):
                self._listed = study.number, study.best_run
                workspace.ledger.edit()

    def _make_run(self, title: str, work: _Work, tab: str = "Training", into_form: bool = False) -> None:
        workspace, ledger = self._workspace, self._workspace.ledger
        before, revision = ledger.selected, workspace.draft.revision

        def made(run: Run) -> None:
            if self.is_watched:
                ledger.show_run(run)
                if tab != "Training":
                    workspace.go_to(tab)
            if into_form and revision == workspace.draft.revision:
                workspace.use_settings(run)

        def unmade() -> None:
            if self.is_watched and not ledger.selected:
                ledger.select(before)

        if self._start("run", title, work, made, ended=unmade) and tab == "Training":
            self.watch()

    def _make_study(self, kind: str, work: _Work) -> None:
        workspace, ledger = self._workspace, self._workspace.ledger
        selected, revision = ledger.selected, workspace.draft.revision

        def made(study: Study) -> None:
            if self.is_watched or ledger.study_number == study.number:
                ledger.study_number, ledger.study = study.number, study
            is_undisturbed = (selected, revision) == (ledger.selected, workspace.draft.revision)
            if study.best_run and study.best_run != study.start_run and is_undisturbed:
                ledger.select([study.best_run])
                workspace.use_settings(study.best_run)

        def failed(problem: WorkbenchError) -> None:
            if problem.setting in StudyPlan.declarations():
                self.study_problem = problem
            else:
                workspace.notices.complain(problem)

        if self._start("study", STUDY_TITLES[kind], work, made, failed):
            ledger.select_study(None)
            workspace.go_to("Studies")

    def _start(
        self,
        makes: str,
        title: str,
        work: _Work,
        done: Callable[[Any], object],
        failed: Callable[[WorkbenchError], object] | None = None,
        ended: Callable[[], object] = lambda: None,
    ) -> bool:
        if self.is_busy:
            return False
        workspace, ledger = self._workspace, self._workspace.ledger

        def finished(result: object) -> None:
            if ledger is workspace.ledger:
                done(result)

        def tidy() -> None:
            ended()
            ledger.edit()

        workspace.notices.clear()
        self.makes, self.is_watched, self.study_problem = makes, True, None
        self.warm_up()
        job = Job(
            lambda progress: work(ledger.project, progress), finished, failed, title, after=TENSORFLOW, ended=tidy
        )
        self._jobs.queue(TRAINING, job)
        return True
