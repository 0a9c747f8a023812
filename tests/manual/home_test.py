"""A home that an earlier version wrote opens whole. See docs/storage.md."""

import hashlib
import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

from pages import ROOT
from reader import Reader
from servers import call

HOMES = Path(__file__).parent / "homes"


class Format2(Reader):
    def setUp(self):
        super().setUp()
        text = re.sub(r"\{digest of (.*?)\}", lambda match: hashlib.blake2b(match[1].encode(), digest_size=20).hexdigest(),
                      self.local((HOMES / "format2.txt").read_text()))
        for section in re.split(r"(?m)^=== ", text)[1:]:
            heading, _, content = section.partition("\n")
            path, _, target = heading.partition(" -> ")
            file = self.home / path
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if target:
                file.symlink_to(target)
            elif file.suffix == ".db":
                with closing(sqlite3.connect(file)) as database:
                    database.executescript(f"PRAGMA synchronous = OFF; {content}")
            else:
                file.write_text(content)
        (self.home / ".graft/credentials.json").chmod(0o600)
        self.id = self.sessions()[0]["id"]

    def test_its_sessions_are_listed_found_and_exported(self):
        self.assertEqual([one["title"] for one in self.sessions()], ["Why is the sum wrong?", "Ask Codex"])
        self.assertIn("An old question", self.shell("graft session list --archived"))
        self.assertIn("Mend it, for the café", self.shell("graft session search CAFÉ"))
        self.assertEqual(self.shell("! graft session search --json quinces"), "")
        # The scratch home's name may have an underscore, which Markdown escapes.
        self.assertEqual(self.shell(f"graft session export {self.id}").replace("\\_", "_"), self.local((HOMES / "format2.md").read_text()))
        kinds = {json.loads(line).get("type") for line in self.shell(f"graft session export --json {self.id}").splitlines()}
        self.assertLessEqual({"tool/result", "compaction/summary", "session/rewound", "subagent/changed", "plugin/event"}, kinds)
        self.assertNotIn("session/damaged", kinds)

    def test_a_session_takes_another_turn_with_all_that_it_had(self):
        attachment = next(self.home.glob(".graft/attachments/**/prices.csv"))
        request = self.turn(call("tally"), call("read", file_path=str(attachment)), call("list_agents"), call("mcp__notes__how"),
                            *(call("bash", command=f"npm {words}", description="Install", network=True) for words in ("ci", "install pad")),
                            words="--continue Again")
        self.assertEqual((request.key, request.body["model"]), ("Bearer not-a-real-key", "coder"))
        for result, wanted in zip(request.results()[2:], ("2", "café,3", "Survey", "notes", "ran with ci", "ran with install"), strict=True):
            self.assertIn(wanted, result)
        for kept in "Be brief.", "Indent with spaces.", "cutting a release", "The sum in sums.py subtracts.", "Mended.", "image/png":
            self.assertIn(kept, request.text())
        self.assertIn("The hook ran.", request.text().partition("Again")[2])
        for gone in "poem", "The sign is wrong":
            self.assertNotIn(gone, request.text())

    def test_its_last_turn_can_be_rewound(self):
        host = self.host()
        preview = host.call("rewind/preview", sessionId=self.id, target={"type": "message"})
        host.call("rewind/apply", sessionId=self.id, target=preview["target"])
        self.assertIn("a - b", (self.work / "sums.py").read_text())
        self.assertNotIn("Mended.", self.shell(f"graft session export {self.id}"))

    def test_its_profile_workflow_and_agent_work(self):
        request = self.turn(words="--profile work Go")
        self.assertEqual(request.tools() & {"read", "bash", "todo_write", "tally"}, {"read"})
        self.assertIn("Hello from a workflow", self.shell("graft run /hello"))
        self.assertRegex(self.shell(f"graft run --session {self.sessions()[-1]['id']} Again"), "(?s)^Codex .*Ask Codex.*Again")

    def test_the_host_has_its_settings_and_schedule_and_no_problem(self):
        host = self.host()
        self.assertEqual(next(host.stream("host/problems")), [])
        settings = next(host.stream("settings/watch"))
        self.assertEqual(settings["problems"], [])
        self.assertEqual([section["values"]["maxSteps"] for section in settings["sections"] if section["name"] == "turnLimit"], [77])
        self.assertEqual([one["schedule"]["prompt"] for one in next(host.stream("schedule/watch"))], ["Draft the notes"])

    def test_the_window_has_its_draft_machine_and_layout(self):
        (self.home / "machines/box").mkdir(parents=True)
        window = self.window(f"graft --session {self.id}")
        for text in "Mended.", "Unsent words", "box":
            window.shows(text)
        window.press("Show or hide the side panel")
        window.shows("Changes")
        self.assertNotIn("Git", window.do())

    def test_the_manual_names_all_that_is_in_it(self):
        self.turn()
        named = set(re.findall(r"`([^`]+?)/?`", (ROOT / "docs/storage.md").read_text())) | {"profiles"}
        stored = {path.name for pattern in ("*", "profiles/*/*") for path in (self.home / ".graft").glob(pattern) if path.suffix != ".lock"}
        self.assertEqual(stored - named, set())
