"""The marks in `_Open`, `E&xit` and `~File`, which say which key chooses a label. A model never sees them."""

from collections.abc import Callable

import regex

from nmt.document.spans import Edit
from nmt.pipeline.segments import with_edits
from nmt.results import Segment

MAX_LABEL_WORDS, MAX_LABEL_CHARACTERS = 6, 80
_SHORTCUT = regex.compile(r"[^_&~]*+([_&~])(?=\p{L})(?!\w{2,10};)[^_&~]*+")


def without_shortcut(sentence: str, is_known_label: Callable[[str], object]) -> tuple[str, Edit | None]:
    """The text without its mark, and the edit that puts the mark back. In doubt, only a known label has one."""
    match = _SHORTCUT.fullmatch(sentence) if len(sentence) <= MAX_LABEL_CHARACTERS else None
    if not match:
        return sentence, None
    place, mark = match.start(1), match[1]
    text = sentence[:place] + sentence[place + 1 :]
    is_label = text[0].isupper() and len(text.split()) <= MAX_LABEL_WORDS and not regex.search(r"\w\.$", text)
    if text[:place][-1:].isalnum():  # `R&D` and `User_name` have no shortcut
        is_clear = mark != "_" and text[place].islower() and not regex.search(r"[/=?]", text)
    else:
        is_clear = text[:place][-1:] in ("", " ") and (mark != "_" or text[place].isupper())
        is_clear = is_clear and not regex.match(r"\p{Lu}{2}|\w+\p{Lu}", text, pos=place)
    return (text, Edit(place, place, mark)) if is_label and (is_clear or is_known_label(text)) else (sentence, None)


def with_shortcut(segment: Segment, shortcut: Edit) -> Segment:
    """The key stays the same if the translation has its letter, and otherwise it is the first letter."""
    key, text = regex.escape(segment.source[shortcut.start]), segment.translation
    plain = regex.sub(r"\S*[^\p{L}\s.,:!?…'-]\S*", lambda word: " " * len(word[0]), text)  # not in a placeholder
    found = (regex.search(pattern, plain, regex.IGNORECASE) for pattern in (rf"\b{key}", key, r"\p{L}"))
    place = shortcut.start if text == segment.source else next((match.start() for match in found if match), 0)
    return with_edits(segment, [Edit(place, place, shortcut.text)], [shortcut])
