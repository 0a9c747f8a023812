"""The manual's examples of commands, prompts and settings."""

import json
import re
import time
import urllib.request

from pages import example
from programs import eventually
from reader import BUILD, Reader
from servers import call, say

COMPLETE = call("update_goal", action="complete")


class Commands(Reader):
    @example("README.md", "graft run")
    def test_the_first_run_answers_with_the_exported_key(self, lines):
        (self.work / "build").mkdir()
        (self.work / "build/release").symlink_to(BUILD)
        self.assertEqual(self.shell(lines), "Done\n")
        self.assertEqual(self.outside.requests[0].key, "Bearer sk-typed")

    @example("models.md", "--effort")
    def test_each_line_reaches_its_model(self, lines):
        self.environment["ANTHROPIC_API_KEY"] = "sk-other"
        self.assertEqual(self.shell(lines), "Done\n" * 3)
        bodies = [request.body for request in self.outside.requests]
        self.assertEqual([body["model"] for body in bodies], ["deepseek-flash", "claude-sonnet-5-6", "qwen3:4b"])
        self.assertEqual(bodies[1]["output_config"], {"effort": "high"})
        self.assertEqual(self.outside.requests[2].key, "")

    @example("models.md", "defaultModel")
    def test_settings_add_a_provider_and_widen_a_local_one(self, settings):
        self.write(".graft/settings.json", self.local(settings))
        self.environment["WORK_API_KEY"] = "sk-work"
        request = self.turn()
        self.assertEqual((request.key, request.body["model"], request.body["reasoning_effort"]), ("Bearer sk-work", "coder", "high"))
        self.assertRegex(self.shell("graft run /context"), "262,?144")
        self.assertRegex(self.shell("graft run --model ollama/any /context"), "65,?536")

    @example("sessions.md", "graft session search")
    def test_a_session_goes_on_with_piped_input_and_is_found(self, lines):
        self.shell("git init -q; echo trunc >sums; git add sums; echo round >sums")
        self.script(say("It is the rounding."))
        self.assertEqual(self.shell(lines).count("It is the rounding."), 2)
        for text in ("Why does the build fail?", "Review this", "+round"):
            self.assertIn(text, self.outside.requests[1].text())

    @example("context.md", "/compact")
    def test_compact_passes_on_what_to_keep(self, lines):
        for flag in ("", "--continue"):
            self.turn(say("Much was said. " * 8000), words=f"{flag} Go")
        self.script(say("The notes."))
        self.shell(lines)
        self.assertIn("keep the API decisions", self.outside.requests[0].text())
        self.assertIn("The notes.", self.turn(words="--continue Again").text())

    @example("goals.md", "/goal --rounds", "graft run")
    def test_a_goal_has_its_budget_and_goes_on_until_it_is_met(self, prompt, lines):
        for line, budget in (f"graft run '{prompt.strip()}'", {"rounds": 10, "cost": 2}), (lines, {"milliseconds": 1_800_000}):
            self.script(say("Not yet."), COMPLETE)
            self.shell(line)
            self.assertEqual(self.outside.replies, [])
            events = map(json.loads, self.shell(f"graft session export --json {self.sessions()[0]['id']}").splitlines())
            goal = [event["data"]["goal"] for event in events if event.get("type") == "goal/change"][-1]
            self.assertEqual(goal["budget"], goal["budget"] | budget)
            self.assertEqual(goal["phase"], "complete")

    @example("goals.md", "/schedule")
    def test_prompts_are_scheduled(self, prompts):
        self.turn()
        host = self.host()
        for line in prompts.splitlines():
            self.assertEqual(host.call("command/execute", sessionId=self.sessions()[0]["id"], line=line)["kind"], "success")
        saved = {one["schedule"]["prompt"].split()[0]: one["schedule"] for one in next(host.stream("schedule/watch"))}
        self.assertAlmostEqual(saved["See"]["dueAt"] / 1000, time.time() + 1200, delta=300)
        self.assertEqual(time.gmtime(saved["Draft"]["dueAt"] / 1000)[:5], (2099, 1, 31, 9, 0))
        self.assertEqual((saved["Summarise"]["everyMs"], saved["Summarise"]["dueAt"] % 86_400_000), (86_400_000, 9 * 3_600_000))

    @example("skills.md", "argument-hint")
    def test_a_skill_is_listed_and_runs_as_a_command(self, skill):
        self.write(".graft/skills/release/SKILL.md", skill)
        text = self.turn(words="'/release 1.2'").text()
        self.assertIn("Use when cutting a release", text)
        self.assertIn("then tag 1.2.", text)

    @example("code-mode.md", "--preset ptc", "tools.glob")
    def test_code_calls_tools(self, lines, code):
        self.write("project/open.py", "# TODO")
        self.write("project/done.py", "pass")
        self.script(call("run_code", code=code, description="Find the open work"))
        self.shell(lines)
        self.assertEqual(re.findall(r"\w+\.py", self.outside.requests[1].results()[0]), ["open.py"])

    @example("code-mode.md", "pipeline")
    def test_a_saved_workflow_is_a_command(self, workflow):
        self.write(".graft/workflows/review.js", workflow)
        self.script(say('{"files": ["a.c"]}'), say("It leaks."))
        self.assertIn("It leaks.", self.shell("graft run /review"))
        self.assertIn("List the source files in src.", self.outside.requests[0].text())
        self.assertIn("Review a.c.", self.outside.requests[1].text())


class Guards(Reader):
    @example("permissions.md", "network npm")
    def test_saved_rules_allow_what_they_name_in_their_workspace(self, rules):
        self.write(".graft/permissions.json", self.local(rules))
        (self.home / "shop").mkdir()
        for folder, is_allowed in ("project", False), ("shop", True):
            self.options["cwd"] = self.home / folder
            request = self.turn(call("bash", command="npm install left-pad", description="Install", network=True),
                                call("write", file_path="~/notes/today.md", content="Noted"))
            self.assertEqual("npm ran with install left-pad" in request.results()[0], is_allowed)
            self.assertEqual((self.home / "notes/today.md").exists(), is_allowed)

    @example("permissions.md", "bash-local")
    def test_commands_can_run_unconfined(self, layer):
        for layers in [], [layer]:
            self.patch(*layers)
            self.turn(call("bash", command="touch ~/outside", description="Touch"))
            self.assertEqual((self.home / "outside").exists(), bool(layers))

    @example("hooks.md", "PreToolUse")
    def test_a_hook_blocks_a_forced_push(self, layer):
        self.patch(layer)
        forced, plain = self.turn(*(call("bash", command=f"echo git push {flag}", description="Push") for flag in ("--force", "-u"))).results()
        self.assertIn("Ask me first", forced)
        self.assertIn("git push -u", plain)

    @example("tools.md", "privateHosts")
    def test_a_listed_private_host_is_fetched(self, layer):
        port = self.outside.server_port
        for layers in [], [layer.replace("3000", str(port))]:
            self.patch(*layers)
            request = self.turn(call("web_fetch", url=f"http://localhost:{port}/page"), words="--allow 'tool web_fetch *' Go")
            self.assertEqual("The intranet's page" in request.results()[0], bool(layers))


class Protocols(Reader):
    # However busy the machine is, a turn waits for the servers.
    PATIENT = "- { id: mcp, config: { tools: { startWaitMs: 60000 } } }"

    def has_server(self, name):
        self.write(".graft/mcp.json", {"mcpServers": {name: {"command": "npx"}}})

    def ask_servers(self, *names):
        layer = self.write("patient.yml", self.PATIENT)
        return self.turn(*(call(f"mcp__{name}__how") for name in names), words=f"--patch {layer} Go")

    @example("mcp.md", "TRACKER_TOKEN")
    def test_mcp_json_starts_a_program_and_reaches_an_address(self, servers):
        self.write(".graft/mcp.json", self.local(servers))
        self.environment["TRACKER_TOKEN"] = "short"
        self.assertEqual(self.ask_servers("notes", "tracker").results(),
                         [f"-y @modelcontextprotocol/server-filesystem {self.home}/notes", "HTTP Bearer short"])

    @example("mcp.md", "mcp-files")
    def test_rows_are_servers(self, layer):
        self.patch(self.local(layer))
        request = self.ask_servers("files", "tracker")
        self.assertEqual(request.results(), [f"-y @modelcontextprotocol/server-filesystem {self.home}/notes", "HTTP "])
        self.assertEqual({name for name in request.tools() if "delete" in name}, {"mcp__files__delete_project"})

    @example("mcp.md", "playwright")
    def test_the_browser_starts_with_its_options(self, servers):
        self.write(".graft/mcp.json", servers)
        self.assertRegex(self.ask_servers("browser").results()[0], "@playwright/mcp.* --isolated")

    @example("mcp.md", "maxListedBytes")
    def test_the_limits_are_those_of_the_row(self, layer):
        self.has_server("some")
        for limit, tool in ("32000", "mcp__some__how"), ("1", "mcp_search"):
            self.patch(layer.replace("32000", limit).replace("4000", "60000"))
            self.assertIn(tool, self.turn().tools())

    @example("mcp.md", "/weather")
    def test_a_prompt_takes_arguments_in_order_and_by_name(self, prompt):
        self.has_server("weather")
        self.patch(self.PATIENT)
        self.assertIn(r'{\"city\": \"New York\", \"days\": \"3\"}', self.turn(words=f"'{prompt.strip()}'").text())

    @example("mcp.md", "graft mcp login")
    def test_a_terminal_signs_in_and_out(self, lines):
        self.write(".graft/mcp.json", {"mcpServers": {"NAME": {"url": f"{self.outside.url}/private"}}})
        listing, login, logout = lines.splitlines()
        before = self.shell(listing)
        self.assertIn("sign-in", before)
        with self.terminal(login) as terminal:
            page = eventually(lambda: re.search(r"(http://\S+/authorization\S+)\n", terminal.text()), terminal.text)
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(page[1]).close()
            terminal.finish()
        self.assertEqual(self.ask_servers("NAME").results(), ["HTTP Bearer signed-in"])
        self.shell(logout)
        self.assertEqual(self.shell(listing), before)

    @example("mcp-server.md", "mcpServers", "approvals: false")
    def test_another_agent_starts_a_session_that_cannot_ask_or_write(self, settings, layer):
        self.patch(layer)
        self.options["cwd"] = self.home
        graft = self.server(json.loads(self.local(settings))["mcpServers"]["graft"])
        graft.call("initialize", protocolVersion="2025-11-25", capabilities={"elicitation": {}}, clientInfo={"name": "a", "version": "1"})
        graft.send(method="notifications/initialized")
        self.script(call("write", file_path="new.txt", content="New"), say("It was refused."))
        result = graft.call("tools/call", name="start_session", arguments={"prompt": "Write"})
        self.assertEqual(result["structuredContent"]["answer"], "It was refused.")
        self.assertEqual(self.sessions()[0]["cwd"], str(self.work))
        self.assertEqual(list(self.work.iterdir()), [])

    @example("acp.md", "agent_servers")
    def test_an_editor_gets_an_answer(self, settings):
        graft = self.server(json.loads(settings)["agent_servers"]["Graft"])
        graft.call("initialize", protocolVersion=1)
        session = graft.call("session/new", cwd=str(self.work), mcpServers=[])["sessionId"]
        self.assertEqual(graft.call("session/prompt", sessionId=session, prompt=[{"type": "text", "text": "Go"}])["stopReason"], "end_turn")
        self.assertIn('"text": "Done"', json.dumps(graft.heard))

    @example("agents.md", "profileDir", "acp:codex")
    def test_an_external_agent_answers_from_its_profile(self, instances, lines):
        self.write(".graft/acp-agents.json", instances)
        self.assertEqual(self.shell(lines), "Codex [] in codex-work: Fix the failing test\n")
