"""The inputs of a benchmark, and the way a process is timed."""

import gzip
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

ONTOGROW = (sys.executable, "-m", "ontogrow")


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    gigabytes: float

    def cells(self) -> tuple[str, ...]:
        return f"{self.seconds:.1f}", f"{self.cpu_seconds:.1f}", f"{self.gigabytes:.1f}"


COST_HEADINGS = ("seconds", "CPU seconds", "peak GB")


@dataclass
class Bench:
    data: Path
    emboss: Path
    peer_python: str
    scratch: Path

    def ontology(self, start: str) -> Path:
        [path] = (self.data / "ontologies").glob(f"{start}*")
        return path

    def corpus(self, name: str) -> Path:
        return self.data / "corpus" / f"{name}.jsonl.gz"

    def first_documents(self, name: str, count: int) -> Path:
        path = self.scratch / f"{name}-{count}.jsonl"
        with gzip.open(self.corpus(name)) as lines:
            path.write_bytes(b"".join(islice(lines, count)))
        return path

    @property
    def six_ontologies(self) -> list[Path]:
        """GO, ChEBI, SO, NCBI Taxonomy, CL and DO, in that order."""
        obo = [self.emboss / "OBO" / f"{name}.obo" for name in ("go", "chebi", "so")]
        return [
            *obo,
            self.emboss / "TAXONOMY",
            self.ontology("cl-simple"),
            self.ontology("HumanDO"),
        ]

    def ontogrow(self, folder: str, *arguments: object, one_core: bool = False) -> Cost:
        return self.time(*ONTOGROW, "--kb", folder, *arguments, one_core=one_core)

    def time(self, *command: object, one_core: bool = False) -> Cost:
        """Run a whole process, start-up included, with its output going to a file."""
        pinned = ("taskset", "--cpu-list", "0") if one_core else ()
        with (self.scratch / "out").open("wb") as out, (self.scratch / "err").open("w+") as err:
            start = time.perf_counter()
            process = subprocess.Popen(
                [*pinned, *map(str, command)], cwd=self.scratch, stdout=out, stderr=err
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            if status:
                err.seek(0)
                raise RuntimeError(f"{command} failed: {err.read()[-2000:]}")
        return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e6)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*headings: str) -> None:
    row(*headings)
    print("|" + "---|" * len(headings))
