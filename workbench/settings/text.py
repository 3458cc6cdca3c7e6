"""Settings as TOML, as a command line, and in words."""

import shlex
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from workbench.errors import WorkbenchError
from workbench.settings.run import Settings


def read_toml(path: Path) -> Settings:
    try:
        return Settings.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except OSError as error:
        raise WorkbenchError(f"Can't read the settings file {path}: {error.strerror}.") from error
    except ValueError as error:
        raise WorkbenchError(f"{path.name} is not a TOML settings file in UTF-8: {error}.") from error


def as_toml(settings: Settings) -> str:
    return tomli_w.dumps({name: value for name, value in settings if value is not None})


def as_command(data: str, settings: Settings) -> str:
    """The command line that trains these settings on `data`."""
    return f"workbench train {shlex.quote(data)} {as_flags(settings.differences(Settings()))}".rstrip()


def way_out(remedy: Mapping[str, Any], label: str = "") -> str:
    """A one-click remedy as flags to add to its message, for those who have no button."""
    flags = as_flags(remedy)
    return f" [{label or 'Way out'}: {flags}]" if flags else ""


def as_flags(values: Mapping[str, Any]) -> str:
    words = []
    for name, value in values.items():
        if value is None:
            continue
        flag = Settings.declaration(name).flag
        if isinstance(value, bool):
            words.append(flag if value else flag.replace("--", "--no-", 1))
        else:
            text = Settings.declaration(name).format(value)
            words += [f"{flag}={text}"] if text.startswith("-") else [flag, text]
    return shlex.join(words)


def show_value(name: str, value: Any) -> str:
    """A setting's value for reading, where `Setting.format` is for typing back."""
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:.3g}" if isinstance(value, float) else Settings.declaration(name).format(value) or "none"


def describe_changes(changes: Mapping[str, Any], before: Settings | None = None) -> str:
    """Such as "L2 0 → 0.01; Dropout 0 → 0.3", or without `before`, "L2 0.01; Dropout 0.3"."""
    return "; ".join(
        f"{Settings.declaration(name).label} "
        + (f"{show_value(name, getattr(before, name))} → " if before else "")
        + show_value(name, value)
        for name, value in changes.items()
    )
