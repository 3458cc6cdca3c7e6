"""Declared settings while they are being typed."""

from collections.abc import Mapping
from typing import Any, Generic, TypeVar

from workbench.errors import WorkbenchError
from workbench.settings import Declared

TYPING_PAUSE = 0.25  # seconds after an edit before work on it starts
_Values = TypeVar("_Values", bound=Declared)


class Form(Generic[_Values]):
    """`values` is always valid. Text that isn't stays in its field, with a problem beside it."""

    def __init__(self, values: _Values) -> None:
        self.values = values
        self.revision = 0
        self.refused: dict[str, WorkbenchError] = {}
        self._typed: dict[str, str] = {}

    def text(self, name: str) -> str:
        """Empty where the value is automatic or an empty list."""
        if name in self._typed:
            return self._typed[name]
        value = getattr(self.values, name)
        is_blank = value is None or (value == () and not self.values.declaration(name).optional)
        return "" if is_blank else self.values.text(name)

    def edit(self, name: str, text: str) -> None:
        declared = self.values.declaration(name)
        try:
            self.change({name: text if text.strip() else declared.default})
        except WorkbenchError as error:
            self.refused[name] = error
            self._touched()
        self._typed[name] = text

    def change(self, changes: Mapping[str, Any]) -> None:
        self.values = self.values.changed(changes)
        for name in changes:
            self._typed.pop(name, None)
            self.refused.pop(name, None)
        self._touched()

    def reset(self, values: _Values) -> None:
        self.values, self._typed, self.refused = values, {}, {}
        self._touched()

    def _touched(self) -> None:
        self.revision += 1
