"""Time ontogrow: python -m benchmarks.speed DATA [SUITE...]

Prints a Markdown table per suite. docs/benchmarks.md says what DATA must hold.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.speed import features, jobs, peers, scale
from benchmarks.speed.bench import Bench

SUITES = {
    "peers": peers.run,
    "jobs": jobs.run,
    "features": features.run,
    "scale": scale.run,
    "dask": scale.run_on_dask,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"of {', '.join(SUITES)}")
    parser.add_argument("--emboss", type=Path, default="/usr/share/EMBOSS/data")
    parser.add_argument("--peers", default=sys.executable, help="a Python that has the peers")
    options = parser.parse_args()
    for name in options.suites or SUITES:
        print(f"\n## {name}\n", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            SUITES[name](
                Bench(options.data.absolute(), options.emboss, options.peers, Path(scratch))
            )


if __name__ == "__main__":  # Dask's workers import this file
    main()
