"""The features of growth_bench.py that work on stored sessions, or on the files of the workspace."""

import random
import sqlite3
import subprocess
from contextlib import closing

from growth_job import Features, Job, keys, make_tree, source, through, turn, typed
from inputs import expect, prose, stored_turn
from longsession_bench import WORDS, compacted_session
from provider import call, say
from user import until

FEATURES = Features()
feature = FEATURES.add


def long_session(user, turns):
    session = user.store([compacted_session(turns)])
    # A turn stores the total spent, as each of the session's own would have.
    user.turn(flags=["--session", session])
    return session


def many_sessions(user, count):
    words = ["".join(random.choices("etaoinshrdlucmfw", k=random.randint(3, 9))) for _ in range(5000)]
    user.store(stored_turn(1, prose(words, 15), prose(words, 60) + " quizzical" * (number == 0)) for number in range(count))


def await_sessions(user, count):
    with closing(sqlite3.connect(user.home / ".graft/sessions/sessions.db")) as database:
        until(lambda: database.execute("SELECT count(*) FROM sessions").fetchone()[0] == count, f"there are {count} sessions")


@feature(100, "A turn after {}, from launch")
def resume(user, size):
    return Job(session=long_session(user, size), finds=f"Step {size}", includes_launch=True)


@feature(50, "{} turns")
def compact(user, size):
    session = user.store([[event for number in range(1, size + 1) for event in stored_turn(number, prose(WORDS, 20), prose(WORDS, 500))]])

    def drawn(interface):
        interface.say("/compact now")
        interface.await_replies(1)

    return Job(answer=say(prose(WORDS, 500)), session=session, finds="parser",
               acts=through("command", "acp", act=lambda one: one.say("/compact")) | through("window", "tui", act=drawn))


@feature(100, "{} turns")
def export(user, size):
    session, file = long_session(user, size), user.home / "exported.md"

    def choose_file(interface):
        if hasattr(interface, "window"):
            interface.key("ctrl+shift+s")
            interface.window.screen.take_window()
            interface.finish()
            interface.type(str(file))

    def in_window(window):
        window.key("Return")
        until(file.exists, "the file is saved")
        expect(file.read_text(), f"Step {size}")

    return Job(session=session, before=choose_file, acts={
        "command": lambda command: expect(command.graft("session", "export", session), f"Step {size}"), "window": in_window,
        "mcp": lambda mcp: expect(mcp.call("read_session", sessionId=session), "Step 1")})


@feature(100, "{} turns")
def fork(user, size):
    session = long_session(user, size)

    def in_window(window):
        window.key("ctrl+shift+k")
        await_sessions(user, 3)

    return Job(session=session, acts={"command": lambda command: command.graft("session", "fork", session), "window": in_window,
                                      "acp": lambda acp: acp.ask("session/fork", sessionId=session, **acp.place)})


@feature(100, "{} turns")
def remove(user, size):
    session = long_session(user, size)
    return Job(session=session, acts={"command": lambda command: command.graft("session", "remove", session),
                                      "acp": lambda acp: acp.ask("session/delete", sessionId=session)})


@feature(100, "The last of {} turns")
def regenerate(user, size):
    def in_window(window):
        window.key("ctrl+r")
        window.await_replies(1)

    return Job(session=long_session(user, size), acts={"window": in_window})


@feature(100, "A word in {} turns")
def find(user, size):
    return Job(session=long_session(user, size), before=keys("ctrl+f"), acts={"window": typed(f"value_{size // 2}_5")})


@feature(100, "{} turns")
def outline(user, size):
    return Job(session=long_session(user, size), acts={"window": keys("ctrl+shift+o")})


@feature(100, "{} turns")
def trajectory(user, size):
    return Job(session=long_session(user, size), acts={"window": keys("ctrl+shift+t")})


@feature(300, "{}, from launch")
def sessions(user, size):
    def in_terminal(terminal):
        terminal.type("\x12")
        terminal.await_text(f"Session {size - 1}")

    many_sessions(user, size)
    return Job(includes_launch=True, acts={
        "command": lambda command: expect(command.graft("session", "list"), "Session 0"),
        "window": lambda window: None, "tui": in_terminal,
        "acp": lambda acp: expect(str(acp.ask("session/list")), f"Session {size - 1}"),
        "mcp": lambda mcp: expect(mcp.call("list_sessions"), f"Session {size - 1}")})


@feature(300, "A word in {} sessions")
def search(user, size):
    def in_window(window):
        window.key("ctrl+k")
        window.type("quizzical")

    many_sessions(user, size)
    return Job([call("session_search", query="quizzical")], acts={
        "command": lambda command: expect(command.graft("session", "search", "quizzical"), "quizzical"),
        "window": in_window, "tui": turn, "acp": turn,
        "mcp": lambda mcp: expect(mcp.call("search_sessions", query="quizzical"), "Session 0")})


@feature(500, "A first command in {} files")
def checkpoint(user, size):
    make_tree(user, size)
    return Job([call("bash", command="echo total $((6 * 7))", description="Count")], finds="total 42")


def changed_files(user, size, **more):
    make_tree(user, size)
    return Job([call("bash", command="for file in */*/*; do echo pass >> $file; done", description="Change")], **more)


@feature(100, "The tab, with {} files")
def changes(user, size):
    return changed_files(user, size, before=turn, acts={"window": keys("ctrl+shift+g")})


@feature(100, "{} files")
def rewind(user, size):
    def show_card(window):
        window.turn()
        window.finish()
        window.key("ctrl+r")

    def confirm(window):
        window.key("Return")
        window.await_replies(3)
        if "pass" in (user.work / "module0/part0/file0.py").read_text():
            raise RuntimeError("the file was not restored")

    return changed_files(user, size, before=show_card, acts={"window": confirm})


@feature(100, "The tab, with {} changed files")
def git(user, size):
    make_tree(user, size)
    subprocess.run("git init -q; git add .; git -c user.name=t -c user.email=t@example.org commit -qm First; "
                   "for file in */*/*; do echo pass >> $file; done", shell=True, check=True, cwd=user.work, env={"HOME": str(user.home)})
    return Job(acts={"window": keys("alt+g")})


@feature(1000, "`@` and a name in {} files")
def mention(user, size):
    def in_terminal(terminal):
        terminal.type("@file777")
        terminal.await_text("part15")

    make_tree(user, size)
    return Job(acts={"window": typed("@file777"), "tui": in_terminal})


@feature(2000, "A file of {} lines")
def viewer(user, size):
    def choose(window):
        window.key("ctrl+p")
        window.type("a.py")

    return Job(files={"a.py": source(size)}, before=choose, acts={"window": keys("Return")})


@feature(10_000, "{} lines of output")
def terminal(user, size):
    def run(window):
        window.type(f"seq {size}; touch done\r")
        until((user.work / "done").exists, "the command has ended")
        (user.work / "done").unlink()

    return Job(before=keys("ctrl+grave"), acts={"window": run})
