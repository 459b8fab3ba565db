"""Lets through only a single query that reads the graph and nothing else.

Both engines are also asked in read-only mode, but that mode still lets a query read or write
files, fetch URLs and lift its own time limit.
"""

import re

from kb.graph.store import QueryError

MAX_QUERY_LENGTH = 100_000

TOKEN = re.compile(
    r"""(?P<comment>//[^\r\n]*|/\*.*?\*/)
    |(?P<text>'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")
    |(?P<quoted>(?:`[^`]*`)+)
    |(?P<number>(?:0x[0-9a-f]+|\d+(?:\.(?!\.)\d*)?(?:e[+-]?\d+)?)(?P<tail>\w*))
    |(?P<word>\$?[^\W\d]\w*)
    |(?P<space>\s+)
    |(?P<stray>['"`\\]|/\*|[^!-~])
    |(?P<sign>.)""",
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)
# Neo4j turns these escapes into quotes and backslashes before it looks where a string ends.
ESCAPED_DELIMITER = re.compile(r"\\u+00(22|27|5c|60)", re.IGNORECASE)

OPENINGS = {"MATCH", "OPTIONAL", "WITH", "UNWIND", "RETURN", "CALL"}
# The clauses that may follow an opening, and that write or reach outside the graph.
REFUSED = {"CREATE", "INSERT", "MERGE", "SET", "REMOVE", "DELETE", "FOREACH", "LOAD", "USE"}
PROCEDURES = {
    "show_tables",
    "table_info",
    "show_connection",
    "db.labels",
    "db.relationshiptypes",
    "db.propertykeys",
    "db.schema.visualization",
}
# A function of any other namespace is a plug-in's, and may do anything.
NAMESPACES = {"date", "datetime", "localdatetime", "time", "localtime", "duration", "point"}


def guarded(cypher: str) -> str:
    """The query to send, or QueryError. Comments are dropped: the engines read them differently.

    >>> guarded("RETURN 'LOAD FROM x' AS words; // honest")
    "RETURN 'LOAD FROM x' AS words"
    """
    if len(cypher) > MAX_QUERY_LENGTH:
        raise QueryError(f"A query may have at most {MAX_QUERY_LENGTH:,} characters.")
    if ESCAPED_DELIMITER.search(cypher):
        raise QueryError("Write a quote or a backslash with a backslash before it, not with \\u.")
    pieces, tokens = [], []
    for token in TOKEN.finditer(cypher):
        if token["stray"] or token["tail"]:
            raise QueryError(f"The query cannot be read at {cypher[token.start() :][:30]!r}.")
        if token["comment"] or token["space"]:
            pieces.append(
                re.sub(r"[^\n]", " ", token[0])
            )  # the engine's messages keep their places
        else:
            pieces.append(token[0])
            tokens.append(token[0])
    while tokens[-1:] == [";"]:
        tokens.pop()
    _check(tokens)
    return "".join(pieces).rstrip("; \n")


def _check(tokens: list[str]) -> None:
    if not tokens:
        raise QueryError("The query is empty.")
    if ";" in tokens:
        raise QueryError("Give one query at a time.")
    if tokens[0].upper() not in OPENINGS:
        raise _refusal(f"a query starts with MATCH, WITH, UNWIND or RETURN, not {tokens[0][:30]}")
    for place, token in enumerate(tokens):
        before, after = tokens[place - 1] if place else "", "".join(tokens[place + 1 : place + 2])
        if token == "(":
            _check_call(tokens, place)
        if before in (".", ":") or after == ":":
            continue  # a property, a label or a key
        if token.upper() in REFUSED:
            raise _refusal(f"{token.upper()} is not allowed. As a name, it needs `backticks`")
        if token.upper() == "CALL" and after not in ("{", "("):
            called = "".join(tokens[place + 1 : place + 8]).partition("(")[0]
            if called.lower() not in PROCEDURES:
                raise _refusal("CALL may only list the graph's labels, types and properties")


def _check_call(tokens: list[str], bracket: int) -> None:
    start = bracket - 1
    while start >= 2 and tokens[start - 1] == ".":
        start -= 2
    name = "".join(tokens[start:bracket]).replace("`", "").lower()
    if "." in name and name not in PROCEDURES and name.split(".")[0] not in NAMESPACES:
        raise _refusal(f"the function {name} is not allowed")


def _refusal(cause: str) -> QueryError:
    return QueryError(f"Queries only read the graph: {cause}.")
