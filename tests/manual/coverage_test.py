"""The manual leaves nothing out: no example is without a test, and no command without help."""

import importlib
import re
from pathlib import Path

import pages
from pages import ROOT, example
from reader import Reader

COMMANDS = sorted(bundle.stem.removeprefix("graft-") for bundle in ROOT.glob("resources/bundles/graft-*.yml"))


class Coverage(Reader):
    def test_every_block_but_plain_text_is_run(self):
        for suite in Path(__file__).parent.glob("*_test.py"):
            importlib.import_module(suite.stem)
        self.assertEqual([f"{block.page.name}:{block.line}" for block in pages.blocks()
                          if block.language != "text" and block not in pages.claimed], [])

    @example("README.md", "./dev start")
    def test_the_readme_names_the_commands_that_clean_roots_run(self, lines):
        for command in re.findall(r"^\./dev \w+", lines, re.MULTILINE):
            self.assertIn(command, (ROOT / "tests/fresh/run").read_text())

    def test_the_readme_lists_every_page(self):
        manual = (ROOT / "README.md").read_text().partition("## Manual")[2]
        self.assertEqual([page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in manual], [])

    def test_the_help_and_the_man_page_have_every_command(self):
        self.assertEqual(sorted(set(re.findall(r"^  graft (\w[\w-]*)", self.shell("graft --help"), re.MULTILINE))), COMMANDS)
        section = (ROOT / "packaging/linux/graft.1").read_text().replace("\\-", "-").split(".SH COMMANDS")[1].split(".SH")[0]
        self.assertEqual(sorted(re.findall(r"^\.TP\n\.B\w? ([\w-]+)", section, re.MULTILINE)), COMMANDS)

    def test_every_command_has_help(self):
        for words in *COMMANDS, "--model a/b":
            self.assertRegex(self.shell(f"graft {words} --help"), "^Usage:")

    def test_bash_completes_every_command_and_its_verbs(self):
        def complete(*words):
            return self.shell(f"""source {ROOT}/packaging/linux/graft.bash
                COMP_WORDS=(graft {' '.join(words)} ''); COMP_CWORD={len(words) + 1}; _graft || true; echo "${{COMPREPLY[@]}}" """).split()

        self.assertEqual(sorted(complete()), COMMANDS)
        self.assertEqual(complete("mcp"), ["list", "login", "logout"])

    def test_a_mistyped_option_of_the_window_is_not_buried(self):
        complaint = self.shell("! graft --modle a/b 2>&1")
        self.assertIn("Unknown option 'modle'", complaint)
        self.assertNotIn("waiting", complaint)
