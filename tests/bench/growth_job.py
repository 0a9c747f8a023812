"""How a feature of growth_bench.py says what is to be timed."""

import json
from dataclasses import dataclass, field
from typing import Callable

from provider import say

# It ends the model's answer, and no interface draws it by itself.
MARK = "§"


def turn(interface):
    interface.turn()


def keys(*names):
    return lambda window: window.key(*names)


def typed(text):
    return lambda interface: interface.type(text)


def through(*interfaces, act=turn):
    return dict.fromkeys(interfaces, act)


@dataclass
class Job:
    """By default one turn, through every interface."""

    # The model gives these, and then `answer` to each further request.
    replies: list = field(default_factory=list)
    answer: object = say(f"Finished {MARK}")
    prompt: str = "Go"
    # The turn's requests, if they are not one for each reply and the answer.
    requests: int = 0
    # What the last request must hold.
    finds: str = ""
    # A PNG that goes with the prompt.
    image: bytes = b""
    # The stored session to work in.
    session: str = ""
    # Written to the workspace before each run.
    files: dict = field(default_factory=dict)
    # What is timed, for each interface that offers the feature.
    acts: dict = field(default_factory=lambda: through("command", "window", "tui", "acp", "mcp"))
    # What is done before the clock starts.
    before: Callable = lambda interface: None
    # The work is done as Graft starts, so the clock runs from the launch.
    includes_launch: bool = False
    # The model sets the pace, so the figure is CPU time.
    is_paced: bool = False


@dataclass
class Feature:
    usual: int
    # With {} for the size.
    work: str
    # Takes a User and a size, makes the input and returns the Job.
    prepare: Callable


class Features(dict):
    def add(self, usual, work):
        def decorate(prepare):
            self[prepare.__name__] = Feature(usual, work, prepare)
            return prepare

        return decorate


def save(user, name, value):
    """Writes JSON, which is also YAML, in Graft's home."""
    (user.home / ".graft" / name).write_text(json.dumps(value))


def make_tree(user, count):
    for number in range(count):
        folder = user.work / f"module{number // 2500}/part{number // 50}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"file{number}.py").write_text(f"def function_{number}():\n    return compute()\n" * 10)


def source(lines, name="value"):
    return "".join(f"{name}_{number} = f({number})\n" for number in range(lines))
