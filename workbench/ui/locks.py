"""Which unnamed projects some window has open."""

from pathlib import Path

from PySide6.QtCore import QLockFile


def lock_of(project: Path) -> QLockFile:
    """Held by the window that has an unnamed project open. A crash leaves it stale, which frees it."""
    lock = QLockFile(f"{project}.lock")
    lock.setStaleLockTime(0)
    return lock


def is_in_use(project: Path) -> bool:
    is_free = (lock := lock_of(project)).tryLock(0)
    lock.unlock()
    return not is_free
