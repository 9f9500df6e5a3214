"""What the safeguards need to know for one request."""

from collections.abc import Mapping

from nmt.languages.pair import LanguagePair
from nmt.safeguards.casing import Casing
from nmt.safeguards.facts.fact import Reading
from nmt.safeguards.glossary.matching import Glossary
from nmt.safeguards.stand_ins import StandIns
from nmt.text_model import TextModel


class Setting:
    def __init__(self, model: TextModel, languages: LanguagePair, terms: Mapping[str, str]) -> None:
        self.model, self.languages = model, languages
        self.glossary = Glossary(terms, languages)
        self.reading = Reading(languages, model.source)
        self.stand_ins = StandIns(model.habits.stand_in)
        self.source_casing, self.target_casing = Casing(model.source, languages), Casing(model.target, languages)
