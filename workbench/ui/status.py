"""The foot of the window: the latest notice, and what is going on."""

import math
import time

from PySide6.QtWidgets import QProgressBar, QStatusBar, QWidget

from workbench.ui import look
from workbench.ui.state.jobs import Job, Jobs
from workbench.ui.state.notices import Notices
from workbench.ui.widgets.basic import Callout, Elided, Seen, button, label
from workbench.ui.widgets.layout import holder, row

_QUIET_SECONDS = 0.15  # work that is over sooner isn't worth a flicker
_STEPS = 200


class NoticeBar(QWidget):
    def __init__(self, notices: Notices) -> None:
        super().__init__()
        self._notices, self._seen = notices, Seen()
        self.callout = Callout()
        dismiss = button("", notices.clear, "flat", "Dismiss")
        dismiss.setIcon(look.icon("close"))
        dismiss.setAccessibleName("Dismiss")
        self.callout.layout().addWidget(dismiss)  # type: ignore[union-attr]
        self.setLayout(row(self.callout, margins=(8, 5)))
        self.hide()

    def refresh(self) -> None:
        if not self._seen.changed(notice := self._notices.current):
            return
        self.setVisible(notice is not None)
        if notice:
            self.callout.say(notice.text, notice.tone, notice.button, notice.action and self._act)

    def _act(self) -> None:
        notice = self._notices.current
        self._notices.clear()
        if notice and notice.action:
            notice.action()


class StatusLine(QStatusBar):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self.doing, self.facts = Elided(role="muted"), label(role="muted")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._bar.setFixedWidth(160)
        self.setSizeGripEnabled(False)
        self.addWidget(holder(row(self._bar, self.doing, self.facts, margins=(10, 1))), 1)

    def refresh(self) -> None:
        shown_from = time.monotonic() - _QUIET_SECONDS
        jobs = [
            job
            for job in self._jobs.all()
            if job.title and not job.is_superseded and (job.after or job.created + job.delay < shown_from)
        ]
        jobs.sort(key=lambda job: job.is_disposable)
        self._bar.setVisible(bool(jobs))
        self.doing.setText("   |   ".join(dict.fromkeys(map(_describe, jobs))))
        if jobs:
            fraction = jobs[0].progress.status.fraction
            self._bar.setMaximum(0 if fraction is None else _STEPS)
            self._bar.setValue(round(_STEPS * (fraction or 0)))


def _describe(job: Job) -> str:
    status = job.progress.status
    if job.progress.stopped:
        return "Stopping…"
    if job.after and not job.thread:
        return f"{job.title} · loading TensorFlow"
    left = math.ceil(status.seconds_left or 0)
    wait = f"{math.ceil(left / 60)} min left" if left > 90 else f"{left} s left" * bool(left)
    return " · ".join(filter(None, [job.title, status.text, wait]))
