"""Leaving out empty columns, and giving each of the others a name of its own."""

from collections import Counter

from workbench.data.names import loose_name
from workbench.data.reading.cells import Grid, is_blank, tidied
from workbench.data.table import Table
from workbench.results import Finding
from workbench.wording import counted, listed


def name_columns(grid: Grid, like: Table | None, without: str | None) -> dict[str, int]:
    """A unique name for each column that stays, and its position in the grid."""
    given = [" ".join(tidied(name).split()) for name in grid.names or ()]
    given += [""] * (len(grid.columns) - len(given))
    kept = [at for at, cells in enumerate(grid.columns) if given[at] or not is_blank(cells).all()]
    if like and grid.names is None and (by_position := _by_position(grid, kept, like, without)):
        return by_position
    if empty := sorted(set(range(len(given))).difference(kept)):
        message = f"Left out {counted(len(empty), 'empty column')}, at position {listed(at + 1 for at in empty)}."
        grid.findings.append(Finding("empty_columns", message, "note"))
    names = _unique([given[at] or f"column_{number}" for number, at in enumerate(kept, 1)])
    if like:
        known = {loose_name(name): name for name in like.kinds if name not in names}
        names = [name if name in like.kinds else known.pop(loose_name(name), name) for name in names]
    changed = {
        name: given[at] for name, at in zip(names, kept, strict=True) if loose_name(name) != loose_name(given[at])
    }
    if grid.names is not None and changed:
        pairs = listed(
            f"{f'another {old}' if old else 'a column with no name'} is now {new}" for new, old in changed.items()
        )
        grid.findings.append(
            Finding("columns_renamed", f"Each column needs its own name: {pairs}.", "note", tuple(changed))
        )
    return dict(zip(names, kept, strict=True))


def _by_position(grid: Grid, filled: list[int], like: Table, without: str | None) -> dict[str, int] | None:
    # An empty column may be a feature that these few rows lack, or only a trailing separator.
    for positions in (range(len(grid.columns)), range(filled[-1] + 1), filled):
        for names in (list(like.kinds), [name for name in like.kinds if name != without]):
            if len(names) == len(positions):
                return dict(zip(names, positions, strict=True))
    return None


def _unique(names: list[str]) -> list[str]:
    taken, seen, unique = set(names), Counter[str](), []
    for name in names:
        new = name
        seen[name] += 1
        while seen[name] > 1 and (new := f"{name}_{seen[name]}") in taken:
            seen[name] += 1
        taken.add(new)
        unique.append(new)
    return unique
