"""What the form says around each setting: whether it applies, what it offers, and what "auto" comes to."""

from collections.abc import Callable

from workbench.report.sections.cells import choice_name
from workbench.results import Part
from workbench.settings import SPLIT_PRESETS, Settings
from workbench.ui.state.draft import Draft

COLUMN_SETTINGS = ("target", "group", "order_by")
PRESETS: dict[str, tuple[str, ...]] = {
    "split": SPLIT_PRESETS,
    "hidden": ("none", "8", "32,32", "64,64", "128,128", "256,128", "512,512"),
    "convolutions": ("none", "16,32", "32,64"),
    "encoding": ("utf-8", "cp1252", "cp1250", "cp1251", "utf-16", "gb18030", "big5", "cp932"),
    "sheet": (),
}
_FOR_IMAGES = ("convolutions", *Settings().of("Augmentation"))
_FOR_TABLES = ("exclude", "include", "kinds", "rename", "derive", "degree", "scaling", "max_categories", "max_features")
_FOR_TASKS = {
    "positive_class": ("binary",),
    "threshold": ("binary",),
    "class_weights": ("binary", "multiclass"),
    "loss": ("regression",),
}
_NEEDS: dict[str, Callable[[Settings], object]] = {
    "weight_decay": lambda settings: settings.optimizer == "adamw",
    "init_scale": lambda settings: settings.initializer == "normal",
    "batch_norm_position": lambda settings: settings.batch_norm,
    "patience": lambda settings: settings.early_stopping,
    "group_prefix": lambda settings: settings.group,
}
_BLANKS = {
    "train_rows": "all",
    "max_features": "all",
    "achievable_error": "estimated",
    "threshold": "auto",
    "relabel": "such as 1->sick",
    "keep_rows": "such as age >= 18",
    "derive": "such as x^2, x*y",
    "missing": "such as -999",
}


def applies(name: str, draft: Draft) -> bool:
    """A setting that is set or at fault is always shown, so that nothing hidden shapes a run."""
    declared, source, dataset = Settings.declaration(name), draft.checked.source, draft.checked.dataset
    if name in draft.problems or getattr(draft.values, name) != declared.default:
        return True
    if declared.section == "Reading":
        return source is None or name in source.main.layout or (name == "missing" and source.main.images is None)
    if name in _FOR_IMAGES or name in _FOR_TABLES:
        return (name in _FOR_IMAGES) == bool(source and source.main.images is not None)
    if name in _FOR_TASKS:
        return bool(dataset and dataset.target.task in _FOR_TASKS[name])
    return name not in _NEEDS or bool(_NEEDS[name](draft.values))


def options(name: str, draft: Draft) -> list[str] | None:
    checked = draft.checked
    if name in COLUMN_SETTINGS:
        return [one.name for one in checked.columns]
    if name == "positive_class":
        return list(checked.dataset.target.classes[:2]) if checked.dataset else []
    return list(checked.source.main.sheets) if name == "sheet" and checked.source else None


def _used(draft: Draft) -> Settings:
    checked = draft.checked
    return checked.resolved or (checked.dataset.settings if checked.dataset else draft.values)


def automatic(name: str, draft: Draft) -> str:
    """What the setting's field stands for while it is empty."""
    declared, source = Settings.declaration(name), draft.checked.source
    if name in _BLANKS:
        return _BLANKS[name]
    if not declared.optional:
        return declared.format(declared.default) or "none"
    if name in ("group", "order_by", "validation_file", "test_file"):
        return "none"
    value = source.main.layout.get(name) if declared.section == "Reading" and source else getattr(_used(draft), name)
    if value is None or getattr(draft.values, name) is not None:
        return "auto"
    text = declared.format(value)
    return f"{choice_name(text) if declared.choices or declared.item is bool else text} (auto)"


def hint(name: str, draft: Draft) -> str:
    used, dataset = _used(draft), draft.checked.dataset
    if name == "l2" and dataset and used.l2:
        return f"textbook λ = {2 * dataset.summary.count(Part.TRAIN) * used.l2:,.4g}"
    if name in ("dropout", "input_dropout") and (share := getattr(used, name)):
        return f"keep probability {1 - share:.3g}"
    return ""
