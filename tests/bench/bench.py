"""Times the real graft on scripted work: bench.py PROGRAM [NAME...]. See docs/performance.md.

A benchmark is a public generator function of a *_bench.py file here. It takes a User, prepares its input
once, and then yields the figures of one run each time that it is asked. GRAFT_BENCH_RUNS sets how often.
`growth [NAME...]` prints the table of growth_bench.py instead.
"""

import importlib
import inspect
import os
import random
import statistics
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import growth_bench
from user import User

RUNS = int(os.environ.get("GRAFT_BENCH_RUNS", "5"))


def discover():
    benchmarks = {}
    for path in sorted(Path(__file__).parent.glob("*_bench.py")):
        for name, value in vars(importlib.import_module(path.stem)).items():
            if inspect.isgeneratorfunction(value) and value.__module__ == path.stem and not name.startswith("_"):
                if benchmarks.setdefault(name, value) is not value:
                    sys.exit(f"two benchmarks are called {name}")
    return benchmarks


def main(program, *names):
    random.seed(1)
    if names[:1] == ("growth",):
        return growth_bench.main(Path(program).resolve(), names[1:])
    benchmarks = discover()
    if unknown := set(names) - set(benchmarks):
        sys.exit(f"no benchmark {', '.join(unknown)}; there are {', '.join(benchmarks)}")
    for name in names or benchmarks:
        with (tempfile.TemporaryDirectory(dir="/var/tmp") as folder,
              closing(benchmarks[name](User(Path(program).resolve(), Path(folder)))) as runs):
            samples = [next(runs) for _ in range(RUNS)]
        for figure in samples[0]:
            print(f"{figure:66}{statistics.median(sample[figure] for sample in samples):10.2f}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
