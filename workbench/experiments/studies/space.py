"""The values that a search or curve tries for each setting."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.errors import WorkbenchError
from workbench.experiments.studies.trial import FEATURE_SETTINGS
from workbench.settings import Setting, Settings

_RANGE_POINTS = 6
# Offered for a setting that is named without values, and searched when none is named.
SUGGESTED = {
    "l2": "0,1e-5,1e-4,1e-3,1e-2,1e-1,1",
    "l1": "0,1e-5,1e-4,1e-3,1e-2,1e-1",
    "dropout": "0,0.1,0.2,0.35,0.5,0.7",
    "hidden": "none,4,16,16x16,64x64,256x256",
    "learning_rate": "1e-5,1e-4,1e-3,1e-2,1e-1",
    "batch_size": "16,32,64,128,256",
    "epochs": "3,10,30,100,300",
    "degree": "1,2,3,5,9,15",
}
_USUAL_SEARCH = {"learning_rate": "3e-4..2e-2", "l2": "1e-6..1e-1", "dropout": "0..0.5", "hidden": "32,64x64,128x128"}


def can_vary(setting: Setting) -> bool:
    """Anything that leaves the rows, their targets and the split as they are."""
    is_model = setting.section in ("Network", "Training", "Augmentation") and setting.name != "engine"
    return is_model or setting.name in (*FEATURE_SETTINGS, "threshold")


@dataclass(frozen=True)
class Axis:
    setting: Setting
    values: tuple[Any, ...]  # for a range, some points spread over it
    is_range: bool = False

    @property
    def is_log(self) -> bool:
        return self.is_range and self.setting.log and self.values[0] > 0

    def edge(self, value: Any) -> str:
        """ "lowest" or "highest" if `value` lies at an end beyond which there is more to try."""
        if self.setting.shape != "one" or self.setting.item not in (int, float) or len(self.values) < 2:
            return ""
        low, high, value = (np.log if self.is_log else np.array)([min(self.values), max(self.values), value])
        margin = 0.08 * (high - low) * self.is_range
        if value <= low + margin and min(self.values) != self.setting.at_least:
            return "lowest"
        return "highest" if value >= high - margin and max(self.values) != self.setting.at_most else ""


def axes_of(space: dict[str, str]) -> list[Axis]:
    """Values are parted by commas, with x between layers (64x64), or else by semicolons. low..high is a range."""
    return [_axis(Settings.declaration(name), text.strip()) for name, text in (space or _USUAL_SEARCH).items()]


def _axis(setting: Setting, text: str) -> Axis:
    if not can_vary(setting):
        raise WorkbenchError(
            f"{setting.label} can't be varied in a study, whose trials all share their rows and split.", setting="space"
        )
    text = text or SUGGESTED.get(setting.name) or ",".join(setting.choices or ["no", "yes"] * (setting.item is bool))

    def value(item: Any) -> Any:
        try:
            parsed = getattr(Settings().changed({setting.name: item}), setting.name)
        except WorkbenchError as error:
            raise WorkbenchError(str(error), setting="space") from None
        if parsed is None:
            raise WorkbenchError(
                f"Give values to try for {setting.label}, such as {setting.name}=1,2,4.", setting="space"
            )
        return parsed

    if ".." not in text:
        items = [item for item in text.split(";" if ";" in text else ",") if item.strip()] or [""]
        return Axis(setting, tuple(dict.fromkeys(map(value, items))))
    low, high = map(value, text.split("..", 1))
    if setting.shape != "one" or setting.item not in (int, float) or low >= high:
        raise WorkbenchError(
            f"A range runs from a lower number to a higher one; got {setting.name}={text}.", setting="space"
        )
    points = (np.geomspace if setting.log and low > 0 else np.linspace)(low, high, _RANGE_POINTS)[1:-1]
    inner = [round(point) if setting.item is int else float(f"{point:.3g}") for point in points]
    return Axis(setting, tuple(dict.fromkeys([low, *inner, high])), is_range=True)
