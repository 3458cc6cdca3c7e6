"""From a command line to its output and exit status."""

import json
import sys
from argparse import Namespace

from workbench.cli import BAD_INPUT, BUG, INTERRUPTED, stopped
from workbench.cli.parser import build_parser, words_of
from workbench.errors import WorkbenchError
from workbench.progress import Progress, Stopped
from workbench.resources import log_bug
from workbench.settings.text import way_out


def dispatch(words: list[str]) -> int:
    try:
        arguments = build_parser().parse_args(words_of(words))
        if arguments.command == "window":
            from workbench.ui import launch

            return launch(arguments.data)
        return _carry_out(arguments)
    except WorkbenchError as error:
        print(f"{error}{way_out(error.remedy)}", file=sys.stderr)
        return BAD_INPUT
    except Stopped:
        return stopped()
    except BrokenPipeError:  # the reader, such as head, has seen enough
        return 0
    except Exception as error:
        print(log_bug(error), file=sys.stderr)
        return BUG


def _carry_out(arguments: Namespace) -> int:
    from workbench.cli.watching import watched

    with watched(progress := Progress()):
        from workbench.cli import as_json, commands, printing

        progress.check()
        outcome = getattr(commands, arguments.command)(arguments, progress)
    if arguments.json:
        print(json.dumps(as_json.plain(outcome.data), allow_nan=False, default=str))
    else:
        printing.print_blocks(outcome.blocks)
    if outcome.problem:
        raise outcome.problem
    return INTERRUPTED if progress.stopped else 0
