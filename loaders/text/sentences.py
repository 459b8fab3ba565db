"""Finding the sentences of blocks, among their tokens."""

import numpy as np
import polars as pl

from loaders.text.blocks import BULLET
from loaders.text.tokens import cut
from loaders.text.words import Mask, Words, after, before, latest, openings, spaced

# Longer runs, such as a flattened table, are cut, so that evidence stays readable.
MAX_SENTENCE_TOKENS = 250
MAX_LABEL_TOKENS = 7
MAX_ITEM_TOKENS = 60
CAPITALISED = r"\p{Lu}\p{Ll}.*"
# After "etc." or "b.i.d." a capital may well start a name; these start a sentence.
OPENERS = (
    "A After Although An As At For He Here His However If In It No On Our She The There These "
    "They This Thus To We When"
)
# Abbreviations only before a number: "no. 5".
NUMBERED = "no nos p pp fig figs ref eq cat tab"
# After these, a capital and a full stop are an initial: "by J. Smith", but "vitamin D. Levels".
BEFORE_INITIAL = "( , ; . by from of in with for thank dr. prof."


def split_sentences(blocks: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The sentences table, and the tokens as `sentence`, `start`, `end` and `word`."""
    tokens = cut(blocks["text"]).rename({"text": "block"})
    block = tokens["block"].to_numpy()
    words, gap, opens_block = Words(tokens["word"]), spaced(tokens), openings(tokens["block"])
    may_split = ~blocks["is_sentence"].to_numpy()[block]
    is_running = may_split & blocks["kind"].is_in(["prose", "item"]).to_numpy()[block]

    opens = opens_block | may_split & before(_ends_sentence(words, gap))
    opens |= is_running & _inline_bullets(words, gap, opens_block)
    is_label = is_running & _labels(words, gap, opens, opens_block)
    opens |= before(is_label) & ~is_label
    opens |= (np.arange(len(opens)) - latest(opens)) % MAX_SENTENCE_TOKENS == 0
    is_marker = is_running & _list_markers(words, gap, opens, opens_block)
    follows_marker = before(is_marker) & ~opens_block

    tokens = tokens.with_columns(
        opens=opens | follows_marker, is_label=is_label, is_item=follows_marker
    ).filter(~is_marker)
    tokens = tokens.with_columns(sentence=pl.col("opens").cum_sum() - 1)
    firsts = tokens.filter("opens")
    origin = firsts["start"].gather(tokens["sentence"])
    texts = tokens.group_by("sentence", maintain_order=True).agg(pl.col("piece").str.join())
    sentences = blocks[firsts["block"]].with_columns(
        *firsts.select("block", "is_label"),
        start=pl.col("start") + firsts["start"],
        text=texts["piece"].str.strip_chars_start(),
        kind=pl.when(firsts["is_label"])
        .then(pl.lit("heading"))
        .when(firsts["is_item"])
        .then(pl.lit("item"))
        .otherwise("kind"),
    )
    return sentences.with_columns(section=_sections()), tokens.select(
        "sentence", pl.col("start") - origin, pl.col("end") - origin, "word"
    )


def _ends_sentence(words: Words, gap: Mask) -> Mask:
    stop, capitalised = words.are("[.!?]"), words.are(CAPITALISED)
    number, plain = words.are(r"\d[\d,-]*"), words.are(r"\p{Ll}{2,}")

    letter = words.are(r"\p{L}")
    is_initial = before(letter) & (after(plain) | before(words.among(BEFORE_INITIAL), 2))
    is_numbered = before(words.among(NUMBERED)) & after(number)
    opener = words.are(OPENERS.replace(" ", "|"))
    stop &= ~(is_initial & ~after(opener)) & ~is_numbered & ~after(words.are("[.!?,;:]"))
    stop |= words.are(r".+\.") & ~words.among("e.g. i.e. vs. cf. fig.") & after(opener)

    # What clings to the full stop belongs to its sentence: a bracket, a quote, a citation.
    closer = ~gap & words.are(r"""[)\]"”’']""")
    clings = before(stop) & (closer | ~gap & number & before(plain, 2))
    clings |= before(clings) & closer
    lost_its_space = stop & before(plain) & after(capitalised)
    return (stop | clings & ~after(plain)) & after(gap) | lost_its_space


def _inline_bullets(words: Words, gap: Mask, opens_block: Mask) -> Mask:
    """Bullets of a list that lost its line breaks. One or two dashes are just punctuation."""
    bullet = words.are("[-•◦▪●]") & gap & after(gap) & after(words.are(r"\p{L}{2}.*|A"))
    rows = np.flatnonzero(bullet)
    runs = np.cumsum(np.diff(rows, prepend=0) > MAX_ITEM_TOKENS) + opens_block.cumsum()[rows]
    bullet[rows] = np.bincount(runs)[runs] > 2
    return bullet


def _labels(words: Words, gap: Mask, opens: Mask, opens_block: Mask) -> Mask:
    """The tokens of run-in headings: "CLINICAL HISTORY:" or "Results:"."""
    rows, first = np.arange(len(opens)), latest(opens)
    length = rows - first
    colon = words.are(":") & (length > 0) & (length <= MAX_LABEL_TOKENS)
    colon &= after(gap | words.are(CAPITALISED))

    def all_before(allowed: Mask) -> Mask:
        return np.roll(latest(~allowed), 1) < first

    joiner = words.among("and of for / & ,")
    in_capitals = all_before(joiner | words.are(r"\p{Lu}[\p{Lu}-]*"))
    in_title_case = all_before(joiner | words.are(r"\p{Lu}[\p{Ll}-]+"))
    # "Past medical history:" is a heading at the start of a line only.
    is_short = all_before(words.are(r"\p{L}+")) & (length <= 3) & opens_block[first]
    is_short &= words.are(CAPITALISED)[first] & ~before(words.among("include includes are were"))
    colon &= in_capitals | in_title_case | is_short
    last = np.full(len(rows), -1)
    last[first[colon]] = rows[colon]
    return rows <= last[first]


def _list_markers(words: Words, gap: Mask, opens: Mask, opens_block: Mask) -> Mask:
    """The tokens of "-", "2." and "b)" before an item."""
    has_item = after(gap & ~opens_block)
    counter = opens & words.are(r"\d{1,2}|[a-z]") & after(words.are("[.)]") & ~gap & has_item)
    return opens & words.are(BULLET) & has_item | counter | before(counter)


def _sections() -> pl.Expr:
    """The section that the reader named, until a heading in the text names another."""
    named = pl.col("section").is_not_null() & pl.col("block").is_first_distinct()
    return (
        pl.when(named & ~pl.col("is_label"))
        .then("section")
        .when(pl.col("kind") == "heading")
        .then(pl.col("text").str.strip_chars("#: "))
        .when(pl.col("document").is_first_distinct())
        .then(pl.lit(""))
        .forward_fill()
    )
