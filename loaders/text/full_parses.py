"""Laying a full parse, from CoNLL-U or Stanza, over our own tokens and relation names."""

from collections.abc import Callable, Sequence

import polars as pl

from kb.schema.corpus import DEPENDENCIES, Document
from loaders.text.dependencies import BE
from loaders.text.tagger import CLASSES

# One row per word. As in CoNLL-U, `head` counts from 1 within the sentence, and 0 is the root.
PARSE_COLUMNS = {
    "sentence": pl.UInt32,
    "start": pl.UInt32,
    "end": pl.UInt32,
    "tag": pl.String,
    "head": pl.UInt32,
    "relation": pl.String,
}
# From sentences to their parse, with `sentence` a row and offsets within it.
FullParser = Callable[[list[str]], pl.DataFrame]

# Penn Treebank tags, and the universal ones that the tagger does not tell apart.
OTHER_TAGS = {
    "NOUN": "NN NNS",
    "PROPN": "NNP NNPS",
    "ADJ": "JJ JJR JJS AFX",
    "VERB": "VB VBD VBG VBN VBP VBZ",
    "AUX": "MD",
    "ADV": "RB RBR RBS WRB",
    "ADP": "IN RP SCONJ",
    "DET": "DT PDT PRP$ WDT WP$",
    "PRON": "PRP WP EX",
    "NUM": "CD",
    "CCONJ": "CC CONJ",
    "PART": "TO POS",
    "PUNCT": ". , : `` '' -LRB- -RRB- HYPH",
    "X": "FW LS UH INTJ",
}
# Stanford and Universal Dependencies labels under the names that Lin used.
RELATIONS = {
    "mod": "amod",
    "nn": "compound",
    "subj": "nsubj",
    "obj": "dobj nsubjpass nsubj:pass",
    "prep": "obl",
}


def _inverted(groups: dict[str, str]) -> dict[str, str]:
    return {member: name for name, members in groups.items() for member in members.split()}


def full_parses(
    documents: Sequence[Document], sentences: pl.DataFrame, parser: FullParser | None
) -> pl.DataFrame:
    """The parses there are, with `sentence` a row of `sentences` and offsets within it."""
    sentences = sentences.with_row_index("row")
    parses = [pl.DataFrame(schema=PARSE_COLUMNS)]
    given = [
        document.parse.with_columns(document=pl.lit(row, pl.UInt32))
        for row, document in enumerate(documents)
        if document.parse is not None
    ]
    if given:
        origins = sentences.filter("is_sentence").select("document", "row", origin="start")
        placed = pl.concat(given).join_asof(
            origins, left_on="start", right_on="origin", by="document", check_sortedness=False
        )
        # A head counts within the given sentence, which may be longer than we allow.
        placed = placed.with_columns(_head_rows("document", "sentence"))
        offsets = pl.col("start", "end") - pl.col("origin")
        parses.append(placed.with_columns(offsets, sentence="row").select(*PARSE_COLUMNS))
    if parser:
        rest = sentences.filter(~pl.col("is_sentence"))
        parsed = parser(rest["text"].to_list()).with_columns(_head_rows("sentence"))
        earlier = sum(parse.height for parse in parses)
        rows = rest["row"].gather(parsed["sentence"])
        parses.append(parsed.with_columns(pl.col("head") + earlier, sentence=rows))
    return pl.concat(parses, how="vertical_relaxed").cast(pl.Schema(PARSE_COLUMNS))


def _head_rows(*sentence: str) -> pl.Expr:
    """Heads as rows of the parse; null for a root and for a head outside the sentence."""
    row, head = pl.int_range(pl.len()), pl.col("head")
    first = row - pl.int_range(pl.len()).over(sentence)
    return pl.when(head.is_between(1, pl.len().over(sentence))).then(first + head - 1).alias("head")


def project(parse: pl.DataFrame, tokens: pl.DataFrame) -> pl.DataFrame:
    """A row for each of our tokens that the parse covers: `token`, `class`, `head`, `relation`.

    Where the parse has several words ("drug", "-", "induced"), the one that heads them speaks.
    """
    token, head, tag, relation = map(pl.col, ("token", "head", "tag", "relation"))
    place = pl.col("sentence").cast(pl.Int64) * 2**32 + pl.col("start")
    places = tokens.select(place).to_series()
    found = places.search_sorted(parse.select(place).to_series(), side="right").clip(1) - 1
    words = parse.with_columns(
        tag.replace(_inverted(OTHER_TAGS)), token=found, word=tokens["word"].gather(found)
    )
    # Stanford labels hang a noun from its preposition; universal ones do the reverse.
    is_pobj = relation == "pobj"
    has_case = pl.int_range(pl.len()).is_in(head.filter(relation == "case").implode())
    words = words.with_columns(
        head=token.gather(pl.when(is_pobj).then(head.gather(head)).otherwise(head)),
        relation=pl.when(is_pobj | (relation == "nmod") & has_case)
        .then(pl.lit("prep"))
        .when(relation.is_in(["prep", "agent"]))
        .then(pl.lit("case"))
        .otherwise(relation.replace(_inverted(RELATIONS))),
        is_compound=token.is_duplicated(),
    )
    speakers = words.sort(token, tag != "PUNCT", head.ne_missing(token), maintain_order=True)
    speakers = speakers.filter(token.is_last_distinct())

    modifies = (tag == "VERB") & relation.is_in(["mod", "nn", "nmod"]) & (head > token)
    helps = relation.str.contains("^(aux|cop)") | pl.col("word").is_in(BE.split())
    name = (
        pl.when(modifies)
        .then(pl.when("is_compound").then(pl.lit("ADJ")).otherwise(pl.lit("PARTICIPLE")))
        .when((tag == "VERB") & helps)
        .then(pl.lit("AUX"))
        .when((pl.col("word") == "to") & (relation == "case"))
        .then(pl.lit("ADP"))
        .otherwise(tag)
    )
    rows = name.replace_strict(CLASSES, range(len(CLASSES)), default=None, return_dtype=pl.UInt8)
    return speakers.select(token, rows.alias("class"), head, relation)


def overrule(shallow: pl.DataFrame, full: pl.DataFrame, tokens: pl.DataFrame) -> pl.DataFrame:
    """The dependencies table: the full parse's links, and the shallow ones of other sentences."""
    links = full.rename({"token": "dependent"}).drop_nulls(["head", "relation"])
    links = links.filter(pl.col("relation") != "punct", pl.col("head") != pl.col("dependent"))
    sentence = tokens["sentence"]
    is_parsed = sentence.gather(shallow["head"]).is_in(sentence.gather(links["head"]).implode())
    both = pl.concat([shallow.filter(~is_parsed), DEPENDENCIES.conform(links)])
    return both.sort("dependent", maintain_order=True)
