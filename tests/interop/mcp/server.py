"""Runs the suite against `graft mcp-server --http`. The suite can send no token, so a relay adds it."""

import os
import re
import socket
import socketserver
import subprocess
import sys
import threading
import uuid
from contextlib import suppress
from urllib.parse import urlsplit

TOKEN = str(uuid.uuid4())
REQUEST_LINE = re.compile(rb"^[A-Z]+ /\S* HTTP/1\.1\r\n", re.MULTILINE)


def copy(source, target, change):
    with suppress(OSError):
        while piece := source.recv(1 << 16):
            target.sendall(change(piece))
        target.shutdown(socket.SHUT_WR)


class AddsTheToken(socketserver.BaseRequestHandler):
    def handle(self):
        with socket.create_connection(("127.0.0.1", self.server.target)) as graft:
            back = threading.Thread(target=copy, args=[graft, self.request, bytes], daemon=True)
            back.start()
            copy(self.request, graft,
                 lambda piece: REQUEST_LINE.sub(rb"\g<0>" + f"Authorization: Bearer {TOKEN}\r\n".encode(), piece))
            back.join()


def main(graft, patch, *suite):
    with (subprocess.Popen([graft, "mcp-server", "--http", "--patch", patch], stdout=subprocess.PIPE, text=True,
                           env=os.environ | {"GRAFT_MCP_TOKEN": TOKEN}) as server,
          socketserver.ThreadingTCPServer(("127.0.0.1", 0), AddsTheToken) as relay):
        try:
            relay.target, relay.daemon_threads = urlsplit(server.stdout.readline()).port, True
            threading.Thread(target=relay.serve_forever, daemon=True).start()
            return subprocess.call([*suite, "--url", f"http://127.0.0.1:{relay.server_address[1]}/mcp"])
        finally:
            server.terminate()


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
