"""The header of a PO file, as the target language needs it."""

import gettext
import re

from nmt.errors import InputError
from nmt.formats.messages.plurals import numbers_by
from nmt.formats.messages.target import declared_language, is_target, target_tag
from nmt.languages import cldr
from nmt.languages.codes import language_name, without_script

MAX_FORMS = 20
_PLURAL_FORMS = re.compile(r"\s*nplurals\s*=\s*(\d{1,2})\s*;\s*plural\s*=([^;]+)[;\s]*")


class Header:
    def __init__(self, text: str) -> None:
        self._text = text
        self.language = self._field("Language")

    def plural_forms(self, target: str, *, has_translations: bool) -> str:
        """The file's own, if it is valid and meant for the target. Existing translations are in its order."""
        from babel.messages.plurals import get_plural

        own = self._field("Plural-Forms")
        if (has_translations or is_target(self.language, target)) and plural_groups(own):
            return own
        if not (locale := cldr.locale(without_script(target))):
            raise InputError(
                f"The plural forms of {target} are not known. Set Language and Plural-Forms in the file's header."
            )
        return get_plural(locale).plural_forms

    def written(self, target: str, plural_forms: str, *, has_translations: bool) -> str:
        """`target` may have a region. Fields keep their order, and missing ones go at the end."""
        tag = target_tag(self.language, target, has_translations=has_translations)
        fields = {"Language": tag if tag == self.language else tag.replace("-", "_")}
        team = self._field("Language-Team")
        if team.startswith("LANGUAGE") or (
            team and self.language and not is_target(tag, declared_language(self.language))
        ):
            fields["Language-Team"] = language_name(declared_language(target))
        fields["MIME-Version"] = self._field("MIME-Version") or "1.0"
        content_type = self._field("Content-Type")
        fields["Content-Type"] = content_type if re.search("(?i)=utf-8", content_type) else "text/plain; charset=UTF-8"
        fields["Content-Transfer-Encoding"] = "8bit"
        fields["Plural-Forms"] = plural_forms
        text = self._text
        for name, value in fields.items():
            if value != self._field(name):
                line = _line(name).search(text)
                before, after = (text[: line.start()], text[line.end() :]) if line else (text, "")
                text = before + "\n" * (before[-1:] not in "\n") + f"{name}: {value}\n" + after
        return text

    def _field(self, name: str) -> str:
        return line[1].strip() if (line := _line(name).search(self._text)) else ""


def plural_groups(plural_forms: str) -> list[list[int]]:
    """For each form, the numbers that take it. It is empty if the header's field is not valid."""
    if not (match := _PLURAL_FORMS.fullmatch(plural_forms)) or not 0 < int(match[1]) <= MAX_FORMS:
        return []
    try:
        numbers = numbers_by(gettext.c2py(match[2]))
    except (ValueError, ZeroDivisionError):
        return []
    if not numbers.keys() <= set(range(int(match[1]))):
        return []
    commonest = max(numbers.values(), key=len)  # it stands in for a form that only fractions or millions take
    return [numbers.get(index, commonest) for index in range(int(match[1]))]


def _line(name: str) -> re.Pattern[str]:
    return re.compile(rf"^{name}:(.*)\n?", re.I | re.M)
