"""On Linux, Qt aborts the process when it can't show a window. This finds out first, and says what to do."""

import ctypes
import os
import sys

from workbench.errors import WorkbenchError

# Each system library, and the Debian package that has it.
_ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_FOR_X11 = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
_WITHOUT_WINDOW = "Start it from a desktop or over ssh -X, or work without a window: see workbench --help."


def require_display() -> None:
    if sys.platform != "linux":
        return
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")
    if platform == "xcb" and not os.environ.get("DISPLAY"):
        raise WorkbenchError(f"There is no display to show the window on. {_WITHOUT_WINDOW}")
    needed = _ALWAYS | (_FOR_X11 if platform == "xcb" else {})
    if missing := [package for library, package in needed.items() if not _loads(library)]:
        raise WorkbenchError(
            "The window needs system libraries that this machine lacks. On Debian or Ubuntu, run: "
            f"sudo apt install {' '.join(missing)}"
        )
    if platform == "xcb" and not _display_answers():
        raise WorkbenchError(f"The display {os.environ['DISPLAY']} doesn't answer. {_WITHOUT_WINDOW}")


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _display_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # Left open, since an X server resets itself when its only client leaves.
    return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))
