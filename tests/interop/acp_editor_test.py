"""The real acpx, and the example on the official Python library, drive `graft acp`."""

import json
import os
import shlex
import signal
import subprocess
import sys

import acp_peers
from support import CACHE, GRAFT, HERE, ISOLATED, ScratchTest

sys.path.append(str(HERE.parent / "bench"))
from provider import Provider, call, say

EXAMPLE = HERE / "../../examples/acp-python"


class Editors(ScratchTest):
    def setUp(self):
        super().setUp()
        self.outside = self.root / "home/outside.txt"

    def drive(self, command, replies, typed="", interrupt_at=None):
        """Runs a client where there is only loopback, with its model. Returns its exit code and what it printed."""
        script = {"command": command, "replies": [reply.decode() for reply in replies], "interruptAt": interrupt_at}
        env = acp_peers.environment(self.home.parent)
        env["PATH"] = f"{GRAFT.parent}:{env['PATH']}"
        done = subprocess.run([*ISOLATED, sys.executable, "-B", __file__, json.dumps(script)], env=env, cwd=self.work,
                              input=typed, stdout=subprocess.PIPE, text=True, timeout=120, check=False)
        return done.returncode, done.stdout

    def acpx(self, flag, replies, **options):
        """Returns every message that passed, in both directions."""
        command = [*acp_peers.command("acpx"), "--agent", shlex.join([str(GRAFT), "acp"]), "--format", "json", flag, "exec", "Go"]
        return [json.loads(line) for line in self.drive(command, replies, **options)[1].splitlines()]

    def assert_ends(self, messages, reason):
        self.assertEqual([one["result"]["stopReason"] for one in messages if "stopReason" in one.get("result", {})], [reason])

    def write_outside(self):
        return call("write", file_path=str(self.outside), content="x\n")

    def test_acpx_runs_a_turn(self):
        messages = self.acpx("--deny-all", [call("write", file_path="a.txt", content="x\n"), say("All ", "done.")])
        self.assert_ends(messages, "end_turn")
        updates = [one["params"]["update"] for one in messages if one.get("method") == "session/update"]
        self.assertEqual("".join(one["content"]["text"] for one in updates if one["sessionUpdate"] == "agent_message_chunk"), "All done.")
        self.assertEqual((self.work / "a.txt").read_text(), "x\n")

    def test_acpx_denies_and_allows(self):
        for flag in ("--deny-all", "--approve-all"):
            messages = self.acpx(flag, [self.write_outside()])
            self.assertIn("session/request_permission", [one.get("method") for one in messages])
            self.assert_ends(messages, "end_turn")
            self.assertEqual(self.outside.exists(), flag == "--approve-all")

    def test_acpx_cancels_a_running_command(self):
        messages = self.acpx("--deny-all", [call("bash", command="echo $((6 * 7))-begun; sleep 100", description="Wait")], interrupt_at="42-begun")
        self.assertIn("session/cancel", [one.get("method") for one in messages])
        self.assert_ends(messages, "cancelled")

    def test_the_python_example_runs_a_turn_and_asks(self):
        python = CACHE / "acp-python/bin/python"
        subprocess.run([sys.executable, "-m", "venv", python.parent.parent], check=True)
        subprocess.run([python, "-m", "pip", "install", "-qr", EXAMPLE / "requirements.txt"], check=True)
        code, output = self.drive([str(python), "-B", str(EXAMPLE / "client.py"), "Write it"], [self.write_outside()], typed="y\n")
        self.assertEqual(code, 0)
        self.assertIn("[y/N]\nFinished\n[end_turn]", output)
        self.assertTrue(self.outside.exists())


def run_client(script):
    with Provider(reply.encode() for reply in script["replies"]) as provider:
        env = os.environ | {"DEEPSEEK_API_KEY": "sk-scripted", "DEEPSEEK_BASE_URL": provider.url}
        with subprocess.Popen(script["command"], env=env, stdout=subprocess.PIPE, text=True) as client:
            for line in client.stdout:
                print(line, end="")
                if script["interruptAt"] and script["interruptAt"] in line:
                    script["interruptAt"] = None
                    client.send_signal(signal.SIGINT)
    return client.returncode


if __name__ == "__main__":
    sys.exit(run_client(json.loads(sys.argv[1])))
