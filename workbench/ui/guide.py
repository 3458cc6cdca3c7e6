"""The one page of help."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from workbench.ui.widgets.basic import button, label, paragraph
from workbench.ui.widgets.layout import STRETCH, column, row

_STEPS = {
    "1  Open data and train": "The target, split and network are guessed. Grey values in the form are automatic: type "
    "over one to set it, and empty the field to hand it back. Read the findings on the Data tab first.",
    "2  Read the verdict": "High bias means that the network misses patterns even in the rows it learns from. High "
    "variance means that it fits those rows far better than new ones. The Diagnosis tab shows the reasoning.",
    "3  Try fixes": "Each remedy that suits the verdict is really trained. Apply one that helped, or press Keep going "
    "to let the workbench follow the recipe. Select several runs to compare them.",
    "4  Take the final test": "The test rows stay sealed until you ask. Do it once, when you have finished tuning. "
    "Then export a report or the model, or predict new rows.",
}


def show_guide(window: QWidget) -> None:
    guide = QDialog(window)
    guide.setWindowTitle("How it works")
    guide.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    guide.setMinimumWidth(520)
    steps = [column(label(title, "heading"), paragraph(text), spacing=3) for title, text in _STEPS.items()]
    guide.setLayout(column(*steps, row(STRETCH, button("Close", guide.close)), spacing=14, margins=22))
    guide.show()
