"""Which strings of a data file are text for people, and which are for the program."""

import re

import regex

# Under such a key, a catalogue of messages has a label like `File type`, and a data file has a value like `button`.
_TECHNICAL_KEY = regex.compile(
    r"(?:^|(?<=[\W_])|(?=\p{Lu}))(?i:id|key|type|kind|slug|icon|class(?:_?name)?|style|variant|format|locale|lang"
    r"|colou?r|role|mode|method|target|align|size|theme|layout|component|command|action|path|href|src|url|dir)s?$"
)
_TECHNICAL_VALUE = regex.compile(r"[a-z\d][\w .:/#;-]*+|[A-Z\d]++", regex.ASCII)
_CODE = regex.compile(
    "|".join(
        [
            r"(?:[a-z][a-z\d+.-]*+:(?=\S)|www\.|[.~]{0,2}/|[A-Za-z]:\\|#)\S++",  # an address, a path or a colour
            r"[\w.+-]++@[\w.-]++|[\w/-]++(?:\.[a-z\d][\w-]*+)++",  # e-mail, a file name or a dotted key
            r"[a-z]++/[\w.+-]++|[a-z]{2,3}[-_][A-Z]\w{1,3}",  # a media type or a locale
            r"[A-Za-z\d]++(?:_[A-Za-z\d]++){2,}|[a-z\d]++_[a-z\d]++|[A-Z\d]++_[A-Z\d]++",
            r"[a-z]++(?:[A-Z][a-z\d]*+)++|[a-z]{2,}+(?:-[a-z\d]++)++",
            r"(?=.*\d)(?!(?:.*-)?[A-Z][a-z]{2,}\b|\d++-[a-z]++$)[\w+/=:.-]++",  # an id, a hash, a version or a time
            r"(?:rgba?|hsla?|var|url|calc)\(.*\)|(?:-?[\d.]++(?:px|r?em|pt|vh|vw|%)?(?: |$))++|\^.*\$",
            # the pattern of a date
            r"(?=.*([yYMdDHhm])\1)(?:(?:[yY]++|M++|[dD]++o?|[Hh]++|m++|s++|S++|E++|[aAzZT])(?:[ -@\[-`]++|$))++",
        ]
    ),
    regex.ASCII,
)


def is_prose(text: str, key: str) -> bool:
    if re.search(r"[\0\ud800-\udfff]", text):
        return False
    if len(text) > 500:
        return " " in text or not text.isascii()
    repeats_key = _letters(key).endswith(_letters(text))
    if _TECHNICAL_KEY.search(key) and _TECHNICAL_VALUE.fullmatch(text) and text.count(" ") < 2 and not repeats_key:
        return False
    return not _CODE.fullmatch(text) or (repeats_key and bool(re.fullmatch(r"[a-z-]+", text)))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
