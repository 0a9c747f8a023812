"""Switching profiles in the open window."""

import time

from window import Window, until


def profile_switch(user):
    user.graft("profile", "create", "work")
    chosen = user.home / ".graft/profile"
    while True:
        user.graft("profile", "use", "default")
        with Window(user) as window:
            window.settle()
            window.click(215, 24)
            window.settle()
            window.key("Down", "Down")
            begun = time.perf_counter()
            window.key("Return")
            # The new host writes this, at the window's first request to it.
            until(lambda: chosen.read_text() == "work\n", "the other profile's host has answered")
            yield {"Switch profile, until its host has answered the window, ms": 1000 * (time.perf_counter() - begun)}
