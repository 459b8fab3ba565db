"""The graph schema and the named queries, as .cypher files.

A named query opens with a comment that gives its purpose, and one more for each parameter:

    // The parents of a term.
    // $id: GO:0005634
"""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

Engine = Literal["embedded", "neo4j"]

FOLDER = Path(__file__).parent
COMMENT = re.compile(r"^//.*\n", re.MULTILINE)
# The files use the embedded engine's spelling. Neo4j prunes longer paths unasked.
NEO4J_SPELLINGS = {"* SHORTEST ": "*", "label(": "type("}


@dataclass(frozen=True)
class NamedQuery:
    name: str
    purpose: str
    parameters: dict[str, str]  # each with an example
    body: str

    def text(self, engine: Engine) -> str:
        text = self.body
        if engine == "neo4j":
            for embedded, neo4j in NEO4J_SPELLINGS.items():
                text = text.replace(embedded, neo4j)
        return text


@cache
def named_queries() -> dict[str, NamedQuery]:
    """Every named query.

    >>> named_queries()["ancestors"].parameters
    {'id': 'GO:0005634'}
    """
    queries = {}
    for file in sorted((FOLDER / "queries").glob("*.cypher"), key=lambda file: file.stem):
        text = file.read_text(encoding="utf-8")
        queries[file.stem] = NamedQuery(
            name=file.stem,
            purpose=text.splitlines()[0].removeprefix("// "),
            parameters=dict(re.findall(r"^// \$(\w+): (.*)$", text, re.MULTILINE)),
            body=COMMENT.sub("", text).strip(),
        )
    return queries


def schema(name: str) -> list[str]:
    """The statements of one schema file."""
    text = COMMENT.sub("", (FOLDER / "schema" / f"{name}.cypher").read_text(encoding="utf-8"))
    return [statement.strip() for statement in text.split(";") if statement.strip()]
