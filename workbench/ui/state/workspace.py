"""Everything that one window holds: the project, the next run, and the training in progress."""

import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from workbench.data.dataset import Source
from workbench.errors import WorkbenchError
from workbench.experiments.versions import newer_version, what_differs
from workbench.progress import Progress
from workbench.project import SUFFIX, Project
from workbench.results import Run, Study
from workbench.settings import Settings, StudyPlan
from workbench.ui.state.draft import Draft
from workbench.ui.state.jobs import Job, Jobs
from workbench.ui.state.ledger import PROJECT, Contents, Ledger
from workbench.ui.state.notices import Notices
from workbench.ui.state.outputs import Outputs
from workbench.ui.state.predicting import Predicting
from workbench.ui.state.training import Training

_OPENING, _VERSIONS = "opening", "versions"


class Workspace:
    def __init__(self, jobs: Jobs, notices: Notices) -> None:
        self.jobs, self.notices = jobs, notices
        self.draft = Draft(jobs)
        self.ledger = Ledger.unnamed(jobs)
        self.training = Training(self)
        self.outputs, self.predicting = Outputs(self), Predicting(self)
        self.tab = "Data"
        self.at_start = True  # the start page is showing
        self._retired: list[Ledger] = []
        self._told = ""

    def go_to(self, tab: str) -> None:
        self.tab, self.at_start = tab, False

    def open(self, name: str, settings: Settings | None = None) -> None:
        """A project takes the place of this one. Data joins it, and earlier runs stay in the table."""
        self.notices.clear()
        if name.lower().endswith(SUFFIX):
            self._open_project(Path(name).expanduser())
            return
        self.jobs.drop(_OPENING)
        self.training.look_away()
        self.training.cancel_waiting()
        self.ledger.select([])
        self.draft.open(name, settings)
        self.go_to("Data")
        self.training.warm_up()

    def _open_project(self, path: Path) -> None:
        def read(_: Progress) -> tuple[Project, Contents]:
            project = Project(path)
            try:
                return project, Contents.of(project)
            except WorkbenchError:
                project.close()
                raise

        def opened(outcome: tuple[Project, Contents]) -> None:
            self._switch(ledger := Ledger(self.jobs, *outcome))
            ledger.select_last_study()
            if (current := ledger.contents.current) is not None:
                ledger.select([current])
                self.use_settings(current)
                self.go_to("Diagnosis")
            elif ledger.contents.studies:
                self.go_to("Studies")
            else:
                self.notices.say(f"{path.name} has no runs yet. Open some data to begin.")

        self.jobs.replace(_OPENING, Job(read, opened, title=f"Opening {path.name}"))

    def new_project(self) -> None:
        self.jobs.drop(_OPENING)
        self.notices.clear()
        self._switch(Ledger.unnamed(self.jobs))

    def _switch(self, ledger: Ledger) -> None:
        self.training.stop()
        self.training.is_watched = False
        self._retired.append(self.ledger)
        self.ledger, self.at_start = ledger, True
        self.predicting.clear()
        self.draft.clear()

    def save_as(self, path: Path) -> None:
        ledger, origin = self.ledger, self.draft.origin

        def save(_: Progress) -> None:
            if origin and path.exists() and Path(origin).exists() and path.samefile(origin):
                raise WorkbenchError(f"{path.name} is this project's data. Choose another name.")
            ledger.project.save_as(path)

        saved = f"Saved as {path.name}. From now on, every run goes into it as soon as it ends."
        ledger.edit(save, lambda _: self.notices.say(saved, "good"), title="Saving the project")

    def study_settings_of(self, run: Run, kind: str) -> None:
        self.use_settings(run, then=lambda: self.training.study(StudyPlan().changed(kind=kind)))

    def use_settings(
        self, of: int | Run | Study, changes: Mapping[str, Any] | None = None, then: Callable[[], object] = lambda: None
    ) -> None:
        """Put a run's or a study's data and settings in the form."""
        project = self.ledger.project

        def load(_: Progress) -> tuple[Run | Study, Source]:
            recorded = project.run(of) if isinstance(of, int) else of
            return recorded, project.source(recorded.snapshot)

        def loaded(outcome: tuple[Run | Study, Source]) -> None:
            recorded, source = outcome
            if project is self.ledger.project:
                self.draft.open(recorded.data.origin, recorded.settings, source)
                self.draft.change(changes or {})
                self.look_for_new_version()
                then()

        self.jobs.replace(_OPENING, Job(load, loaded, title="Loading the data"))

    def look_for_new_version(self) -> None:
        draft = self.draft
        source, settings, since = draft.source, draft.values, draft.read_at
        if not source or not (origin := source.main.origin):
            return
        draft.read_at = time.time()

        def look(_: Progress) -> tuple[Source, list[str]] | None:
            is_touched = Path(origin).exists() and Path(origin).stat().st_mtime > since
            newer = newer_version(source, settings) if is_touched else None
            return (newer, what_differs(source, newer)) if newer else None

        def found(outcome: tuple[Source, list[str]] | None) -> None:
            if outcome and draft.origin == origin:
                self.notices.say(
                    f"{source.main.name} has changed: {' '.join(outcome[1])} Earlier runs keep the data they used.",
                    "warning",
                    "Load the new version",
                    lambda: self.open(origin, draft.values if draft.origin == origin else settings),
                )

        # A file that can no longer be read is no reason to interrupt work on the copy.
        self.jobs.replace(_VERSIONS, Job(look, found, failed=lambda _: None))

    def delete_selected(self) -> None:
        ledger = self.ledger

        def deleted(runs: list[Run]) -> None:
            what = f"run {runs[0].number}" if len(runs) == 1 else f"{len(runs)} runs"
            self.notices.say(f"Deleted {what}.", "note", "Undo", ledger.undo_delete)

        ledger.delete_selected(deleted)

    def poll(self) -> None:
        """Call after the jobs are polled."""
        self.training.poll()
        if (notice := self.ledger.project.notice) != self._told:
            self._told = notice
            if notice:
                self.notices.say(notice, "warning")
                self.ledger.edit()
        if self._retired and not self.jobs.all():
            retired = self._retired.pop()
            self.jobs.queue(PROJECT, Job(lambda _: retired.close()))

    @property
    def is_busy(self) -> bool:
        return any(one.is_busy for one in (self.training, self.predicting, self.outputs))

    def stop(self) -> None:
        for one in (self.training, self.predicting, self.outputs):
            one.stop()

    def close(self) -> None:
        """Call once the jobs have finished."""
        for ledger in (*self._retired, self.ledger):
            ledger.close()
