"""Which phrases may be suggested, under what spelling, and which methods propose them."""

from collections.abc import Mapping

import polars as pl

from kb.names import ACRONYM
from learners.enrich.known import Known, tails
from learners.enrich.likeness import CONTENT
from learners.enrich.usage import NEGATIONS, Usage
from learners.enrich.wording import CORE, KEY

# Spelling variants differ only in spaces, hyphens and "the".
SQUASHED = KEY.str.replace_all(" the | ", "")
# Variants in word order: "duct carcinoma" and "carcinoma of the duct".
WORD_SET = CONTENT.list.sort().list.join("")
# Words that describe one case: its degree, side, course or certainty, or a count of cases.
PASSING = """
    additional advanced apparent associated asymptomatic bilateral certain clinical common confirmed
    current definite different documented established existing extensive fatal few first frequent
    further gross important increased initial known large left likely little main major many marked
    massive mild minimal minor moderate more most multiple new normal numerous obvious old other
    overt particular persistent possible potential presumed previous prior probable prominent proven
    questionable rare recent recurrent refractory related residual resulting right same second
    serious several severe significant similar single slight small specific stable subsequent subtle
    such suspected symptomatic tiny true typical unchanged uncomplicated underlying unilateral
    untreated unusual various worsening
""".split()
# Unless this share of the ontology's own names open with the word, as "left" does in anatomy.
OPENINGS = 0.003
# A phrase that this share of the time goes on with one same word is a fragment: "common bile".
FRAGMENT = 0.7
SINGULARS = ((r"(\p{Ll}[^siu\W])s$", "$1"), ("ies$", "y"), ("(ss|x|ch|us)es$", "$1"))


def spellings(usage: Usage, known: Known) -> pl.Series:
    """Each phrase as writers most often put it in mid-sentence, but in the singular."""
    is_styled = pl.col("opens") | pl.col("title") | pl.col("text").str.contains(r"^\P{Ll}{8,}$")
    commonest = (
        usage.sample.group_by("phrase", "text")
        .agg(plain=(~is_styled).sum(), count=pl.len())
        .sort("phrase", "plain", "count", "text", descending=[False, True, True, True])
        .unique("phrase", keep="first")
    )
    table = (
        usage.keys.to_frame("key")
        .with_row_index("phrase")
        .join(commonest, on="phrase", how="left", maintain_order="left")
        .with_columns(pl.col("text").str.replace_all(r"\s+", " "))
    )
    written = pl.concat([usage.sample.filter(~is_styled)["text"], known.names["text"]])
    in_use = written.str.extract_all(r"\p{L}+").explode().drop_nulls().alias("word").value_counts()
    text = pl.col("text")
    table = table.with_columns(
        pl.when((pl.col("plain") == 0) | ~text.str.contains(r"\b\p{Ll}{4}"))
        .then(_in_lower_case(text, in_use))
        .otherwise(text)
        .alias("text")
    )
    return table.select(name=_in_singular(text, in_use)).to_series()


def _in_lower_case(text: pl.Expr, in_use: pl.DataFrame) -> pl.Expr:
    """Take the capital from each word that is mostly written without one."""
    word = pl.col("word")
    is_usual = pl.col("count") * 2 >= pl.sum("count").over(word.str.to_lowercase())
    lower = in_use.filter(is_usual, word.str.contains(r"^\p{Ll}{2,}$"))["word"]
    part = pl.element()
    is_common = part.str.to_lowercase().is_in(lower.implode())
    is_common &= part.str.contains(r"^\p{Lu}\p{Ll}+$|^\p{Lu}{3,}$")
    is_common |= part.str.contains(r"^\p{Lu}{8,}$")  # too long for an acronym
    lowered = pl.when(is_common).then(part.str.to_lowercase()).otherwise(part)
    return text.str.extract_all(r"\p{L}+|\P{L}+").list.eval(lowered).list.join("")


def _in_singular(text: pl.Expr, in_use: pl.DataFrame) -> pl.Expr:
    """Only a singular that is in use will do: "diabetes" and "rickets" have none."""
    words = in_use.filter(pl.col("count") > 1)["word"].implode()
    forms = [text.str.replace(plural, singular) for plural, singular in SINGULARS]
    # The last word of "carcinoma of the lungs" is not its head.
    is_simple = ~text.str.contains(" (of|with|in|and) ")
    singulars = [
        pl.when(is_simple, form != text, form.str.extract(r"(\p{L}+)$").is_in(words)).then(form)
        for form in forms
    ]
    return pl.coalesce(*singulars, text)


def is_eligible(
    phrases: pl.DataFrame, features: pl.DataFrame, usage: Usage, known: Known
) -> pl.Series:
    """No known name or respelling of one, no bare abbreviation, and no passing description."""
    taken = known.taken.to_frame("key").select(SQUASHED).to_series()
    first, name = KEY.str.extract(r"^(\S+) "), pl.col("name")
    openings = known.names.select(word=first).to_series().value_counts()
    modelled = set(openings.filter(pl.col("count") >= OPENINGS * known.names.height + 2)["word"])
    is_description = first.is_in([word for word in PASSING if word not in modelled])
    # "Monocytes/macrophages" and "nerves II-XII" name several things.
    is_description = is_description.fill_null(False) | name.str.contains(
        r"\p{L}{4}/\p{L}{4}| [IVX]+-[IVX]+$"
    )
    is_christened = usage.counts["entitles"] + usage.counts["abbreviated"] > 1
    return phrases.select(
        name.is_not_null()
        & ~SQUASHED.is_in(taken.implode())
        & ~name.str.contains(ACRONYM)
        & ~first.is_in(NEGATIONS).fill_null(False)
        & (features["as_start"] <= FRAGMENT)
        & (~is_description | is_christened)
    ).to_series()


def methods(phrases: pl.DataFrame, usage: Usage, proposed: Mapping[str, pl.Series]) -> pl.Series:
    """The methods that propose each phrase. `proposed` has the keys that outside methods gave."""
    is_known, number = phrases["is_known"], pl.int_range(pl.len(), dtype=pl.UInt32)
    known_keys = phrases.filter("is_known")["key"].implode()
    links = usage.links.with_columns(
        from_known=is_known.gather(usage.links["phrase"]),
        to_known=is_known.gather(usage.links["other"]),
    )

    def tied(*relations: str) -> pl.Expr:
        rows = links.filter(pl.col("relation").is_in(relations))
        ends = [rows.filter("to_known")["phrase"], rows.filter("from_known", "is_exact")["other"]]
        return number.is_in(pl.concat(ends).implode())

    heads = pl.concat_list(CORE, tails(CORE))
    proposing: dict[str, pl.Expr | pl.Series] = {
        "patterns": tied("is_a", "synonym", "part_of"),
        "head": heads.list.eval(pl.element().is_in(known_keys)).list.any(),
        "coordination": tied("sibling"),
        "abbreviations": usage.counts["abbreviated"] > 0,
        "headings": usage.counts["heading"] + usage.counts["entitles"] > 0,
        **{method: KEY.is_in(keys.implode()) for method, keys in proposed.items()},
        "termhood": usage.counts["whole"] > 0,
    }
    named = [pl.when(condition).then(pl.lit(method)) for method, condition in proposing.items()]
    return phrases.select(methods=pl.concat_list(named).list.drop_nulls()).to_series()
