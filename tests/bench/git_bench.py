"""The Git tab."""

import subprocess

from window import Window


def git(user):
    subprocess.run("git init -q; seq 10000 | split -l 1 -a 4; git add .; "
                   "git -c user.name=t -c user.email=t@example.org commit -qm First; seq 2 10001 | split -l 1 -a 4",
                   shell=True, check=True, cwd=user.work, env={"HOME": str(user.home)})
    while True:
        with Window(user, []) as window:
            window.settle()
            with window.stalls() as listing:
                window.key("alt+g")
                window.settle(quiet=2)
            window.key("Home")
            window.settle()
            shown = window.time_to_change(lambda: window.key("Return"), region=(400, 50, 500, 200))
        yield {"10,000 changed files are listed, most CPU in one stall (ms)": listing.cpu_milliseconds,
               "  the diff's page opens (ms)": shown}
