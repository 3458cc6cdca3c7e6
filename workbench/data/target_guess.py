"""Which column to predict when none is given."""

from workbench.data.names import words_of
from workbench.data.samples import find_sample
from workbench.data.table import Table
from workbench.settings import Settings

_TARGET_NAMES = ("target", "label", "class", "y", "outcome", "response", "churn", "survived", "diagnosis", "species")
# These name a target less surely, so they only count where the last column shows no sign of being one.
_OUTCOMES = {
    *("attrition", "churned", "default", "fraud", "result", "status", "type", "category", "quality", "rating"),
    *("price", "sales", "charges", "income", "salary", "score", "grade", "risk", "标签", "类别"),
}


def guess_target(table: Table, settings: Settings) -> str:
    """A sample's own target, else a column named like one, else the last column that could be one."""
    sample = find_sample(table.origin) if table.origin.partition(":")[0] == table.name else None
    if sample and (own := settings.rename.get(sample.target, sample.target)) in table.kinds:
        return own
    spoken_for = {*settings.exclude, settings.group, settings.order_by}
    names = [name for name in table.kinds if name not in spoken_for] or list(table.kinds)
    last = next((name for name in reversed(names) if _could_be_target(table, name)), names[-1])
    by_words = {" ".join(words_of(name)).removeprefix("is "): name for name in names}
    if "z" in by_words or ("x" in by_words and by_words.get("y") != last):
        by_words.pop("y", None)  # a coordinate
    named = [by_words[word] for word in _TARGET_NAMES if word in by_words]
    if _OUTCOMES.union(_TARGET_NAMES).isdisjoint(words_of(last)) and table.frame[last].nunique() > 2:
        named += [name for words, name in reversed(by_words.items()) if words in _OUTCOMES]
    # Files without a header often lead with their one column of labels.
    labelled = [name for name in names if table.kinds[name] != "number"]
    leading = labelled if labelled == names[:1] == ["column_1"] else []
    return next((name for name in [*named, *leading] if _could_be_target(table, name)), last)


def _could_be_target(table: Table, name: str) -> bool:
    column, kind = table.frame[name], table.kinds[name]
    if kind in ("date", "text") or column.count() < len(column) / 2:
        return False
    return 2 <= column.nunique() <= (len(column) if kind == "number" else min(100, max(2, len(column) // 2)))
