"""The features of growth_bench.py in which a person waits on a control: cards, pages, and keys beside something large."""

from dataclasses import replace

import growth_turns
from growth_job import Features, Job, keys, save, through, turn, typed
from growth_turns import PART, SENTENCE, kilobytes
from provider import call

FEATURES = Features()
feature = FEATURES.add


def press_keys(terminal):
    """Each waits for its echo. No interface draws these letters by itself."""
    for letter in "αβγδεζηθικλμνξοπρστυ":
        terminal.type(letter)
        terminal.await_text(letter)


TWENTY_KEYS = {"window": typed("twenty keys in a row"), "tui": press_keys}


def big_change(size):
    """Lines this short keep the whole change under the size at which the host cuts a diff."""
    old, new = ("".join(f"{name}={number}\n" for number in range(size // 2)) for name in "ab")
    return Job([call("read", file_path="a.py", limit=1), call("write", file_path="a.py", content=new)], files={"a.py": old})


def ask_approval(interface):
    interface.say("Go")
    interface.await_replies(2)


@feature(1000, "Showing a diff of {} lines")
def approval(user, size):
    def in_terminal(terminal):
        ask_approval(terminal)
        terminal.await_text("Allow once")

    save(user, "cordis.patch.yml", [{"id": "sandbox-policy", "config": {"mode": "read-only"}}])
    return replace(big_change(size), acts={"window": ask_approval, "tui": in_terminal, "acp": turn})


@feature(1000, "20 keys under that diff of {}")
def approval_keys(user, size):
    return replace(approval(user, size), before=ask_approval, acts=TWENTY_KEYS)


@feature(1000, "20 keys under an unfolded diff of {}")
def unfolded_keys(user, size):
    def unfold(terminal):
        terminal.turn()
        terminal.type("\x0f")

    return replace(big_change(size), before=unfold, acts={"tui": press_keys})


@feature(5, "20 keys under a plan of {} KB")
def plan_keys(user, size):
    def ask(terminal):
        terminal.say("/plan Work")
        terminal.await_text("Approve")

    return Job([call("exit_plan_mode", plan="# Plan\n\n" + kilobytes(size, PART))], before=ask, acts={"tui": press_keys})


@feature(1500, "20 keys after a draft of {} bytes")
def draft_keys(user, size):
    draft = kilobytes(size // 1000 + 1, SENTENCE + "\n")[:size]
    return Job(prompt=draft, before=lambda interface: interface.paste(draft), acts=TWENTY_KEYS)


@feature(5, "20 keys under {} sub-agents")
def subagent_keys(user, size):
    return replace(growth_turns.subagents(user, size), before=turn, acts=TWENTY_KEYS)


@feature(3, "{} messages during a turn")
def queue(user, size):
    def start(interface):
        interface.say("Go")
        interface.await_replies(1)

    def send_all(interface):
        interface.type("".join(f"Also {number}\r" for number in range(size)))

    return Job([call("bash", command="sleep 60", description="Wait")], before=start, acts=through("window", "tui", act=send_all))


@feature(30, "`/` and a name among {} skills")
def commands(user, size):
    growth_turns.skills(user, size)
    return Job(acts=through("window", "tui", act=typed("/skill-17")))


@feature(50, "The Inspector, with {} more rows")
def inspector(user, size):
    growth_turns.plugin_rows(user, size)
    return Job(before=lambda window: window.choose("Inspector"), acts={"window": keys("Return")})


@feature(30, "Settings, with {}")
def skills_page(user, size):
    growth_turns.skills(user, size)
    return Job(before=lambda window: window.choose("Skills"), acts={"window": keys("Return")})


@feature(100, "Settings, with {} tools")
def mcp_page(user, size):
    growth_turns.mcp_tools(user, size)
    return Job(before=lambda window: window.choose("MCP servers"), acts={"window": keys("Return")})


@feature(100, "Settings, with {}")
def rules_page(user, size):
    growth_turns.rules(user, size)
    return Job(before=lambda window: window.choose("Permissions"), acts={"window": keys("Return")})
