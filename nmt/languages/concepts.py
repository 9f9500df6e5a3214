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
MODALS = {"need_not", "must_not"}  # each is the verb alone, so one can take the other's place
SURCHARGES = {"plus"}  # without it, a price would seem to be complete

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
    ("need_not", "must_not"),
    ("gross", "net"),
    ("including", "excluding"),
    ("profit", "loss"),
    ("left", "right"),
    ("yesterday", "tomorrow"),
]
OPPOSITES = dict(_PAIRS) | {second: first for first, second in _PAIRS}
