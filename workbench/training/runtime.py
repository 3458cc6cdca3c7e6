"""Loading TensorFlow, which takes seconds."""

import os
import threading
from functools import cache
from importlib import import_module
from typing import Any

from workbench.progress import Progress

# scikit-learn loads here too, since two threads that import at once can each find the other's module half made.
_MODULES = ("workbench.training.loop", "sklearn.ensemble", "sklearn.neural_network", "sklearn.feature_selection")
_loading, _loaded = threading.Lock(), threading.Event()


def is_loaded() -> bool:
    return _loaded.is_set()


@cache
def thread_pools() -> Any:
    """The numeric libraries' thread pools. Finding them holds the interpreter for a while, so it is done once."""
    return import_module("threadpoolctl").ThreadpoolController()


def load(progress: Progress | None = None) -> None:
    """Call this, on a worker, before importing a module that needs TensorFlow."""
    if progress and not is_loaded():
        progress.report("Loading TensorFlow")
    with _loading:
        if is_loaded():
            return
        # TensorFlow's C++ prints notices as it loads, before any log level applies.
        real_errors, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, 2)
        try:
            for module in _MODULES:
                import_module(module)
            import_module("tensorflow").constant(0)  # the first tensor starts the runtime, which holds the interpreter
            thread_pools()
            _loaded.set()
        finally:
            os.dup2(real_errors, 2)
            os.close(real_errors)
            os.close(nowhere)
