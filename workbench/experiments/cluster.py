"""Sending trials to a Dask cluster."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Any

from workbench.data.dataset import Dataset
from workbench.errors import WorkbenchError
from workbench.progress import Progress


class ClusterExecutor(Executor):
    """Each dataset is sent once. Dask itself runs a trial again if its worker dies."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise WorkbenchError(
                'A cluster needs the cluster extra: pip install ".[cluster]" in the project\'s folder.'
            ) from None
        try:
            self._client = Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise WorkbenchError(f"Can't reach a Dask scheduler at {address}: {error}") from error
        self._executor = self._client.get_executor(pure=False)
        self._max_workers = max(sum(self._client.nthreads().values()), 1)
        self._sent: dict[Dataset, Any] = {}

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **_: Any) -> Future[Any]:
        return self._executor.submit(
            function, *(self._remote(one) for one in arguments if not isinstance(one, Progress))
        )

    def _remote(self, argument: Any) -> Any:
        if not isinstance(argument, Dataset):
            return argument
        if argument not in self._sent:
            # As a task's result rather than scattered, the scheduler can hand it out again after any worker's death.
            self._sent[argument] = self._client.submit(_Parcel(argument), pure=False)
        return self._sent[argument]

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._executor.shutdown(wait=False)
        self._client.close()


class _Parcel:
    """Keeps Dask from taking a dataclass apart."""

    def __init__(self, content: Any) -> None:
        self._content = content

    def __call__(self) -> Any:
        return self._content
