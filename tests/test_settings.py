import shlex

import pytest

from workbench.cli.parser import build_parser, settings_of
from workbench.errors import WorkbenchError
from workbench.settings import Settings
from workbench.settings.text import as_command, as_toml, read_toml

AWKWARD = Settings(
    target="-pay, net",
    exclude=("a,b", 'say "x"', "价格"),
    relabel={"<=50K.": "<=50K", "a=b": "-1"},
    missing=("-999",),
    hidden=(),
    split=(99.5, 0.25, 0.25),
    l2=1e-7,
    header=False,
    stratify=False,
    batch_norm=True,
    layer_dropout=(1e-05, 0.5),
)


def test_a_command_line_and_a_toml_file_give_the_same_settings_back(tmp_path):
    words = shlex.split(as_command("my data.csv", AWKWARD))[1:]
    assert settings_of(build_parser().parse_args(words)) == AWKWARD
    (path := tmp_path / "s.toml").write_text(as_toml(AWKWARD), encoding="utf-8")
    assert read_toml(path) == AWKWARD


def test_a_flag_overrides_the_file(tmp_path):
    (path := tmp_path / "s.toml").write_text('learning-rate = 0.5\nhidden = "8,8"\ntarget = 3\n', encoding="utf-8-sig")
    settings = settings_of(build_parser().parse_args(["train", "x", "--config", str(path), "--hidden", "none"]))
    assert (settings.learning_rate, settings.hidden, settings.target) == (0.5, (), "3")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"dropout": 15}, "Dropout must be at least 0 and below 1; got 15. For 15%, use 0.15."),
        ({"hidden": "64,0"}, "Hidden layers must be at least 1; got 0."),
        ({"hidden": "-8"}, "Hidden layers must be at least 1; got -8."),
        ({"l2": "nan"}, "L2 must be a number; got 'nan'."),
        ({"optimizer": "lion"}, "Optimizer must be one of adam, adamw, rmsprop, momentum, sgd; got 'lion'."),
        ({"learnig_rate": 1}, "There is no setting 'learnig_rate'. Did you mean learning_rate?"),
    ],
)
def test_a_bad_value_says_what_was_expected(given, message):
    with pytest.raises(WorkbenchError) as raised:
        Settings(**given)
    assert str(raised.value) == message


def test_a_damaged_settings_file_is_named(tmp_path):
    (path := tmp_path / "bad.toml").write_bytes(b"\x89PNG\xff")
    with pytest.raises(WorkbenchError, match=r"bad\.toml is not a TOML settings file"):
        read_toml(path)
