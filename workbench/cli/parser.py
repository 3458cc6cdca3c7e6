"""The commands and their flags. Flags for settings come from the settings' own declarations."""

import sys
from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NoReturn

from workbench.errors import WorkbenchError
from workbench.settings import DATA_SECTIONS, Declared, Setting, Settings, StudyPlan
from workbench.settings.text import read_toml

_COMMANDS = {
    "window": "open the window; this is what plain `workbench [DATA | PROJECT]` does",
    "inspect": "show how a file was read, and what is wrong with it",
    "train": "train one network, and show its metrics and verdict",
    "cv": "cross-validate",
    "search": "search over settings",
    "curve": "draw a learning curve or a validation curve",
    "ensemble": "bag networks, and measure bias and variance from them",
    "runs": "list a project's runs and studies",
    "show": "show a run or a study",
    "edit": "name, annotate, pin, delete or re-judge a run",
    "fix": "try the remedies for a run's verdict",
    "resume": "go on with a stopped study",
    "compare": "test whether one run is really better than another",
    "average": "make a run from the average of others",
    "gradients": "check a run's gradients against finite differences",
    "finalize": "retrain on training plus validation rows, and score the test set",
    "predict": "apply a run to a new file",
    "rank": "list held-out rows, the likeliest positive first",
    "report": "write an HTML, PDF or Excel report",
    "export": "write a .keras model with its input encoding and settings",
}
_STUDIES = ("cv", "search", "curve", "ensemble")
_ON_DATA = ("inspect", "train", *_STUDIES)
_SCORING = ("scheme", "folds", "repeats")
_PREFIX = "setting:"  # keeps settings apart from a command's own arguments


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise WorkbenchError(f"{self.prog}: {message}. See `{self.prog} --help`.")

    def parse_args(self, args: Any = None, namespace: Any = None) -> Any:
        arguments, unknown = self.parse_known_args(args, namespace)
        if unknown:
            flags = [one.flag for one in Settings.declarations().values() if one.flag != unknown[0]]
            hint = "".join(f" Did you mean {flag}?" for flag in get_close_matches(unknown[0], flags, 1, 0.75))
            command = f"workbench {arguments.command}"
            raise WorkbenchError(f"{command} doesn't take {' '.join(unknown)}.{hint} See `{command} --help`.")
        return arguments


def words_of(words: list[str]) -> list[str]:
    """Without a command, the words are for the window."""
    if words and (words[0] in _COMMANDS or words[0].startswith("-")):
        return words
    if len(words) > 1 and not Path(words[0]).exists():
        hint = "".join(f" Did you mean {name}?" for name in get_close_matches(words[0], _COMMANDS, 1))
        raise WorkbenchError(f"There is no command {words[0]!r}.{hint} See `workbench --help`.")
    return ["window", *words]


def build_parser() -> ArgumentParser:
    parser = _Parser(
        "workbench", description="Find out why a neural network is not better, and what to change.", allow_abbrev=False
    )
    if "--version" in sys.argv:
        from importlib.metadata import version

        parser.add_argument("--version", action="version", version=version("diagnostics-workbench"))
    adder = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    of = {
        name: adder.add_parser(name, help=text, description=text, allow_abbrev=False)
        for name, text in _COMMANDS.items()
    }

    def add(commands: Iterable[str], *names: str, **options: Any) -> None:
        for command in commands:
            of[command].add_argument(*names, **options)

    def path(text: str) -> Path:
        return Path(text).expanduser()

    def count(text: str) -> int:
        if int(text) < 1:
            raise ValueError
        return int(text)

    on_project = [name for name in _COMMANDS if name not in ("window", *_ON_DATA)]
    add(["window"], "data", nargs="?", metavar="DATA | PROJECT")
    add(on_project, "project", type=path, metavar="PROJECT", help="a .workbench file")
    add(
        [*_ON_DATA, "predict"],
        "data",
        metavar="DATA",
        help="a file, a folder of images, or a sample such as mnist or spiral",
    )
    add([*_ON_DATA, *on_project], "--json", action="store_true", help="print one JSON object and nothing else")
    add(_ON_DATA, "--config", type=path, metavar="FILE.toml", help="read settings from a file; a flag overrides it")
    add(["train", *_STUDIES], "--project", type=path, help="create this project or add to it")
    add(
        ["train", *_STUDIES, "fix", "resume", "finalize"],
        "--report",
        type=path,
        metavar="FILE",
        help="write a report too",
    )
    add([*_STUDIES, "fix", "resume"], "--cluster", metavar="ADDRESS", help="send trials to this Dask scheduler")
    with_run = ["show", "edit", "fix", "gradients", "finalize", "predict", "rank", "export"]
    add(with_run, "--run", type=int, metavar="N", help="by default the project's current run")
    add(["report"], "--run", type=int, metavar="N", help="report on this run alone, not the whole project")
    add(
        ["show", "resume"],
        "--study",
        type=int,
        metavar="N",
        help="the study; resume takes the last unfinished one by default",
    )
    add(["show"], "--trial", metavar="KEY", help="with --study, train that trial again as a run")
    add(["compare"], "runs", type=int, nargs=2, metavar="RUN")
    add(["average"], "runs", type=int, nargs="+", metavar="RUN")
    add(["predict", "rank"], "--out", type=path, required=True, metavar="FILE", help="a .csv or .xlsx file")
    add(["predict", "rank"], "--top", type=count, metavar="N", help="write only the N likeliest positive rows")
    add(["report"], "--out", type=path, required=True, metavar="FILE", help="an .html, .pdf or .xlsx file")
    add(["export"], "--out", type=path, required=True, metavar="FOLDER")
    add(["edit"], "--name", help="a name for the run")
    add(["edit"], "--notes", help="notes on the run")
    add(["edit"], "--pin", action=BooleanOptionalAction, help="keep it as the project's current run")
    add(["edit"], "--delete", action="store_true", help="delete it for good")
    values = "a setting and its values, such as l2=0,1e-4,1e-2, hidden=64x64,128 or learning_rate=1e-4..1e-1"
    add(["search"], "--grid", "--over", action="append", default=[], metavar="SETTING=VALUES", help=values)
    methods = of["search"].add_mutually_exclusive_group()
    methods.add_argument("--random", metavar="N", help="try N random combinations")
    methods.add_argument("--bayesian", "--bayes", metavar="N", help="try N combinations, guided by the earlier ones")
    add(["curve"], "--over", required=True, metavar="rows | SETTING=VALUES", help=f"rows, or {values}")
    add(
        ["ensemble", "curve"],
        "--members",
        dest=f"{_PREFIX}resamples",
        default=SUPPRESS,
        metavar="N",
        help=StudyPlan.declaration("resamples").help,
    )

    declared = Settings.declarations()
    options = {
        "cv": _SCORING,
        "search": (*_SCORING, "minutes"),
        "curve": (*_SCORING, "decompose"),
        "fix": ("minutes", "keep_going", "folds"),
    }
    for command, names in options.items():
        _add_settings(of[command], map(StudyPlan.declaration, names))
    _add_settings(of["inspect"], (one for one in declared.values() if one.section in DATA_SECTIONS))
    for command in ("train", *_STUDIES):
        _add_settings(
            of[command],
            (one for one in declared.values() if one.name != "members" or command not in ("ensemble", "curve")),
        )
    _add_settings(
        of["predict"], (one for one in declared.values() if one.section == "Reading" and one.name != "image_size")
    )
    _add_settings(
        of["edit"], (one for one in declared.values() if one.section == "Verdict" or one.name == "positive_class")
    )
    return parser


def _add_settings(parser: ArgumentParser, settings: Iterable[Setting]) -> None:
    groups: dict[str, Any] = {}
    for one in settings:
        if one.section not in groups:
            groups[one.section] = parser.add_argument_group(one.section.lower())
        default = one.format(one.default)
        text = (one.help + (f" Default: {default}." if default else "")).replace("%", "%%")
        if one.item is bool:
            details: dict[str, Any] = {"action": BooleanOptionalAction}
        else:
            single = "|".join(one.choices) or {int: "N", float: "X"}.get(one.item, "TEXT")
            details = {"metavar": {"one": single, "list": f"{single}{one.joiner}…", "map": "OLD->NEW,…"}[one.shape]}
        groups[one.section].add_argument(one.flag, dest=_PREFIX + one.name, default=SUPPRESS, help=text, **details)


def given(arguments: Namespace, kind: type[Declared]) -> dict[str, Any]:
    """The flags that were typed, of those that `kind` declares."""
    typed = {name.removeprefix(_PREFIX): value for name, value in vars(arguments).items() if name.startswith(_PREFIX)}
    return {name: value for name, value in typed.items() if name in kind.declarations()}


def settings_of(arguments: Namespace) -> Settings:
    config = getattr(arguments, "config", None)
    return (read_toml(config) if config else Settings()).changed(given(arguments, Settings))


def plan_of(arguments: Namespace, **fixed: Any) -> StudyPlan:
    return StudyPlan().changed(given(arguments, StudyPlan), **fixed)


def space_of(texts: list[str]) -> dict[str, str]:
    pairs = (text.partition("=") for text in texts)
    return {Settings.declaration(name).name: values for name, _, values in pairs}
