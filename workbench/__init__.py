"""Diagnostics Workbench: why is my neural network not better, and what should I change?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from workbench.api import Project, Run, Settings, WorkbenchError, inspect, open_project, train

__all__ = ["Project", "Run", "Settings", "WorkbenchError", "inspect", "open_project", "train"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the command starts quickly.
    if name in __all__:
        return getattr(import_module("workbench.api"), name)
    raise AttributeError(f"module 'workbench' has no attribute {name!r}")
