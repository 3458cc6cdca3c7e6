"""Every setting, declared once."""

from workbench.settings.declaration import Declared, Setting
from workbench.settings.run import DATA_SECTIONS, SPLIT_PRESETS, Kind, Settings, Task
from workbench.settings.study import STUDY_OPTIONS, STUDY_TITLES, StudyKind, StudyPlan

__all__ = [
    "DATA_SECTIONS",
    "SPLIT_PRESETS",
    "STUDY_OPTIONS",
    "STUDY_TITLES",
    "Declared",
    "Kind",
    "Setting",
    "Settings",
    "StudyKind",
    "StudyPlan",
    "Task",
]
