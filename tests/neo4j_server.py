"""Starts a real Neo4j from the jars on Maven Central. Needs Java 17 or 21, and Maven.

python tests/neo4j_server.py fetch    only download the jars, once, into the user's cache
python tests/neo4j_server.py          run an empty server until Ctrl-C
"""

import os
import secrets
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import neo4j

VERSION = "5.26.12"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ontogrow"
START_SECONDS = 300
POM = f"""<project><modelVersion>4.0.0</modelVersion>
<groupId>ontogrow</groupId><artifactId>neo4j-server</artifactId><version>1</version>
<dependencies><dependency>
<groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{VERSION}</version>
</dependency></dependencies></project>"""


class Server(NamedTuple):
    address: str
    password: str  # of the user neo4j

    def driver(self):
        return neo4j.GraphDatabase.driver(self.address, auth=("neo4j", self.password))


def jars():
    folder = CACHE / f"neo4j-{VERSION}"
    if not folder.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as work:
            (Path(work) / "pom.xml").write_text(POM)
            goal = [
                "dependency:copy-dependencies",
                "-DincludeScope=runtime",
                "-DoutputDirectory=lib",
            ]
            subprocess.run(["mvn", "--batch-mode", "--quiet", *goal], cwd=work, check=True)
            (Path(work) / "lib").rename(folder)
    return folder


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running(memory="512m"):
    """An empty server on loopback, with `memory` as its heap and again as its page cache."""
    port = free_port()
    server = Server(f"bolt://127.0.0.1:{port}", secrets.token_urlsafe())
    settings = {
        "server.bolt.enabled": "true",
        "server.bolt.listen_address": f"127.0.0.1:{port}",
        "server.http.enabled": "false",
        "server.memory.pagecache.size": memory,
        "dbms.security.auth_enabled": "true",
        "dbms.usage_report.enabled": "false",
        "client.allow_telemetry": "false",
        "db.tx_log.preallocate": "false",
        "db.tx_log.rotation.retention_policy": "false",
    }
    with tempfile.TemporaryDirectory(prefix="neo4j-") as folder:
        home = Path(folder)
        (home / "neo4j.conf").write_text("".join(f"{k}={v}\n" for k, v in settings.items()))
        opens = [
            f"--add-opens=java.base/{p}=ALL-UNNAMED" for p in ("java.nio", "java.io", "sun.nio.ch")
        ]
        command = [
            *("java", f"-Xmx{memory}", "-XX:+UseParallelGC", *opens, "-cp", str(jars() / "*")),
            *("org.neo4j.server.CommunityEntryPoint", f"--home-dir={home}", f"--config-dir={home}"),
            "--console-mode",
        ]
        with (home / "output").open("w") as output:
            process = subprocess.Popen(command, stdout=output, stderr=output)
        try:
            _wait_for(process, home / "output")
            with neo4j.GraphDatabase.driver(server.address, auth=("neo4j", "neo4j")) as driver:
                change = "ALTER CURRENT USER SET PASSWORD FROM 'neo4j' TO $new"
                driver.execute_query(change, new=server.password, database_="system")
            yield server
        finally:
            process.kill()
            process.wait()


def _wait_for(process, output):
    deadline = time.monotonic() + START_SECONDS
    while "Started." not in output.read_text():
        if process.poll() is not None or time.monotonic() > deadline:
            raise RuntimeError(f"Neo4j did not start:\n{output.read_text()}")
        time.sleep(0.2)


if __name__ == "__main__":
    if sys.argv[1:] == ["fetch"]:
        print(jars())
    else:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt), running("1g") as started:
            print(
                f"NEO4J_PASSWORD={started.password} ontogrow --neo4j {started.address} ...",
                flush=True,
            )
            while True:
                time.sleep(60)
