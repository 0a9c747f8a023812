"""Runs a command behind a slow link: slowlink.py ROUND_TRIP_MS COMMAND..."""

import os
import queue
import subprocess
import sys
import threading
import time


def carry(source, target, seconds):
    """Each piece arrives late, and holds up none behind it."""
    pieces = queue.SimpleQueue()

    def take():
        while piece := os.read(source.fileno(), 1 << 16):
            pieces.put((time.monotonic() + seconds, piece))
        pieces.put(None)

    threading.Thread(target=take, daemon=True).start()
    with target:
        for due, piece in iter(pieces.get, None):
            time.sleep(max(0, due - time.monotonic()))
            target.write(piece)
            target.flush()


if __name__ == "__main__":
    far = subprocess.Popen(sys.argv[2:], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    one_way = float(sys.argv[1]) / 2000
    threading.Thread(target=carry, args=(sys.stdin.buffer, far.stdin, one_way), daemon=True).start()
    carry(far.stdout, sys.stdout.buffer, one_way)
    sys.exit(far.wait())
