"""The window's colours, style sheet and icons, in light and dark."""

import time
from string import Template

import shiboken6
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPalette, QPixmap
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from workbench.charts.theme import DARK, LIGHT, Theme
from workbench.resources import ASSETS
from workbench.ui.widgets.basic import repolish

THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}
USUAL_SIZE = QSize(1400, 880)
_ICONS = ASSETS / "icons"
_SHARED = ("background", "window", "text", "muted", "border", "accent")
# Light and dark.
_COLOURS = {
    **{name: (LIGHT.colour(name), DARK.colour(name)) for name in _SHARED},
    "hover": ("#e9ecf1", "#2a303a"),
    "chosen": ("#dfe7fa", "#293757"),
    "line": ("#e4e7ec", "#2c323c"),
    "faint": ("#a0a8b4", "#646d7b"),
    "primary": ("#3d5fc4", "#4468d4"),
    "primary_hover": ("#3150ad", "#5579e6"),
}
# The palette roles that hold each colour. The style sheet names the first, so a new theme needs no new sheet.
_ROLES = {
    "window": ("window", "alternate-base"),
    "background": ("base", "button", "tool-tip-base"),
    "text": ("text", "window-text", "button-text", "tool-tip-text", "highlighted-text"),
    "muted": ("placeholder-text",),
    "border": ("mid",),
    "accent": ("link",),
    "hover": ("light",),
    "chosen": ("highlight",),
    "line": ("midlight",),
    "faint": ("dark",),
    "primary": ("accent",),
    "primary_hover": ("link-visited",),
}
_TURN_SECONDS = 0.005


def _is_dark() -> bool:
    return QApplication.palette().window().color().lightness() < 128


def chart_theme() -> Theme:
    return DARK if _is_dark() else LIGHT


def colour(name: str) -> QColor:
    """One of the window's, or of the charts'."""
    return QColor(_COLOURS[name][_is_dark()] if name in _COLOURS else chart_theme().colour(name))


def _palette(is_dark: bool) -> QPalette:
    palette = QPalette(QColor(_COLOURS["window"][is_dark]))
    for name, roles in _ROLES.items():
        for role in (QPalette.ColorRole[one.title().replace("-", "")] for one in roles):
            palette.setColor(role, QColor(_COLOURS[name][is_dark]))
            if name == "text":
                palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(_COLOURS["faint"][is_dark]))
    return palette


def _style_sheet() -> str:
    size = QApplication.font().pointSizeF()
    sizes = {"title": size * 2, "heading": size * 1.15, "small": size * 0.92}
    colours = {name: f"palette({roles[0]})" for name, roles in _ROLES.items()}
    template = Template((ASSETS / "window.qss").read_text(encoding="utf-8"))
    return template.substitute(colours | sizes, icons=_ICONS.as_posix())


class Theming:
    """Each widget reads a new palette when it is polished: those in view at once, and the rest a few in each tick."""

    def __init__(self, window: QWidget) -> None:
        self._window, self._stale = window, list[QWidget]()

    def apply(self, theme: str) -> None:
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
        is_dark = {"light": False, "dark": True}.get(theme, system_is_dark)
        if not application.styleSheet():
            application.setStyle("Fusion")
            application.setPalette(_palette(is_dark))
            application.setStyleSheet(_style_sheet())
        elif is_dark != _is_dark():
            application.setPalette(palette := _palette(is_dark))
            QToolTip.setPalette(palette)
            widgets = [self._window, *self._window.findChildren(QWidget)]
            self._stale = [one for one in reversed(widgets) if not one.isVisible()]
            for one in filter(QWidget.isVisible, widgets):
                repolish(one)

    @property
    def is_done(self) -> bool:
        return not self._stale

    def tick(self) -> None:
        deadline = time.perf_counter() + _TURN_SECONDS
        while self._stale and time.perf_counter() < deadline:
            if shiboken6.isValid(widget := self._stale.pop()):
                repolish(widget)


def icon(name: str, ink: QColor | None = None) -> QIcon:
    drawing, made = (_ICONS / f"{name}.svg").read_text(encoding="utf-8"), QIcon()
    for mode, shade in ((QIcon.Mode.Normal, ink or colour("text")), (QIcon.Mode.Disabled, colour("faint"))):
        sized = drawing.replace("currentColor", shade.name()).replace("<svg ", '<svg width="48" height="48" ')
        (picture := QPixmap()).loadFromData(sized.encode())
        made.addPixmap(picture, mode)
    return made


def application_icon() -> QIcon:
    return QIcon(str(ASSETS / "icon.svg"))
