"""A run in forms that work without the workbench."""

import json
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

from workbench.errors import WorkbenchError
from workbench.progress import Progress
from workbench.resources import writing
from workbench.results import Run, Study
from workbench.settings.text import as_command, as_toml
from workbench.training import runtime


def export_model(run: Run, folder: Path, progress: Progress) -> list[Path]:
    """Write the three files of docs/projects.md. None is replaced until all are whole."""
    runtime.load(progress)
    from workbench.training.export import save_keras

    encodings, assessment = list(dict.fromkeys(member.encoding for member in run.members)), run.assessment
    description = {
        "format": 1,
        "target": asdict(assessment.target),
        "decision": asdict(assessment.decision),
        "edits": {name: getattr(run.settings, name) for name in ("rename", "derive", "degree")},
        "encodings": [
            {"inputs": [asdict(one) for one in each.inputs], "image_shape": each.image_shape} for each in encodings
        ],
    }
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WorkbenchError(f"Can't make the folder {folder}: {error.strerror}. Choose another place.") from error
    paths = [folder / name for name in ("model.keras", "encoding.json", "settings.toml")]
    with ExitStack() as stack:
        model, encoding, settings = (stack.enter_context(writing(path, input_files(run))) for path in paths)
        save_keras(run.members, encodings, assessment.target, model)
        encoding.write_text(json.dumps(description, indent=2, ensure_ascii=False), encoding="utf-8")
        settings.write_text(as_toml(run.settings), encoding="utf-8")
        progress.check()
    return paths


def input_files(run: Run | Study) -> list[str | None]:
    return [run.data.origin, run.settings.validation_file, run.settings.test_file]


def replay_command(run: Run) -> str:
    """For a final run, this trains the run that it came from."""
    return as_command(run.data.origin or "DATA", run.settings)
