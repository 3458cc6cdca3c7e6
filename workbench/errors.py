"""The one error type for bad input. Any other exception is a bug."""


class WorkbenchError(Exception):
    """Bad input or settings, with a message that names the cause and the way out.

    `setting` names the control that the message belongs beside. `remedy` holds setting changes that cure it.
    """

    def __init__(self, message: str, *, setting: str | None = None, remedy: dict[str, object] | None = None) -> None:
        super().__init__(message)
        self.setting = setting
        self.remedy = remedy or {}
