"""What the window remembers between launches. A damaged or unwritable file costs only that memory."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Self

from workbench.errors import WorkbenchError
from workbench.resources import user_folder, writing

_RECENT = 6


@dataclass
class Preferences:
    theme: str = "system"
    geometry: str = ""
    folder: str = ""  # where a file was last opened or saved
    recent: list[str] = field(default_factory=list)

    @classmethod
    def load(cls) -> Self:
        preferences = cls()
        with suppress(OSError, ValueError, AttributeError):
            stored = json.loads(_path().read_text(encoding="utf-8"))
            for name in (one.name for one in fields(cls)):
                if type(stored.get(name)) is type(getattr(preferences, name)):
                    setattr(preferences, name, stored[name])
        preferences.recent = [one for one in preferences.recent if isinstance(one, str)]
        return preferences

    def save(self) -> None:
        with suppress(WorkbenchError, OSError), writing(_path()) as scratch:
            scratch.write_text(json.dumps(asdict(self), indent=2), encoding="utf-8")

    def remember(self, project: Path) -> None:
        self.recent = list(dict.fromkeys([str(project.resolve()), *self.recent]))[:_RECENT]
        self.save()


def _path() -> Path:
    return user_folder() / "preferences.json"
