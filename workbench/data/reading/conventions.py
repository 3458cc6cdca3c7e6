"""How a file writes its numbers and dates. What one column shows beyond doubt speaks for those that leave it open."""

from collections.abc import Callable
from dataclasses import field
from itertools import compress

import numpy as np

from workbench.data.reading import dates, numbers
from workbench.data.reading.cells import Words, probe_of
from workbench.data.reading.remarks import Remark
from workbench.data.table import Table
from workbench.results import Array, Changes, record
from workbench.settings import Kind, Settings

# With fewer values, such as "36 months" and "60 months" or the hours of the day, categories serve as well.
_FEWEST_MEASURES, _FEWEST_CLOCKS = 10, 50


@record
class Parsed:
    values: Array  # NaN or NaT for a text that can't be read
    format: dict[str, str] = field(default_factory=dict)  # what a later file needs: decimal, unit or date_order
    remarks: list[Remark] = field(default_factory=list)


def measured_kind(probe: list[str]) -> Kind | None:
    """Whether most of these values are numbers, or dates."""
    has_measure = len(probe) > _FEWEST_MEASURES and numbers.shared_measure(probe)
    are_clocks = len(probe) > _FEWEST_CLOCKS and _mostly(numbers.is_clock, probe)
    if has_measure or are_clocks or _mostly(numbers.is_number, probe):
        return "number"
    return "date" if _mostly(dates.is_date, probe) else None


def _mostly(test: Callable[[str], bool], texts: list[str]) -> bool:
    return bool(texts) and 2 * sum(map(test, texts)) >= len(texts)


class Conventions:
    """A setting comes first, then the column's own cells, then the training file `like`, then the other columns."""

    def __init__(self, settings: Settings, layout: Changes, like: Table | None, columns: list[Words]) -> None:
        self.settings, self.like = settings, like
        probes = [[one for one in probe_of(words.levels) if one not in words.stored_numbers] for words in columns]
        numeric = [probe for probe in probes if _mostly(numbers.is_number, probe)]
        doubtful = [one for probe in numeric if any(map(numbers.is_ambiguous, probe)) for one in probe]
        self.decimal = layout.get("decimal") or numbers.shown_decimal(one for probe in numeric for one in probe)
        self.likely_decimal = numbers.likely_decimal(doubtful, layout.get("separator"))
        dated = [one for probe in probes if _mostly(dates.is_date, probe) for one in probe]
        day, month = (np.isnat(dates.parse_dates(dated, order)).sum() for order in dates.OTHER_ORDER)
        shown_order = None if day == month else "day_first" if day < month else "month_first"
        self.date_order = layout.get("date_order") or shown_order

    def learned(self, name: str) -> dict[str, str]:
        return self.like.formats.get(name, {}) if self.like else {}

    def as_numbers(self, name: str, texts: list[str], stored: frozenset[str]) -> Parsed:
        """`stored` are the texts that a workbook held as numbers, and so have a point whatever the convention."""
        if _mostly(numbers.is_clock, probe := probe_of(texts)):
            return Parsed(np.array(list(map(numbers.parse_clock, texts))), remarks=[("clock_times", "")])
        if measure := numbers.shared_measure(probe):
            texts = [text.removesuffix(measure) for text in texts]
        decimal, remarks = self._decimal(name, [text for text in texts if text not in stored] if stored else texts)
        values = numbers.parse_numbers(texts, decimal)
        if not self.settings.decimal and len(unread := np.flatnonzero(np.isnan(values))):
            values[unread] = numbers.parse_numbers([texts[one] for one in unread], numbers.OTHER_MARK[decimal])
            remarks += [] if np.isnan(values[unread]).all() else [("mixed_decimals", decimal)]
        if stored:
            places = [at for at, text in enumerate(texts) if text in stored]
            values[places] = [float(texts[at]) for at in places]
        if not (unit := measure.strip() or numbers.units(list(compress(texts, np.isfinite(values).tolist())))):
            return Parsed(values, {"decimal": decimal}, remarks)
        remarks.append(("mixed_units" if " " in unit else "units_dropped", unit))
        remarks += [("unit_differs", unit)] if self.learned(name).get("unit", unit) != unit else []
        return Parsed(values, {"decimal": decimal, "unit": unit}, remarks)

    def _decimal(self, name: str, texts: list[str]) -> tuple[str, list[Remark]]:
        doubtful = next(filter(numbers.is_ambiguous, probe := probe_of(texts)), None)
        if shown := self.settings.decimal or numbers.shown_decimal(texts if doubtful else probe):
            return shown, []
        known = self.learned(name).get("decimal") or self.decimal
        if known and doubtful and self._was_whole(name) and not numbers.parse_number(doubtful, known).is_integer():
            return numbers.OTHER_MARK[known], [("ambiguous_decimal", numbers.OTHER_MARK[known])]
        if known or not doubtful:
            return known or "point", []
        return self.likely_decimal, [("ambiguous_decimal", self.likely_decimal)]

    def _was_whole(self, name: str) -> bool:
        """Whether the training file had whole numbers here that ran into thousands."""
        if not self.like or self.like.kinds.get(name) != "number":
            return False
        values = self.like.arrays[name]
        return not (values > np.floor(values)).any() and bool((np.abs(values) >= 1000).any())

    def as_dates(self, name: str, texts: list[str]) -> Parsed:
        if not dates.has_open_order(texts):
            values = dates.parse_dates(texts, "day_first")
            are_numbers = np.isnat(values).all()
            return Parsed(dates.numbers_as_dates(numbers.parse_numbers(texts, "point")) if are_numbers else values)
        known = self.settings.date_order or self.learned(name).get("date_order") or self.date_order
        order = known or "day_first"
        values = dates.parse_dates(texts, order)
        remarks = []
        if not self.settings.date_order and (not known or np.isnat(values).any()):
            other = dates.parse_dates(texts, dates.OTHER_ORDER[order])
            if (gain := np.isnat(values).sum() - np.isnat(other).sum()) > 0:
                order, values = dates.OTHER_ORDER[order], other
                remarks += [("date_order_differs", order)] if "date_order" in self.learned(name) else []
            elif gain == 0 and not known and not np.array_equal(values, other, equal_nan=True):
                remarks.append(("ambiguous_dates", order))
        return Parsed(values, {"date_order": order}, remarks)
