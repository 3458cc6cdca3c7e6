"""The `workbench` command."""

import sys

BUG, BAD_INPUT, INTERRUPTED = 1, 2, 130


def main() -> int:
    try:
        from workbench.cli.dispatch import dispatch  # in here, so that Ctrl+C during its imports shows no traceback

        return dispatch(sys.argv[1:])
    except KeyboardInterrupt:
        return stopped()


def stopped() -> int:
    print("Stopped.", file=sys.stderr)
    return INTERRUPTED
