"""Every feature through every interface, on both stores, on a small and a large input."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import httpx

from benchmarks.speed.bench import ONTOGROW, Bench, header, row
from ontogrow import KnowledgeBase
from tests.neo4j_server import free_port, running

SAMPLES = 100
Timings = Iterator[tuple[str, float]]


@dataclass
class Workload:
    ontologies: list[Path]
    corpus: Path
    grown: str = "SO"  # the ontology that gets suggestions and is exported
    term: str = "SO:0000110"


def run(bench: Bench) -> None:
    workloads = {
        "small": Workload(
            [bench.ontology("so-2024-11-18.obo")], bench.first_documents("drugprot_tmvar", 500)
        ),
        "large": Workload(bench.six_ontologies, bench.corpus("plos_starter")),
    }
    print(f"`--help`: {bench.time(*ONTOGROW, '--help').seconds:.2f} s")
    for size, work in workloads.items():
        table: dict[str, dict[str, float]] = defaultdict(dict)
        columns = []
        for store in ("embedded", "Neo4j"):
            for name, interfaces in {"Python": [by_python, by_web], "CLI": [by_cli]}.items():
                with _store(store) as address:
                    base = KnowledgeBase(bench.scratch / f"{size}-{store}-{name}", neo4j=address)
                    for interface in interfaces:
                        column = f"{'web' if interface is by_web else name}, {store}"
                        columns.append(column)
                        for feature, seconds in interface(bench, base, work):
                            table[feature][column] = seconds
                            print(f"{size}, {column}: {feature} {seconds:.3f}", file=sys.stderr)
        print(f"\n{size}, in seconds:\n")
        header("feature", *columns)
        for feature, cells in table.items():
            row(feature, *(_rounded(cells[name]) if name in cells else "" for name in columns))


def by_cli(bench: Bench, base: KnowledgeBase, work: Workload) -> Timings:
    store = ("--neo4j", base.neo4j) if base.neo4j else ()

    def seconds(*arguments: object) -> float:
        return bench.ontogrow(str(base.folder.root), *store, *arguments).seconds

    yield "load", seconds("load", *work.ontologies)
    yield "read", seconds("read", work.corpus)
    yield "learn", seconds("learn")
    yield "suggest", seconds("suggest", "--ontology", work.grown)
    yield "facts", seconds("facts", "--format", "jsonl")
    yield "suggestions", seconds("suggestions", "--format", "jsonl")
    best = json.loads((bench.scratch / "out").read_text().partition("\n")[0])["id"]
    yield "annotate", seconds("annotate", work.corpus, "--format", "jsonl")
    yield "Cypher look-up", seconds("query", "--name", "term", "-p", f"id={work.term}")
    yield "accept", seconds("review", "accept", best)
    yield "export", seconds("export", "out.owl", "--ontology", work.grown)
    yield "dump", seconds("dump", f"{base.folder.root}-dump")


def by_python(bench: Bench, base: KnowledgeBase, work: Workload) -> Timings:
    yield "load", _once(base.load, *work.ontologies)
    yield "read", _once(base.read, work.corpus)
    yield "learn", _once(base.learn)
    yield "suggest", _once(base.suggest, ontology=work.grown)
    yield "facts", _once(base.facts)
    yield "suggestions", _once(base.suggestions)
    yield "annotate", _once(base.annotate, work.corpus)
    terms = _some_terms(base)
    yield "Cypher look-up", _slowest(lambda id: base.named_query("term", id=id), terms["id"])
    yield "search", _slowest(base.search, terms["name"])
    yield "term page", _slowest(base.term, terms["id"])
    items = base.suggestions()["id"].tolist()[:SAMPLES]
    yield "next item", _slowest(base.item, items)
    yield "accept", _once(base.accept, items[:1])
    yield "export", _once(base.export, bench.scratch / "out.owl", ontology=work.grown)
    yield "dump", _once(base.dump, f"{base.folder.root}-dump")
    base.graph_reader().close()


def by_web(bench: Bench, base: KnowledgeBase, work: Workload) -> Timings:
    terms, items = _some_terms(base), base.suggestions()["id"].tolist()[1:SAMPLES]
    base.graph_reader().close()
    with _served(base) as client:

        def get(path: str, parameter: str, value: str) -> None:
            client.get(path, params={parameter: value}).raise_for_status()

        def look_up(id: str) -> None:
            question = {"query": "MATCH (t:Term {id: $id}) RETURN t", "parameters": {"id": id}}
            client.post("query", json=question).raise_for_status()

        yield "Cypher look-up", _slowest(look_up, terms["id"])
        yield "search", _slowest(partial(get, "search", "text"), terms["name"])
        yield "term page", _slowest(partial(get, "term", "id"), terms["id"])
        yield "next item", _slowest(partial(get, "item", "id"), items)
        yield (
            "accept",
            _once(lambda: client.post("accept", json={"ids": items[:1]}).raise_for_status()),
        )


@contextmanager
def _store(name: str) -> Iterator[str | None]:
    if name == "embedded":
        yield None
        return
    with running("2g") as server:
        os.environ["NEO4J_PASSWORD"] = server.password
        yield server.address


@contextmanager
def _served(base: KnowledgeBase) -> Iterator[httpx.Client]:
    port = free_port()
    command = [*ONTOGROW, "--kb", str(base.folder.root), "serve", "--port", str(port)]
    transport = httpx.HTTPTransport(retries=8)  # until the server listens
    with (
        subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server,
        httpx.Client(
            base_url=f"http://127.0.0.1:{port}/api/", transport=transport, timeout=120
        ) as client,
    ):
        try:
            # These wait for the indexes, which the server builds once it listens.
            for path in ("search?text=a", "queue?branch=ontogrow:root"):
                client.get(path).raise_for_status()
            yield client
        finally:
            server.terminate()


def _some_terms(base: KnowledgeBase) -> dict[str, list[str]]:
    terms = base.query(
        "MATCH (t:Term) WHERE t.name IS NOT NULL RETURN t.id AS id, t.name AS name LIMIT 100000"
    )
    chosen = terms.sample(SAMPLES, random_state=0)
    return {"id": chosen["id"].tolist(), "name": [name[:12] for name in chosen["name"]]}


def _once(call: Callable[..., object], *arguments: object, **options: object) -> float:
    start = time.perf_counter()
    call(*arguments, **options)
    return time.perf_counter() - start


def _slowest(call: Callable[[str], object], values: list[str]) -> float:
    """The 95th percentile of one call for each value."""
    return statistics.quantiles([_once(call, value) for value in values], n=20)[-1]


def _rounded(seconds: float) -> str:
    return (
        f"{seconds:.3f}" if seconds < 0.1 else f"{seconds:.2f}" if seconds < 1 else f"{seconds:.1f}"
    )
