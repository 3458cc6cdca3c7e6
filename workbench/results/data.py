"""Records that describe a dataset and how its columns become a network's inputs."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

from workbench.results.base import Array, Finding, record
from workbench.settings import Kind, Task


class Part(IntEnum):
    UNUSED = 0
    TRAIN = 1
    TRAIN_DEV = 2  # held out of training and drawn like it, to tell variance from mismatch
    VALIDATION = 3
    TEST = 4


@dataclass(frozen=True)
class Target:
    name: str
    task: Task
    classes: tuple[str, ...] = ()  # as the user typed them
    positive: int | None = None  # an index into `classes`, for two classes

    @property
    def outputs(self) -> int:
        return len(self.classes) if self.task == "multiclass" else 1


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    kind: Kind
    role: Literal["feature", "target", "ignored"]
    missing: int
    distinct: int
    reason: str = ""  # why it is ignored
    spread: tuple[float, ...] = ()  # a small histogram, or the shares of the commonest levels
    example: str = ""  # such as "0.42 to 80" or "male, female"


@dataclass(frozen=True)
class PartSummary:
    part: Part
    rows: int
    class_shares: tuple[float, ...] = ()


@dataclass(frozen=True)
class DataSummary:
    name: str
    origin: str  # the path or sample name that the data came from; empty for a DataFrame
    credit: str
    rows: int
    target: Target
    columns: tuple[ColumnSummary, ...]  # the file's own columns in order, then derived ones
    parts: tuple[PartSummary, ...]
    split_method: str  # in words, such as "at random, stratified by Churn"
    findings: tuple[Finding, ...]
    image_shape: tuple[int, int, int] | None = None

    def count(self, part: Part) -> int:
        return sum(one.rows for one in self.parts if one.part == part)


@record
class UsedSplit:
    """Which rows of a snapshot were learned from. It outlives its runs, so that the test set's standing is known."""

    snapshot: str
    kinds: dict[str, Kind]  # of the main file's columns
    parts: Array


@dataclass(frozen=True)
class NumberInput:
    """One input, (value − centre) / scale with `fill` for a missing value, then a 0/1 input if `flag_missing`."""

    column: str
    fill: float
    centre: float
    scale: float
    flag_missing: bool = False
    date_part: str = ""  # for a date column, which number is taken from it
    type: Literal["number"] = "number"

    @property
    def width(self) -> int:
        return 1 + self.flag_missing


@dataclass(frozen=True)
class CategoryInput:
    """A 0/1 input for each level, then one for all other levels if `other`, then one if `flag_missing`."""

    column: str
    levels: tuple[str, ...]
    other: bool = False
    flag_missing: bool = False
    type: Literal["category"] = "category"

    @property
    def width(self) -> int:
        return len(self.levels) + self.other + self.flag_missing


@dataclass(frozen=True)
class Encoding:
    """Everything fitted on the training rows besides the weights."""

    inputs: tuple[NumberInput | CategoryInput, ...] = ()
    image_shape: tuple[int, int, int] | None = None  # images go in as pixel / 255, flattened
    target_centre: float = 0.0
    target_scale: float = 1.0

    @property
    def width(self) -> int:
        if self.image_shape:
            height, width, channels = self.image_shape
            return height * width * channels
        return sum(one.width for one in self.inputs)
