"""The `workbench` command."""

import json
import sys
from argparse import Namespace

from workbench.cli.parser import build_parser, words_of
from workbench.errors import WorkbenchError
from workbench.progress import Progress, Stopped
from workbench.resources import log_bug
from workbench.settings.text import way_out

BUG, BAD_INPUT, INTERRUPTED = 1, 2, 130


def main() -> int:
    try:
        arguments = build_parser().parse_args(words_of(sys.argv[1:]))
        if arguments.command == "window":
            from workbench.ui import launch

            return launch(arguments.data)
        return _carry_out(arguments)
    except WorkbenchError as error:
        print(f"{error}{way_out(error.remedy)}", file=sys.stderr)
        return BAD_INPUT
    except (KeyboardInterrupt, Stopped):
        print("Stopped.", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:  # the reader, such as head, has seen enough
        return 0
    except Exception as error:
        print(log_bug(error), file=sys.stderr)
        return BUG


def _carry_out(arguments: Namespace) -> int:
    from workbench.cli import as_json, commands, printing, watching

    progress = Progress()
    with watching.watched(progress):
        outcome = getattr(commands, arguments.command)(arguments, progress)
    if arguments.json:
        print(json.dumps(as_json.plain(outcome.data), allow_nan=False, default=str))
    else:
        printing.print_blocks(outcome.blocks)
    if outcome.problem:
        raise outcome.problem
    return INTERRUPTED if progress.stopped else 0
