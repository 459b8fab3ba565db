"""Name keys: the one spelling under which the variants of a name meet.

A key is built word by word, so the key of a phrase is the keys of its words joined by spaces.
Keys are for matching, not for show, and they hide case: tell "SHARE" from "share" by the text.
"""

import polars as pl

GREEK_LETTERS = {
    letter: f" {name} "
    for letter, name in zip(
        "αβγδεζηθικλμνξοπρςστυφχψω",
        "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
        "sigma sigma tau upsilon phi chi psi omega".split(),
        strict=True,
    )
}
# Letters and digits part, so that "IL-2" meets "IL2". A plus stays: "CD4+ cell" is not "CD4 cell".
WORD = r"\p{L}+|\p{N}+|\+"

# A name as it is written, which its key cannot tell from a word or from another field's symbol.
ACRONYM = r"^\S{0,5}\p{Lu}\S{0,2}\p{Lu}\S{0,5}$|^.{1,2}$"

IRREGULAR_PLURALS = {
    "children": "child",
    "cortices": "cortex",
    "feet": "foot",
    "flies": "fly",
    "foci": "focus",
    "fungi": "fungus",
    "genera": "genus",
    "helices": "helix",
    "loci": "locus",
    "matrices": "matrix",
    "men": "man",
    "mice": "mouse",
    "ova": "ovum",
    "sera": "serum",
    "teeth": "tooth",
    "testes": "testis",
    "women": "woman",
}
# Applied in order to each word.
SPELLING_RULES = (
    (r"^(.{2,}[^aeiou])ies$", "${1}y"),
    (r"(ss|x|sh|[^ai]ch|[eo]ach|virus|sinus|etus|plexus)es$", "${1}"),
    (r"(hex|pent|tri|tetr|hept|gluc|purp|overd)oses$", "${1}ose"),
    (r"^(.{3,}os|.*stas|.*lys|.*thes|.+genes|.+ias)es$", "${1}is"),
    (r"^(.{2,}[^isu])s$", "${1}"),
    (r"^(.{2,}oma)ta$", "${1}"),
    (r"^(.{3,}a)e$", "${1}"),
    (
        r"(nucle|nucleol|bacill|cocc|bronch|alveol|glomerul|embol|thromb|calcul|vill|nev)i$",
        "${1}us",
    ),
    (r"(mitochondri|gangli|spermatozo)a$", "${1}on"),
    (r"(bacteri|cili|epitheli|flagell|podi|diverticul|^atri|^sept)a$", "${1}um"),
    # British to American.
    (r"^(.{2,}[^fhpsty])our", "${1}or"),
    (r"ae(\w{2})", "e${1}"),
    (r"(^|[fchm])oe(\w{3}|a$)", "${1}e${2}"),
    (r"sulph", "sulf"),
    (r"(signal|label|model|channel)l(ed|ing)$", "${1}${2}"),
    (r"(fib|cent|met|lit|goit)re$", "${1}er"),
    (r"^(.{3,})is(ation|ed|ing)$", "${1}iz${2}"),
)


def name_keys(names: pl.Series) -> pl.Series:
    """Fold case, accents, Greek letters, punctuation, possessives, plurals and British spelling.

    >>> name_keys(pl.Series(["Wilms' Tumours", "TGF-β1", "(?)"])).to_list()
    ['wilm tumor', 'tgf beta 1', '']
    """
    words = (
        names.cast(pl.String)
        .str.normalize("NFKD")
        .str.to_lowercase()
        .str.replace_all(r"\p{M}|['’]s\b", "")
        .str.replace_many(GREEK_LETTERS)
        .str.extract_all(WORD)
    )
    # The rules run once per distinct word, and most words come through unchanged.
    vocabulary = words.explode().drop_nulls().unique()
    folded = vocabulary.replace(IRREGULAR_PLURALS)
    for pattern, replacement in SPELLING_RULES:
        folded = folded.str.replace(pattern, replacement)
    changed = vocabulary != folded
    respell = pl.element().replace(vocabulary.filter(changed), folded.filter(changed))
    return words.list.eval(respell).list.join(" ").alias("key")


def name_key(name: str) -> str:
    """The key of one name. For many names, `name_keys` is thousands of times faster.

    >>> name_key("Crohn’s diseases") == name_key("crohn disease")
    True
    """
    return str(name_keys(pl.Series([name]))[0])
