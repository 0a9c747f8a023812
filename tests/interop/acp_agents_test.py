"""Graft drives the real claude-agent-acp and codex-acp. Only their model is scripted."""

import functools
import json
import os
import socket
import subprocess
import sys
import uuid
from pathlib import Path

import acp_peers
from scripted_model import SILENCE, Call, ScriptedModel
from support import GRAFT, HERE, ISOLATED, ScratchTest

TAP = GRAFT.parent.parent / "tests/acp-packages/tap.mjs"
OWN = "completions"


def isolated(test):
    """Runs the whole test, with its model, in a network that has only loopback."""

    @functools.wraps(test)
    def run(self):
        if os.environ.get("GRAFT_ISOLATED"):
            self.begin()
            test(self)
            return self.end()
        acp_peers.install()
        inner = subprocess.run([*ISOLATED, sys.executable, "-B", "-m", "unittest", self.id()], cwd=HERE,
                               env=os.environ | {"GRAFT_ISOLATED": "1", "GRAFT": str(GRAFT)}, stdin=subprocess.DEVNULL,
                               stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=600, check=False)
        return self.assertEqual(inner.returncode, 0, inner.stdout)

    return run


class DrivesAnAgent:
    """The cases. A subclass names the agent, its wire, and how its model calls tools."""

    settings = {}

    def begin(self):
        self.model = self.enterContext(ScriptedModel())
        self.script, self.own_script = self.model.scripts[self.wire], self.model.scripts[OWN]
        self.session, self.profile = str(uuid.uuid4()), self.root / "profile"
        self.profile.mkdir()
        (node, program), env = getattr(acp_peers, self.agent)(self.profile, self.model.url)
        entry = {"command": node, "args": [str(TAP), str(self.profile / "tap.jsonl"), node, program], "env": env | self.settings,
                 "profileDir": str(self.profile)}
        (self.home / "acp-agents.json").write_text(json.dumps({"agents": {self.agent: entry}}))
        self.env |= {"DEEPSEEK_API_KEY": "scripted", "DEEPSEEK_BASE_URL": self.model.url}
        self.start_host()

    def end(self):
        self.host.terminate()
        self.host.wait()
        self.until(lambda: not self.agent_processes(), "the agent's processes have gone")
        self.assertTrue(self.sent("session/prompt"))
        self.assertEqual([entry for entry in self.tapped() if entry["from"] == "client" and "fault" in entry], [])

    def start_host(self):
        self.host = self.start(GRAFT, "host")
        self.until(self.connect, "the host listens")
        self.call("remote/hello", version=2)

    def connect(self):
        link = self.enterContext(socket.socket(socket.AF_UNIX))
        if not any(link.connect_ex(str(path)) == 0 for path in self.home.glob("run/*.sock")):
            return False
        self.link = self.enterContext(link.makefile("rw"))
        return True

    def call(self, method, **params):
        print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), file=self.link, flush=True)
        reply = next(message for message in map(json.loads, self.link) if "method" not in message)
        self.assertNotIn("error", reply)
        return reply["result"]

    def events(self, kind):
        return [event["data"] for event in self.call("session/events", sessionId=self.session, types=[kind])["events"]]

    def awaited(self, kind, count=1):
        self.until(lambda: len(self.events(kind)) >= count, f"there are {count} of {kind}")
        return self.events(kind)[count - 1]

    def prompt(self, text, own=False):
        """Returns the number of the turn."""
        number = len(self.events("turn/start")) + 1
        model = {"provider": "deepseek", "model": "scripted"} if own else {"provider": f"acp:{self.agent}", "model": "default"}
        self.call("agent/prompt", sessionId=self.session, cwd=str(self.work),
                  settings=[{"type": "model/selection", "data": model}],
                  message={"id": str(uuid.uuid4()), "content": [{"type": "text", "text": text}]})
        return number

    def completes(self, turn):
        self.assertEqual(self.awaited("turn/end", turn)["reason"], {"kind": "completed"})

    def completes_with_approvals(self, turn):
        answered = []

        def allow():
            for asked in self.events("approval/asked")[len(answered):]:
                answered.append(asked)
                self.call("approval/answer", approvalId=asked["id"], answer={"outcome": "allowed-once"})
            return len(self.events("turn/end")) >= turn

        self.until(allow, "the turn ends")
        self.completes(turn)

    def last_request(self, wire):
        return self.model.requests[wire][-1]

    def tapped(self):
        return [json.loads(line) for line in (self.profile / "tap.jsonl").read_text().splitlines()]

    def sent(self, method):
        return [entry["message"]["params"] for entry in self.tapped()
                if entry["from"] == "client" and entry["message"].get("method") == method]

    def agent_processes(self):
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            try:
                if f"HOME={self.profile}\0".encode() in (process / "environ").read_bytes():
                    found.append(process.name)
            except OSError:
                continue
        return found

    def task(self, **more):
        return {"agent": self.agent, "description": "Count", "prompt": "Count the quinces", **more}

    def task_state(self):
        return self.events("subagent/changed")[-1]["subagent"]["state"]

    def delegate_and_hang(self):
        """Returns the task once the agent's model has been asked."""
        self.script.append(SILENCE)
        self.own_script.append(Call("acp_delegate", self.task()))
        self.completes(self.prompt("Delegate", own=True))
        self.until(lambda: self.model.requests[self.wire], "the agent asks its model")
        self.assertTrue(self.agent_processes())
        return json.loads(json.loads(self.last_request(OWN))["messages"][-1]["content"])

    @isolated
    def test_a_conversation_goes_there_and_back_and_the_agent_gets_only_what_it_missed(self):
        self.own_script.extend(["Apples", "Cherries"])
        self.script.extend(["Bananas", "Dates"])
        self.completes(self.prompt("First", own=True))
        self.completes(self.prompt("Second"))
        self.assertIn("Apples", self.last_request(self.wire))
        self.completes(self.prompt("Third", own=True))
        self.assertIn("Bananas", self.last_request(OWN))
        self.completes(self.prompt("Fourth"))
        first, second = self.sent("session/prompt")
        self.assertEqual(first["sessionId"], second["sessionId"])
        self.assertIn("Cherries", json.dumps(second))
        self.assertNotIn("Apples", json.dumps(second))
        self.assertIn("Bananas", self.last_request(self.wire))
        self.assertIn("Dates", json.dumps(self.events("assistant/message")))

    @isolated
    def test_a_delegated_task_wakes_its_parent_and_a_follow_up_has_its_context(self):
        self.script.extend(["Seven quinces", "Eight pears"])
        self.own_script.append(Call("acp_delegate", self.task()))
        self.completes(self.prompt("Delegate", own=True))
        self.completes(2)
        self.assertEqual(self.last_request(OWN).count("Seven quinces"), 1)
        self.assertEqual(len(self.sent("initialize")), 1)
        self.assertEqual(self.agent_processes(), [])

        child = self.events("subagent/changed")[-1]["subagent"]["id"]
        self.own_script.append(Call("send_message", {"subagent_id": child, "message": "And the pears?"}))
        self.completes(self.prompt("Follow up", own=True) + 1)
        self.assertIn("Seven quinces", self.last_request(self.wire))
        self.assertIn("Eight pears", self.last_request(OWN))
        self.assertNotIn("quinces", json.dumps(self.sent("session/prompt")[-1]))

    @isolated
    def test_the_agent_delegates_through_the_bridge(self):
        self.script.extend([self.bridged("acp_delegate", self.task(mode="wait")), "Seven quinces", "Told"])
        self.completes_with_approvals(self.prompt("Delegate"))
        self.assertEqual(self.task_state(), "finished")
        self.assertIn("Seven quinces", self.last_request(self.wire))
        self.assertEqual(self.awaited("tool/code-dispatch-start")["parentCallId"], self.events("tool/call")[-1]["callId"])

    @isolated
    def test_a_delegates_permission_request_is_answered_at_the_root(self):
        self.script.extend([self.asking("touch allowed"), self.asking("touch refused")])
        self.own_script.append(Call("acp_delegate", self.task()))
        self.prompt("Delegate", own=True)
        for count, (name, outcome) in enumerate([("allowed", "allowed-once"), ("refused", "rejected")], 1):
            asked = self.awaited("approval/asked", count)
            self.assertIn(f"touch {name}", asked["subject"])
            self.assertFalse((self.work / name).exists())
            self.call("approval/answer", approvalId=asked["id"], answer={"outcome": outcome})
        # Codex ends its turn at a refusal, and Claude goes on. Either wakes the parent.
        self.completes(2)
        self.assertEqual([path.name for path in self.work.glob("[a-z]*")], ["allowed"])

    @isolated
    def test_a_stopped_turn_ends_and_the_next_one_works(self):
        self.script.extend([SILENCE, "Here again"])
        self.prompt("Think for ever")
        self.until(lambda: self.model.requests[self.wire], "the agent asks its model")
        self.call("agent/cancel", sessionId=self.session)
        self.assertEqual(self.awaited("turn/end")["reason"], {"kind": "aborted"})
        self.assertEqual(len(self.sent("session/cancel")), 1)
        self.completes(self.prompt("Go on"))
        self.assertIn("Here again", json.dumps(self.events("assistant/message")))

    @isolated
    def test_a_cancelled_task_leaves_no_process(self):
        task = self.delegate_and_hang()
        self.own_script.append(Call("acp_cancel", {"task_id": task["taskId"]}))
        self.completes(self.prompt("Cancel it", own=True))
        self.assertEqual((self.task_state(), self.agent_processes()), ("stopped", []))
        self.assertEqual(len(self.sent("session/cancel")), 1)

    @isolated
    def test_a_host_killed_in_mid_task_takes_the_agent_along_and_replays_nothing(self):
        task = self.delegate_and_hang()
        # Killed any sooner, the agent has no session to restore.
        self.until(lambda: any(b"Count the quinces" in path.read_bytes() for path in self.profile.glob("*/**/*.jsonl")),
                   "the agent has saved its session")
        self.host.kill()
        self.host.wait()
        self.until(lambda: not self.agent_processes(), "the agent's processes have gone")
        self.start_host()
        self.completes(self.prompt("What happened?", own=True))
        self.assertEqual(self.last_request(OWN).count("was interrupted"), 1)
        self.assertEqual((self.task_state(), len(self.sent("session/prompt"))), ("interrupted", 1))

        self.script.append("Resumed")
        self.own_script.append(Call("send_message", {"subagent_id": task["subagentId"], "message": "Go on"}))
        self.completes(self.prompt("Resume it", own=True) + 1)
        self.assertIn("Resumed", self.last_request(OWN))
        self.assertIn("Count the quinces", self.last_request(self.wire))


class AcpAgentsClaudeTest(DrivesAnAgent, ScratchTest):
    agent, wire = "claude", "messages"

    def begin(self):
        super().begin()
        (self.profile / ".claude").mkdir()
        (self.profile / ".claude/settings.json").write_text(json.dumps({"permissions": {"ask": ["Bash"]}}))

    @staticmethod
    def asking(command):
        return Call("Bash", {"command": command})

    @staticmethod
    def bridged(name, arguments):
        return Call(f"mcp__graft__{name}", arguments)


class AcpAgentsCodexTest(DrivesAnAgent, ScratchTest):
    agent, wire = "codex", "responses"
    # In its usual mode a model, not the client, reviews what it wants to do.
    settings = {"INITIAL_AGENT_MODE": "workspace-write"}

    @staticmethod
    def asking(command):
        return Call("exec_command", {"cmd": command, "sandbox_permissions": "require_escalated", "justification": "Needed"})

    @staticmethod
    def bridged(name, arguments):
        return Call(name, arguments, "mcp__graft")
