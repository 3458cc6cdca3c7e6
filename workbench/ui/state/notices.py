"""The one line at the foot of the window, for what belongs beside no control."""

from collections.abc import Callable
from dataclasses import dataclass

from workbench.errors import WorkbenchError


@dataclass(frozen=True, eq=False)
class Notice:
    text: str
    tone: str = "note"  # or "good", "warning", "error"
    button: str = ""
    action: Callable[[], object] | None = None
    about: int | None = None  # a revision of the form; the notice goes when the form changes


class Notices:
    def __init__(self) -> None:
        self.current: Notice | None = None

    def say(
        self,
        text: str,
        tone: str = "note",
        button: str = "",
        action: Callable[[], object] | None = None,
        about: int | None = None,
    ) -> None:
        self.current = Notice(text, tone, button, action, about)

    def complain(self, problem: WorkbenchError) -> None:
        self.say(str(problem), "error")

    def clear(self) -> None:
        self.current = None
