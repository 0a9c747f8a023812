"""The main job, with the installed programs: a scripted model finds a test failing, and mends the code."""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "bench"))

from provider import call, say
from user import User

TEST = "python3 -B -c 'from sums import add; assert add(2, 3) == 5; print(\"it passes\")'"
REPLIES = [call("bash", command=TEST, description="Run the test"),
           call("read", file_path="sums.py"),
           call("edit", file_path="sums.py", old_string="a - b", new_string="a + b"),
           call("bash", command=TEST, description="Run it again"),
           say("Mended.")]


def through_run(user):
    run = user.turn(REPLIES)
    assert run.output == "Mended.\n", run.output
    return run.provider.last_result()


def through_window(user):
    from window import Window

    with Window(user, REPLIES) as window:
        window.settle()
        window.send("Mend the test", replies=len(REPLIES))
        return window.provider.last_result()


with tempfile.TemporaryDirectory(dir=Path.home()) as folder:
    user = User("/usr/bin/graft", Path(folder))
    (user.work / "sums.py").write_text("def add(a, b):\n    return a - b\n")
    print(user.graft("doctor").output)
    result = {"run": through_run, "window": through_window}[sys.argv[1]](user)
    assert "it passes" in result, result
