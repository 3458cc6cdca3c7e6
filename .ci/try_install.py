"""Run by an installed copy, outside the checkout: open the window, train on MNIST and write a report."""

import json
import os
import subprocess
import sys
from pathlib import Path

os.environ |= {"QT_QPA_PLATFORM": "offscreen", "WORKBENCH_HOME": str(Path("home").resolve())}

OPEN_AND_CLOSE = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMainWindow
from workbench.cli import main

show = QMainWindow.show
def show_then_close(window):
    show(window)
    print("icon:", not QApplication.windowIcon().pixmap(32).isNull())
    QTimer.singleShot(500, window.close)
QMainWindow.show = show_then_close
sys.exit(main())
"""
window = subprocess.run(
    [sys.executable, "-c", OPEN_AND_CLOSE], check=True, stdout=subprocess.PIPE, text=True, timeout=120
)
assert window.stdout == "icon: True\n", window.stdout

command = [
    Path(sys.executable).with_name("workbench"),
    "train",
    "mnist",
    "--epochs",
    "1",
    "--report",
    "report.html",
    "--json",
]
accuracy = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)["validation"]["accuracy"]
assert accuracy > 0.9, accuracy
assert "Confusion" in Path("report.html").read_text(encoding="utf-8")
print(f"The installed copy opened its window, reached {accuracy:.1%} on MNIST and wrote a report.")
