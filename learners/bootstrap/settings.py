"""The settings of the learning loop. BioNELL's five systems are five of them."""

from dataclasses import dataclass, replace

from kb.errors import OntogrowError

RANKINGS = ("pmi", "blrt", "mblrt", "none")
INITIALS = ("ranked", "random")
EXTRACTORS = ("patterns", "lists", "morphology", "distribution")
# What can be left out. The paper's loop has only the first three.
PARTS = (*EXTRACTORS, "rivals", "retraction", "relations")
# name: (initial, ranking)
SYSTEMS = {
    "BioNELL": ("ranked", "pmi"),
    "BioNELL+Random": ("random", "pmi"),
    "BioNELL+mBLRT": ("ranked", "mblrt"),
    "BioNELL+BLRT": ("ranked", "blrt"),
    "NELL": ("random", "none"),
}
ITERATIONS = 10
INITIAL_SEEDS = 50
PROMOTIONS = 400


@dataclass(frozen=True)
class Settings:
    iterations: int = ITERATIONS
    ranking: str = "pmi"
    initial: str = "ranked"
    test_category: str | None = None  # an id; the other categories then run as NELL
    literal: bool = False
    initial_seeds: int = INITIAL_SEEDS
    promotions: int = PROMOTIONS
    without: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        choices = [("ranking", self.ranking, RANKINGS), ("initial choice", self.initial, INITIALS)]
        for what, value, allowed in choices + [("part", part, PARTS) for part in self.without]:
            if value not in allowed:
                raise OntogrowError(f"There is no {what} {value!r}. Choose: {', '.join(allowed)}.")
        if set(EXTRACTORS) <= set(self.without):
            raise OntogrowError(f"Keep at least one of {', '.join(EXTRACTORS)}.")
        if self.iterations < 0 or min(self.initial_seeds, self.promotions) < 1:
            raise OntogrowError("Iterations must be at least 0, seeds and promotions at least 1.")

    def uses(self, part: str) -> bool:
        return part not in self.without

    def as_system(self, name: str) -> "Settings":
        if name not in SYSTEMS:
            raise OntogrowError(f"There is no system {name!r}. Choose: {', '.join(SYSTEMS)}.")
        initial, ranking = SYSTEMS[name]
        return replace(self, initial=initial, ranking=ranking)

    def of(self, category: str) -> "Settings":
        """The settings that one category runs with."""
        return self if self.test_category in (None, category) else self.as_system("NELL")
