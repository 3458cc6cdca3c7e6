"""The colours of charts, reports and the window. Those that must be told apart are safe for colour-blind readers."""

from dataclasses import dataclass
from typing import TypeAlias

Role: TypeAlias = str | int  # a colour of the Theme by name, or the n-th of its series

LABEL_ROLES: dict[str, str] = {
    "good_fit": "good",
    "high_bias": "bias",
    "high_variance": "variance",
    "high_bias_and_variance": "bad",
    "inconclusive": "muted",
    "diverged": "bad",
}


@dataclass(frozen=True)
class Theme:
    is_dark: bool
    background: str  # of a chart or a card
    window: str  # behind the cards
    text: str
    muted: str
    border: str
    grid: str
    accent: str
    train: str
    validation: str
    good: str
    warning: str
    bad: str
    neutral: str
    bias: str
    variance: str
    mismatch: str
    series: tuple[str, ...]  # for classes, layers and runs

    def colour(self, role: Role) -> str:
        return getattr(self, role) if isinstance(role, str) else self.series[role % len(self.series)]


# fmt: off
LIGHT = Theme(
    is_dark=False, background="#ffffff", window="#f4f5f7", text="#1c2330", muted="#626c7c", border="#d5d9e0",
    grid="#eceef2", accent="#3d5fc4", train="#0072b2", validation="#e07b00",
    good="#0b8161", warning="#a86400", bad="#c23b32", neutral="#aab2bf",
    bias="#7a52b8", variance="#c2477f", mismatch="#8a7400",
    series=("#6a4cb5", "#1b9e8a", "#cc6677", "#b39b1e", "#4ba3d3", "#882255", "#117733", "#8c613c", "#332288",
            "#77808c"),
)
DARK = Theme(
    is_dark=True, background="#1e222a", window="#16191f", text="#e6e9ef", muted="#9aa4b4", border="#3a414e",
    grid="#2a303a", accent="#7c9bf5", train="#56b4e9", validation="#f5a63c",
    good="#43c59e", warning="#e8b04a", bad="#f27d72", neutral="#667082",
    bias="#b294ec", variance="#ef86b5", mismatch="#d6c25a",
    series=("#a78bf0", "#3cc9b0", "#ee8899", "#ddcc77", "#88ccee", "#cf62a8", "#6cbf5a", "#c79a70", "#7480e8",
            "#b4bcc8"),
)
# fmt: on
