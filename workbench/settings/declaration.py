"""How a setting is declared, checked, and written as the text that flags and form fields hold."""

import csv
import difflib
import io
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Self, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from workbench.errors import WorkbenchError

AUTO = "auto"


@dataclass(frozen=True)
class Setting:
    """One declaration. A default of None means that the workbench chooses, or that the setting is off."""

    label: str
    help: str
    section: str
    at_least: float | None = None
    above: float | None = None
    at_most: float | None = None
    below: float | None = None
    advanced: bool = False  # folded away in the window
    log: bool = False  # searched and plotted on a logarithmic scale
    joiner: str = ","
    # The rest is read off the field by `Declared.declarations`.
    name: str = ""
    default: Any = None
    shape: Literal["one", "list", "map"] = "one"
    item: type = str
    choices: tuple[str, ...] = ()
    optional: bool = False

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    def parse(self, text: str) -> Any:
        """The value that `text` stands for; the model then checks its type and range."""
        text = text.strip()
        free_text = self.item is str and not self.choices
        if self.optional and (not text or (text.lower() == AUTO and not free_text)):
            return None
        if self.shape == "one":
            return text if free_text else text.lower()
        if not free_text and self.shape == "list":
            return [] if text.lower() == "none" else re.split(r"[\s,/x×;]+|(?<=\d)-", text) if text else []
        items = [item.strip() for item in next(csv.reader([text], skipinitialspace=True), []) if item.strip()]
        return items if self.shape == "list" else dict(map(self._pair, items))

    def _pair(self, item: str) -> tuple[str, str]:
        old, arrow, new = item.partition("->" if "->" in item else "=")
        if not arrow:
            raise WorkbenchError(f"{self.label} takes pairs such as old->new; got {item!r}.", setting=self.name)
        return old.strip(), new.strip()

    def format(self, value: Any) -> str:
        """The text that `parse` turns back into `value`."""
        if value is None:
            return AUTO if self.item is not str or self.choices else ""
        if self.shape == "one":
            return _format_item(value)
        if self.shape == "list" and self.item is not str:
            return self.joiner.join(map(_format_item, value)) or "none"
        items = value if self.shape == "list" else [f"{old}->{new}" for old, new in value.items()]
        csv.writer(line := io.StringIO(), lineterminator="").writerow(items)
        return line.getvalue()

    def check_range(self, value: Any) -> None:
        for number in value if isinstance(value, tuple) else [value]:
            if isinstance(number, int | float) and not self._allows(number):
                bounds = {"at least": self.at_least, "above": self.above, "at most": self.at_most, "below": self.below}
                wanted = " and ".join(f"{word} {bound:,.10g}" for word, bound in bounds.items() if bound is not None)
                is_share = 1 in (self.below, self.at_most) and 2 <= number < 100
                hint = f" For {number:g}%, use {number / 100:g}." if is_share else ""
                raise WorkbenchError(f"{self.label} must be {wanted}; got {number:,.10g}.{hint}", setting=self.name)

    def _allows(self, number: float) -> bool:
        return (
            (self.at_least is None or number >= self.at_least)
            and (self.above is None or number > self.above)
            and (self.at_most is None or number <= self.at_most)
            and (self.below is None or number < self.below)
        )

    def expected(self) -> str:
        if self.choices:
            return "one of " + ", ".join(self.choices)
        one = {int: "a whole number", float: "a number", bool: "yes or no", str: "text"}[self.item]
        return one if self.shape == "one" else f"a list, each item {one}"


def _format_item(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)


def setting(default: Any, label: str, help: str, section: str, **details: Any) -> Any:
    field = Field(default)
    field.metadata.append(Setting(label, help, section, **details))
    return field


class Declared(BaseModel):
    """A frozen set of settings. Values may be given typed or as text; a bad one raises WorkbenchError."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)

    @classmethod
    @cache
    def declarations(cls) -> dict[str, Setting]:
        return {name: _complete(name, field) for name, field in cls.model_fields.items()}

    @classmethod
    def declaration(cls, name: str) -> Setting:
        declared = cls.declarations()
        if (found := declared.get(name.strip().replace("-", "_"))) is None:
            close = difflib.get_close_matches(name, declared, n=1)
            raise WorkbenchError(f"There is no setting {name!r}." + (f" Did you mean {close[0]}?" if close else ""))
        return found

    @model_validator(mode="wrap")
    @classmethod
    def _parse_and_check(cls, given: Any, validate: Any) -> Any:
        if not isinstance(given, Mapping):
            return validate(given)
        values = {}
        for name, value in given.items():
            declared = cls.declaration(name)
            if declared.shape == "list" and isinstance(value, int | float):
                value = [value]
            values[declared.name] = declared.parse(value) if isinstance(value, str) else value
        try:
            model = validate(values)
        except ValidationError as error:
            declared = cls.declaration(str((first := error.errors()[0])["loc"][0]))
            message = f"{declared.label} must be {declared.expected()}; got {first['input']!r}."
            raise WorkbenchError(message, setting=declared.name) from None
        for name in values:
            cls.declaration(name).check_range(getattr(model, name))
        return model

    def changed(self, changes: Mapping[str, Any] | None = None, /, **more: Any) -> Self:
        given = {self.declaration(name).name: value for name, value in {**(changes or {}), **more}.items()}
        checked = self.model_validate(given)
        return self.model_copy(update={name: getattr(checked, name) for name in given})

    def of(self, *sections: str) -> dict[str, Any]:
        return {name: getattr(self, name) for name, one in self.declarations().items() if one.section in sections}

    def differences(self, other: Self) -> dict[str, Any]:
        """This one's values wherever `other` has another."""
        return {name: value for name, value in self if getattr(other, name) != value}

    def text(self, name: str) -> str:
        return self.declaration(name).format(getattr(self, name))


def _complete(name: str, field: Any) -> Setting:
    kind, optional = field.annotation, False
    if get_origin(kind) in (Union, UnionType):
        (kind,), optional = [part for part in get_args(kind) if part is not NoneType], True
    shape = {tuple: "list", dict: "map"}.get(get_origin(kind), "one")
    if shape != "one":
        kind = get_args(kind)[0]
    choices = get_args(kind) if get_origin(kind) is Literal else ()
    read_off = {"shape": shape, "item": str if choices else kind, "choices": choices, "optional": optional}
    return Setting(**vars(field.metadata[-1]) | read_off | {"name": name, "default": field.default})
