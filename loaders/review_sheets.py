"""The queue as a spreadsheet for colleagues, and their decisions on the way back."""

from io import BytesIO
from pathlib import Path
from typing import Any
from unicodedata import normalize

import polars as pl

from kb.atomic import replacing
from kb.decisions.desk import Desk
from kb.decisions.edits import Edits, as_suggested, targets
from kb.decisions.session import ConflictError, Session, UnknownItemError
from kb.errors import InputError, OntogrowError
from kb.names import name_key
from kb.schema.ontology import SCOPES
from kb.spreadsheets import as_cells
from loaders.tables import read_table

SEPARATORS = {".csv": ",", ".tsv": "\t"}
EDITABLE = ["name", "relation", "parents", "scope", "definition", "reason", "reviewer"]
ANSWERS = {
    **dict.fromkeys(["accept", "accepted", "a", "yes", "y", "ok", "true"], "accept"),
    **dict.fromkeys(["reject", "rejected", "r", "no", "n", "false"], "reject"),
    **dict.fromkeys(["", "skip", "pending", "maybe", "?", "-"], "skip"),
}
CHOICES = {
    "decision": ["accept", "reject", "skip"],
    "relation": ["is_a", "part_of", "synonym", "other"],
    "scope": list(SCOPES),
}
# In pixels.
WIDTHS = {"name": 260, "parents": 300, "alternatives": 300, "definition": 220, "sentence": 800}

Row = dict[str, Any]


def write_sheet(path: Path, suggestions: pl.DataFrame, desk: Desk) -> None:
    suffix = path.suffix.lower()
    if suffix not in (".xlsx", *SEPARATORS):
        raise InputError(path, "a sheet's name ends in .xlsx, .csv or .tsv")
    if path.exists():
        raise InputError(path, "this file exists, and may hold decisions. Choose another name.")
    if not path.parent.is_dir():
        raise InputError(path.parent, "there is no such folder")
    rows = pl.DataFrame(
        [_row(suggestion, desk) for suggestion in suggestions.iter_rows(named=True)],
        infer_schema_length=None,
    )
    with replacing(path) as draft, draft.open("wb") as file:
        if suffix in SEPARATORS:
            # Without the mark, Excel reads the file in the machine's own code page.
            as_cells(rows).write_csv(file, separator=SEPARATORS[suffix], include_bom=True)
        else:
            file.write(_workbook(rows))


def apply_sheet(
    path: Path, session: Session, reviewer: str | None, *, overrule: bool
) -> tuple[list[str], list[str]]:
    """Make the sheet's decisions. Returns the items decided, and a note for each row skipped."""
    decided, skipped = [], []
    waiting = _answered_rows(path)
    # A row may hang from a term that a later row accepts, so faulty rows get another turn.
    while waiting:
        faults = []
        for row in waiting:
            try:
                session.sign(row["reviewer"] or reviewer)
                _apply(row, session, overrule)
                decided.append(row["id"])
            except (ConflictError, UnknownItemError) as error:
                skipped.append(f"{path}, line {row['line']} is skipped: {error}")
            except OntogrowError as error:
                faults.append((row, error))
        if len(faults) == len(waiting):
            causes = (f"line {row['line']}: {error}" for row, error in faults)
            raise OntogrowError("\n  ".join([f"{path}: nothing was stored.", *causes]))
        waiting = [row for row, _ in faults]
    return decided, skipped


def _row(suggestion: Row, desk: Desk) -> Row:
    def described(terms: list[str]) -> str | None:
        return " | ".join(desk.draft.describe(term).replace("|", "/") for term in terms) or None

    proposal = as_suggested(suggestion)
    evidence = desk.items.evidence.get(suggestion["id"]) or {}
    return {
        "id": suggestion["id"],
        "decision": None,
        "name": proposal["name"],
        "relation": proposal["relation"],
        "parents": described(targets(proposal)),
        "scope": proposal["scope"],
        **dict.fromkeys(["definition", "reason", "reviewer"]),
        "kind": suggestion["kind"],
        "score": round(suggestion["score"], 3),
        "alternatives": described(suggestion["alternatives"] or []),
        "document": evidence.get("document"),
        "sentence": " ".join(evidence.get("sentence", "").split()),
    }


def _workbook(rows: pl.DataFrame) -> bytes:
    from xlsxwriter import Workbook

    content = BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Review")
        sheet.write_row(0, 0, rows.columns, book.add_format({"bold": True}))
        sheet.freeze_panes(1, 3)
        sheet.autofilter(0, 0, rows.height, rows.width - 1)
        for place, column in enumerate(rows):
            sheet.set_column_pixels(place, place, WIDTHS.get(column.name, 100))
            # Plain `write` would turn some text into a formula or a link.
            write = sheet.write_number if column.dtype.is_numeric() else sheet.write_string
            for line, value in enumerate(column, start=1):
                if value is not None:
                    write(line, place, value)
            if choices := CHOICES.get(column.name):
                menu = {"validate": "list", "source": choices, "show_error": False}
                sheet.data_validation(1, place, rows.height, place, menu)
    return content.getvalue()


def _answered_rows(path: Path) -> list[Row]:
    table = read_table(path, {"id": (), "decision": ()}, dict.fromkeys(EDITABLE, ()))
    # Take off the apostrophe that kept a cell from running as a formula.
    table = table.with_columns(pl.col(pl.String).str.replace(r"^'([=+\-@])", "${1}"))
    rows: dict[str, Row] = {}
    for row in table.iter_rows(named=True):
        place = f"line {row['line']}"
        answer = ANSWERS.get(normalize("NFKC", row["decision"] or "").lower().rstrip(".!"))
        if answer is None:
            raise InputError(path, f"{row['decision']!r} is not accept, reject or empty", place)
        if answer == "skip":
            continue
        if row["id"] is None:
            raise InputError(path, "this decision has no id", place)
        row["decision"] = answer
        first = rows.setdefault(row["id"], row)
        if first | {"line": None} != row | {"line": None}:
            raise InputError(
                path, f"{row['id']} is decided otherwise in line {first['line']}", place
            )
    return list(rows.values())


def _apply(row: Row, session: Session, overrule: bool) -> None:
    if row["decision"] == "reject":
        session.reject(row["id"], row["reason"], overrule=overrule)
        return
    parts = filter(None, map(str.strip, (row["parents"] or "").split("|")))
    parents = [_reference(part, session) for part in parts]
    # A scope left in its cell means nothing once the row is no longer a synonym.
    scope = row["scope"] if (row["relation"] or "synonym").lower() == "synonym" else None
    edits = Edits(row["name"], row["definition"], parents or None, row["relation"], scope)
    session.accept(row["id"], edits, overrule=overrule)


def _reference(text: str, session: Session) -> str:
    """The id in "DOID:162 (cancer)", unless the cell has been changed to say more than that."""
    term, bracket, label = text.partition(" (")
    if not (bracket and ":" in term):
        return text
    names = session.draft.loaded.names_by_term.rows([term])["key"]
    if names.is_empty() or name_key(label) in names:
        return term
    raise OntogrowError(
        f"{text!r} does not match {session.draft.describe(term)}. "
        "Give an id or a name alone, and put | between parents."
    )
