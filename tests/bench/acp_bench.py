"""ACP: how soon an agent is ready beside the official ones, and what a step and a reply cost through it."""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

from inputs import expect
from provider import Provider, call, say
from user import MODEL

sys.path.append(str(Path(__file__).parent.parent / "interop"))
import acp_peers
from support import ISOLATED

STEPS = 100
DELTAS = 20_000


class Editor:
    """Starts an agent, opens a session, and notes the milliseconds from the launch to each answer."""

    def __init__(self, command, env, cwd):
        begun = time.perf_counter()
        self.agent = subprocess.Popen(command, env=env, cwd=cwd, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                      stderr=subprocess.DEVNULL, text=True)
        self.updates = []
        self.ask("initialize", protocolVersion=1, clientCapabilities={})
        self.times = {"initialize": 1000 * (time.perf_counter() - begun)}
        self.session = self.ask("session/new", cwd=str(cwd), mcpServers=[])["sessionId"]
        self.times["session/new"] = 1000 * (time.perf_counter() - begun)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.agent.communicate(timeout=30)

    def ask(self, method, **params):
        print(json.dumps({"jsonrpc": "2.0", "id": method, "method": method, "params": params}), file=self.agent.stdin, flush=True)
        while (message := json.loads(self.agent.stdout.readline())).get("id") != method:
            self.updates.append(message["params"].get("update", {}))
        if "error" in message:
            raise RuntimeError(f"{method} failed: {message['error']}")
        return message["result"]

    def prompt(self):
        """Returns the text of the reply."""
        self.updates.clear()
        expect(self.ask("session/prompt", sessionId=self.session, prompt=[{"type": "text", "text": "Go"}])["stopReason"], "end_turn")
        return "".join(one["content"]["text"] for one in self.updates if one.get("sessionUpdate") == "agent_message_chunk")


def time_start(name, program, home, work):
    with Provider([]) as provider:
        env = acp_peers.environment(home) | {"DEEPSEEK_API_KEY": "sk-benchmark", "DEEPSEEK_BASE_URL": provider.url}
        peer = {"claude-agent-acp": acp_peers.claude, "codex-acp": acp_peers.codex}.get(name)
        command, env = peer(home, provider.url) if peer else ([program, "acp", "--model", MODEL], env)
        with Editor(command, env, work) as editor:
            return editor.times


def acp_start(user):
    """Each agent starts in a network that has only loopback, and has run once in its home before."""
    def start(name):
        words = [sys.executable, "-B", __file__, name, user.program, user.home, user.work]
        return json.loads(subprocess.run([*ISOLATED, *words], stdout=subprocess.PIPE, check=True, timeout=120).stdout)

    acp_peers.install()
    names = ("graft acp", "claude-agent-acp", "codex-acp")
    for name in names:
        start(name)
    while True:
        yield {f"{name}: launch to the answer of {method}, ms": time for name in names for method, time in start(name).items()}


def acp_turn(user):
    (user.work / "a.txt").write_text("line\n" * 20)
    words = [f"word{number} " for number in range(DELTAS)]
    while True:
        steps = [call("read", file_path="a.txt", offset=number % 20 + 1) for number in range(STEPS)]
        with (Provider([*steps, say("Finished"), say(*words)]) as provider,
              Editor([user.program, "acp", "--model", MODEL], user.environment(provider), user.work) as editor):
            expect(editor.prompt(), "Finished")
            step = statistics.median(provider.steps())
            begun = time.perf_counter()
            reply = editor.prompt()
            elapsed = 1000 * (time.perf_counter() - begun)
            expect(reply, "".join(words))
        yield {"a step with one read, through ACP, ms": step, f"a reply of {DELTAS} deltas, through ACP, ms": elapsed}


if __name__ == "__main__":
    print(json.dumps(time_start(sys.argv[1], sys.argv[2], Path(sys.argv[3]), Path(sys.argv[4]))))
