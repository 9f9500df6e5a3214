"""The target language that a bilingual file declares. One file never mixes translations into two languages."""

import re
from collections.abc import Iterable
from itertools import islice

from nmt.errors import InputError
from nmt.languages.codes import language_code, language_name, served_code, without_script
from nmt.languages.identifier import is_identifiable, log_likelihoods
from nmt.languages.mixture import FOREIGN_LEAD
from nmt.languages.wording import wording

_SAMPLE = 100  # translations that show a file's language


def declared_language(tag: str) -> str:
    """Our code for a tag such as `pt_BR` or `sr@latin`. It is empty for none, and for a template's placeholder."""
    try:
        return language_code(re.split(r"[@.]|-x-", tag)[0], "")
    except InputError:
        return ""


def is_target(tag: str, target: str) -> bool:
    return bool(language := declared_language(tag)) and served_code(language, [target]) is not None


def check_translations(tag: str, translations: Iterable[str], target: str, remedy: str) -> None:
    """Refuses a file that has translations into another language. Without a tag, their own words show the language."""
    if not (sample := list(islice(translations, _SAMPLE))) or is_target(tag, target):
        return
    if language := declared_language(tag) or _clearly_other(" ".join(wording(text).text for text in sample), target):
        raise InputError(
            f"The file already has translations into {language_name(language)}, and one file cannot also hold "
            f"{language_name(target)}. Choose the target {language} to fill its gaps, or {remedy}."
        )


def target_tag(tag: str, asked: str, *, has_translations: bool) -> str:
    """The tag to declare. The file's own stays if it is as exact as the one asked for, or has translations under it."""
    is_plain = asked == declared_language(asked)
    return tag if is_target(tag, declared_language(asked)) and (is_plain or has_translations) else asked


def _clearly_other(text: str, target: str) -> str:
    scores = log_likelihoods(text, [target]) if is_identifiable(target) else {}
    scores = {without_script(language): score for language, score in reversed(scores.items())}
    best = max(scores, key=scores.__getitem__, default="")
    return best if best and scores[best] - scores[without_script(target)] >= FOREIGN_LEAD else ""
