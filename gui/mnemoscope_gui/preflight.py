"""Checks before Qt starts, since Qt aborts the process where a display or a library is missing."""

import ctypes
import os
import sys

from mnemoscope.errors import UnavailableError

_ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_ON_X11 = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def check_libraries(libraries: dict[str, str] = _ALWAYS) -> None:
    """`libraries` has each file's Debian package."""
    if sys.platform == "linux" and (missing := [name for name in libraries if not _loads(name)]):
        raise UnavailableError(
            f"Qt needs system libraries that are missing: {', '.join(missing)}."
            f" On Debian or Ubuntu: sudo apt install {' '.join(libraries[name] for name in missing)}"
        )


def check_display() -> None:
    check_libraries()
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    on_x11 = platform == "xcb" or not (platform or os.environ.get("WAYLAND_DISPLAY"))
    if sys.platform != "linux" or not on_x11:
        return
    if not os.environ.get("DISPLAY"):
        raise UnavailableError(
            "There is no display to open the window on. Start it from a desktop session, use `ssh -X`, or"
            " install xvfb and use `xvfb-run`. The other commands need none: see `mnemoscope --help`."
        )
    check_libraries(_ON_X11)
    if not _x_server_answers():
        raise UnavailableError(f"The display {os.environ['DISPLAY']} does not answer. Check DISPLAY.")


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _x_server_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    failed = xcb.xcb_connection_has_error(connection)
    xcb.xcb_disconnect(connection)
    return not failed


if __name__ == "__main__":
    try:
        check_libraries()
    except UnavailableError as error:
        sys.exit(f"error: {error}")
