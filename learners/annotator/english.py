"""What the annotator knows of English."""

import polars as pl

FUNCTION_WORDS = (
    "a about above after again against all also although am among an and any are as at be because "
    "been before being below between both but by can could did do does during each either else "
    "for from had has have he her here hers him his how however i if in into is it its may me "
    "might more most must my neither no nor not of off on once only onto or other our out over "
    "per same shall she should since so some such than that the their them then there these they "
    "this those though through thus to too under until up upon us versus very via vs was we were "
    "what when where whether which while who whom whose why will with within without would yet "
    "you your"
).split()
# "Carcinoma of the lung" says no more than "lung carcinoma"; "from" or "without" would.
PREPOSITIONS = ["of", "in", "to", "for"]
ARTICLES = ["the", "a", "an"]

# Zipf values: the base-10 logarithm of a word's uses per billion words of general English.
KNOWN, COMMON = 3.0, 4.3

# The ending of a noun's key, and the endings of the adjectives and verbs made from it.
DERIVATIONS = {
    "osis": ("otic",),
    "ysis": ("ytic",),
    "esis": ("etic",),
    "genesis": ("genic",),
    "stasis": ("static",),
    "itis": ("itic",),
    "ermis": ("ermal",),
    "apse": ("aptic",),
    "epsy": ("eptic",),
    "emia": ("emic",),
    "enia": ("enic",),
    "oxia": ("oxic",),
    "axia": ("axic",),
    "uria": ("uric",),
    "plasia": ("plastic",),
    "pathy": ("pathic",),
    "phy": ("phic",),
    "phagy": ("phagic",),
    "rrhage": ("rrhagic",),
    "ome": ("omal", "omic"),
    "oma": ("omatous",),
    "mere": ("meric",),
    "gene": ("genic", "genetic"),
    "cyte": ("cytic",),
    "ote": ("otic",),
    "ite": ("itic",),
    "asm": ("asmic",),
    "ast": ("astic",),
    "phil": ("philic",),
    "sol": ("solic",),
    "derm": ("dermal",),
    "ton": ("tal",),
    "ron": ("ronal", "ronic"),
    "xon": ("xonal", "xonic"),
    "drion": ("drial",),
    "bryo": ("bryonic",),
    "cell": ("cellular",),
    "cle": ("cular",),
    "ule": ("ular",),
    "ole": ("olar",),
    "leus": ("lear",),
    "lus": ("lar",),
    "rus": ("ral",),
    "gus": ("gal", "geal"),
    "pus": ("pal",),
    "mus": ("mic",),
    "ium": ("ial", "iary"),
    "eum": ("eal",),
    "num": ("nal",),
    "tum": ("tal",),
    "tex": ("tical",),
    "ina": ("inal", "ine"),
    "ine": ("inal",),
    "ea": ("eal",),
    "ia": ("ial", "ian"),
    "ata": ("ate",),
    "ation": ("ate", "ated", "ating", "atory"),
    "ization": ("ize", "ized", "izing"),
    "etion": ("ete", "eted", "eting", "etory"),
    "ction": ("ct", "cted", "cting"),
    "ssion": ("ss", "ssed", "ssing"),
    "scription": ("scribe", "scribed", "scriptional"),
    "tension": ("tensive",),
    "lation": ("lational",),
}


def derived_forms(nouns: pl.Series) -> pl.DataFrame:
    """Rows of noun and form. Many of the forms are no words, and so never meet a text.

    >>> derived_forms(pl.Series(["mitosis", "lung"])).rows()
    [('mitosis', 'mitotic')]
    """
    nouns = nouns.filter(nouns.str.contains(f"({'|'.join(DERIVATIONS)})$")).unique().sort()
    parts = []
    for ending, others in DERIVATIONS.items():
        fitting = nouns.filter(nouns.str.ends_with(ending))
        stems = fitting.str.strip_suffix(ending)
        parts += [pl.DataFrame({"noun": fitting, "form": stems + other}) for other in others]
    # Short forms are mostly other words: "medal" is not about "media".
    return pl.concat(parts).filter(pl.col("form").str.len_chars() >= 5)


def word_frequencies() -> pl.DataFrame:
    """Rows of word and zipf, for the words that are `KNOWN` outside science."""
    from wordfreq import get_frequency_dict

    shares = get_frequency_dict("en", "small")
    rows = pl.DataFrame({"word": list(shares), "zipf": list(shares.values())})
    return rows.with_columns(pl.col("zipf").log10() + 9)
