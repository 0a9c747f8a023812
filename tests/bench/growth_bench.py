"""Times each feature through each interface, at its usual size and at ten times that, and prints a Markdown table.

Names of features or interfaces narrow the table. GRAFT_BENCH_RUNS sets how many runs a median is of (1),
GRAFT_BENCH_SCALE multiplies both sizes, and GRAFT_BENCH_CPU=1 gives CPU time throughout, for a busy machine.
"""

import os
import shutil
import statistics
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import growth_controls
import growth_sessions
import growth_turns
from growth_interfaces import INTERFACES
from user import User

FEATURES = growth_turns.FEATURES | growth_sessions.FEATURES | growth_controls.FEATURES
RUNS = int(os.environ.get("GRAFT_BENCH_RUNS", "1"))
SCALE = int(os.environ.get("GRAFT_BENCH_SCALE", "1"))
CPU_ONLY = os.environ.get("GRAFT_BENCH_CPU") == "1"


def measure(program, feature, size, interfaces):
    """The milliseconds for each interface that offers the feature. Each run starts from the same home."""
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        user = User(program, Path(folder))
        job = feature.prepare(user, size)
        prepared = shutil.copytree(user.home, Path(folder) / "prepared")

        def run(interface):
            shutil.rmtree(user.home)
            shutil.copytree(prepared, user.home)
            for name, text in job.files.items():
                (user.work / name).write_text(text)
            # Or Graft's first sync would wait for the copy.
            with open(user.home / ".graft/sessions/sessions.db") as database:
                os.fsync(database)
            with closing(INTERFACES[interface](user, job)) as opened:
                cost = opened.measure(job.acts[interface])
            return cost.cpu if job.is_paced or CPU_ONLY else cost.wall

        return {name: statistics.median(run(name) for _ in range(RUNS)) for name in interfaces if name in job.acts}


def cell(usual, tenfold):
    return f"{usual:,.{usual < 10:d}f} → {tenfold:,.{tenfold < 10:d}f} (×{tenfold / usual:.1f})"


def main(program, names):
    if unknown := set(names) - set(FEATURES) - set(INTERFACES):
        sys.exit(f"no feature or interface {', '.join(unknown)}; there are {', '.join([*FEATURES, *INTERFACES])}")
    interfaces = [name for name in INTERFACES if name in names] or INTERFACES
    print(f"| Feature | Usual size | {' | '.join(interfaces)} |\n|---|---|{'---|' * len(interfaces)}")
    for name in [name for name in names if name in FEATURES] or FEATURES:
        feature = FEATURES[name]
        size = feature.usual * SCALE
        usual, tenfold = (measure(program, feature, count, interfaces) for count in (size, 10 * size))
        cells = [cell(usual[interface], tenfold[interface]) if interface in usual else "" for interface in interfaces]
        if any(cells):
            print(f"| `{name}` | {feature.work.format(f'{size:,}')} | {' | '.join(cells)} |", flush=True)
