"""The project file: one SQLite database of data only. docs/project-format.md describes it."""

from workbench.project.database import SUFFIX, unnamed_folder
from workbench.project.store import Project

__all__ = ["SUFFIX", "Project", "unnamed_folder"]
