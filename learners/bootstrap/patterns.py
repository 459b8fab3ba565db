"""Context patterns: learn what seeds stand between, then harvest what else stands there."""

from collections.abc import Callable

import numpy as np
import polars as pl
from scipy import sparse

from learners.bootstrap.lessons import Items, Lesson, Scores
from learners.bootstrap.mentions import Mentions
from learners.matrices import Matrix, matrix

# The offsets of the words that make up each kind of pattern.
TEMPLATES = ((-1,), (1,), (-2, -1), (1, 2), (-1, 1), (-3, -2, -1), (1, 2, 3))
# A context is kept if it holds one in this many phrases, and at least two.
RAREST_CONTEXT = 15_000
PROMOTED = 200
# A promoted pattern holds seeds this many times as often as it holds any other item.
MIN_LIFT = 2
# Its precision is reckoned as if it held this many more items, none of them a seed.
SMOOTHING = 5


class Patterns:
    """The extractor, over a matrix of mention by pattern and the item of each mention."""

    def __init__(
        self, slots: Matrix, items: Items, size: int, describe: Callable[[Items], pl.Series]
    ) -> None:
        self.items, self.describe = items, describe
        self.mentions = np.bincount(items, minlength=size)
        self.counts = matrix(items, np.arange(len(items)), (size, len(items))) @ slots
        self._slots = slots.tocsc()
        self._holds = self.counts.sign()
        self._held = self._holds.T.tocsr()
        self._breadth = np.diff(self._held.indptr)

    def promoted(self, members: Items, others: Items) -> tuple[Items, Scores]:
        """The patterns that best tell the seeds from the rest, and the precision of each."""
        seeds, negatives = (
            np.bincount(self._holds[items].indices, minlength=len(self._breadth))
            for items in (members, others)
        )
        found = np.flatnonzero((seeds >= 2) & (seeds > negatives))
        seeds, negatives, breadth = seeds[found], negatives[found], self._breadth[found]
        precision = (seeds - negatives) / (breadth + SMOOTHING)
        by_chance = self._holds[members].nnz / max(self._holds.nnz, 1)
        is_telling = seeds / breadth > min(MIN_LIFT * by_chance, (1 + by_chance) / 2)
        # As in Riloff's RlogF, a pattern must be both precise and productive.
        best = np.argsort(-precision * np.log2(seeds), stable=True)
        best = best[is_telling[best]][:PROMOTED]
        return found[best], (seeds / breadth)[best].astype(np.float32)

    def __call__(self, lesson: Lesson) -> Scores:
        def score(seeds: Items) -> Scores:
            patterns, _ = self.promoted(seeds, lesson.negatives)
            held = np.bincount(self._held[patterns].indices, minlength=len(self.mentions))
            return np.asarray(np.log1p(held), np.float32)

        return np.column_stack([score(seeds) for seeds in lesson.seeds_by_vote()])

    def matches(self, patterns: Items) -> tuple[Items, Items]:
        """The mentions that stand in any of the patterns, and the place of the first that fits."""
        fitting = self._slots[:, patterns]
        mentions, first = np.unique(fitting.indices, return_index=True)
        return mentions, np.repeat(np.arange(len(patterns)), np.diff(fitting.indptr))[first]


def shared_contexts(contexts: pl.Series, items: pl.Series, least: int) -> tuple[Matrix, Items]:
    """Mention by context, for those that hold `least` items; and a mention in each of them."""
    rows = pl.DataFrame({"context": contexts, "item": items}).with_row_index("mention")
    kept = (
        rows.group_by("context")
        .agg(pl.n_unique("item"), example=pl.min("mention"))
        .filter(pl.col("item") >= least)
        .sort("example")
        .with_row_index("column")
    )
    cells = rows.join(kept.select("context", "column"), on="context")
    slots = matrix(cells["mention"], cells["column"], (rows.height, kept.height))
    return slots, kept["example"].to_numpy().astype(np.int64)


def context_patterns(mentions: Mentions) -> Patterns:
    """The patterns of the words around each phrase, such as "treated with _". ¶ ends a sentence."""
    sample, size = mentions.sample, mentions.phrases.height
    least = max(2, size // RAREST_CONTEXT)
    blocks, examples = zip(
        *(
            shared_contexts(sample.select(map(str, template)).hash_rows(), sample["phrase"], least)
            for template in TEMPLATES
        ),
        strict=True,
    )
    templates = np.repeat(np.arange(len(TEMPLATES)), [len(rows) for rows in examples])
    example = np.concatenate(examples)

    edge = pl.DataFrame({"word": "¶", "code": 0}, mentions.words.schema)
    words = pl.concat([edge, mentions.words.sort("code")])

    def describe(patterns: Items) -> pl.Series:
        def word(offset: int) -> pl.Expr:
            if not offset:
                return pl.lit("_")
            is_used = np.array([offset in template for template in TEMPLATES])[templates[patterns]]
            codes = sample[str(offset)].gather(example[patterns])
            spelled = words["word"].gather(words["code"].search_sorted(codes))
            return pl.when(pl.Series(is_used)).then(spelled)

        text = pl.concat_str(map(word, range(-3, 4)), separator=" ", ignore_nulls=True)
        return pl.select(text.str.replace_all("¶( ¶)+", "¶")).to_series()

    slots = Matrix(sparse.hstack(blocks, format="csr"))
    return Patterns(slots, sample["phrase"].to_numpy().astype(np.int64), size, describe)
