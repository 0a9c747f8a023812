"""A real model, served by real llama.cpp, reads a file through Graft on each wire."""

import json
import shutil
import socket
import subprocess
import sys
import urllib.request

from support import CACHE, HERE, ScratchTest, conda_program

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def llama_server():
    return shutil.which("llama-server") or conda_program("llama-server", "llama.cpp=*=cpu*")


def weights():
    path, python = CACHE / f"{MODEL.split('/')[1]}.gguf", CACHE / "python/bin/python"
    if not path.exists():
        subprocess.run([sys.executable, "-m", "venv", CACHE / "python"], check=True)
        subprocess.run([python, "-m", "pip", "install", "-qr", HERE / "requirements.txt"], check=True)
        subprocess.run([python, HERE / "to_gguf.py", MODEL, path], check=True)
    return path


def answers(url):
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=5):
            return True
    except OSError:
        return False


class LlamaCppTest(ScratchTest):
    def setUp(self):
        super().setUp()
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        self.start(llama_server(), "--model", weights(), "--alias", "smol", "--host", "127.0.0.1", "--port", str(port),
                   "--chat-template-file", HERE / "tools.jinja", "--temp", "0", "--ctx-size", "8192",
                   "--parallel", "1", "--predict", "200", "--log-disable")
        self.until(lambda: answers(f"{self.url}/health"), "llama-server has loaded the model")

    def test_a_turn_with_a_tool_call_completes_on_each_wire(self):
        words = {"chat": "lemon", "messages": "cherry", "responses": "mango"}
        providers = {wire: {"wire": wire, "baseUrl": f"{self.url}/v1"} for wire in words}
        (self.home / "settings.json").write_text(json.dumps({"models": {"providers": providers}}))
        for wire, word in words.items():
            with self.subTest(wire):
                (self.work / "fruit.txt").write_text(word)
                run = self.graft("run", "--json", "--model", f"{wire}/smol", "Read fruit.txt")
                self.assertEqual(run.returncode, 0, run.stderr)
                events = [json.loads(line) for line in run.stdout.splitlines()]
                calls, replies = ([event["data"] for event in events if event["type"] == kind]
                                  for kind in ("tool/call", "assistant/message"))
                self.assertEqual([(call["name"], json.loads(call["arguments"])) for call in calls],
                                 [("read", {"file_path": "fruit.txt"})], replies)
                self.assertIn(word, replies[-1]["message"]["content"][0]["text"])
                self.assertGreater(replies[-1]["usage"]["outputTokens"], 0)
                later = self.graft("run", "--continue", "--model", f"{wire}/smol", "Read fruit.txt")
                self.assertEqual(later.returncode, 0, later.stderr)

    def test_a_first_run_names_the_server(self):
        self.env["LLAMACPP_BASE_URL"] = self.url
        self.env |= dict.fromkeys(["OLLAMA_HOST", "LMSTUDIO_BASE_URL", "VLLM_BASE_URL"], f"{self.url}/absent")
        self.assertIn("--model llamacpp/smol\n", self.graft("run", "Hello").stderr)

    def test_an_overflow_is_recognised_on_each_wire(self):
        wires = ("chat", "messages", "responses")
        providers = {wire: {"wire": wire, "baseUrl": f"{self.url}/v1"} for wire in wires}
        (self.home / "settings.json").write_text(json.dumps({"models": {"providers": providers}}))
        for wire in wires:
            with self.subTest(wire):
                run = self.graft("run", "--json", "--model", f"{wire}/smol", "word " * 9000)
                self.assertIn('"code":"context-overflow"', run.stdout, run.stderr)
