"""A key goes into a real GNOME Keyring, on a private bus, and comes back in another process."""

import json
import socket
import subprocess

from support import GRAFT, ScratchTest

BUS = """<busconfig><type>session</type><listen>{}</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""


class KeychainTest(ScratchTest):
    def setUp(self):
        super().setUp()
        address = f"unix:path={self.root}/bus"
        self.env |= {"DBUS_SESSION_BUS_ADDRESS": address, "XDG_RUNTIME_DIR": str(self.root)}
        (self.root / "bus.conf").write_text(BUS.format(address))
        self.start("dbus-daemon", "--nofork", f"--config-file={self.root}/bus.conf")
        self.until((self.root / "bus").exists, "the bus listens")
        self.url = self.serve_echo()

    def start_keyring(self):
        keyring = self.start("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets",
                             stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        keyring.stdin.write(b"scratch")
        keyring.stdin.close()
        ping = ["dbus-send", "--print-reply", "--dest=org.freedesktop.secrets", "/", "org.freedesktop.DBus.Peer.Ping"]
        self.until(lambda: not subprocess.run(ping, env=self.env, capture_output=True, check=False).returncode,
                   "the keyring is on the bus")
        return keyring

    def save_key(self):
        self.start(GRAFT, "host")
        self.until(lambda: any(self.home.glob("run/*.sock")), "the host listens")
        link = self.enterContext(socket.socket(socket.AF_UNIX))
        link.settimeout(60)
        self.until(lambda: not link.connect_ex(str(next(self.home.glob("run/*.sock")))), "the host accepts")
        frames = self.enterContext(link.makefile("rw"))
        provider = {"id": "mine", "baseUrl": self.url, "apiKey": "typed-key"}
        for method, params in (("remote/hello", {"version": 2}), ("model/saveProvider", provider)):
            print(json.dumps({"jsonrpc": "2.0", "id": method, "method": method, "params": params}), file=frames, flush=True)
            self.assertIn("result", next(frame for frame in map(json.loads, frames) if frame.get("id") == method))
        return (self.home / "credentials.json").read_text()

    def test_a_key_is_kept_in_the_keychain_and_not_in_the_file(self):
        keyring = self.start_keyring()
        self.assertNotIn("typed-key", self.save_key())
        run = self.graft("run", "Hello")
        self.assertEqual((run.stdout, run.stderr), ("Bearer typed-key\n", ""))
        keyring.kill()
        keyring.wait()
        self.assertIn("cannot be read from the system keychain", self.graft("run", "Hello").stderr)

    def test_a_desktop_with_no_keychain_uses_the_file(self):
        self.assertIn("typed-key", self.save_key())
        self.assertEqual(self.graft("run", "Hello").stdout, "Bearer typed-key\n")
