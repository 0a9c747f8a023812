"""The manual's examples for the window and the terminal."""

from pages import example
from programs import eventually
from reader import Reader, module_row
from servers import say

USAGE = "Context and cost"


class Surface(Reader):
    def far_folder(self, machine, name):
        folder = self.home / "machines" / machine / name
        folder.mkdir(parents=True)
        return folder

    def first_request(self):
        return eventually(lambda: self.outside.requests)[0]


class TheWindow(Surface):
    def review(self, window):
        """Sends a prompt with the button of docs/slots.md, and gives the request."""
        self.script(say("All is well."))
        window.shows("Workspace write")
        window.press("Review")
        window.shows("All is well.")
        return self.first_request()

    @example("window.md", "graft ~/project")
    def test_the_window_opens_a_folder_a_model_and_a_session(self, lines):
        folder, model, session = lines.splitlines()
        self.options["cwd"] = self.home
        self.assertIn(str(self.work), self.review(self.window(folder)).text())
        self.options["cwd"] = self.work
        self.assertEqual(self.review(self.window(model)).body["model"], "chosen")
        self.window(session.replace("ID", self.sessions()[0]["id"])).shows("All is well.")

    @example("slots.md", "ui-review", "ui-usage")
    def test_a_button_fills_a_slot_and_a_saved_patch_empties_another(self, _, layer):
        window = self.window()
        self.assertIn("Review your changes.", self.review(window).text())
        window.shows(USAGE)
        self.patch(layer)
        window.drops(USAGE)

    @example("composer.md", "CompletionSources")
    def test_a_source_offers_a_completion(self, _):
        window = self.window()
        window.shows("Workspace write")
        window.do("type @te")
        window.shows("team")

    @example("profiles.md", "agent-loop-echo")
    def test_a_patch_replaces_the_loop_and_removes_a_control(self, layer):
        self.patch(layer)
        self.assertEqual(self.shell("graft run Hello"), "Hello\n")
        self.assertRegex(self.shell("graft --dump-config"), r"id: ui-usage\b.*\n.*\n *disabled: true")

    @example("window.md", "ui-sidebar")
    def test_a_layout_of_your_own_has_no_sidebar(self, layer):
        self.write(".graft/ui-presets/bare.yml", layer)
        window = self.window()
        window.shows("Open folder")
        self.write(".graft/ui-preset", "bare")
        window.drops("Open folder")
        self.review(window)
        self.assertNotIn("Open folder", window.do())

    @example("remote.md", "--via")
    def test_a_session_is_on_the_other_machine(self, lines):
        over_ssh, by_command = lines.splitlines()
        source = self.far_folder("builder", "src")
        for line, folder in (over_ssh, self.far_folder("box", "project")), (by_command.replace("/src", str(source)), source):
            self.assertIn(str(folder), self.review(self.window(line)).text())
            self.assertTrue((folder.parent / ".graft/sessions").exists())
        self.assertEqual(self.sessions(), [])

    @example("client-plugins.md", "counter-ui", "// host.js", "// client.js")
    def test_a_client_half_counts_with_its_host_half(self, rows, host, client):
        self.write("counter/package.json", {"name": "counter", "version": "1.0.0", "type": "module",
                                            "dsh": {"bundle": {"patch": "./cordis.patch.yml"}}})
        for name, text in ("cordis.patch.yml", rows), ("host.js", host), ("client.js", client):
            self.write(f"counter/{name}", text)
        self.shell("graft plugin add --yes ~/counter")
        with self.terminal("graft tui") as terminal:
            terminal.shows("0 of 10")
        window = self.window()
        window.press("Show or hide the side panel")
        window.press("Counter")
        window.press("Add one")
        window.shows("1 of 10")


class TheTerminal(Surface):
    def ask(self, terminal, answer="All is well."):
        self.script(say("All is well."))
        terminal.shows("Workspace write")
        terminal.type("Well?\r")
        return terminal.shows(answer)

    @example("tui.md", "--continue")
    def test_the_terminal_opens_sessions_a_model_and_a_machine(self, lines):
        new, latest, by_id, model, far = lines.splitlines()
        with self.terminal(new) as terminal:
            self.ask(terminal)
        for line in latest, by_id.replace("ID", self.sessions()[0]["id"]):
            with self.terminal(line) as terminal:
                terminal.shows("All is well.")
        with self.terminal(model) as terminal:
            self.ask(terminal)
        self.assertEqual(self.first_request().body["model"], "chosen")
        folder = self.far_folder("build-box", "project")
        with self.terminal(far) as terminal:
            self.ask(terminal)
        self.assertIn(str(folder), self.first_request().text())

    @example("tui.md", "--agent")
    def test_the_terminal_drives_another_agent(self, line):
        with self.terminal(line) as terminal:
            self.ask(terminal, "Codex ['--some-flag']")

    @example("tui.md", "tui-tips")
    def test_a_layout_of_your_own_has_no_tips(self, layer):
        self.write(".graft/tui-presets/bare.yml", layer)
        with self.terminal("graft tui") as terminal:
            terminal.shows("Mention a file")
            self.write(".graft/tui-preset", "bare")
            eventually(lambda: "Workspace write" in (screen := terminal.screen()) and "Mention a file" not in screen, terminal.text)

    @example("tui.md", "slots.fill")
    def test_a_native_plugin_shows_the_branch(self, _):
        self.shell("git init -q --initial-branch=sapling")
        others = "- { id: tui-title, disabled: true }\n- { id: tui-hero, disabled: true }\n"
        self.patch(others)
        with self.terminal("graft tui") as terminal:
            self.assertNotIn("sapling", terminal.shows("Workspace write"))
            self.patch(others, module_row("terminal"))
            terminal.shows("sapling")
