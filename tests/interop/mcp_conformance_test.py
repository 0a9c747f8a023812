"""Graft passes what MCP's official conformance suite requires of a client and of a server, in both eras."""

import json
import re
import shlex
import subprocess
import sys

from support import CACHE, GRAFT, HERE, ISOLATED, ScratchTest, install_npm_packages

SUITE = CACHE / "mcp-conformance"
PACKAGE = SUITE / "node_modules/@modelcontextprotocol/conformance"
FIXTURES = GRAFT.parent.parent / "tests/modules/mcp-fixtures.so"
REVISIONS = ("2025-11-25", "2026-07-28")


def required(revision, side):
    text = (PACKAGE / f"requirements/{revision}.yaml").read_text()
    return re.findall(r"^  - (\S+)", re.search(rf"^{side}:\n(.*?)^\w", text, re.MULTILINE | re.DOTALL)[1], re.MULTILINE)


class McpConformanceTest(ScratchTest):
    @classmethod
    def setUpClass(cls):
        node = install_npm_packages(HERE / "mcp", SUITE)
        cls.suite = [node, PACKAGE / "dist/index.js"]

    def passes(self, revision, scenario, *command):
        """A warning counts as a failure. The suite's servers listen on every interface."""
        with self.subTest(revision=revision, scenario=scenario):
            results = self.root / revision / scenario
            run = subprocess.run([*ISOLATED, *command, "--scenario", scenario, "--spec-version", revision, "--force",
                                  "--output-dir", results], env=self.env, cwd=self.work, stdin=subprocess.DEVNULL,
                                 stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=300, check=False)
            checks = [check for file in results.rglob("checks.json") for check in json.loads(file.read_text())]
            faults = [check for check in checks if check["status"] in ("FAILURE", "WARNING")]
            self.assertEqual((faults, run.returncode), ([], 0), run.stdout)
            self.assertIn("SUCCESS", [check["status"] for check in checks], run.stdout)

    def client_passes(self, revision, scenario):
        driver = shlex.join([sys.executable, str(HERE / "mcp/client.py"), str(GRAFT)])
        self.passes(revision, scenario, *self.suite, "client", "--command", driver)

    def test_the_client_passes_every_required_scenario(self):
        for revision, count in zip(REVISIONS, (18, 32), strict=True):
            self.assertEqual(len(scenarios := required(revision, "client")), count)
            for scenario in scenarios:
                self.client_passes(revision, scenario)

    def test_the_client_signs_in_by_itself_and_to_a_server_of_the_first_revision_with_oauth(self):
        self.client_passes(REVISIONS[0], "auth/client-credentials-basic")
        self.client_passes("2025-03-26", "auth/2025-03-26-oauth-metadata-backcompat")

    def test_the_server_passes_every_required_scenario(self):
        patch = self.root / "fixtures.yml"
        patch.write_text(json.dumps([{"insert": [{"id": "fixtures", "name": str(FIXTURES)}]}]))
        for revision, count in zip(REVISIONS, (30, 37), strict=True):
            self.assertEqual(len(scenarios := required(revision, "server")), count)
            for scenario in scenarios:
                self.passes(revision, scenario, sys.executable, HERE / "mcp/server.py", GRAFT, patch, *self.suite, "server")
