"""Findings that can be true of many columns, and are then said once for all of them."""

from dataclasses import replace

from workbench.data.reading.dates import OTHER_ORDER
from workbench.data.reading.numbers import OTHER_MARK
from workbench.results import Finding
from workbench.wording import listed

Remark = tuple[str, str]  # a code, and the detail for its message
_NOTES = {
    "units_dropped": "the unit {} is dropped, and the figures are kept as written.",
    "clock_times": "times are read as numbers, with 17:30 as 17.5.",
    "missing_marker": "{} counts as missing, because it marks missing numbers in this data.",
}
_WARNINGS = {
    "ambiguous_decimal": "figures such as 1,234 or 1.234 fit either decimal mark. They are read with a decimal {}.",
    "mixed_decimals": "decimal points and commas are mixed. Where either fits, the {} is the decimal mark.",
    "mixed_units": "the signs {} are mixed, and the figures are not converted.",
    "unit_differs": "the unit is {}, unlike in the training data, and the figures are not converted.",
    "percent_as_fraction": "no value is above 1, but the training data had percentages, with 45% read as 45.",
    "ambiguous_dates": "dates such as 03/04/2021 fit either order of day and month. They are read {}.",
    "date_order_differs": "unlike in the training data, the dates only fit when read {}.",
    "sheet_errors": "the spreadsheet error {} counts as missing.",
}


def shared_finding(code: str, detail: str, columns: list[str]) -> Finding:
    message = f"In {listed(columns)}, " + (_NOTES | _WARNINGS)[code].format(detail.replace("_", " "))
    finding = Finding(code, message, "note" if code in _NOTES else "warning", tuple(columns))
    if code == "ambiguous_decimal":
        other = OTHER_MARK[detail]
        return replace(finding, remedy_label=f"Use the decimal {other}", remedy={"decimal": other})
    if code == "ambiguous_dates":
        other = OTHER_ORDER[detail]
        return replace(finding, remedy_label=f"Read {other.replace('_', ' ')}", remedy={"date_order": other})
    return finding
