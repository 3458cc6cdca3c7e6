"""Speed, memory and quality goals, each beside its peer in one run.

    uv run python -m tests.benchmarks [GROUP ...]

Each group runs in a fresh process, so that compiling is counted. Run it on a machine that is otherwise idle.
"""

import subprocess
import sys
from importlib import import_module

GROUPS = (
    "training",
    "images",
    "studies",
    "memory",
    "files",
    "projects",
    "features",
    "scaling",
    "window",
    "fixes",
    "noise",
    "digit_fixes",
)

if __name__ == "__main__":
    if sys.argv[1:2] == ["--here"]:
        for work, goal, measured in import_module(f"tests.benchmarks.{sys.argv[2]}").measure():
            print(f"| {work} | {goal} | {measured} |", flush=True)
    else:
        for group in sys.argv[1:] or GROUPS:
            print(f"\n{group}\n\n| Work | Goal | Measured |\n|---|---|---|", flush=True)
            subprocess.run([sys.executable, "-m", "tests.benchmarks", "--here", group], check=True)
