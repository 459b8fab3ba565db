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

# "Type 2" and "class B" tell kinds apart, and name nothing alone.
DESIGNATORS = [
    *"type grade stage class group phase b c d e i ii iii iv v".split(),
    *map(str, range(1, 21)),
]
# Words that any prose uses in one loose sense or another, whatever an ontology means by them.
VAGUE_WORDS = (
    "action activity agent application area aspect assembly balance band bar base basis beam black "
    "block blue bridge brown cap center chain change channel class cluster code collection column "
    "component condition construct control core course cycle degree design development double "
    "element end entity event factor feature field figure flag focus form formation fragment frame "
    "function fusion gap gray green group guide host indicator intermediate junction key kind "
    "label layer level line link loop marker match matter measure model module name network number "
    "object orange order origin outcome pair panel part path pattern period phase piece place "
    "plate point pool position probe process product range rate read red region report rescue "
    "response result retinal role root sample scale score section segment series set sheet side "
    "signal single site size source space spot stage state step structure study subject support "
    "surface system table tag target test time tool transition turn type unit value variant view "
    "white window yellow zone"
).split()
# No word in one of these is a term.
IDIOMS = (
    "lead to, lead author, lead investigator, lead compound, lead time, lead role, take the lead, "
    "took the lead, taken the lead, taking the lead, gold standard, silver lining, in light of, "
    "in the light of, shed light, on the other hand, on the one hand, at hand, at the heart of, "
    "in the face of, rule of thumb, head to head, body of evidence, body of work, bear in mind, "
    "years of age, in the eye of, in the same vein, in a similar vein, acid test, mouse click"
).split(", ")
# After these, "to" is a preposition and a noun follows: "exposed to lead".
BEFORE_PREPOSITION = (
    "allergic allergy attributed compared due exposed exposure related resistance resistant "
    "response secondary sensitive sensitivity similar"
).split()
# Common names of organisms that far more often mean something else.
UNLIKELY_ORGANISMS = (
    "admiral aka ale anthrax apollo arab argentine bear bent blacksmith bleak bug cardinal chat "
    "cheat chocolate clipper coffee comet commodore copper cricket dab drill drum emperor euro fig "
    "fisher fluke freak friar gag hedgehog hepatic hitch honesty ide jack lime marrow mate mayo "
    "medic monitor mum permit pitchfork prominent racer rail ramp rape ray rover rust scavenger "
    "seal siren sleeper slimy smallpox sole spelt sponge sucker swallow swift thrift twister "
    "wanderer witch yawning"
).split()
# A taxon with this many groups below it is known well enough to be written like any other word.
LARGE_TAXON = 100

# Zipf values: the base-10 logarithm of a word's uses per billion words of general English.
KNOWN, COMMON = 3.0, 4.0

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
    "ele": ("elic",),
    "ane": ("anous",),
    "etes": ("etic",),
    "xia": ("xic",),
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


# They look derived, but have a sense of their own.
FALSE_FRIENDS = (
    "access accessed accessing depress depressed depressing electronic ironic kinetic medial "
    "medicinal plate radial synthetic vertical"
).split()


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
    form = pl.col("form")
    return pl.concat(parts).filter(form.str.len_chars() >= 5, ~form.is_in(FALSE_FRIENDS))


def word_frequencies() -> pl.DataFrame:
    """Rows of word and zipf, for the words that are `KNOWN` outside science."""
    from wordfreq import get_frequency_dict

    shares = get_frequency_dict("en", "small")
    rows = pl.DataFrame({"word": list(shares), "zipf": list(shares.values())})
    return rows.with_columns(pl.col("zipf").log10() + 9)
