"""Sharing a large table's work among the cores. NumPy, hashing and pandas's parser all run outside the GIL."""

import os
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
_MOST_THREADS = 4
_FEWEST_ROWS = 50_000  # with shorter columns, the threads only take turns


def threaded_map(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """In order. Items are drawn only as threads come free, so that a file's pieces are never all in memory."""
    threads = min(_MOST_THREADS, os.cpu_count() or 1)
    results: list[Result] = []
    running: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > 2 * threads:
                results.append(running.popleft().result())
        return results + [future.result() for future in running]


def column_map(work: Callable[[Item], Result], columns: Iterable[Item], rows: int) -> list[Result]:
    """`work` for each column, on threads where the columns are long enough to gain by it."""
    return threaded_map(work, columns) if rows >= _FEWEST_ROWS else list(map(work, columns))
