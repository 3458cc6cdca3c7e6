"""A finding with its one-click remedy."""

from collections.abc import Callable

from workbench.results import Changes, Finding
from workbench.ui.widgets.basic import Callout, Slot


def finding_callout(
    finding: Finding, change: Callable[[Changes], object], cross_validate: Slot, stacked: bool = False
) -> Callout:
    action = cross_validate if finding.offers_cv else (lambda: change(finding.remedy)) if finding.remedy else None
    return Callout(stacked).say(finding.message, finding.severity, finding.remedy_label, action)
