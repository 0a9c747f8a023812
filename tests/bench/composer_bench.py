"""Mentions in a large tree, from the key to the pixels of the list."""

import ctypes
import functools
import statistics

from screen import x11
from window import Window

# Within the list of completions, and clear of the caret.
LIST = (350, 540, 400, 240)


def _press(screen, *names):
    """Without xdotool, whose start would take longer than what is timed."""
    xtest = ctypes.CDLL("libXtst.so.6")
    codes = [x11.XKeysymToKeycode(screen.display, ctypes.c_ulong(x11.XStringToKeysym(name.encode()))) & 0xFF for name in names]
    for code, is_down in [(code, 1) for code in codes] + [(code, 0) for code in reversed(codes)]:
        xtest.XTestFakeKeyEvent(screen.display, code, is_down, ctypes.c_ulong(0))
    x11.XFlush(screen.display)


def mention(user):
    for number in range(100_000):
        folder = user.work / f"module{number // 2500}/part{number // 50}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"file{number}.py").touch()
    while True:
        with Window(user) as window:
            def timed(*keys):
                return window.time_to_change(functools.partial(_press, window.screen, *keys), LIST, quiet=0.5)

            window.settle()
            first = timed("Shift_L", "at")
            named = [timed(key) for key in "f7777"]
            window.key(*["BackSpace"] * 6)
            window.settle()
            again = timed("Shift_L", "at")
            window.type("mp")
            window.settle()
            scattered = [timed(key) for key in "1577"]
            # Or the next window would offer the draft.
            window.key("ctrl+a", "BackSpace")
            window.settle()
            yield {"@ in 100,000 files: the first list, with the index (ms)": first,
                   "the list when it opens again (ms)": again,
                   "a key of a name, median (ms)": statistics.median(named),
                   "a key of scattered letters, median (ms)": statistics.median(scattered)}
