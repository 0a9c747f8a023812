"""Builds a native plugin against an installed Graft, as the manual says."""

from pages import example
from reader import BUILD, Reader
from servers import call


class Building(Reader):
    @example("native-plugins.md", "--native")
    def test_a_new_native_plugin_builds_installs_and_runs(self, lines):
        self.shell(f"cmake --install {BUILD} --prefix ~/usr")
        # CMake finds an installation by its programs.
        self.environment |= {"PATH": f"{self.home}/usr/bin:{self.environment['PATH']}", "CMAKE_GENERATOR": "Ninja"}
        self.type_in(lines, seconds=240)
        self.assertEqual(self.turn(call("pin_note", text="Built")).results(), ["Pinned."])
