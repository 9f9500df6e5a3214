"""The models on the Hugging Face hub that have a name of their own, and finding any model by its name."""

from dataclasses import dataclass, replace
from pathlib import Path

from nmt.checkpoints.location import Location, parse_location
from nmt.checkpoints.registry.install import firefox_name, install, parse_firefox_name
from nmt.errors import ModelError
from nmt.languages.pairs import Pair, pair_name, parse_pair, single_language

ADAPTERS = Path(__file__).with_name("adapters")


@dataclass(frozen=True)
class Entry:
    pair: Pair
    hub_id: str
    licence: str
    size_bytes: int  # of the download
    revision: str | None = None
    adapter: str | None = None  # a bundle in ADAPTERS, which adapts that checkpoint
    pieces: Path | None = (
        None  # lists the ids that the target language needs, if the vocabulary has other languages too
    )

    @property
    def description(self) -> str:
        return f"{self.hub_id} with adapters" if self.adapter else self.hub_id

    @property
    def location(self) -> Location:
        return Location(ADAPTERS / self.adapter) if self.adapter else Location(self.hub_id, self.revision, self.pair)


_EN_DE = Entry(
    ("en", "de"),
    "google-t5/t5-small",
    "Apache-2.0",
    243 * 10**6,
    "df1b051c49625cf57a3d0d8d3863ed4d13564fe4",
    pieces=ADAPTERS / "t5-small.de.txt",
)
_DE_EN = Entry(
    ("de", "en"), "google/flan-t5-base", "Apache-2.0", 991 * 10**6, "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2"
)
CATALOGUE = {
    "de-en-cascade": replace(_DE_EN, adapter="de-en-cascade"),
    "en-de-concat": replace(_EN_DE, adapter="en-de-concat"),
    "en-de-cascade": replace(_EN_DE, adapter="en-de-cascade"),
    "de-en-sentence": _DE_EN,
    "en-de-sentence": _EN_DE,
    "de-en-opus": Entry(("de", "en"), "Helsinki-NLP/opus-mt-de-en", "Apache-2.0", 300 * 10**6),
    "en-de-opus": Entry(("en", "de"), "Helsinki-NLP/opus-mt-en-de", "CC-BY-4.0", 300 * 10**6),
}
# What a pair's name stands for when its Firefox model cannot be had.
FALLBACKS = {"de-en": "de-en-cascade", "en-de": "en-de-concat"}
# The entry that checks the pronouns of a pair's Firefox model.
CHECKERS = {("en", "de"): "en-de-concat"}
# The entry that scores another's sources in the check of meaning. The opposite way, it would double the time.
REVERSES = {"de-en-cascade": "en-de-concat", "de-en-sentence": "en-de-concat"}


def catalogue_name(name: str) -> str | None:
    """The entry that a name stands for, in any letter case. For a pair's name it is the fallback."""
    name = FALLBACKS.get(name.lower(), name.lower())
    return name if name in CATALOGUE else None


def listed_pieces(location: Location) -> Path | None:
    """Only an entry has such a list. A model that was trained on other text may need other pieces."""
    return next((entry.pieces for entry in CATALOGUE.values() if entry.location == location), None)


def named_pair(name: str) -> Pair | None:
    """The pair that a model's name stands for. A folder wins over any such name but those of the catalogue."""
    pair = parse_pair(name)
    if not pair or pair[0] == pair[1] or not all(map(single_language, pair)):
        return None
    return pair if pair_name(pair) in FALLBACKS or not Path(name).is_dir() else None


def locate(name: str) -> Location:
    """A catalogue name, a Firefox model's name, a folder or a hub id. Names win, so write ./de-en for such a folder.

    A Firefox model is downloaded here, unless it is in the cache. Nothing else uses the network.
    """
    if entry := catalogue_name(name):
        return CATALOGUE[entry].location
    if pair := parse_firefox_name(name):
        return Location(install(pair), pair=pair)
    if location := parse_location(name):
        return location
    raise ModelError(
        f"There is no model {name!r}. Name a model's folder, the hub id of a T5 or Marian checkpoint, "
        f"a pair such as de-en, a Firefox model such as pt-en-firefox, or one of: {', '.join(CATALOGUE)}."
    )


def locate_base(name: str) -> Location:
    """Like `locate`, for training. A pair's name stands for its sentence model here, or else for its Firefox model."""
    if pair := named_pair(name):
        name = f"{pair_name(pair)}-sentence" if pair_name(pair) in FALLBACKS else firefox_name(pair)
    return locate(name)
