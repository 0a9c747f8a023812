"""The manual's examples of plugins, presets and packages."""

import json
import re
from functools import partial

from pages import ROOT, example
from programs import eventually
from reader import Reader, module_row
from servers import call, say


def tool_script(name, value):
    return f"""export const inject = ['tools']
export const apply = (ctx, config) =>
  void ctx.tools.register({{ name: '{name}', description: 'Try.', parameters: {{ type: 'object' }}, execute: async () => {value} }})
"""


class Scripts(Reader):
    def package(self, folder, name, script, **manifest):
        self.write(f"{folder}/package.json", {"name": name, "version": "1.0.0", "type": "module", "main": "index.js",
                                              "dsh": {"bundle": {"patch": "./cordis.patch.yml"}}, **manifest})
        self.write(f"{folder}/cordis.patch.yml", [{"insert": [{"id": "made", "name": name}]}])
        self.write(f"{folder}/index.js", script)

    @example("script-plugins.md", "Roll a die", "./dice.mjs", "!!js")
    def test_a_script_gives_a_tool_and_takes_expressions(self, script, row, expressions):
        self.write(".graft/dice.mjs", script)
        self.patch(row)
        self.assertEqual(self.turn(call("roll", sides=1)).results(), ["1"])

        self.write(".graft/dice.mjs", tool_script("config", "JSON.stringify(config)"))
        self.patch(row, expressions)
        self.environment["DICE_SEED"] = "7"
        config = json.loads(self.turn(call("config")).results()[0])
        self.assertEqual(config["seed"], 1)
        self.assertRegex(config["log"], r"/\.dsh/rolls.txt$")

    @example("script-plugins.md", '"grants"')
    def test_a_package_gets_the_grants_that_it_asks_for(self, manifest):
        fetching = f"`${{process.env.WEATHER_API_KEY}} ${{await (await fetch('{self.outside.url}/page')).text()}}`"
        self.package("weather", "weather", tool_script("weather", fetching), **json.loads(manifest))
        self.environment["WEATHER_API_KEY"] = "sunny"
        self.assertIn("WEATHER_API_KEY", self.type_in("graft plugin add ~/weather"))
        self.assertEqual(self.turn(call("weather")).results(), ["sunny The intranet's page"])

    @example("script-services.md", "curl")
    def test_a_route_answers_on_its_socket(self, line):
        self.write(".graft/site.mjs", """export const inject = ['webServer']
export const apply = ctx => void ctx.webServer.register({ kind: 'exact', path: '/ROUTE', handler: (_, reply) => reply.end('Served') })""")
        self.patch("- insert: [{ id: site, name: ./site.mjs }]")
        host = self.host()
        log = partial(host.call, "scripts/log", package=str(self.home / ".graft/site.mjs"))
        next(scripts for scripts in host.stream("scripts/watch") if scripts)
        digest = eventually(lambda: re.search(r"plugin-(\w+)\.sock", log()), log)[1]
        self.assertEqual(self.shell(line.replace("DIGEST", digest)), "Served")

    @example("plugins.md", "@you/dsh-hello")
    def test_a_package_installs_by_name(self, line):
        self.package("registry/@you/dsh-hello/package", "@you/dsh-hello", tool_script("hello", "'Hello'"))
        self.type_in(line)
        self.assertEqual(self.turn(call("hello")).results(), ["Hello"])

    @example("memory.md", "graft plugin add")
    def test_memory_keeps_a_note(self, line):
        self.type_in(line.replace("/usr/share/doc/graft", str(ROOT)))
        self.turn(call("memory_save", name="tabs", text="Indent with tabs."))
        self.assertIn("Indent with tabs.", (self.home / "graft-memory/tabs.md").read_text())

    @example("creator.md", "build-monitor-v2")
    def test_a_dynamic_plugin_is_saved_and_installed_in_another_profile(self, line):
        targets = {"kind": "new", "idPrefix": "build-monitor"}, {"kind": "existing", "pluginId": "build-monitor"}
        self.turn(*(call("cordis_define", plugin=target, name="Monitor", purpose="Watches.", code={"host": tool_script("build", number)})
                    for number, target in enumerate(targets, 1)), words="--preset creator Go")
        self.host().call("dynamic/save", pluginId="build-monitor", packageId="v2")
        self.type_in(f"graft profile create work\n{line}")
        self.assertEqual(self.turn(call("build"), words="--profile work Go").results(), ["2"])

    @example("presets.md", "tool-filter")
    def test_a_preset_has_its_persona_tools_and_script(self, rows):
        self.write(".graft/presets/review/agent.cordis.yml", rows)
        self.write(".graft/presets/review/checks.js", """export const inject = ['systemPrompt']
export const apply = ctx => void ctx.systemPrompt.section({ name: 'checks', order: 50, text: 'Check the tests.' })""")
        request = self.turn(words="--preset review Go")
        self.assertEqual(request.tools(), {"read", "glob", "grep"})
        self.assertIn("You review code.", request.text())
        self.assertIn("Check the tests.", request.text())


class OtherAgents(Reader):
    def kit(self, folder, name, *commands):
        self.write(f"{folder}/.claude-plugin/plugin.json", {"name": name, "version": "1.0.0"})
        for command in commands:
            self.write(f"{folder}/commands/{command}.md", f"---\ndescription: Does {command}\n---\nNow {command}.")

    @example("bridge.md", "marketplace add")
    def test_a_plugin_comes_from_a_marketplace_and_loses_a_part(self, lines):
        market = "github/anthropics/claude-plugins-official"
        self.kit(f"{market}/commit", "commit-commands", "commit", "commit-push-pr")
        self.write(f"{market}/.claude-plugin/marketplace.json", {
            "name": "claude-plugins-official", "plugins": [{"name": "commit-commands", "source": "./commit"}]})
        self.shell(f"cd ~/{market}; git init -q; git add .; git commit -qm Begin")
        self.patch(f"- {{ id: package-source-git, config: {{ github: 'file://{self.home}/github/' }} }}")
        output = self.type_in(lines)
        self.assertIn("commit-commands@claude-plugins-official", output)
        self.assertIn("commit-commands/command/commit-push-pr", output)
        self.assertIn("Now commit.", self.turn(words="/commit-commands:commit").text())
        self.assertNotIn("Now commit", self.turn(words="/commit-commands:commit-push-pr").text())

    @example("bridge.md", "discover")
    def test_what_other_agents_have_is_found_and_imported(self, lines):
        self.kit(".claude/plugins/cache/shop/kit/1.0.0", "kit", "tidy")
        self.write(".claude/plugins/installed_plugins.json", {"version": 2, "plugins": {
            "kit@shop": [{"scope": "user", "installPath": str(self.home / ".claude/plugins/cache/shop/kit/1.0.0")}]}})
        self.write(".claude/settings.json", {"enabledPlugins": {"kit@shop": True}})
        self.write(".claude/CLAUDE.md", "Indent with tabs.")
        self.write(".codex/skills/deploy/SKILL.md", "---\ndescription: Use to deploy\n---\nDeploy.")
        discover, some, everything = lines.splitlines()
        self.assertIn("claude/plugin/kit@shop", self.shell(discover))
        self.type_in(some)
        text = self.turn(words="/kit:tidy").text()
        self.assertEqual([words in text for words in ("Now tidy.", "Use to deploy", "Indent with tabs.")], [True, True, False])
        self.type_in(everything)
        self.assertIn("Indent with tabs.", self.turn().text())


class Native(Reader):
    """The examples themselves are compiled into native/host.cpp.in."""

    def setUp(self):
        super().setUp()
        self.patch(module_row("host"))

    @example("architecture.md", "agent-loop-echo", "CancelTurn")
    def test_a_plugin_is_the_agent_loop(self, *_):
        self.patch("- { id: agent-loop, disabled: true }\n", module_row("host", echoes=True))
        self.assertEqual(self.shell("graft run Hello"), "Hello\n")

    @example("context.md", "commands.add")
    def test_a_plugin_adds_a_command(self, _):
        self.assertEqual(self.shell("graft run /where"), f"{self.work}\n")

    @example("sessions.md", "sessions.read")
    def test_a_plugin_reads_the_log(self, _):
        self.assertEqual(self.turn(call("count_calls"), call("count_calls")).results(), ["1 calls", "2 calls"])

    @example("settings.md", "greeterSchema", "settings.reveal")
    def test_a_plugin_has_settings_with_a_default_and_a_secret(self, *_):
        self.host().call("settings/set", path=["greeter", "token"], value="hush")
        self.assertEqual(self.turn(call("read_greeter")).results(), ['3 times with "hush"'])

    @example("subagents.md", "subagents.run", "providers.add")
    def test_a_plugin_runs_sub_agents_and_provides_a_kind(self, *_):
        request = self.turn(call("survey"), say("All is well."), call("ask_scout"), say("Nothing new."))
        self.assertEqual(request.results(), ["All is well.", "Nothing new."])
        scout = self.outside.requests[3]
        self.assertIn("You survey code.", scout.text())
        self.assertEqual(scout.tools(), {"read", "glob", "grep"})
