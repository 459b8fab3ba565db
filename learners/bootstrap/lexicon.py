"""The learner of categories: from mentions and a syllabus to the loop that runs over them."""

from functools import cached_property, partial

from learners.bootstrap.categories import Syllabus, by_category
from learners.bootstrap.distribution import Distribution
from learners.bootstrap.integrator import Integrator
from learners.bootstrap.lessons import Extractor, classify
from learners.bootstrap.lists import Lists
from learners.bootstrap.loop import Loop
from learners.bootstrap.mentions import Mentions
from learners.bootstrap.morphology import morphology
from learners.bootstrap.patterns import context_patterns
from learners.bootstrap.ranking import Ranker
from learners.bootstrap.rivals import Rivals
from learners.bootstrap.settings import EXTRACTORS, Settings
from learners.bootstrap.usage import habits, termhood, usage_features


class Learner:
    """Holds what depends on the text alone, so that several settings can share it."""

    def __init__(self, mentions: Mentions) -> None:
        self.mentions = mentions
        self.patterns = context_patterns(mentions)
        self.habits = habits(mentions)
        self.lists = Lists(mentions.listed, mentions.phrases.height)

    @cached_property
    def morphology(self) -> Extractor:
        return morphology(self.mentions.phrases)

    @cached_property
    def distribution(self) -> Distribution:
        counts = self.patterns.counts, self.mentions.in_documents, self.lists.members
        return Distribution(*counts, usage_features(self.habits))

    def loop(self, syllabus: Syllabus, settings: Settings) -> Loop:
        extractors = {name: getattr(self, name) for name in EXTRACTORS if settings.uses(name)}
        rivals = Rivals(self.mentions.in_documents) if settings.uses("rivals") else None
        contrasts = [self.morphology] if settings.uses("morphology") else []
        if settings.uses("distribution"):
            contrasts.append(partial(classify, self.distribution.topics))
        return Loop(
            syllabus.numbered(self.mentions),
            Integrator(extractors, termhood(self.habits), rivals, contrasts),
            self.patterns,
            Ranker(
                self.mentions,
                by_category(syllabus.titles, self.mentions),
                by_category(syllabus.words, self.mentions),
            ),
            settings,
        )
