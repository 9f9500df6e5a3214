"""The concepts for which a profile may give words, so that a translation can be checked for keeping them."""

from typing import NamedTuple


class Concept(NamedTuple):
    """Both patterns match in any letter case."""

    clear: str  # whole words that surely express the concept
    loose: str = "(?!)"  # anything else that may express it, also inside a word
    word: str = ""  # the way in which we write it, if one word serves in any sentence


# A bound before a number must be kept, as must a negation, a failure or an exception.
BOUNDS = {"at_most", "at_least", "more_than", "less_than", "from"}
NEGATIONS = {"negation", "neither", "failure", "unless"}
# These must be kept too, and read the same wherever they stand. Without "plus", a price would seem to be complete.
STANDALONE = {"plus", "in_two_days", "two_days_ago"}

# These may be paraphrased freely, but must not turn into their opposites.
_PAIRS = [
    ("departure", "arrival"),
    ("buyer", "seller"),
    ("landlord", "tenant"),
    ("employer", "employee"),
    ("sender", "recipient"),
    ("creditor", "debtor"),
    ("importing", "exporting"),
    ("uploading", "downloading"),
    ("switching_on", "switching_off"),
    ("enabling", "disabling"),
    ("opening", "closing"),
    ("increase", "decrease"),
    ("allowed", "forbidden"),
    ("gross", "net"),
    ("including", "excluding"),
    ("profit", "loss"),
    ("left", "right"),
    ("yesterday", "tomorrow"),
]
# In these pairs, one word can take the other's place with no further change.
_SWAPPED = [("need_not", "must_not"), ("changed_by", "changed_from"), ("billed_for", "over")]
INTERCHANGEABLE = {name for pair in _SWAPPED for name in pair}
OPPOSITES = {name: other for pair in _PAIRS + _SWAPPED for name, other in (pair, pair[::-1])}
