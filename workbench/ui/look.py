"""The window's colours, style sheet and icons, in light and dark."""

from string import Template

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

from workbench.charts.theme import DARK, LIGHT, Theme
from workbench.resources import ASSETS

THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}
USUAL_SIZE = QSize(1400, 880)
_ICONS = ASSETS / "icons"
_SHARED = ("background", "window", "text", "muted", "border", "accent", "good", "warning", "bad")
# Light and dark.
COLOURS = {
    **{name: (LIGHT.colour(name), DARK.colour(name)) for name in _SHARED},
    "hover": ("#e9ecf1", "#2a303a"),
    "chosen": ("#dfe7fa", "#293757"),
    "line": ("#e4e7ec", "#2c323c"),
    "faint": ("#a0a8b4", "#646d7b"),
    "primary": ("#3d5fc4", "#4468d4"),
    "primary_hover": ("#3150ad", "#5579e6"),
    "note_fill": ("#eff3fd", "#222b40"),
    "good_fill": ("#e8f6f0", "#1c302c"),
    "warning_fill": ("#fdf4e4", "#342c1e"),
    "bad_fill": ("#fdeceb", "#3a2426"),
}
_ROLES = {
    "Window": "window",
    "Base": "background",
    "AlternateBase": "window",
    "Button": "background",
    "ToolTipBase": "background",
    "Highlight": "chosen",
    "Link": "accent",
    "Accent": "primary",
    "PlaceholderText": "muted",
    **dict.fromkeys(("WindowText", "Text", "ButtonText", "ToolTipText", "HighlightedText"), "text"),
}


def _is_dark() -> bool:
    return QApplication.palette().window().color().lightness() < 128


def chart_theme() -> Theme:
    return DARK if _is_dark() else LIGHT


def colour(name: str) -> QColor:
    """One of the window's, or of the charts'."""
    return QColor(COLOURS[name][_is_dark()] if name in COLOURS else chart_theme().colour(name))


def apply(theme: str) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    colours = {name: pair[{"light": 0, "dark": 1}.get(theme, system_is_dark)] for name, pair in COLOURS.items()}
    size = application.font().pointSizeF()
    sizes = {"title": size * 2, "heading": size * 1.15, "small": size * 0.92}
    template = Template((ASSETS / "window.qss").read_text(encoding="utf-8"))
    sheet = template.substitute(colours | sizes, icons=_ICONS.as_posix())
    if sheet == application.styleSheet():
        return
    if not application.styleSheet():
        application.setStyle("Fusion")
    application.setStyleSheet("")  # replacing a sheet directly takes ten times as long
    palette = QPalette(QColor(colours["window"]))
    for role, name in _ROLES.items():
        palette.setColor(QPalette.ColorRole[role], QColor(colours[name]))
        if name == "text":
            palette.setColor(QPalette.ColorGroup.Disabled, QPalette.ColorRole[role], QColor(colours["faint"]))
    application.setPalette(palette)
    application.setStyleSheet(sheet)


def icon(name: str, ink: QColor | None = None) -> QIcon:
    drawing, made = (_ICONS / f"{name}.svg").read_text(encoding="utf-8"), QIcon()
    for mode, shade in ((QIcon.Mode.Normal, ink or colour("text")), (QIcon.Mode.Disabled, colour("faint"))):
        sized = drawing.replace("currentColor", shade.name()).replace("<svg ", '<svg width="48" height="48" ')
        (picture := QPixmap()).loadFromData(sized.encode())
        made.addPixmap(picture, mode)
    return made


def application_icon() -> QIcon:
    return QIcon(str(ASSETS / "icon.svg"))
