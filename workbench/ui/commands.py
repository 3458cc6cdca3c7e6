"""What each menu item and button does, and when it can. Importing this loads everything but TensorFlow."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication

from workbench.data.examples import EXAMPLES, Example
from workbench.errors import WorkbenchError
from workbench.experiments.hand_off import replay_command
from workbench.project import SUFFIX
from workbench.results import Part, Run
from workbench.settings import Settings, StudyPlan
from workbench.settings.text import as_command, read_toml
from workbench.training import runtime
from workbench.ui.actions import TABS
from workbench.ui.guide import show_guide
from workbench.ui.locks import is_in_use, lock_of
from workbench.ui.state.earlier import earlier_work
from workbench.ui.state.jobs import Job, log_path
from workbench.ui.state.workspace import Workspace
from workbench.ui.tabs.base import Context
from workbench.ui.widgets.basic import Seen
from workbench.ui.work_page import WorkPage
from workbench.wording import counted

if TYPE_CHECKING:
    from workbench.ui.window import Window

_REPORTS = {".html": "Web page", ".pdf": "PDF", ".xlsx": "Excel workbook"}


def _reveal(path: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(path.resolve()))


class Commands:
    def __init__(self, window: "Window") -> None:
        self._window, self._ask = window, window.ask
        self.workspace = workspace = Workspace(window.jobs, window.notices)
        workspace.outputs.reveal = _reveal
        self.page = WorkPage(Context(workspace, window.menus, window.ask))
        window.pages.addWidget(self.page)
        window.start_page.show_examples(
            [(one.title, one.look_for, partial(self._run_example, one)) for one in EXAMPLES]
        )
        self._lock: QLockFile | None = None
        self._project, self._page, self._libraries = Seen(), Seen(), Seen()
        self._commands = self._declare()
        for name in self._commands:
            window.menus[name].triggered.connect(partial(self._do, name))

    def _declare(self) -> dict[str, tuple[Callable[[], object], Callable[[], object]]]:
        """Each command's condition, and what it does."""
        space, window = self.workspace, self._window
        training, draft = space.training, space.draft

        def always() -> bool:
            return True

        def has_data() -> bool:
            return draft.origin is not None

        def has_work() -> bool:
            return bool(space.ledger.contents.runs or space.ledger.contents.studies)

        def run() -> Run | None:
            return None if space.at_start else space.ledger.settled_run

        def model() -> bool:
            return (one := run()) is not None and one.assessment.verdict.label != "diverged"

        def is_free() -> bool:
            return not training.is_busy

        return {
            "new": (always, space.new_project),
            "save": (lambda: has_data() or has_work(), self._save),
            "load_settings": (has_data, self._load_settings),
            "save_settings": (has_data, self._save_settings),
            "report": (has_work, lambda: self._report(None)),
            "run_report": (run, lambda: self._report(self._run)),
            "export_model": (model, self._export_model),
            "train": (lambda: has_data() and is_free(), training.train),
            "stop": (lambda: space.is_busy, space.stop),
            "fixes": (
                lambda: run() and is_free(),
                lambda: training.try_fixes(self._run.number, StudyPlan(keep_going=False)),
            ),
            "final": (lambda: model() and is_free() and not self._run.final, self._final_test),
            "predict": (model, lambda: self._predict(self._ask.file_to_open)),
            "predict_folder": (lambda: model() and self._run.data.image_shape, lambda: self._predict(self._ask.folder)),
            "use_settings": (run, lambda: space.use_settings(self._run)),
            "reset": (has_data, lambda: draft.change(Settings().of("Network", "Training", "Augmentation"))),
            "copy_command": (lambda: run() or has_data(), self._copy_command),
            "rename": (run, lambda: self.page.runs.edit("Name")),
            "annotate": (run, lambda: self.page.runs.edit("Notes")),
            "pin": (run, self._pin),
            "average": (
                lambda: len(space.ledger.selected) > 1 and is_free(),
                lambda: training.average(space.ledger.selected),
            ),
            "delete": (run, space.delete_selected),
            "undo": (lambda: space.ledger.deleted, lambda: space.ledger.undo_delete()),
            "start": (always, lambda: setattr(space, "at_start", True)),
            "back": (lambda: space.at_start and (has_data() or has_work()), lambda: space.go_to(space.tab)),
            **{tab: (lambda: has_data() or has_work(), partial(space.go_to, tab)) for tab in TABS},
            "guide": (always, lambda: show_guide(window)),
            "log": (always, self._open_log),
            "about": (always, self._about),
        }

    def _do(self, name: str, _checked: bool = False) -> None:
        is_possible, do = self._commands[name]
        if is_possible():  # the menu may be a tick behind
            do()
            self.refresh()
            self._window.status.refresh()

    @property
    def _run(self) -> Run:
        assert self.workspace.ledger.run
        return self.workspace.ledger.run

    def refresh(self) -> None:
        window, space = self._window, self.workspace
        space.poll()
        for name, (is_possible, _) in self._commands.items():
            window.menus[name].setEnabled(bool(is_possible()))
        if self._libraries.changed(runtime.is_loaded()):
            window.collector.exempt_all()
        if self._project.changed(space.ledger.project.path, space.ledger.is_named):
            self._claim_project()
        if self._page.changed(space.at_start, space.ledger) and space.at_start:
            self._list_earlier_work()
        if not space.at_start:
            self.page.refresh()
        window.pages.setCurrentWidget(window.start_page if space.at_start else self.page)
        window.start_page.back.setVisible(window.menus["back"].isEnabled())
        parameters = 0 if space.at_start else space.draft.checked.parameters
        window.status.facts.setText(counted(parameters, "parameter") if parameters else "")

    def _claim_project(self) -> None:
        path, is_named = self.workspace.ledger.project.path, self.workspace.ledger.is_named
        self._window.setWindowTitle(f"{path.stem if path and is_named else 'Unsaved project'} – Diagnostics Workbench")
        self._release()
        if path and is_named:
            self._window.preferences.remember(path)
        elif path:
            self._lock = lock_of(path)
            self._lock.tryLock(0)

    def _release(self) -> None:
        if self._lock:
            self._lock.unlock()

    def _list_earlier_work(self) -> None:
        window, recent = self._window, list(self._window.preferences.recent)
        listing = Job(lambda _: earlier_work(recent, is_in_use), lambda found: window.start_page.show_earlier(*found))
        window.jobs.replace("earlier work", listing)

    def close(self) -> None:
        self.workspace.close()
        self._release()

    def open(self, name: str) -> None:
        if name.lower().endswith(".toml") and self.workspace.draft.origin is not None:
            self._load_settings(Path(name))
        else:
            self.workspace.open(name)

    def _run_example(self, example: Example) -> None:
        self.workspace.open(example.data, example.settings())
        self.workspace.training.train(f"{example.title}. What to look for: {example.look_for}")

    def _stem(self, what: str) -> str:
        ledger = self.workspace.ledger
        name = ledger.project.path.name if ledger.is_named and ledger.project.path else self.workspace.draft.name
        return f"{Path(name).stem or 'workbench'} {what}".strip()

    def _save(self) -> None:
        if path := self._ask.file_to_write("Save the project", self._stem(""), {SUFFIX: "Workbench project"}):
            self.workspace.save_as(path)

    def _load_settings(self, path: Path | None = None) -> None:
        if path := path or self._ask.file_to_open("Load settings", "Settings (*.toml)"):
            try:
                self.workspace.draft.reset(read_toml(path))
            except WorkbenchError as problem:
                self.workspace.notices.complain(problem)

    def _save_settings(self) -> None:
        draft = self.workspace.draft
        settings = draft.values if draft.is_busy else draft.checked.resolved or draft.values
        if path := self._ask.file_to_write(
            "Save the settings in the form", self._stem("settings"), {".toml": "Settings"}
        ):
            self.workspace.outputs.settings(path, settings)

    def _report(self, run: Run | None) -> None:
        if path := self._ask.file_to_write(
            "Export a report", self._stem(f"run {run.number}" if run else "report"), _REPORTS
        ):
            self.workspace.outputs.report(path, run)

    def _export_model(self) -> None:
        run = self._run
        if (folder := self._ask.folder(f"A folder for the model of run {run.number}")) and self._ask.may_replace(
            folder / "model.keras"
        ):
            self.workspace.outputs.model(folder, run)

    def _predict(self, choose: Callable[[str], Path | None]) -> None:
        run = self._run
        if path := choose(f"New data for run {run.number} to predict"):
            self.workspace.predicting.start(str(path), run)

    def _final_test(self) -> None:
        run = self._run
        detail = "Its settings are retrained on the training and validation rows together. " + (
            f"The result is then scored once on the {counted(rows, 'sealed test row')}. Every look at them is counted "
            "and shown in the report, so do this when you have finished tuning."
            if (rows := run.data.count(Part.TEST))
            else "This split has no test rows, so there will be no unbiased score."
        )
        if self._ask.confirms(f"Make run {run.number} the final model?", detail, "Run the final test"):
            self.workspace.training.final_test(run.number)

    def _copy_command(self) -> None:
        run, draft = self.workspace.ledger.settled_run, self.workspace.draft
        QApplication.clipboard().setText(
            replay_command(run) if run else as_command(draft.origin or "DATA", draft.values)
        )
        what = f"run {run.number}" if run else "the settings in the form"
        self.workspace.notices.say(f"Copied the command that trains {what}.", "good")

    def _pin(self) -> None:
        ledger, number = self.workspace.ledger, self._run.number
        ledger.pin(None if ledger.contents.pinned == number else number)

    def _open_log(self) -> None:
        if log_path().exists():
            _reveal(log_path())
        else:
            self.workspace.notices.say("Nothing has gone wrong, so there is no log.")

    def _about(self) -> None:
        libraries = ", ".join(f"{name} {version(name)}" for name in ("tensorflow", "keras"))
        self.workspace.notices.say(f"Diagnostics Workbench {version('diagnostics-workbench')}, with {libraries}.")
