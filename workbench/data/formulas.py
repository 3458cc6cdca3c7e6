"""The two little languages of the edits: formulas for derived features, and conditions on rows."""

import ast
import operator
import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from workbench.data.columns import as_floats, as_labels, find_column
from workbench.data.table import Table
from workbench.errors import WorkbenchError
from workbench.results import Array
from workbench.settings import Settings
from workbench.wording import listed

_FUNCTIONS = {name: getattr(np, name) for name in ("sin", "cos", "tan", "tanh", "exp", "log", "sqrt", "abs")}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.USub: np.negative,
}
_SPELLINGS = str.maketrans({"^": "**", "×": "*", "−": "-"})
_ORDERINGS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
_TEST = re.compile(r"\s+is\s+(?P<negated>not\s+)?missing$|\s*(?P<sign><=|>=|!=|==|=|<|>)\s*(?P<value>.+)", re.I)


def name_and_formula(text: str) -> tuple[str, str]:
    """A formula is its own name, unless it is written as `bmi = weight / height^2`."""
    named = re.fullmatch(r"([\w ]+?)\s*=\s*(.+)", text)
    return (named[1], named[2]) if named else (text, text)


def _with_placeholders(formula: str, table: Table, settings: Settings) -> tuple[str, dict[str, str]]:
    """Column names may hold spaces and signs, so each gives way to a name that Python can parse."""
    # A feature that is named by its formula doesn't count: x*y^2 is not the square of x*y.
    names = [name for name in table.kinds if name in formula and not name.isdecimal() and name not in settings.derive]
    bare = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
    columns: dict[str, str] = {}

    def placeholder(found: re.Match[str]) -> str:
        columns[key := f"_{len(columns)}"] = found[1] or found[2]
        return f" {key} "

    pattern = rf"`([^`]+)`|(?<![\w.])({bare})(?![\w(])"
    return re.sub(pattern, placeholder, formula.replace("²", "^2").replace("³", "^3")), columns


def inputs_of(formula: str, table: Table, settings: Settings) -> set[str]:
    return set(_with_placeholders(formula, table, settings)[1].values())


def evaluate(formula: str, table: Table, settings: Settings) -> Array:
    """The formula's value in each row; NaN where it has none, as for the log of a negative number."""
    text, columns = _with_placeholders(formula, table, settings)

    def refusal(cause: str) -> WorkbenchError:
        return WorkbenchError(f"Can't derive {formula}: {cause}.", setting="derive")

    def value(node: ast.expr) -> Any:
        match node:
            case ast.Constant(value=int() | float() as number):
                return float(number)
            case ast.Name(id="pi"):
                return np.pi
            case ast.Name(id=key):
                if (name := columns.get(key, key)) not in table.kinds:
                    raise refusal(f"{table.name} has no column {name!r}")
                if table.kinds[name] != "number":
                    raise refusal(f"{name} is a {table.kinds[name]} column, and a formula needs numbers")
                return as_floats(table.frame[name])
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
                return _OPERATORS[type(sign)](value(left), value(right))
            case ast.UnaryOp(sign, operand) if type(sign) in _OPERATORS:
                return _OPERATORS[type(sign)](value(operand))
            case ast.Call(ast.Name(id=function), [argument], []) if function in _FUNCTIONS:
                return _FUNCTIONS[function](value(argument))
        raise SyntaxError

    try:
        with np.errstate(all="ignore"):
            values = value(ast.parse(text.translate(_SPELLINGS).strip(), mode="eval").body)
    except (SyntaxError, ValueError, OverflowError, RecursionError):
        raise refusal(f"use column names, numbers, + - * / ^ and the functions {', '.join(_FUNCTIONS)}") from None
    if not columns:
        raise refusal("it uses no column")
    return np.where(np.isfinite(values), values, np.nan)


def rows_meeting(condition: str, table: Table, settings: Settings) -> Array:
    """A bool for each row. A missing cell meets only `is missing` and `!=`."""

    def refusal(cause: str) -> WorkbenchError:
        return WorkbenchError(f"Can't keep rows by {condition!r}: {cause}.", setting="keep_rows")

    # A name can hold a sign itself, so the search starts after the longest name that fits.
    name_length = max((len(name) for name in table.kinds if condition.startswith(name)), default=1)
    if not (test := _TEST.search(condition, name_length)):
        raise refusal("write a condition such as age >= 18, region = EU|US or age is not missing")
    name = find_column(table, condition[: test.start()].strip(" `"), settings, "keep_rows")
    column, kind, sign = table.frame[name], table.kinds[name], test["sign"]
    if not sign:
        return column.isna().to_numpy() != bool(test["negated"])
    wanted: list[Any] = [part.strip().strip("'\"") for part in test["value"].split("|")]
    if kind in ("number", "date"):
        try:
            wanted = [float(part) if kind == "number" else pd.Timestamp(part).tz_localize(None) for part in wanted]
        except ValueError:
            example = "18" if kind == "number" else "2021-04-25"
            raise refusal(f"{name} is a {kind} column, so compare it with one such as {example}") from None
    elif sign in _ORDERINGS:
        raise refusal(f"{name} is a {kind} column, which takes only = and !=")
    else:
        levels = as_labels(column).categories.tolist()
        spelling = {level.casefold(): level for level in levels} | {level: level for level in levels}
        if unknown := [part for part in wanted if part not in spelling and part.casefold() not in spelling]:
            raise refusal(f"{name} is never {unknown[0]!r}; it holds {listed(levels)}")
        wanted = [spelling.get(part) or spelling[part.casefold()] for part in wanted]
    if sign not in _ORDERINGS:
        return column.isin(wanted).to_numpy() != (sign == "!=")
    if len(wanted) > 1:
        raise refusal(f"{sign} takes one value")
    return _ORDERINGS[sign](column, wanted[0]).to_numpy()
